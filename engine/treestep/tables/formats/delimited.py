"""Delimited text to a grid.

pyarrow reads every block that is regular: one row a line, all as wide as the table. The csv
module reads the others, where titles, ragged rows and stray quotes need a look at each line.
"""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from treestep.base import memory
from treestep.base.errors import TableError
from treestep.base.limits import Limits, check_raw_shape
from treestep.base.wording import numbered
from treestep.tables.formats.dialect import Dialect
from treestep.tables.grid import Grid
from treestep.tables.options import WIDE_GAP

_SMALLEST_BLOCK = 2**13
_LARGEST_BLOCK = 2**23
_SAMPLE = 2**20
_CONTROL = bytes([*range(9), *range(14, 27), *range(28, 32)])


def plain_lines(data: bytes) -> bytes:
    """UTF-8 text without padding, and with a line feed at the end of each line."""
    head = data[: 2**17]
    if len(head) - len(head.translate(None, _CONTROL)) > max(2, len(head) / 50):
        raise TableError(
            "The file holds binary data. If it is a text table, choose its encoding.",
            settings=("encoding",),
        )
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a").replace(b"\0", b"")
    if re.search(rb"\r[^\n]", head):  # Windows line ends stay: replacing them is slow
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def split_text(data: bytes, dialect: Dialect, notes: list[str]) -> Grid:
    """Split UTF-8 text with line feeds. Empty lines are rows only in a lone column."""
    if dialect.width == 1:
        data = data.rstrip()
    stream = io.BytesIO(data)
    blocks: list[Grid] = []
    mended: list[int] = []
    line, rows, width, size, patience = 1, 0, 0, _SMALLEST_BLOCK, 1
    check_raw_shape(0, dialect.width)
    # The first lines tell how many there are, since counting them all takes a while.
    lines = len(data) * data.count(b"\n", 0, _SAMPLE) // max(min(len(data), _SAMPLE), 1)
    memory.need_table(min(lines, int(Limits.rows)), dialect.width, 2 * len(data))

    while (start := stream.tell()) < len(data):
        end = data.find(b"\n", start + size) + 1 or len(data)
        if regular := _regular_block(data, slice(start, end), line, dialect):
            block, line = regular
            stream.seek(end)
            size, patience = min(4 * size, _LARGEST_BLOCK), 1
        elif size > _SMALLEST_BLOCK:  # close in on the irregular lines
            size = max((end - start) // 8, _SMALLEST_BLOCK)
            continue
        else:  # each failure in a row hands the csv module twice as much
            end, patience = min(start + patience * size, len(data)), min(2 * patience, 256)
            block = _irregular_block(stream, end, line, dialect, mended)
            line += data.count(b"\n", start, stream.tell())
        blocks.append(block)
        rows, width = rows + len(block), max(width, len(block.columns))
        check_raw_shape(rows, width)
    if rows * width > 1.1 * lines * dialect.width:
        memory.need_table(rows, width)
    if mended:
        notes.append(f"A stray quote on {numbered('line', mended)} was not taken to join cells.")
    return replace(Grid.stacked(blocks), spaced=dialect.separator in (" ", WIDE_GAP))


def _regular_block(
    data: bytes, span: slice, line: int, dialect: Dialect
) -> tuple[Grid, int] | None:
    """The rows and the number of the next line, or None if the block is not regular."""
    raw = np.frombuffer(data, np.int8)[span]

    def has(text: str) -> bool:
        return data.find(text.encode(), span.start, span.stop) >= 0

    def count(text: str) -> int:
        return int(np.count_nonzero(raw == ord(text)))

    quote, separator = dialect.quote, dialect.separator
    if separator == WIDE_GAP:
        return None
    if has(quote) and (
        count(quote) % 2
        or (has("\\") and has("\\" + quote))
        or (has(" ") and has(f"{separator} {quote}"))
    ):
        return None
    if separator == " " and any(map(has, ("  ", "\t", "\n ", " \n", " \r"))):
        return None

    names = [str(position) for position in range(dialect.width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(raw)),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=len(raw) > 2**20),
            pyarrow.csv.ParseOptions(
                delimiter=separator, quote_char=quote, ignore_empty_lines=dialect.width > 1
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )
    except pa.ArrowInvalid:
        return None
    following = line + count("\n") + int(raw[-1] != ord("\n"))
    lines = np.arange(line, following, dtype=np.int32)
    if len(table) != len(lines):
        starts = np.append(0, np.flatnonzero(raw[:-1] == ord("\n")) + 1)
        lines = lines[~np.isin(raw[starts], list(b"\r\n"))]
    if len(table) != len(lines):  # a cell holds a line break
        return None
    columns = [pa.chunked_array([*map(_trimmed, column.chunks)]) for column in table.columns]
    return Grid(columns, lines, np.full(len(table), dialect.width, dtype=np.int32)), following


def _trimmed(cells: pa.StringArray) -> pa.StringArray:
    """Trimming is slow and seldom needed, so look first at the bytes that begin and end cells."""
    _, offsets, text = cells.buffers()
    raw = np.frombuffer(text, np.int8)  # bytes past ASCII, as in no-break spaces, are negative
    if raw.min(initial=127) > ord(" "):
        return cells
    edges = np.frombuffer(offsets, np.int32, len(cells) + 1)
    if min(raw.take(edges - shift, mode="clip").min() for shift in (0, 1)) > ord(" "):
        return cells
    return pc.utf8_trim_whitespace(cells)


def _irregular_block(
    stream: io.BytesIO, end: int, line: int, dialect: Dialect, mended: list[int]
) -> Grid:
    """Read rows until one ends at or past `end`. Lines with a stray quote join `mended`."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while text := stream.readline():
            taken.append(text.decode().replace("\r\n", "\n").replace("\r", " "))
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
            stream.seek(start)
            stream.readline()
            reader = dialect.reader(feed(), strict=True)
            row = _mend(taken[0], line, dialect, mended)
        if any(row) or len(row) > 1 or dialect.width == 1:
            while len(row) > dialect.width and not row[-1].strip():
                row.pop()
            rows.append(row or [""])
            lines.append(line)
        line += len(taken)
    return Grid.of_rows(rows, lines)


def _are_whole_rows(lines: list[str], dialect: Dialect) -> bool:
    """Whether two stray quotes, not a cell with a line break, joined these lines."""
    widths = (len(dialect.split(line, quoting=csv.QUOTE_NONE)) for line in lines if line.strip())
    enough = "".join(lines).count(dialect.separator) >= 2 * (dialect.width - 1) > 0
    return enough and all(width == dialect.width for width in widths)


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
            "Correct that line and try again.",
            settings=("separator",),
        )
    if text.count(quote) % 2:
        mended.append(line)
    return [_unquoted(cell.strip(), quote) for cell in plain]


def _unquoted(cell: str, quote: str) -> str:
    if len(cell) > 1 and cell.startswith(quote) and (cell.endswith(quote) or cell.count(quote) < 2):
        return cell[1:].removesuffix(quote)
    return cell
