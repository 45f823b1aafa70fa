"""A table ready for a tree: typed columns, a target, features, and how they were chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from treestep.errors import TableError
from treestep.tables import roles
from treestep.tables.assemble import read_columns, rules_for, unique_names
from treestep.tables.cells import spelled
from treestep.tables.columns import Column, Habits, Rules
from treestep.tables.limits import check_shape
from treestep.tables.options import Options, Reading, check_column
from treestep.tables.summary import ColumnSummary, summarise
from treestep.tables.wording import counted, quoted


@dataclass(frozen=True)
class Origin:
    """What reading found out, kept so that a new target or kind needs no second reading."""

    notes: tuple[str, ...]  # on the file as a whole
    columns: Mapping[str, Column]
    unsuitable: Mapping[str, str]
    unnamed_first: bool


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame = field(repr=False)
    notes: list[str] = field(repr=False)
    target: str | None  # None if no column can be one, or a table for prediction lacks it
    features: list[str]
    left_out: dict[str, str]
    reading: Reading
    origin: Origin = field(repr=False)

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, name: str = "table", target: str | None = None
    ) -> "Table":
        """A table with the usual defaults. Only columns of plain text are given a new type."""
        notes: list[str] = []
        given, series = frame_columns(frame)
        sources = dict(zip(unique_names(given, notes), series, strict=True))
        columns = read_columns(sources, dict.fromkeys(sources, Rules()), Habits())
        return build_table(name, columns, Reading("frame"), notes, not given[0], target)

    def with_target(self, column: str) -> "Table":
        check_column(column, self.frame.columns)
        roles.check_target(column, self.frame[column])
        return assign_roles(self, column)

    def with_kinds(
        self,
        kinds: Mapping[str, str] | None = None,
        orders: Mapping[str, Sequence[object]] | None = None,
    ) -> "Table":
        """The table with other kinds for some columns, or other orders for their levels."""
        options = Options(kinds=kinds or {}, orders=orders or {})
        options.check_columns(self.frame.columns)
        sources = {name: self.frame[name] for name in (*options.kinds, *options.orders)}
        if not sources:
            return self
        rules = {name: rules_for(name, options, Rules()) for name in sources}
        columns = dict(self.origin.columns)
        for name, column in read_columns(sources, rules, Habits(self.reading.decimal)).items():
            check_kind(name, column, rules[name].kind, sources[name].count() > 0)
            columns[name] = replace(columns[name], values=column.values, notes=column.notes)
        origin = self.origin
        lost = self.target is None or roles.why_no_target(pd.Series(columns[self.target].values))
        target = None if lost else self.target
        return build_table(
            self.name, columns, self.reading, origin.notes, origin.unnamed_first, target
        )

    def task(self, column: str | None = None) -> roles.Task:
        """The task that suits this column as target, by default the table's own."""
        column = self.target if column is None else column
        check_column(str(column), self.frame.columns)
        return roles.propose_task(self.frame[column])

    @cached_property
    def summaries(self) -> dict[str, ColumnSummary]:
        """Each column's kind, blanks and distribution."""
        return {name: summarise(self.frame[name]) for name in self.frame.columns}


def check_kind(name: str, column: Column, kind: str | None, had_values: bool) -> None:
    """Refuse a kind that would blank a whole column."""
    if kind in ("number", "date") and had_values and pd.isna(column.values).all():
        raise TableError(f"{quoted(name)} cannot be read as {kind}s: it holds none.")


def frame_columns(frame: pd.DataFrame) -> tuple[list[str], list[pd.Series]]:
    """The names and columns of a frame, led by its index if that says anything."""
    if frame.empty:
        raise TableError("The table is empty.")
    check_shape(*frame.shape)
    index = frame.index
    if any(index.names) or index.dtype.kind not in "iu":
        names = ["" if name is None else name for name in index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    frame = frame.reset_index(drop=True)
    parts = [label if isinstance(label, tuple) else (label,) for label in frame.columns]
    return [" ".join(map(spelled, part)) for part in parts], [column for _, column in frame.items()]


def build_table(
    name: str,
    columns: Mapping[str, Column],
    reading: Reading,
    notes: Sequence[str],
    unnamed_first: bool,
    target: str | None,
) -> Table:
    frame = pd.DataFrame({key: column.values for key, column in columns.items()}, copy=False)
    unsuitable = {
        key: reason
        for position, key in enumerate(columns)
        if (reason := roles.why_unsuitable(key, frame[key], unnamed_first and position == 0))
    }
    origin = Origin(tuple(notes), columns, unsuitable, unnamed_first)
    table = Table(name, frame, [], None, [], {}, reading, origin)
    if target is not None:
        return table.with_target(target)
    target = roles.propose_target(frame, unsuitable, named=reading.header is not False)
    return assign_roles(table, target, proposed=True)


def reading_notes(origin: Origin) -> list[str]:
    return [*origin.notes, *(note for column in origin.columns.values() for note in column.notes)]


def assign_roles(table: Table, target: str | None, proposed: bool = False) -> Table:
    others = [name for name in table.frame.columns if name != target]
    left_out = {name: why for name, why in table.origin.unsuitable.items() if name != target}
    if len(left_out) == len(others):  # a tree on constants can at least say why it is one leaf
        left_out = {name: why for name, why in left_out.items() if why != roles.CONSTANT}
    notes = reading_notes(table.origin)
    notes += [
        f"{quoted(name)} is left out of the features: {why}." for name, why in left_out.items()
    ]
    if target is None:
        notes.append("No column can be the target.")
    else:
        if proposed:
            notes.append(f"{quoted(target)} is proposed as the target.")
        if blanks := int(table.frame[target].isna().sum()):
            notes.append(f"The tree leaves out {counted(blanks, 'row')} with no {quoted(target)}.")
    features = [name for name in others if name not in left_out]
    return replace(table, notes=notes, target=target, features=features, left_out=left_out)
