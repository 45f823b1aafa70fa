"""What goes into reading one column, and what comes out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import multimode
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.tables.columns.cells import Distinct
from treestep.tables.columns.reading import ColumnReading


@dataclass(frozen=True)
class Habits:
    """How a table writes things. None where it does not show."""

    decimal: str | None = None
    day_first: bool | None = None
    na_is_missing: bool = False

    @classmethod
    def of(cls, columns: Iterable[ColumnReading]) -> "Habits":
        """What most of these columns do."""
        readings = list(columns)
        marks = multimode(r.decimal for r in readings if r.decimal)
        orders = multimode(r.day_first for r in readings if r.day_first is not None)
        writes_na = any("NA" in r.missing_seen for r in readings)
        return cls(next(iter(marks), None), next(iter(orders), None), writes_na)


@dataclass(frozen=True)
class Rules:
    """What is settled about a column before it is read."""

    kind: str | None = None
    order: Sequence[object] | None = None
    levels: Sequence[str] = ()  # those that it had before an edit keep their spellings and order
    missing: frozenset[str] | None = None
    decimal: str | None = None
    day_first: bool | None = None
    merge_spellings: bool | None = None
    date_format: str | None = None
    habits: Habits = field(default_factory=Habits)  # followed where the column cannot decide
    stored_numbers: bool = False  # a program wrote them, so 1.234 is not in doubt
    fractions: bool = False  # 29% stands for 0.29
    semicolons: bool = False  # spreadsheets use them where the comma is the decimal mark
    typed_by_hand: bool = False  # then a stray word among numbers is never blanked


@dataclass(frozen=True, eq=False)
class Column:
    values: Any  # an array of numbers, dates or durations, or a Categorical
    reading: ColumnReading
    notes: tuple[str, ...] = ()
    typed: Distinct | None = None  # the cells that say more than their values; "" for the others
    doubt: str | None = None  # a cell that the column alone does not decide
    declared: bool = False  # its kind was no guess
    unread: Sequence[int] = ()  # in a table for prediction, the rows with words for values

    def cells(self) -> pa.StringArray:
        """As the file had them, or at least so that nothing is lost."""
        written = self.reading.write(pd.Series(self.values, copy=False))
        if self.typed is None:
            return written
        typed = self.typed.values.take(self.typed.codes)
        return pc.if_else(pc.equal(typed, ""), written, typed)
