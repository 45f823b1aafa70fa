"""Cut the table out of a grid: name its columns and drop what is not data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treestep.errors import TableError
from treestep.tables.cells import Distinct
from treestep.tables.grid import Grid, Row
from treestep.tables.header import (
    COMMENT,
    first_row,
    is_header,
    is_value,
    is_word,
    name_key,
    value_columns,
)
from treestep.tables.numbers import read_numbers
from treestep.tables.options import Options
from treestep.tables.wording import counted, numbered, quoted

_HEAD = 100
_TAIL = 30
_RULE = r"^[-=_:+|` ]{3,}$"
_TOTAL = re.compile(
    r"((grand|sub) ?-?)?(totals?|totale|sum|summe|gesamt|insgesamt|合計|合计)\W*", re.I
)
_SUMMARY = re.compile(
    r"(total|sum)\b.*|.*\btotal|(average|avg|mean|median|count|min|max|all)\W*", re.I
)
_FOOTNOTE = re.compile(r"[*†©]|(source|note|quelle)s?\b.*[: ]|\(\d+ rows?", re.I)


@dataclass(frozen=True)
class Layout:
    names: list[str]  # "" where the file gives none
    columns: list[pa.ChunkedArray]
    header: int  # False if there is none


def find_layout(
    grid: Grid, options: Options, unit: str, notes: list[str], expected: Sequence[str] | None = None
) -> Layout:
    """`unit` is "line" or "row". `expected` are the names in the training table, if any."""
    blank = grid.blank()
    grid = grid.without(blank)
    if not len(grid):
        raise TableError("The table is empty.")

    def skip(what: str, rows: Sequence[int] | np.ndarray) -> None:
        nonlocal grid
        if len(rows):
            first = grid[rows[0] : rows[0] + 1].rows()[0].filled[0]
            where = numbered(unit, grid.lines[rows])
            notes.append(f"Left out {what}: {where}, beginning {quoted(first)}.")
            grid = grid[len(rows) :] if rows[-1] == len(rows) - 1 else grid.without(rows)

    start, named = _find_start(grid, options.header, unit, expected)
    above = grid[max(start - 1, 0) : start].rows()
    skip("above the table", np.arange(start))
    header = None
    if named:
        header, grid = grid[:1].rows()[0], grid[1:]
        notes.append(f"The column names are in {unit} {header.line}.")
    else:
        notes.append("No row holds column names, so the columns are numbered.")
    if len(blank) and len(grid):
        notes.append(f"Left out {counted(len(blank), 'blank row')}.")
    if not options.keep_rows and len(grid):
        skip("as not data", _interruptions(grid, header))
        skip("below the table", _footer(grid, totals=expected is None))
        if header and _is_units(grid[:_TAIL].rows()):
            skip("as a second row of the header", [0])
    if not len(grid):
        raise TableError("The table has column names but no rows.")

    names = _names(header, above, grid)
    _check_widths(grid, header, names, notes)
    used = [
        position
        for position, name in enumerate(names)
        if name or _filled(grid.columns[position]).size
    ]
    if empty := sum(position not in used for position in range(int(grid.widths.min()))):
        notes.append(f"Left out {counted(empty, 'empty column')} without a name.")
    columns = [grid.columns[position] for position in used]
    return Layout([names[position] for position in used], columns, header.line if header else False)


def _filled(column: pa.ChunkedArray) -> np.ndarray:
    return np.flatnonzero(pc.binary_length(column).to_numpy())


def _find_start(
    grid: Grid, header: int | None, unit: str, expected: Sequence[str] | None
) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row is a header."""
    if header:
        if header not in grid.lines:
            raise TableError(f"There are no column names in {unit} {header}: it is empty.")
        return int(np.searchsorted(grid.lines, header)), True
    rows = grid[: max(_TAIL, min(_HEAD, 5000 // len(grid.columns)))].rows()
    start = first_row(rows)
    row, below = rows[start], rows[start + 1 :]
    named = header is None and is_header(row, below)
    if header is None and expected is not None:
        known = set(map(name_key, expected))
        if (
            2 * sum(name_key(cell) in known for cell in row.filled)
            >= min(len(known), len(row.filled))
            > 0
        ):
            named = True
        elif not expected and not value_columns(below):
            named = False
    # Without a header, a sparse row just above the first full one is data too.
    while not named and start and _continues(rows[start - 1], rows[start]):
        start -= 1
    return start, named


def _continues(row: Row, below: Row) -> bool:
    title = len(row.filled) == 1 and is_word(row.cells[0])
    return row.width == below.width and row.line + 1 == below.line and not title


def _interruptions(grid: Grid, header: Row | None) -> np.ndarray:
    """Comments, ruled lines and repeats of the header among the data."""
    found = []
    if header and (len(header.filled) > 2 or value_columns(grid[:_TAIL].rows())):
        found.append(grid.matching(header.cells))
    if len(grid.columns) > 1:
        lone = grid.blank(first=1)
        if len(lone) < len(grid):
            starts = pc.match_substring_regex(
                grid.columns[0].take(lone), f"^(# |#$|//|% )|{_RULE}"
            ).to_numpy()
            found.append(lone[starts.astype(bool)])
        odd = np.flatnonzero(grid.widths != np.median(grid.widths))
        starts = pc.match_substring_regex(
            grid.columns[0].take(odd), f"^({COMMENT.pattern})"
        ).to_numpy()
        found.append(odd[starts.astype(bool)])
        for position, row in enumerate(grid[:1].rows()):
            if all(re.match(_RULE, cell) for cell in row.filled):
                found.append(np.array([position]))
    return np.unique(np.concatenate([np.array([], dtype=int), *found]))


def _footer(grid: Grid, totals: bool) -> np.ndarray:
    """The positions of the footnotes and total rows at the bottom."""
    offset = max(len(grid) - _TAIL, 0)
    rows, head = grid[offset:].rows(), grid[: min(_TAIL, (len(grid) + 1) // 2)].rows()
    values = value_columns(head)
    filled = int(np.median([len(row.filled) for row in head] or [0]))
    end = len(rows)
    for position in range(len(rows) - 1, 0, -1):
        row = rows[position]
        lone = len(row.filled) == 1 < filled and is_word(row.filled[0])
        sparse = lone or (2 * len(row.filled) <= filled and is_word(row.filled[0]))
        narrow = row.width < head[0].width
        if (
            (
                lone
                and (
                    (narrow and " " in row.filled[0])
                    or row.cells.index(row.filled[0]) in values
                    or row.filled[0].count(" ") > 3
                )
            )
            or (
                len(row.filled) < filled
                and _FOOTNOTE.match(row.filled[0])
                and not any(map(is_value, row.filled))
            )
            or (
                totals
                and end == position + 1
                and _is_total(grid[: offset + position], row, head, values)
            )
        ):
            end = position
        elif not sparse:
            break
        elif row.line > rows[position - 1].line + 1:  # notes set off by a blank row
            end = position
    return np.arange(offset + end, len(grid))


def _is_total(above: Grid, row: Row, head: list[Row], values: list[int]) -> bool:
    label = next(filter(is_word, row.cells), "")
    if not values or len(above) < 2 or not any(map(is_value, row.filled)):
        return False
    words = [
        position
        for position, cells in enumerate(zip(*(r.cells for r in head), strict=True))
        if all(cells) and position not in values
    ]
    gaps = any(not row.cells[position] for position in words)
    if not label:
        return gaps and len(above) > 2 and _adds_up(above, row, values)
    if not (_TOTAL.fullmatch(label) or _SUMMARY.fullmatch(label)):
        return False
    position = row.cells.index(label)
    if len(above.matching([label], position)):  # an ordinary level
        return False
    if position in values or (gaps and len(list(filter(is_word, row.cells))) == 1):
        return True
    return (bool(_TOTAL.fullmatch(label)) and len(words) < 2) or _adds_up(above, row, values)


def _adds_up(above: Grid, row: Row, values: list[int]) -> bool:
    """Whether each number in the row is the sum of its column."""
    checked = False
    for position in values:
        if row.cells[position]:
            text = Distinct.of(
                pa.chunked_array([*above.columns[position].chunks, [row.cells[position]]])
            )
            numbers = read_numbers(text, None, None).values[text.codes]
            with np.errstate(all="ignore"):
                checked = bool(
                    numbers[-1] and np.isclose(np.nansum(numbers[:-1]), numbers[-1], 1e-3, 0)
                )
            if not checked:
                break
    return checked


def _is_units(rows: list[Row]) -> bool:
    """Whether the first row under the header has words such as "kg" over columns of numbers."""
    if len(rows) < 3 or any(map(is_value, rows[0].filled)):
        return False
    cells = [rows[0].cells[position] for position in value_columns(rows[1:])]
    words = list(filter(is_word, cells))
    alone = len(words) == len(rows[0].filled) or any(word[0] in "([" for word in words)
    return len(words) > 1 or (len(words) == 1 and alone)


def _names(header: Row | None, above: list[Row], grid: Grid) -> list[str]:
    if header is None:
        return [""] * len(grid.columns)
    names = list(header.cells)
    if header.line == 1 or not above:
        above = []
    names[0] = names[0].removeprefix("# ") if not names[0].startswith("# of") else names[0]
    # R writes no name above its row names, so its header is one cell short.
    if (grid.widths == header.width + 1).all() and _filled(grid.columns[header.width]).size:
        first = grid.columns[0]
        if len(first.unique()) == len(first):
            return ["", *names[:-1]]
    for upper in above:  # a cell merged over two rows of header has its text in the upper one
        if upper.line + 1 == header.line and len(upper.filled) > 1:
            names = [name or other for name, other in zip(names, upper.cells, strict=True)]
    return names


def _check_widths(grid: Grid, header: Row | None, names: list[str], notes: list[str]) -> None:
    """Refuse a line with too many cells, whose values may all be in the wrong columns."""
    width = int(np.bincount(grid.widths).argmax())
    if header is not None and (
        header.width > width
        or 2 * np.count_nonzero(grid.widths == width) <= len(grid)
        or (grid.widths == header.width).any()
    ):
        width = header.width
    for position in range(width, len(names)):
        if (rows := _filled(grid.columns[position])).size:
            raise TableError(
                f"Line {grid.lines[rows[0]]} has {grid.widths[rows[0]]} cells where the table "
                f"has {width}. "
                "Put quotes around a value that holds the separator, or choose another one."
            )
    last = max((position for position, name in enumerate(names) if name), default=width - 1)
    if (short := grid.lines[grid.widths <= last]).size:
        notes.append(
            f"Cells are lacking at the end of {numbered('line', short)}, and are taken as missing."
        )
