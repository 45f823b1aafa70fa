"""Tell the format from the first bytes, and hand the file to its reader."""

import re

import pandas as pd

from treestep.base.errors import TableError
from treestep.base.wording import quoted
from treestep.tables.formats.delimited import plain_lines, split_text
from treestep.tables.formats.dialect import find_dialect
from treestep.tables.formats.source import decode
from treestep.tables.formats.typed_files import is_arff, read_arff, read_parquet
from treestep.tables.formats.workbooks import read_workbook
from treestep.tables.grid import Grid
from treestep.tables.options import SEPARATORS, Options, Reading

EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "data", "dat", "test"),
    *("xlsx", "xlsm", "xls", "ods", "arff", "parquet"),
)

_WORKBOOKS = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*": "a picture",
    rb"BM....\x00\x00|\s*<svg": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table|head|body)\b": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON",
    rb"\{\\rtf": "a rich text document",
}


def parse(data: bytes, options: Options, notes: list[str]) -> tuple[Grid | pd.DataFrame, Reading]:
    head = data[:1000]
    if not head:
        raise TableError("The file is empty.")
    if head.startswith(_WORKBOOKS):
        return read_workbook(data, options, notes)
    if head.startswith(b"PAR1") and (data[-4:] == b"PAR1" or b"\0" in head):
        return read_parquet(data, notes), Reading("parquet")
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, head, re.IGNORECASE | re.DOTALL):
            raise TableError(
                f"The file is {what}, not a table. Use CSV, a workbook, ARFF or Parquet."
            )
    data, encoding = decode(data, options.encoding)
    data = plain_lines(data)
    if is_arff(data[: 2**20]):
        notes.append(f"Read as ARFF in {encoding}.")
        return read_arff(data, notes), Reading("arff", encoding)
    data, dialect = find_dialect(data, options.separator)
    separator = dialect.separator
    mark = SEPARATORS.get(separator, quoted(separator))
    cells = f"a {mark} between cells" if dialect.width > 1 else "one cell on each line"
    notes.append(f"Read as {encoding} text with {cells}.")
    return split_text(data, dialect, notes), Reading("text", encoding, separator)
