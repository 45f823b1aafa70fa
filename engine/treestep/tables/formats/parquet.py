"""Parquet to a frame, with the types and values that the file declares."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base import memory
from treestep.base.errors import TableError
from treestep.base.limits import check_shape, check_size
from treestep.base.wording import listed, quoted
from treestep.tables.formats.declared import as_levels


def read_parquet(data: bytes, notes: list[str]) -> pd.DataFrame:
    try:
        table = _parquet_table(data, notes)
        for position, name in enumerate(table.column_names):
            table = table.set_column(position, name, _plain(table[name]))
        if saved := table.schema.pandas_metadata:  # or pandas would cast the columns back
            for column in saved["columns"]:
                if str(column["numpy_type"]).endswith("[pyarrow]"):
                    column["numpy_type"] = "object"
            table = table.replace_schema_metadata({"pandas": json.dumps(saved)})
        frame = table.to_pandas(date_as_object=False, self_destruct=True, use_threads=False)
    except (TableError, MemoryError):
        raise
    except Exception:  # pyarrow and pandas raise nearly anything on damaged metadata
        raise TableError("The Parquet file is damaged and cannot be read.") from None
    for name in frame.columns:
        cells = frame[name]
        if (held := pd.api.types.infer_dtype(cells)) == "bytes":
            cells = cells.astype(object).str.decode("utf-8", "backslashreplace")
        if held in ("string", "bytes"):
            frame[name] = as_levels(str(name), cells.astype("str").str.strip(), None, notes)
    return frame


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The same values in a type that pandas and NumPy can compute with."""
    kind = column.type
    if pa.types.is_decimal(kind):  # by way of text, which rounds to the nearest float
        whole = kind.scale == 0 and kind.precision <= 18
        return column.cast(pa.string()).cast(pa.int64() if whole else pa.float64())
    if pa.types.is_float16(kind):
        return column.cast(pa.float64())
    if pa.types.is_string_view(kind) or isinstance(kind, pa.JsonType):
        return column.cast(pa.large_string())
    if pa.types.is_time(kind):  # Python's times have no nanoseconds
        return pc.replace_substring_regex(column.cast(pa.string()), r"\.0+$", "")
    if pa.types.is_binary_view(kind):
        return column.cast(pa.large_binary())
    return column


def _parquet_table(data: bytes, notes: list[str]) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    facts, schema = file.metadata, file.schema_arrow
    groups = [facts.row_group(number) for number in range(facts.num_row_groups)]
    check_shape(rows := sum(group.num_rows for group in groups), len(schema))

    def check(size: int) -> None:
        check_size(size, "Unpacked, the file")
        memory.need_table(rows, len(schema), 2 * size)

    check(sum(group.total_byte_size for group in groups))
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    if nested := [quoted(name) for name in schema.names if name not in flat]:
        notes.append(f"Left out {listed(nested)}: a cell there holds several values.")

    # One long text repeated in every row is stored once, so measure it before writing it out.
    texts = [column.path for column in file.schema if column.physical_type == "BYTE_ARRAY"]
    fixed = sum(
        column.length for column in file.schema if column.physical_type == "FIXED_LEN_BYTE_ARRAY"
    )
    check(size := fixed * facts.num_rows)
    # In nanoseconds, a date past 2262 would wrap around.
    table = ParquetFile(
        pa.BufferReader(data), read_dictionary=texts, coerce_int96_timestamp_unit="us"
    ).read(flat)
    for position, name in enumerate(flat):
        declared = schema.field(name).type
        if pa.types.is_dictionary(table[name].type) and not pa.types.is_dictionary(declared):
            for chunk in table[name].chunks:
                size += pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
            check(size)
            stored = table[name].cast(table[name].type.value_type)
            table = table.set_column(position, name, stored.cast(declared))
    table.validate(full=True)
    return table
