"""Results that a notebook shows as they print, and not as their `repr`."""

from typing import Any


def as_printed(self: object, printer: Any, cycle: bool) -> None:
    """For a class's `_repr_pretty_`."""
    printer.text(str(self))


class Text(str):
    """A string in every other way."""

    _repr_pretty_ = as_printed


class Html(str):
    """A string that a notebook shows as a page would."""

    def _repr_html_(self) -> str:
        return str(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("<HTML>")  # or the notebook would keep it twice
