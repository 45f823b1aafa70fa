"""Name and type all the columns of a table, letting those that decide guide those that cannot."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from treestep.base.errors import TableError
from treestep.base.limits import check_shape
from treestep.base.wording import quoted
from treestep.tables.columns.cells import as_text, kind_of, spelled
from treestep.tables.columns.guess import read_column
from treestep.tables.columns.rules import Column, Habits, Rules
from treestep.tables.layout.header import made_up_name
from treestep.tables.options import Options, Reading

Source: TypeAlias = pa.ChunkedArray | pd.Series  # text from a file, or a column of a frame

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


def rules_for(name: str, options: Options, reading: Reading, base: Rules) -> Rules:
    """The rules for a column: the options, and `base` where they say nothing."""
    order, missing = options.orders.get(name), options.missing_in(name)
    kind = options.kinds.get(name, None if order is None else "ranked")
    return replace(
        base,
        kind=kind or base.kind,
        order=None if order is None or kind in ("number", "date") else list(order),
        missing=base.missing if missing is None else missing,
        decimal=options.decimal,
        day_first=options.day_first,
        merge_spellings=options.merge_spellings,
        stored_numbers=reading.format != "text",
        semicolons=reading.separator == ";",
    )


def read_columns(sources: Mapping[str, Source], rules: Mapping[str, Rules]) -> dict[str, Column]:
    def read(name: str) -> Column:
        return _read(name, sources[name], rules[name])

    if len(next(iter(sources.values()))) < _THREADS_FROM:
        columns = {name: read(name) for name in sources}
    else:
        with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:
            columns = dict(zip(sources, pool.map(read, sources), strict=True))
    shown = shared_habits(column.habits for column in columns.values() if not column.undecided)
    for name, column in columns.items():
        habits = rules[name].habits.or_else(shown)
        agrees = column.habits.decimal and habits.decimal in (None, column.habits.decimal)
        if column.undecided and not agrees:
            columns[name] = _read(name, sources[name], replace(rules[name], habits=habits))
    return columns


def shared_habits(of_columns: Iterable[Habits]) -> Habits:
    """What most of these columns do."""
    habits = list(of_columns)
    marks = Counter(habit.decimal for habit in habits if habit.decimal)
    orders = Counter(habit.day_first for habit in habits if habit.day_first is not None)
    return Habits(
        max(marks, key=marks.__getitem__, default=None),
        max(orders, key=orders.__getitem__, default=None),
        frozenset().union(*(habit.missing for habit in habits)),
    )


def _read(name: str, source: Source, rules: Rules) -> Column:
    if not isinstance(source, pd.Series):
        return read_column(name, source, rules)
    typed = _typed(source)
    if typed is not None:
        own = kind_of(typed)
        kind = rules.kind or own
        if rules.order is None and rules.missing is None and rules.known_levels is None:
            if kind == own:
                return Column(typed)
            if (own, kind) == ("ranked", "category"):
                return Column(typed.cat.as_unordered())
        rules = replace(rules, kind=kind, decimal=None)
        if kind in ("category", "ranked"):  # the levels are settled already
            rules = replace(rules, missing=rules.missing or frozenset(), merge_spellings=False)
    cells = as_text(source if typed is None else typed)
    cells = cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
    return read_column(name, cells, replace(rules, stored_numbers=True))


def _typed(column: pd.Series) -> pd.Series | None:
    """The column in one of a table's own types, or None if it is text."""
    if column.dtype == object:
        column = column.infer_objects()
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return column
    if dtype.kind == "M" and not isinstance(dtype, np.dtype):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    if dtype.kind == "b":
        return None if column.hasnans else column.astype(bool)
    if dtype.kind not in "iufM":
        return None
    if isinstance(dtype, np.dtype):
        return column
    return column.astype("int64" if dtype.kind == "i" and not column.hasnans else "float64")
