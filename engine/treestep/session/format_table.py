"""A table as plain values: every column exactly, and what is needed to read another like it."""

import base64
import math
import re
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from treestep.base.errors import TreestepError
from treestep.session.format import Record, damaged, get, is_a, members, texts
from treestep.tables import Reading, Table, check_shape
from treestep.tables.columns.rules import Habits
from treestep.tables.options import Options
from treestep.tables.table import Origin, build_table
from treestep.trees.features import label

_MOST_CELLS_LISTED = 50_000  # a larger table is packed: a third of the size, and far quicker
_TYPES = re.compile(r"bool|u?int(8|16|32|64)|float(16|32|64)|datetime64\[[mun]?s\]")
_DATE = re.compile(r"-?[0-9]{1,12}-[0-9]{2}-[0-9]{2}(T[0-9.:]+)?")
_NONE = type(None)
_READING = {
    "format": (str,),
    "encoding": (str, _NONE),
    "separator": (str, _NONE),
    "header": (int, bool, _NONE),
    "decimal": (str, _NONE),
    "day_first": (bool, _NONE),
    "sheet": (str, _NONE),
}


def write_table(table: Table) -> Record:
    packed, reading = table.frame.size > _MOST_CELLS_LISTED, asdict(table.reading)
    return {
        "name": table.name,
        "rows": len(table.frame),
        "target": table.target,
        "reading": {name: reading[name] for name in _READING},
        "notes": list(table.origin.file_notes),
        "unnamed_first": table.origin.unnamed_first,
        "columns": [
            {"name": name, **_write_origin(table.origin, name), **_write_column(column, packed)}
            for name, column in ((name, table.frame[name]) for name in table.frame.columns)
        ],
    }


def read_table(record: Any) -> Table:
    rows, listed = get(record, "rows", int), get(record, "columns", list)
    check_shape(rows, len(listed))
    columns = {get(column, "name", str): column for column in listed}
    if rows < 1 or not columns or len(columns) < len(listed) or "" in columns:
        raise damaged("columns")
    values = {name: _read_column(column, rows) for name, column in columns.items()}
    return build_table(
        get(record, "name", str),
        pd.DataFrame(values, copy=False),
        Reading(**members(get(record, "reading", dict), _READING)),
        _read_origin(record, columns),
        get(record, "target", str, _NONE),
    )


def _write_origin(origin: Origin, name: str) -> Record:
    habits, given = origin.habits.get(name, Habits()), origin.options.missing_in(name)
    return {
        "notes": list(origin.column_notes.get(name, ())),
        "decimal": habits.decimal,
        "day_first": habits.day_first,
        "missing_seen": sorted(habits.missing),
        "missing_given": None if given is None else sorted(given),
    }


def _read_origin(record: Record, columns: dict[str, Record]) -> Origin:
    notes, habits, given = {}, {}, {}
    for name, column in columns.items():
        notes[name] = tuple(texts(column, "notes"))
        if (decimal := get(column, "decimal", str, _NONE)) not in (None, ".", ","):
            raise damaged("decimal")
        seen = frozenset(texts(column, "missing_seen"))
        habits[name] = Habits(decimal, get(column, "day_first", bool, _NONE), seen)
        if get(column, "missing_given", list, _NONE) is not None:
            given[name] = texts(column, "missing_given")
    options, unnamed = Options(missing=given or None), get(record, "unnamed_first", bool)
    return Origin(options, texts(record, "notes"), notes, habits, unnamed)


def _write_column(column: pd.Series, packed: bool) -> Record:
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return _write_array(column.to_numpy(), packed)
    levels = [_write_level(level) for level in column.dtype.categories.tolist()]
    codes = _write_array(column.cat.codes.to_numpy(), packed)
    return {"levels": levels, "ranked": bool(column.dtype.ordered), **codes}


def _write_level(level: object) -> object:
    """What JSON has no type for becomes the text by which the tree knows it."""
    return level if is_a(level, str, bool, int, float) else label(level)


def _read_column(column: Record, rows: int) -> np.ndarray | pd.Categorical:
    try:
        values = _read_array(column, rows)
        if "levels" not in column:
            return values
        levels = get(column, "levels", list)
        if not all(is_a(level, str, bool, int, float) for level in levels):
            raise damaged("levels")
        return pd.Categorical.from_codes(values, pd.Index(levels), get(column, "ranked", bool))
    except TreestepError:
        raise
    except (ValueError, OverflowError, OSError, FloatingPointError):  # zstd raises OSError
        raise damaged(f"column {column['name']}") from None


def _write_array(values: np.ndarray, packed: bool) -> Record:
    if packed:
        raw = values.astype(values.dtype.newbyteorder("<")).tobytes()
        cells: Any = base64.b64encode(pa.compress(raw, "zstd", asbytes=True)).decode()
    elif values.dtype.kind == "M":
        dates = np.datetime_as_string(values, "auto").tolist()
        cells = [None if date == "NaT" else date for date in dates]
    else:
        cells = [x if math.isfinite(x) else None if x != x else str(x) for x in values.tolist()]
    return {"type": values.dtype.name, "values": cells}


def _read_array(column: Record, rows: int) -> np.ndarray:
    name, cells = get(column, "type", str), get(column, "values", list, str)
    if not _TYPES.fullmatch(name):
        raise damaged("type")
    dtype = np.dtype(name)
    if isinstance(cells, str):
        # The size is known beforehand, so a small file cannot unpack into a large one.
        packed = base64.b64decode(cells, validate=True)
        raw = pa.decompress(packed, rows * dtype.itemsize, "zstd")
        return np.frombuffer(raw, "u1" if name == "bool" else dtype.newbyteorder("<")).astype(dtype)
    if len(cells) != rows or not all(_fits(cell, dtype.kind) for cell in cells):
        raise ValueError(name)
    with np.errstate(over="raise"):
        return np.array(cells, dtype)


def _fits(cell: object, kind: str) -> bool:
    if kind == "f":
        return type(cell) in (float, int) or cell in (None, "inf", "-inf")
    if kind == "M":
        return cell is None or (type(cell) is str and _DATE.fullmatch(cell) is not None)
    return type(cell) is (bool if kind == "b" else int)
