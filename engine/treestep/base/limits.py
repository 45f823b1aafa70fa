"""How large a table may be."""

import math
import os
from dataclasses import dataclass, fields

from treestep.base.errors import TableError

MAX_CLASSES = 100
SPARE_ROWS, SPARE_COLUMNS = 1000, 10  # room for titles and margins, which do not count


@dataclass(frozen=True)
class Limits:
    mb: float = 200
    rows: float = 2_000_000
    columns: float = 2_000
    cells: float = 50_000_000

    @classmethod
    def current(cls) -> "Limits":
        """The limits in force: TREESTEP_MAX_MB and its like lower them, and never raise them."""
        limits = {}
        for limit in fields(cls):
            default = getattr(cls, limit.name)
            limits[limit.name] = min(
                setting(f"TREESTEP_MAX_{limit.name.upper()}", default), default
            )
        return cls(**limits)

    @property
    def bytes(self) -> int:
        return int(self.mb * 2**20)

    @property
    def saved_mb(self) -> int:
        """What a table within the limits may take when saved: its text, its cells and a tree."""
        cells = min(self.cells, self.rows * self.columns)
        return math.ceil(3 * self.mb + (17 * cells + 100 * self.rows) / 2**20)


def setting(variable: str, default: float) -> float:
    try:
        value = float(os.environ.get(variable) or default)
    except ValueError:
        value = 0
    if not value > 0:
        raise TableError(f"{variable} must be a number above zero.")
    return value


def check_size(size: int, what: str = "The file", saved: bool = False) -> None:
    """Refuse more bytes than the limit allows, for a table's file or for a `saved` one."""
    most = Limits.current().saved_mb if saved else Limits.current().mb
    if size > most * 2**20:
        raise TableError(f"{what} is larger than the limit of {most:g} MB.")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table past a limit, as in `check_shape(*frame.shape)`."""
    limits = Limits.current()
    for count, limit, unit in (
        (columns, limits.columns, "columns"),
        (rows, limits.rows, "rows"),
        (rows * columns, limits.cells, "cells"),
    ):
        if count > limit:
            raise TableError(f"The table has more {unit} than the limit of {limit:,.0f}.")


def check_raw_shape(rows: int, columns: int) -> None:
    """Refuse early what is too large even if some of it proves to be titles and margins."""
    check_shape(max(rows - SPARE_ROWS, 0), max(columns - SPARE_COLUMNS, 1))
    if rows * columns > 2 * Limits.cells:
        check_shape(rows, columns)
