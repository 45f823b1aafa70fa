"""ARFF and Parquet: files that name their columns and declare their types."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base.errors import TableError
from treestep.base.limits import check_raw_shape, check_shape, check_size
from treestep.base.wording import listed, quoted
from treestep.tables.columns.levels import ranked_note, ranking

_ATTRIBUTE = r"""(?im)^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*"""


def is_arff(text: bytes) -> bool:
    return re.match(rb"(?i)(?:[ \t\r]*+(?:%[^\n]*+)?\n)*+[ \t]*@relation\b", text) is not None


def read_arff(data: bytes, notes: list[str]) -> pd.DataFrame:
    import arff

    parts = re.split(r"(?im)^[ \t]*@data\b", data.decode(), maxsplit=1)
    if len(parts) < 2:
        raise TableError("The ARFF file has no @data line.")
    head, body = parts
    check_raw_shape(
        body.count("\n") - body.count("\n%") - body.count("\n\n"), len(re.findall(_ATTRIBUTE, head))
    )
    # liac-arff knows no dates, cuts the fraction off an "integer", and needs plain spaces.
    head = re.sub(_ATTRIBUTE, r"@attribute \1 ", head)
    head = re.sub(_ATTRIBUTE + r"date\b.*$", r"@attribute \1 string", head)
    head = re.sub(_ATTRIBUTE + r"(integer|real|numeric)\b[^{\n]*$", r"@attribute \1 numeric", head)
    head = re.sub(r"(?im)^[ \t]*@relation\b.*$", "@relation table", head, count=1)
    try:
        content = arff.loads(f"{head}@data{body}")
    except arff.ArffException as error:
        raise TableError(
            f"Line {error.line} of the ARFF file does not fit the format or its attributes."
        ) from None
    except (ValueError, IndexError, TypeError, OverflowError):
        raise TableError("The ARFF file is damaged and cannot be read.") from None
    columns = {}
    for (name, kind), values in zip(
        content["attributes"], zip(*content["data"], strict=True), strict=False
    ):
        if isinstance(kind, list):
            levels = sorted(set(values) - {None})
            order = ranking(levels) if len(levels) > 2 else None
            columns[name] = pd.Series(pd.Categorical(values, order or levels, bool(order)))
            if order:
                notes.append(ranked_note(name, order))
        else:
            columns[name] = pd.Series(values, dtype="str" if kind == "STRING" else float)
    return pd.DataFrame(columns)


def read_parquet(data: bytes, notes: list[str]) -> pd.DataFrame:
    try:
        return _parquet_table(data, notes).to_pandas(date_as_object=False)
    except TableError:
        raise
    except Exception:  # pyarrow and pandas raise nearly anything on damaged metadata
        raise TableError("The Parquet file is damaged and cannot be read.") from None


def _parquet_table(data: bytes, notes: list[str]) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    facts, schema = file.metadata, file.schema_arrow
    groups = [facts.row_group(number) for number in range(facts.num_row_groups)]
    check_shape(sum(group.num_rows for group in groups), len(schema))
    size = sum(group.total_byte_size for group in groups)
    check_size(size, "Unpacked, the file")
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    if nested := [quoted(name) for name in schema.names if name not in flat]:
        notes.append(f"Left out {listed(nested)}: a cell there holds several values.")

    # One long text repeated in every row is stored once, so measure it before writing it out.
    texts = [column.path for column in file.schema if column.physical_type == "BYTE_ARRAY"]
    fixed = sum(
        column.length for column in file.schema if column.physical_type == "FIXED_LEN_BYTE_ARRAY"
    )
    size = fixed * facts.num_rows
    check_size(size, "Unpacked, the file")
    table = ParquetFile(pa.BufferReader(data), read_dictionary=texts).read(flat)
    for position, name in enumerate(flat):
        declared = schema.field(name).type
        if pa.types.is_dictionary(table[name].type) and not pa.types.is_dictionary(declared):
            for chunk in table[name].chunks:
                size += pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
            check_size(size, "Unpacked, the file")
            table = table.set_column(position, name, table[name].cast(declared))
    table.validate(full=True)
    return table
