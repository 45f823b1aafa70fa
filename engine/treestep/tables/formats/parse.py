"""Tell the format from the first bytes, and hand the file to its reader."""

import re
from dataclasses import replace

import pandas as pd

from treestep.base.errors import TableError
from treestep.base.wording import quoted
from treestep.tables.formats.arff import is_arff, read_arff
from treestep.tables.formats.delimited import plain_lines, split_text
from treestep.tables.formats.dialect import Dialect, find_dialect
from treestep.tables.formats.orange import without_declarations
from treestep.tables.formats.parquet import read_parquet
from treestep.tables.formats.source import decode
from treestep.tables.formats.workbooks import read_workbook
from treestep.tables.grid import Grid
from treestep.tables.layout.header import is_value
from treestep.tables.options import SEPARATORS, Options, Reading

EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "data", "dat", "test"),
    *("xlsx", "xlsm", "xls", "ods", "arff", "parquet"),
)

_WORKBOOKS = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_LATEX = "LaTeX code (a tabular)"
_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*": "a picture",
    rb"BM....\x00\x00|\s*<svg": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table|head|body)\b": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON",
    rb"\{\\rtf": "a rich text document",
    rb"(.*\n|\xef\xbb\xbf)?[ \t]*\\(begin\{(tab|longtab|array)|documentcl|toprule|hline)": _LATEX,
    rb"\s*[^\n&]* &[^\n]*\\\\\s*(\\\w+\s*)?\n": _LATEX,
}


def parse(data: bytes, options: Options, notes: list[str]) -> tuple[Grid | pd.DataFrame, Reading]:
    head = data[:1000]
    if not head:
        raise TableError("The file is empty.")
    if head.startswith(b"PAR1") and (data[-4:] == b"PAR1" or b"\0" in head):
        return read_parquet(data, notes), Reading("parquet")
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, head, re.IGNORECASE | re.DOTALL):
            raise TableError(
                f"The file is {what}, not a table. Use CSV, a workbook, ARFF or Parquet."
            )
    if head.startswith(_WORKBOOKS):
        grid, reading = read_workbook(data, options, notes)
        if len(grid.columns) == 1:
            grid, reading = _lines_in_cells(grid, reading, options, notes)
    else:
        data, encoding = decode(data, options.encoding)
        data = plain_lines(data)
        if is_arff(data[: 2**20]):
            notes.append(f"Read as ARFF in {encoding}.")
            frame, declared = read_arff(data, notes)
            return frame, Reading("arff", encoding, declared=declared)
        data, dialect = find_dialect(data, options.separator)
        notes.append(f"Read as {encoding} text with {_cells(dialect)}.")
        grid = split_text(data, dialect, notes)
        reading = Reading("text", encoding, dialect.separator)
    if options.header in (None, 1):
        grid, declared = without_declarations(grid, notes)
        reading = replace(reading, declared=replace(declared, fractions=reading.declared.fractions))
    return grid, reading


def _cells(dialect: Dialect) -> str:
    mark = SEPARATORS.get(dialect.separator, quoted(dialect.separator))
    return f"a {mark} between cells" if dialect.width > 1 else "one cell on each line"


def _lines_in_cells(
    grid: Grid, reading: Reading, options: Options, notes: list[str]
) -> tuple[Grid, Reading]:
    """A sheet's lone column, split if a spreadsheet has put a whole line of text in each cell."""
    lines = [" ".join(cell.splitlines()) for cell in grid.columns[0].to_pylist()]
    if not any(lines):
        return grid, reading
    text = "\n" * (grid.lines[0] - 1) + "\n".join(lines)
    data, dialect = find_dialect(text.encode(), options.separator)
    # Values hold commas too ("Lee, Ann"), but then their heading, below any title, does not.
    first = next((line for line in lines[1:] if line), "") if lines[1:2] == [""] else lines[0]
    plainly = dialect.separator.strip(" ") and dialect.agreement > 0.6 and not is_value(first)
    if not (options.separator or (plainly and len(dialect.split(first)) > 1)):
        return grid, reading
    notes.append(f"The sheet's only column holds lines of text, read with {_cells(dialect)}.")
    reading = replace(reading, format="text", separator=dialect.separator)
    return split_text(data, dialect, notes), reading
