"""How a column is read. Every new value, wherever it comes from, is read by this."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base import memory
from treestep.base.caching import cached_property
from treestep.base.kinds import Kind, holds_durations, kind_of
from treestep.base.wording import listed, quoted
from treestep.tables.columns import spelling
from treestep.tables.columns.cells import Distinct, as_text, distinct, factorized, spelled
from treestep.tables.columns.dates import read_dates
from treestep.tables.columns.missing import IN_VALUES, missing_in_text
from treestep.tables.columns.numbers import in_units, is_number
from treestep.tables.columns.spelling import label

_FEW = 30  # distinct cells: fewer are quicker to read one by one


class Read(NamedTuple):
    values: Any  # numbers, dates in UTC, or a Categorical of the known levels and then any new ones
    unread: np.ndarray  # the rows that hold something else; they have a blank in `values`


@dataclass(frozen=True)
class ColumnReading:
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()  # a table leaves them to its frame, for `of` to fill in
    merged: Mapping[str, str] = field(default_factory=dict, hash=False)  # spelling: level
    units: tuple[str, ...] = ()  # as in "$" and "K"
    fractions: bool = False  # 29% is held as 0.29, as in a workbook
    duration: bool = False
    decimal: str | None = None
    day_first: bool | None = None
    date_format: str | None = None  # as a file declared it
    bare: tuple[float, ...] = ()  # in K or %, the sizes that a number without the sign can have
    missing_given: frozenset[str] | None = None  # these replace the usual words
    missing_seen: frozenset[str] = frozenset()  # the cells that were taken as blanks

    @classmethod
    def of(cls, column: pd.Series, written: "ColumnReading | None" = None) -> Self:
        """With the kind and levels that the column has, and the rest as it was `written`."""
        kind, parts = kind_of(column), {}
        if written and written.has_levels == kind.has_levels:
            parts = {part.name: getattr(written, part.name) for part in fields(written)}
        if kind.has_levels:
            known = getattr(column.dtype, "categories", pd.RangeIndex(0))
            with memory.for_levels(len(known), known.nbytes):
                levels = known if kind is Kind.RANKED else distinct(column)
                parts["levels"] = tuple(dict.fromkeys(map(label, levels)))
        if kind is Kind.NUMBER and written:
            parts["bare"] = _bare_sizes(column, written)
        parts |= {"name": str(column.name), "kind": kind, "duration": holds_durations(column)}
        return cls(**parts)

    @property
    def has_levels(self) -> bool:
        return self.kind.has_levels

    @property
    def noun(self) -> str:
        return "duration" if self.duration else self.kind

    @cached_property
    def missing(self) -> frozenset[str]:
        """All the words for a blank."""
        words = self.missing_given
        if words is None and self.has_levels:
            words = missing_in_text(self.name, self.levels, "NA" in self.missing_seen)
        words = self.missing_seen | {""} | (IN_VALUES if words is None else words)
        return words.difference(self.levels)

    @property
    def rule(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        """What reads one value: a function of `spelling`, and its arguments."""
        given: dict[str, Any] = {"missing": self.missing}
        if self.has_levels:
            return spelling.level_reader, {"levels": self.levels, "merged": self.merged} | given | {
                "times": self.times
            }
        if self.kind is Kind.DATE:
            given = {"day_first": self.day_first, "pattern": self.date_format} | given
            return spelling.date_reader, given
        if self.duration:
            return spelling.duration_reader, given
        marks = {"decimal": self.decimal or ".", "units": self.units, "fractions": self.fractions}
        return spelling.number_reader, marks | given | {"codes": self.codes, "bare": self.bare}

    @cached_property
    def times(self) -> list[float]:
        """The seconds of each level, if the levels are ranked times."""
        levels = self.levels if self.kind is Kind.RANKED else ()
        times = [time for time in map(spelling.seconds, levels[:1000]) if time is not None]
        return times if len(times) == len(levels) and times == sorted({*times}) else []

    @cached_property
    def codes(self) -> list[float]:
        """The numbers that were given as missing: -200 is also -200.0."""
        if not self.missing_given:
            return []
        words = Distinct.of(pa.array(filter(is_number, self.missing_given), pa.string()))
        numbers = in_units(words, self.decimal or ".", self.units, self.fractions, stored=True)
        return sorted(numbers[~np.isnan(numbers)].tolist())

    def read(self, column: pd.Series, stored: bool = False) -> Read:
        """Any cells, typed or text, as values of this column.

        `stored` says that a program wrote the text of bare numbers, with a decimal point.
        """
        values, unread = self._read(column, stored)
        if self.bare and not len(unread):  # one odd number among others may be true
            rows = np.flatnonzero(np.nan_to_num(values))
            sizes = np.abs(values[rows])
            off = ((sizes < self.bare[0]) | (sizes > self.bare[1])).all()
            if off and all(map(spelling.is_bare, column.iloc[rows].unique())):
                return Read(np.where(values == 0, 0, np.nan), rows)
        return Read(values, unread)

    def _read(self, column: pd.Series, stored: bool) -> Read:
        none = np.empty(0, dtype=np.intp)
        if self.has_levels:
            codes, cells = factorized(column)
            with memory.for_levels(len(self.levels) + 2 * len(cells), cells.nbytes):
                return Read(self._levels(codes, cells), none)
        if (typed := self._typed(column)) is not None:
            return Read(self._without_codes(typed), none)
        codes, cells = factorized(column)
        values = self._text_at_once(cells, stored)
        unread, read_one = np.zeros(len(values) + 1, dtype=bool), self._reader()
        for place in np.flatnonzero(np.isnan(values)).tolist():
            unread[place] = True
            with suppress(ValueError, TypeError, OverflowError):
                values[place], unread[place] = read_one(cells[place]), False
        values = np.append(values, np.array([None], values.dtype)).take(codes)
        return Read(self._without_codes(values), np.flatnonzero(unread.take(codes)))

    def write(self, column: pd.Series) -> pa.StringArray:
        """Values as cells that are read as those values."""
        cells = as_text(column)
        comma = self.decimal == "," and column.dtype.kind == "f"
        return pc.replace_substring(cells, ".", ",") if comma else cells

    def fault(self, cell: object) -> str:
        """Why a cell is unread."""
        text = spelled(cell)
        if (unit := self.foreign_unit(text)) is not None:
            own = listed([quoted(unit) for unit in self.units])
            own = f"is in {own}" if own else "has no unit"
            its = f"is in {quoted(unit)}" if unit else "has no unit and is on another scale"
            return f"{quoted(text)} {its}, but the column {own}"
        if "%?" in (spelling.date_format(spelling.shape_of(text)) or "") and self.kind is Kind.DATE:
            if self.day_first is None:
                return f"{quoted(text)} is not a date that can be read in just one way"
            first = "day" if self.day_first else "month"
            return f"{quoted(text)} is not a date with the {first} first"
        return f"{quoted(text)} is not a {self.noun}"

    def foreign_unit(self, text: str) -> str | None:
        """The unit of an unread cell that is a number nevertheless; "" if it lacks one."""
        if self.kind is not Kind.NUMBER:
            return None
        if form := spelling.number_form(spelling.shape_of(text)):
            return form.scale + form.unit
        worded = re.fullmatch(r"[-+]?[\d.,]+ +([^\W\d]+)\.?", text)  # as in 150 pounds
        return worded[1] if worded and self.units else None

    def _reader(self) -> Callable[[Any], Any]:
        make, arguments = self.rule
        return make(**{name: value for name, value in arguments.items() if name != "bare"})

    def _levels(self, codes: np.ndarray, cells: pd.Index) -> pd.Categorical:
        places: dict[str | None, int] = {None: -1} | {x: i for i, x in enumerate(self.levels)}
        levels = [cell if cell in places else self._read_level(cell) for cell in map(label, cells)]
        found = [places.setdefault(level, len(places) - 1) for level in levels]
        names, ranked = pd.Index([*places][1:], dtype=object), self.kind is Kind.RANKED
        return pd.Categorical.from_codes(np.array([*found, -1]).take(codes), names, ranked)

    @cached_property
    def _read_level(self) -> Callable[[Any], Any]:
        return self._reader()

    def _typed(self, column: pd.Series) -> np.ndarray | None:
        """The values, if the column's type says that they are of this kind."""
        dtype = column.dtype
        if self.kind is Kind.DATE and dtype.kind == "M":
            return pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy()
        if self.kind is Kind.NUMBER and dtype.kind == "m" and self.duration:
            return pd.to_timedelta(column).to_numpy() / np.timedelta64(1, "s")
        if self.kind is Kind.NUMBER and dtype.kind in "biuf":
            plain = isinstance(dtype, np.dtype) and dtype.kind != "b"
            return column.to_numpy() if plain else column.to_numpy(float, na_value=np.nan)
        return None

    def _text_at_once(self, cells: pd.Index, stored: bool) -> np.ndarray:
        """The usual spellings of numbers and dates. The blanks that remain are read one by one."""
        if len(cells) < _FEW and not stored:
            return np.array([None] * len(cells), "M8[us]" if self.kind is Kind.DATE else float)
        if cells.dtype == object:
            cells = cells.where([isinstance(cell, str) for cell in cells], "")
        elif not isinstance(cells.dtype, pd.StringDtype):
            cells = pd.Index([""] * len(cells))
        text = Distinct.of(as_text(pd.Series(cells, dtype="str")))
        if self.kind is Kind.DATE:
            dates = read_dates(text, self.day_first, None)
            values = dates.values
            sure = dates.day_first in (None, self.day_first) and not self.date_format
        else:
            values = in_units(text, self.decimal or ".", self.units, self.fractions, stored)
            sure = not self.duration
        values[text.among(self.missing) | (not sure)] = None
        return values.take(text.codes)

    def _without_codes(self, values: np.ndarray) -> np.ndarray:
        if self.kind is Kind.NUMBER and self.codes:
            return np.where(np.isin(values, self.codes), np.nan, values)
        return values


def _bare_sizes(column: pd.Series, written: ColumnReading) -> tuple[float, ...]:
    """So that 70000 is not taken for 70000K, nor 0.29 for 0.29% among whole percents."""
    if not {"%", *spelling.SCALES}.intersection(written.units):
        return ()
    sizes = column.abs().loc[lambda x: x > 0]
    if "%" not in written.units or written.fractions:
        return 0, float((10 if written.fractions else 100) * max(1, sizes.max()))
    return (1, float("inf")) if sizes.min() >= 1 else ()
