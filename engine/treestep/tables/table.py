"""A table ready for a tree: typed columns, a target, features, and how they were chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from treestep.base.caching import cached_property
from treestep.base.errors import TableError
from treestep.base.wording import counted, quoted
from treestep.tables import roles
from treestep.tables.columns.assemble import frame_columns, read_columns, rules_for, unique_names
from treestep.tables.columns.rules import Column, Habits, Rules
from treestep.tables.columns.summary import ColumnSummary, summarise
from treestep.tables.options import Options, Reading, check_column


@dataclass(frozen=True)
class Origin:
    """What reading found out, kept so that a new target or kind needs no second reading."""

    options: Options
    file_notes: Sequence[str]
    column_notes: Mapping[str, Sequence[str]]
    habits: Mapping[str, Habits]
    unnamed_first: bool  # the header has a gap where row names go
    unsuitable: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls, columns: Mapping[str, Column], names: Sequence[str], options: Options, notes: list[str]
    ) -> "Origin":
        """`names` are as the file gave them."""
        column_notes = {name: column.notes for name, column in columns.items()}
        habits = {name: column.habits for name, column in columns.items()}
        return cls(options, notes, column_notes, habits, any(names) and not names[0])

    @property
    def notes(self) -> list[str]:
        return [*self.file_notes, *(note for notes in self.column_notes.values() for note in notes)]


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
        columns = read_columns(sources, dict.fromkeys(sources, Rules()))
        origin = Origin.of(columns, given, Options(), notes)
        return build_table(name, frame_of(columns), Reading("frame"), origin, target)

    def with_target(self, column: str) -> "Table":
        check_column(column, self.frame.columns)
        roles.check_target(column, self.frame[column])
        return _with_roles(self, column)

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
        rules = {name: rules_for(name, options, self.reading, Rules()) for name in sources}
        frame, notes = self.frame.copy(deep=False), dict(self.origin.column_notes)
        for name, column in read_columns(sources, rules).items():
            if sources[name].count():
                check_kind(name, column, rules[name].kind)
            frame[name] = column.values
            if frame[name].dtype != sources[name].dtype:
                kept = [note for note in notes[name] if "missing" in note or "merged" in note]
                notes[name] = [*kept, *column.notes]
        origin = replace(self.origin, column_notes=notes)
        lost = self.target is None or roles.why_no_target(frame[self.target])
        return build_table(self.name, frame, self.reading, origin, None if lost else self.target)

    def task(self, column: str | None = None) -> roles.Task:
        """The task that suits this column as target, by default the table's own."""
        column = self.target if column is None else column
        check_column(str(column), self.frame.columns)
        return roles.propose_task(self.frame[column])

    @cached_property
    def summaries(self) -> dict[str, ColumnSummary]:
        """Each column's kind, blanks and distribution."""
        return {name: summarise(self.frame[name]) for name in self.frame.columns}


def check_kind(name: str, column: Column, kind: str | None) -> None:
    """Refuse a kind that would blank a whole column."""
    if kind in ("number", "date") and pd.isna(column.values).all():
        raise TableError(f"{quoted(name)} cannot be read as {kind}s: it holds none.")


def frame_of(columns: Mapping[str, Column]) -> pd.DataFrame:
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)


def build_table(
    name: str, frame: pd.DataFrame, reading: Reading, origin: Origin, target: str | None
) -> Table:
    unsuitable = roles.unsuitable_columns(frame, origin.unnamed_first)
    table = Table(name, frame, [], None, [], {}, reading, replace(origin, unsuitable=unsuitable))
    if target is not None:
        return table.with_target(target)
    target = roles.propose_target(frame, unsuitable, named=reading.header is not False)
    return _with_roles(table, target, proposed=True)


def _with_roles(table: Table, target: str | None, proposed: bool = False) -> Table:
    others = [name for name in table.frame.columns if name != target]
    left_out = {name: why for name, why in table.origin.unsuitable.items() if name != target}
    if len(left_out) == len(others):  # a tree on constants can at least say why it is one leaf
        left_out = {name: why for name, why in left_out.items() if why != roles.CONSTANT}
    notes = table.origin.notes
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
