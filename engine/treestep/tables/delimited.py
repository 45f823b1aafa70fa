"""Delimited text to a grid.

pyarrow reads every block that is regular: one row a line, all as wide as the table. The csv
module reads the others, where titles, ragged rows and stray quotes need a look at each line.
"""

import csv
import io
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from treestep.errors import TableError
from treestep.tables.dialect import Dialect
from treestep.tables.grid import Grid
from treestep.tables.limits import check_raw_shape
from treestep.tables.wording import numbered

_FIRST_BLOCK = 2**13
_BLOCK = 2**22


def split_text(data: bytes, dialect: Dialect, notes: list[str]) -> Grid:
    """Split UTF-8 text whose lines end in a line feed."""
    stream = io.BytesIO(data)
    blocks: list[Grid] = []
    mended: list[int] = []
    line, rows, width = 1, 0, 0
    check_raw_shape(0, dialect.width)
    while (start := stream.tell()) < len(data):
        end = data.find(b"\n", start + (_BLOCK if blocks else _FIRST_BLOCK)) + 1 or len(data)
        block = None if mended else _regular_block(data[start:end], line, dialect)
        if block is None:
            block = _irregular_block(stream, end, line, dialect, mended)
            line += data.count(b"\n", start, stream.tell())
        else:
            stream.seek(end)
            line += len(block)
        blocks.append(block)
        rows, width = rows + len(block), max(width, len(block.columns))
        check_raw_shape(rows, width)
    if mended:
        notes.append(f"A stray quote on {numbered('line', mended)} was not taken to join cells.")
    return Grid.stacked(blocks)


def _regular_block(text: bytes, line: int, dialect: Dialect) -> Grid | None:
    quote, spaced = dialect.quote.encode(), b" " in text
    if quote in text and (
        text.count(quote) % 2
        or b"\\" + quote in text
        or (
            spaced and dialect.separator != " " and f"{dialect.separator} ".encode() + quote in text
        )
    ):
        return None
    if dialect.separator == " " and any(gap in text for gap in (b"  ", b"\t", b"\n ", b" \n")):
        return None
    names = [str(position) for position in range(dialect.width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=len(text) > _BLOCK // 2),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator, quote_char=dialect.quote, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )
    except pa.ArrowInvalid:
        return None
    if quote in text and len(table) != text.count(b"\n") + (not text.endswith(b"\n")):
        return None
    columns = table.columns
    if spaced or not text.isascii() or (dialect.separator != "\t" and b"\t" in text):
        columns = [pc.utf8_trim_whitespace(column) for column in columns]
    lines = np.arange(line, line + len(table), dtype=np.int32)
    return Grid(columns, lines, np.full(len(table), dialect.width, dtype=np.int32))


def _irregular_block(
    stream: io.BytesIO, end: int, line: int, dialect: Dialect, mended: list[int]
) -> Grid:
    """Read rows until one ends at or past `end`. Lines with a stray quote join `mended`."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while text := stream.readline():
            taken.append(text.decode())
            yield taken[-1]

    rows, lines = [], []
    reader = dialect.reader(feed(), strict=True)
    while (start := stream.tell()) < end:
        taken.clear()
        try:
            row = next(reader)
        except csv.Error:
            row = None
        if row is None or (len(taken) > 1 and _are_whole_rows(taken, dialect)):
            del taken[1:]
            stream.seek(start + len(taken[0].encode()))
            reader = dialect.reader(feed(), strict=True)
            row = _mend(taken[0], line, dialect, mended)
        if any(row):
            while len(row) > dialect.width and not row[-1].strip():
                row.pop()
            rows.append(row)
            lines.append(line)
        line += len(taken)
    return Grid.of_rows(rows, lines)


def _are_whole_rows(lines: list[str], dialect: Dialect) -> bool:
    """Whether two stray quotes, not a cell with a line break, joined these lines."""
    widths = [len(dialect.split(line, quoting=csv.QUOTE_NONE)) for line in lines if line.strip()]
    return dialect.width > 1 and all(width == dialect.width for width in widths)


def _mend(text: str, line: int, dialect: Dialect, mended: list[int]) -> list[str]:
    """Read one line whose quotes break the rules, in the way that fits the table."""
    quote = dialect.quote
    escaped = dialect.split(text, escapechar="\\", strict=True)
    if "\\" + quote in text and len(escaped) == dialect.width:
        return escaped
    plain = dialect.split(text, quoting=csv.QUOTE_NONE)
    if len(plain) != dialect.width and text.count(quote) % 2 == 0:
        plain = dialect.split(text) if len(dialect.split(text)) == dialect.width else plain
    if not plain or len(plain) > dialect.width:
        raise TableError(
            f"Line {line} has a quote that is never closed, or a cell too long to read. "
            "Correct that line and try again."
        )
    if text.count(quote) % 2:
        mended.append(line)
    return [_unquoted(cell.strip(), quote) for cell in plain]


def _unquoted(cell: str, quote: str) -> str:
    if len(cell) > 1 and cell.startswith(quote) and (cell.endswith(quote) or cell.count(quote) < 2):
        return cell[1:].removesuffix(quote)
    return cell
