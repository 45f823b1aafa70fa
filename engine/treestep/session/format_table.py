"""A table as plain values: every column exactly, with its reading."""

import base64
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from msgspec import Meta, Struct

from treestep.base import memory
from treestep.base.errors import TreestepError
from treestep.base.kinds import holds_durations, kind_of
from treestep.base.limits import check_size
from treestep.session.format import damaged, fields_of
from treestep.tables import Reading, Table, check_shape
from treestep.tables.columns.cells import Distinct, spelled
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.rules import Column
from treestep.tables.columns.spelling import label
from treestep.tables.options import Declared, Options

_MOST_CELLS_LISTED = 50_000  # a larger table is packed: a third of the size, and far quicker
_TYPES = r"^(bool|u?int(8|16|32|64)|float(16|32|64)|(datetime|timedelta)64\[[mun]?s\])\Z"
_CELLS: dict[str, Any] = {
    "b": bool,
    "f": float | Literal["inf", "-inf"] | None,
    "M": Annotated[str, Meta(pattern=r"^-?[0-9]{1,12}-[0-9]{2}-[0-9]{2}(T[0-9.:]+)?\Z")] | None,
    "m": int | None,
}
Mark = Literal[".", ","]


class Array(Struct, kw_only=True):
    type: Annotated[str, Meta(pattern=_TYPES)]
    values: list[Any] | str


class TypedCells(Array, kw_only=True):
    texts: list[str]


class ColumnRecord(Array, kw_only=True, omit_defaults=True):
    name: Annotated[str, Meta(min_length=1)]
    notes: list[str]
    decimal: Mark | None
    day_first: bool | None
    missing_seen: list[str]
    missing_given: list[str] | None
    levels: list[str | bool | int | float] | None = None
    ranked: bool = False
    merged: dict[str, str] = {}
    units: tuple[str, ...] = ()
    fractions: bool = False
    date_format: str | None = None
    guessed: bool = False
    doubt: str | None = None
    typed: TypedCells | None = None


class ReadingRecord(Struct):
    format: str
    encoding: str | None
    separator: str | None
    header: int | bool | None
    decimal: Mark | None
    day_first: bool | None
    sheet: str | None


class OptionsRecord(Struct, omit_defaults=True):
    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | bool | None = None
    decimal: Mark | None = None
    day_first: bool | None = None
    missing: list[str] | dict[str, list[str]] | None = None
    kinds: dict[str, str] = {}
    orders: dict[str, list[str]] = {}
    keep_rows: bool = False
    merge_spellings: bool | None = None


class FileRecord(Struct):
    """Only the browser's own storage gets it: a workbook's other sheets are not for sharing."""

    size: Annotated[int, Meta(ge=1)]
    packed: bytes
    sheets: tuple[str, ...] | None


class TableRecord(Struct, omit_defaults=True):
    name: str
    rows: Annotated[int, Meta(ge=1)]
    target: str | None
    reading: ReadingRecord
    notes: list[str]
    unnamed_first: bool
    columns: Annotated[list[ColumnRecord], Meta(min_length=1)]
    options: OptionsRecord | None = None  # None in version 1
    weight: str | None = None
    ignored: tuple[str, ...] = ()
    file: FileRecord | None = None


def write_table(table: Table, with_file: bool = False) -> TableRecord:
    packed, declared = table.frame.size > _MOST_CELLS_LISTED, table.reading.declared
    record = TableRecord(
        table.name,
        len(table.frame),
        table.target,
        ReadingRecord(**fields_of(table.reading, ReadingRecord)),
        list(table.file_notes),
        table.unnamed_first,
        [_write_column(table.frame[name], c, packed) for name, c in table.columns.items()],
        _write_options(table.options),
        declared.weight,
        declared.ignored,
    )
    if with_file and table.file:
        squeezed = pa.compress(table.file, "zstd", asbytes=True)
        record.file = FileRecord(len(table.file), squeezed, table.reading.sheets)
    return record


def read_table(record: TableRecord) -> Table:
    check_shape(record.rows, len(record.columns))
    memory.need_table(record.rows, len(record.columns), record.file.size if record.file else 0)
    given = record.options or _from_version_1(record)
    columns = {column.name: _read_column(column, record.rows) for column in record.columns}
    if len(columns) < len(record.columns):
        raise damaged("columns")
    file, options = record.file, Options(**fields_of(given, OptionsRecord))
    reading = Reading(
        **fields_of(record.reading, ReadingRecord),
        sheets=file.sheets if file else None,
        declared=Declared(weight=record.weight, ignored=record.ignored),
    )
    if file is None:  # no other reading can bring the columns that these wait for
        options = options.for_columns({name: name for name in columns})
    notes, unnamed = record.notes, record.unnamed_first
    table = Table.of(record.name, columns, reading, options, notes, unnamed, record.target)
    return replace(table, file=_unpacked(file) if file else None)


def _from_version_1(record: TableRecord) -> OptionsRecord:
    """Version 1 had units only in its notes, and marks only for the columns that showed them."""
    for column in record.columns:
        column.decimal = column.decimal or record.reading.decimal
        if column.day_first is None:
            column.day_first = record.reading.day_first
        for note in column.notes:
            units = note.partition("the numbers are read as written, without ")[2]
            column.units += tuple(re.findall("“(.+?)”", units))
        # Nor did it know which of a workbook's numbers were shown as percentages.
        column.fractions = bool(record.reading.sheet and "%" not in column.units)
    given = {c.name: c.missing_given for c in record.columns if c.missing_given is not None}
    return OptionsRecord(missing=given or None)


def _write_options(options: Options) -> OptionsRecord:
    def words(name: str) -> list[str]:
        return sorted(options.missing_in(name) or ())

    record = OptionsRecord(**fields_of(options, OptionsRecord))
    if isinstance(options.missing, Mapping):
        record.missing = {name: words(name) for name in options.missing}
    elif options.missing is not None:
        record.missing = words("")
    record.kinds = {name: str(kind) for name, kind in options.kinds.items()}
    record.orders = {name: [*map(spelled, order)] for name, order in options.orders.items()}
    return record


def _unpacked(file: FileRecord) -> bytes:
    check_size(file.size)
    try:
        return bytes(pa.decompress(file.packed, file.size, "zstd"))
    except OSError:
        raise damaged("file") from None


def _write_column(values: pd.Series, column: Column, packed: bool) -> ColumnRecord:
    reading, levels = column.reading, values.dtype == "category"
    given = reading.missing_given
    record = ColumnRecord(
        **_write_array((values.cat.codes if levels else values).to_numpy(), packed),
        name=reading.name,
        notes=list(column.notes),
        decimal=reading.decimal,  # type: ignore[arg-type]
        day_first=reading.day_first,
        missing_seen=sorted(reading.missing_seen),
        missing_given=None if given is None else sorted(given),
        merged=dict(reading.merged),
        units=reading.units,
        fractions=reading.fractions,
        date_format=reading.date_format,
        guessed=not column.declared,
        doubt=column.doubt,
    )
    if levels:
        record.levels = [*map(_write_level, values.cat.categories.tolist())]
        record.ranked = bool(values.cat.ordered)
    if typed := column.typed:
        record.typed = TypedCells(
            **_write_array(typed.codes, packed), texts=typed.values.to_pylist()
        )
    return record


def _write_level(level: Any) -> str | bool | int | float:
    """What JSON has no type for becomes the text by which the tree knows it."""
    plain = type(level) in (bool, int) or (type(level) is float and math.isfinite(level))
    return level if plain else label(level)


def _read_column(record: ColumnRecord, rows: int) -> Column:
    try:
        values: Any = _read_array(record, rows)
        if record.levels is not None:
            with memory.for_levels(len(record.levels), sum(len(str(x)) for x in record.levels)):
                values = pd.Categorical.from_codes(values, pd.Index(record.levels), record.ranked)
        typed = _read_typed(record.typed, rows) if record.typed else None
    except TreestepError:
        raise
    except (ValueError, OverflowError, OSError, FloatingPointError):  # zstd raises OSError
        raise damaged(f"column {record.name}") from None
    series, given = pd.Series(values, copy=False), record.missing_given
    reading = ColumnReading(
        record.name,
        kind_of(series),
        merged=record.merged,
        units=record.units,
        fractions=record.fractions,
        duration=holds_durations(series),
        decimal=record.decimal,
        day_first=record.day_first,
        date_format=record.date_format,
        missing_given=None if given is None else frozenset(given),
        missing_seen=frozenset(record.missing_seen),
    )
    doubt = record.doubt if typed else None  # without the cells there is no other reading
    return Column(values, reading, tuple(record.notes), typed, doubt, not record.guessed)


def _read_typed(record: TypedCells, rows: int) -> Distinct:
    codes = _read_array(record, rows)
    if codes.dtype.kind != "i" or not 0 <= codes.min() <= codes.max() < len(record.texts):
        raise ValueError(record.type)
    lengths = np.array([len(text) for text in record.texts])
    check_size(int(lengths.take(codes).sum()), "Unpacked, a column", saved=True)
    return Distinct(pa.array(record.texts, pa.string()), codes)


def _write_array(values: np.ndarray, packed: bool) -> dict[str, Any]:
    if packed:
        raw = values.astype(values.dtype.newbyteorder("<")).tobytes()
        cells: Any = base64.b64encode(pa.compress(raw, "zstd", asbytes=True)).decode()
    elif values.dtype.kind in "Mm":
        moments = values.dtype.kind == "M"
        cells = np.datetime_as_string(values, "auto") if moments else values.view(np.int64)
        cells = [
            None if blank else x for x, blank in zip(cells.tolist(), np.isnat(values), strict=True)
        ]
    else:
        cells = [x if math.isfinite(x) else None if x != x else str(x) for x in values.tolist()]
    return {"type": values.dtype.name, "values": cells}


def _read_array(array: Array, rows: int) -> np.ndarray:
    dtype = np.dtype(array.type)
    if isinstance(array.values, str):
        # The size is known beforehand, so a small file cannot unpack into a large one.
        packed = base64.b64decode(array.values, validate=True)
        raw = pa.decompress(packed, rows * dtype.itemsize, "zstd")
        stored = "u1" if dtype.kind == "b" else dtype.newbyteorder("<")
        return np.frombuffer(raw, stored).astype(dtype)
    if len(array.values) != rows:
        raise ValueError(rows)
    cells = msgspec.convert(array.values, list[_CELLS.get(dtype.kind, int)])  # type: ignore[misc]
    with np.errstate(over="raise"):
        return np.array(cells, dtype)
