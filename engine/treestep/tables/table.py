"""A table ready for a tree: typed columns with their readings, a target and features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from treestep.base.caching import cached_property
from treestep.base.errors import TableError
from treestep.base.kinds import Kind
from treestep.base.wording import counted, quoted
from treestep.tables import roles, targets
from treestep.tables.columns.assemble import (
    frame_columns,
    read_again,
    read_cells,
    read_columns,
    rules_for,
    unique_names,
)
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.rules import Column, Habits, Rules
from treestep.tables.columns.summary import ColumnSummary, summarise
from treestep.tables.options import Options, Reading, check_column


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame = field(repr=False)
    columns: Mapping[str, Column] = field(repr=False)  # how each was read
    reading: Reading = field(repr=False)
    options: Options = field(repr=False)  # what the user decided
    file_notes: Sequence[str] = field(repr=False)
    unnamed_first: bool = field(repr=False)  # the header has a gap where row names go
    unsuitable: Mapping[str, str] = field(repr=False)  # why a column is no feature by default
    target: str | None = None  # None if no column can be one, or a table for prediction lacks it
    proposed: bool = field(default=False, repr=False)  # the target is a guess
    file: bytes | None = field(default=None, repr=False)  # kept by the app, to read it again

    @classmethod
    def of(
        cls,
        name: str,
        columns: Mapping[str, Column],
        reading: Reading,
        options: Options,
        notes: Sequence[str],
        unnamed_first: bool,
        target: str | None = None,
    ) -> "Table":
        frame, declared = frame_of(columns), reading.declared
        unsuitable = roles.unsuitable_columns(frame, unnamed_first)
        unsuitable |= {key: "the file says so" for key in declared.ignored if key in columns}
        table = cls(name, frame, columns, reading, options, notes, unnamed_first, unsuitable)
        if target is None and declared.target in columns:
            target = None if targets.why_no_target(frame[declared.target]) else declared.target
        if target is not None:
            return table.with_target(target)
        choice = frame.drop(columns=table.weight) if table.weight else frame
        target = targets.propose_target(choice, unsuitable, named=reading.header is not False)
        return replace(table, target=target, proposed=True)

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, name: str = "table", target: str | None = None
    ) -> "Table":
        """A table with the usual defaults. Only columns of plain text are given a new type."""
        notes: list[str] = []
        given, series = frame_columns(frame)
        cells = dict(zip(unique_names(given, notes), series, strict=True))
        columns = read_columns(cells, dict.fromkeys(cells, Rules()))
        unnamed_first = any(given) and not given[0]
        return cls.of(name, columns, Reading("frame"), Options(), notes, unnamed_first, target)

    @property
    def weight(self) -> str | None:
        """The column of weights, if the file declared one."""
        name = self.reading.declared.weight
        fits = name and name in self.columns and self.columns[name].reading.kind is Kind.NUMBER
        return name if fits and name != self.target and len(self.columns) > 1 else None

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The reason for each column that is neither target, weight nor feature."""
        return roles.left_out(self.unsuitable, self._others)

    @cached_property
    def features(self) -> list[str]:
        return [name for name in self._others if name not in self.left_out]

    @property
    def _others(self) -> list[str]:
        roles = self.target, self.weight
        return [name for name in self.columns if name not in roles]

    @property
    def reading_notes(self) -> list[str]:
        return [*self.file_notes, *(note for c in self.columns.values() for note in c.notes)]

    @cached_property
    def notes(self) -> list[str]:
        """How the table was read, and what the tree will do with it."""
        notes, target = self.reading_notes, self.target
        for name, why in self.left_out.items():
            notes.append(f"{quoted(name)} is left out of the features: {why}.")
        if self.weight:
            notes.append(f"Each row counts as its {quoted(self.weight)}, as the file says.")
        if self.proposed:
            notes += filter(None, [self.passed_over])
            found = f"{quoted(target)} is proposed as" if target else "No column can be"
            notes.append(f"{found} the target.")
        if target and (blanks := int(self.frame[target].isna().sum())):
            notes.append(f"The tree leaves out {counted(blanks, 'row')} with no {quoted(target)}.")
        return notes

    @cached_property
    def passed_over(self) -> str:
        """Why the likely target is not the one proposed, if it is not."""
        return targets.passed_over(self.frame, self.target) if self.proposed else ""

    def reading_of(self, name: str) -> ColumnReading:
        """What turns a new value into one of this column's."""
        return ColumnReading.of(self.frame[name], self.columns[name].reading)

    def with_target(self, column: str) -> "Table":
        check_column(column, self.frame.columns)
        targets.check_target(column, self.frame[column])
        return replace(self, target=column, proposed=False)

    def with_kinds(
        self,
        kinds: Mapping[str, str] | None = None,
        orders: Mapping[str, Sequence[object]] | None = None,
    ) -> "Table":
        """The table with other kinds for some columns, or other orders for their levels."""
        return self.with_options(self.options.with_kinds(kinds or {}, orders or {}))

    def with_options(self, options: Options) -> "Table":
        """The same cells, read by other options. Those that lay out a file have no effect."""
        options.check_columns(self.frame.columns)
        changed = {}
        for name, column in self.columns.items():
            before, rules = (rules_for(name, o, self.reading) for o in (self.options, options))
            if rules == before:
                continue
            only_levels = replace(rules, kind=before.kind, order=before.order) == before
            if only_levels and column.reading.has_levels and Kind(rules.kind or "date").has_levels:
                changed[name] = _reordered(column, self.frame[name], rules)
            else:
                changed[name] = read_again(column, rules)
        check_kinds(changed, {k: v for k, v in options.kinds.items() if self.frame[k].count()})
        return self.with_columns({**self.columns, **changed}, options) if changed else self

    def with_columns(self, columns: Mapping[str, Column], options: Options) -> "Table":
        """The target stays if it still can be one."""
        reading, target = self.reading, self.target
        if reading.decimal:
            reading = as_written(reading, columns, options)
        if (
            not target
            or target not in columns
            or targets.why_no_target(pd.Series(columns[target].values))
        ):
            target = None
        notes, unnamed = self.file_notes, self.unnamed_first
        return replace(
            Table.of(self.name, columns, reading, options, notes, unnamed, target), file=self.file
        )

    def sharing(self, frame: pd.DataFrame) -> "Table":
        """The same table, on the floats of an equal frame, so that memory holds them once."""
        moved = {
            name: replace(column, values=values)
            for name, column in self.columns.items()
            if column.values.dtype == float
            and not np.may_share_memory(column.values, values := frame[name].to_numpy())
        }
        columns = {**self.columns, **moved}
        return replace(self, columns=columns, frame=frame_of(columns)) if moved else self

    def task(self, column: str | None = None) -> targets.Task:
        """The task that suits this column as target, by default the table's own."""
        column = self.target if column is None else column
        check_column(str(column), self.frame.columns)
        return targets.propose_task(self.frame[column])

    @cached_property
    def summaries(self) -> dict[str, ColumnSummary]:
        """Each column's kind, blanks and distribution."""
        return {name: summarise(self.frame[name]) for name in self.frame.columns}


def check_kinds(columns: Mapping[str, Column], kinds: Mapping[str, str]) -> None:
    """Refuse a kind that would blank a whole column."""
    for name, kind in kinds.items():
        if name in columns and not Kind(kind).has_levels and pd.isna(columns[name].values).all():
            raise TableError(f"{quoted(name)} cannot be read as {kind}s: it holds none.")


def frame_of(columns: Mapping[str, Column]) -> pd.DataFrame:
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)


def as_written(reading: Reading, columns: Mapping[str, Column], options: Options) -> Reading:
    """With the decimal mark and the order of dates that the table's numbers and dates have."""
    held = [
        (column.reading, pd.Series(column.values[:0]).dtype.kind) for column in columns.values()
    ]
    decimal = Habits.of(r for r, kind in held if kind == "f").decimal
    day_first = Habits.of(r for r, kind in held if kind == "M").day_first
    return replace(reading, decimal=options.decimal or decimal or ".", day_first=day_first)


def _reordered(column: Column, values: pd.Series, rules: Rules) -> Column:
    """The same levels, ranked or not."""
    new = read_cells(column.reading.name, values, Rules(rules.kind, rules.order))
    notes = (*(note for note in column.notes if " is ranked: " not in note), *new.notes)
    reading = replace(column.reading, kind=new.reading.kind)
    return replace(column, values=new.values, reading=reading, notes=notes, declared=True)
