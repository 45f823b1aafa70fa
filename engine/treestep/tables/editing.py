"""A table as a grid of text and back, for typing and editing in place."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from treestep.base.errors import TableError
from treestep.base.wording import counted, quoted
from treestep.tables.columns.assemble import read_again, read_columns, rules_for
from treestep.tables.columns.cells import Distinct, as_text, spelled
from treestep.tables.columns.guess import as_held, missing_notes
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.rules import Column, Habits, Rules
from treestep.tables.grid import Grid
from treestep.tables.layout.header import made_up_name
from treestep.tables.options import Options, Reading
from treestep.tables.read import to_table
from treestep.tables.table import Table

TYPED = "Typed table"


def to_grid(frame: pd.DataFrame | Table) -> pd.DataFrame:
    """Every cell as text, and "" for a blank. A table's cells are as its file wrote them."""
    if isinstance(frame, Table):
        cells = {name: column.cells() for name, column in frame.columns.items()}
    else:
        cells = {str(name): as_text(column) for name, column in frame.items()}
    return pd.DataFrame({name: text.to_pylist() for name, text in cells.items()}, dtype="str")


def readable(frame: pd.DataFrame) -> pd.DataFrame:
    """With text for all but numbers. Unused levels stay behind: there may be a million."""
    words = to_grid(frame[[name for name in frame if frame[name].dtype.kind not in "iuf"]])
    return pd.DataFrame({name: words.get(name, frame[name]).array for name in frame})


def from_grid(
    grid: pd.DataFrame,
    name: str = "table",
    target: str | None = None,
    *,
    kinds: Mapping[str, str] | None = None,
    orders: Mapping[str, Sequence[object]] | None = None,
    like: Table | None = None,
) -> Table:
    """Read the cells by the rules for a file. The grid's column names are the header."""
    header = [
        spelled(label) or made_up_name(position) for position, label in enumerate(grid.columns)
    ]
    rows = [header, *zip(*(as_text(column).to_pylist() for _, column in grid.items()), strict=True)]
    options = Options(header=1, kinds=kinds or {}, orders=orders or {}, keep_rows=True)
    cells = Grid.of_rows(rows, range(1, len(rows) + 1))
    return to_table(name, cells, Reading("grid"), options, [], target, like)


def edited(table: Table | None, grid: pd.DataFrame, renamed: Mapping[str, str]) -> Table:
    """The table with the grid's cells, each read as its column's others are. No cell is lost.

    `renamed` has the name in the grid of each column that stays. Empty rows go.
    """
    cells = {str(name): as_text(column) for name, column in grid.items()}
    filled = pd.DataFrame({name: text.to_pandas() != "" for name, text in cells.items()}).any(
        axis=1
    )
    if not filled.any():
        raise TableError("Type at least one row first.")
    kept = {name: pa.array(text.filter(pa.array(filled))) for name, text in cells.items()}
    options = table.options.for_columns(renamed) if table else Options()
    habits = Habits.of(column.reading for column in table.columns.values()) if table else Habits()
    rules = {
        name: replace(rules_for(name, options, Reading("text")), typed_by_hand=True)
        for name in cells
    }
    fresh = {name: pa.chunked_array([kept[name]]) for name in cells if name not in renamed.values()}
    columns = read_columns(fresh, {name: replace(rules[name], habits=habits) for name in fresh})
    if table is None:
        return Table.of(TYPED, columns, Reading("grid", decimal="."), options, [], False)

    rows = filled.index[filled] + 1
    for old, new in renamed.items():
        column = _renamed(table.columns[old], new)
        if not kept[new].equals(pa.array(column.cells())):
            column = _edited(column, table.frame[old], kept[new], rules[new], rows)
        columns[new] = column
    orders = {name: list(columns[name].values.categories) for name in options.orders}
    table = replace(
        table,
        target=renamed.get(table.target or ""),
        reading=replace(table.reading, declared=table.reading.declared.for_columns(renamed)),
        file=None,
    )
    return table.with_columns(
        {name: columns[name] for name in cells}, replace(options, orders=orders)
    )


def _renamed(column: Column, name: str) -> Column:
    notes = (note.replace(quoted(column.reading.name), quoted(name), 1) for note in column.notes)
    return replace(column, reading=replace(column.reading, name=name), notes=tuple(notes))


def _edited(
    column: Column, before: pd.Series, cells: pa.StringArray, rules: Rules, rows: pd.Index
) -> Column:
    reading, text = (
        ColumnReading.of(before.rename(column.reading.name), column.reading),
        Distinct.of(cells),
    )
    afresh = replace(column, declared=False)
    if reading.has_levels:
        if not column.declared and not (new := read_again(afresh, rules, cells)).reading.has_levels:
            return new  # the words among its numbers or dates were corrected
        return _edited_levels(column, before, reading, text, cells, rules)
    values, unread = reading.read(cells.to_pandas())
    retyped = 2 * len(unread) > len(cells) - text.counts[text.among(reading.missing)].sum()
    if not before.count() or (retyped and len(unread) > 1 and not rules.kind):
        return read_again(afresh, rules, cells)
    if len(unread):
        more = f" It has {counted(len(unread) - 1, 'more such cell')}." * (len(unread) > 1)
        raise TableError(
            f"Column {quoted(reading.name)}, row {rows[unread[0]]}: "
            f"{reading.fault(cells[unread[0]].as_py())}.{more} Correct or clear it, or change "
            "the column's kind."
        )
    words = frozenset(cells.filter(pd.isna(values)).to_pylist()) - {""}
    notes = [note for note in column.notes if " missing" not in note]
    return replace(
        column,
        values=as_held(values, reading),
        notes=(*missing_notes(reading.name, text, words), *notes),
        typed=text,
        doubt=column.doubt if column.doubt in text.values.to_pylist() else None,
    )


def _edited_levels(
    column: Column,
    before: pd.Series,
    reading: ColumnReading,
    text: Distinct,
    cells: pa.StringArray,
    rules: Rules,
) -> Column:
    """A level that was typed away goes. The others keep their spellings and their order."""
    known = before.cat.categories if before.dtype == "category" else reading.levels
    gone = set(map(spelled, before.dropna())).difference(text.values.to_pylist())
    levels = [level for level in map(spelled, known) if level not in gone]
    rules = replace(rules, kind=reading.kind, order=None, levels=levels, missing=reading.missing)
    new = read_again(column, rules, cells)
    seen = new.reading.missing_seen | reading.missing_seen
    written = replace(new.reading, missing_given=reading.missing_given, missing_seen=seen)
    return replace(new, reading=written, declared=column.declared)
