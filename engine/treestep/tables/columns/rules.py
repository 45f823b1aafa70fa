"""What goes into reading one column, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Habits:
    """How a column, or a whole table, writes things. None where it does not show."""

    decimal: str | None = None
    day_first: bool | None = None
    missing: frozenset[str] = frozenset()

    def or_else(self, other: "Habits") -> "Habits":
        day_first = other.day_first if self.day_first is None else self.day_first
        return Habits(self.decimal or other.decimal, day_first, self.missing | other.missing)


@dataclass(frozen=True)
class Rules:
    """What is settled about a column before it is read."""

    kind: str | None = None
    order: Sequence[object] | None = None
    missing: frozenset[str] | None = None
    decimal: str | None = None
    day_first: bool | None = None
    merge_spellings: bool | None = None
    habits: Habits = field(default_factory=Habits)  # followed where the column cannot decide
    stored_numbers: bool = False  # a program wrote them, so 1.234 is not in doubt
    semicolons: bool = False  # spreadsheets use them where the comma is the decimal mark
    known_levels: pd.CategoricalDtype | None = None  # those of the training table


@dataclass(frozen=True)
class Column:
    values: np.ndarray | pd.Categorical | pd.Series
    notes: tuple[str, ...] = ()
    habits: Habits = field(default_factory=Habits)
    undecided: bool = False  # the habits of other columns could change its reading
