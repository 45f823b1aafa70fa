"""The errors whose messages are written for the user."""


class TreestepError(ValueError):
    """A request that Treestep refuses. The message names the cause."""


class TableError(TreestepError):
    """A file or table that cannot be read or used."""

    def __init__(self, message: str, *, settings: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.settings = settings  # the options of `read_table` that could rescue the file
