"""The errors whose messages are written for the user."""


class TreestepError(ValueError):
    """A request that Treestep refuses. The message names the cause."""


class TableError(TreestepError):
    """A file or table that cannot be read or used."""
