"""Name and type all the columns of a table, letting those that decide guide those that cannot."""

import re
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from treestep.base import memory
from treestep.base.errors import TableError
from treestep.base.kinds import Kind, kind_of
from treestep.base.limits import check_shape
from treestep.base.wording import quoted
from treestep.tables.columns.cells import as_text, spelled
from treestep.tables.columns.guess import read_column
from treestep.tables.columns.levels import ranking
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.rules import Column, Habits, Rules
from treestep.tables.layout.header import made_up_name
from treestep.tables.options import Options, Reading

Cells: TypeAlias = pa.ChunkedArray | pd.Series  # text from a file, or a column of a frame

_THREADS_FROM = 50_000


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


def unique_names(names: Sequence[str], notes: list[str]) -> list[str]:
    """A different name for every column."""
    names = [re.sub(r"\s+", " ", name).strip() for name in names]
    taken, seen, unique = set(names), set(), []
    for position, name in enumerate(names):
        new = name
        if not name or name in seen:
            stem = new = name or made_up_name(position)
            copy = 1
            while new in taken:
                copy += 1
                new = f"{stem} ({copy})"
            if any(names):
                fault = f"repeats the name {quoted(name)}" if name else "has no name"
                notes.append(f"Column {position + 1} {fault}, so it is called {quoted(new)}.")
        seen.add(name)
        taken.add(new)
        unique.append(new)
    return unique


def rules_for(name: str, options: Options, reading: Reading) -> Rules:
    """The rules for a column: the options, and what the file declares where they say nothing."""
    order, declared = options.orders.get(name), reading.declared
    kind = options.kinds.get(name, None if order is None else Kind.RANKED)
    date_format = declared.date_formats.get(name)
    return Rules(
        kind=kind or declared.kinds.get(name) or (date_format and Kind.DATE),
        order=None if order is None or kind in (Kind.NUMBER, Kind.DATE) else list(order),
        missing=options.missing_in(name),
        decimal=options.decimal,
        day_first=options.day_first,
        merge_spellings=options.merge_spellings,
        date_format=date_format,
        stored_numbers=reading.format != "text",
        fractions=declared.fractions,
        semicolons=reading.separator == ";",
    )


def read_columns(cells: Mapping[str, Cells], rules: Mapping[str, Rules]) -> dict[str, Column]:
    """Where a column cannot decide, or shows no decimal mark or order of dates, the others do."""

    def read(name: str) -> Column:
        return read_cells(name, cells[name], rules[name])

    if len(next(iter(cells.values()), ())) < _THREADS_FROM:
        columns = {name: read(name) for name in cells}
    else:
        caller = threading.current_thread()
        with ThreadPoolExecutor(min(pa.cpu_count(), 4), "read", memory.work_for, (caller,)) as pool:
            columns = dict(zip(cells, pool.map(read, cells), strict=True))
    shown = Habits.of(column.reading for column in columns.values() if not column.doubt)
    for name, column in columns.items():
        kind = column.reading.kind
        guide = shown.decimal if kind is Kind.NUMBER else shown.day_first
        if column.doubt and (kind.has_levels or guide is not None):
            if kind is not Kind.NUMBER or guide != column.reading.decimal:
                column = read_cells(name, cells[name], replace(rules[name], habits=shown))
            columns[name] = replace(column, doubt=None)
    usual = Habits.of(column.reading for column in columns.values())
    return {name: _following(column, usual, rules[name]) for name, column in columns.items()}


def _following(column: Column, usual: Habits, rules: Rules) -> Column:
    """New values may have a mark or an order that the column's own do not show."""
    own = column.reading
    decimal = own.decimal or rules.decimal or usual.decimal or ("," if rules.semicolons else None)
    orders = own.day_first, rules.day_first, usual.day_first
    day_first = next((order for order in orders if order is not None), None)
    return replace(column, reading=replace(own, decimal=decimal, day_first=day_first))


def read_again(column: Column, rules: Rules, cells: pa.StringArray | None = None) -> Column:
    """A column of a table under other rules, or with other cells, still written as it was."""
    old = column.reading
    rules = replace(
        rules,
        kind=rules.kind or (old.kind if column.declared else None),
        date_format=old.date_format,
        habits=Habits(old.decimal, old.day_first, "NA" in old.missing_seen),
        stored_numbers=False,
        fractions=old.fractions,
    )
    new = read_column(old.name, pa.chunked_array([cells or column.cells()]), rules)
    if new.reading.has_levels:  # for when it becomes numbers or dates again
        kept = replace(new.reading, fractions=old.fractions, date_format=old.date_format)
        new = replace(new, reading=kept)
    new = replace(new, doubt=new.doubt and column.doubt)
    return _following(new, rules.habits, rules)


def read_cells(name: str, cells: Cells, rules: Rules) -> Column:
    if not isinstance(cells, pd.Series):
        return read_column(name, cells, rules)
    typed = _typed(cells)
    if typed is not None:
        own = kind_of(typed)
        kind = Kind(rules.kind or own)
        if own != kind and kind.has_levels and isinstance(typed.dtype, pd.CategoricalDtype):
            levels, ranked = typed.dtype.categories, kind is Kind.RANKED
            if not (ranked and ranking([*map(spelled, levels[:300])])):  # they keep their order
                typed, own = typed.cat.set_categories(levels, ranked), kind
        if rules.order is None and rules.missing is None and kind == own:
            reading = ColumnReading(name, kind, duration=typed.dtype.kind == "m")
            return Column(
                typed.array if kind.has_levels else typed.to_numpy(), reading, declared=True
            )
        rules = replace(rules, kind=kind, decimal=None)
        if kind.has_levels:  # the levels are settled already
            rules = replace(rules, missing=rules.missing or frozenset(), merge_spellings=False)
    text = as_text(cells if typed is None else typed)
    text = text if isinstance(text, pa.ChunkedArray) else pa.chunked_array([text])
    return read_column(name, text, replace(rules, stored_numbers=True))


def _typed(column: pd.Series) -> pd.Series | None:
    """The column in one of a table's own types, or None if it is text."""
    if column.dtype == object:
        column = column.infer_objects()
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return column
    if dtype.kind == "M" and not isinstance(dtype, np.dtype):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    if dtype.kind == "m":
        return column if isinstance(dtype, np.dtype) else column.astype("timedelta64[us]")
    if dtype.kind == "b":
        return None if column.hasnans else column.astype(bool)
    if dtype.kind not in "iufM":
        return None
    if isinstance(dtype, np.dtype):
        return column
    return column.astype("int64" if dtype.kind == "i" and not column.hasnans else "float64")
