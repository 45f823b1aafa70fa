"""Where a table begins, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from statistics import median_high

import numpy as np

from treestep.tables.columns.dates import is_date
from treestep.tables.columns.missing import IN_VALUES
from treestep.tables.columns.numbers import is_number
from treestep.tables.columns.spelling import name_key
from treestep.tables.grid import Grid, Row

COMMENT = re.compile(r"#|//|% ")
_ANSWERS = ({"yes", "no"}, {"true", "false"})
_SAMPLE = 100
_LOOKAHEAD = 20


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def is_word(cell: str) -> bool:
    return cell not in IN_VALUES and not is_value(cell)


def value_columns(rows: Sequence[Row]) -> list[int]:
    """The positions of the columns that hold numbers or dates in these rows."""
    found = []
    for position, cells in enumerate(zip(*(row.cells for row in rows[:_LOOKAHEAD]), strict=True)):
        known = [cell for cell in cells if cell not in IN_VALUES]
        if known and 5 * sum(map(is_value, known)) >= 4 * len(known):
            found.append(position)
    return found


def find_start(grid: Grid, header: int | None, expected: Sequence[str] | None) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row is a header.

    `expected` are the names in the training table, if there is one: empty if it has no header.
    """
    if header:
        return int(np.searchsorted(grid.lines, header)), True
    comments = sum(1 for _ in takewhile(COMMENT.match, grid.columns[0][:1000].to_pylist()))
    rows = grid[: comments + (_SAMPLE if len(grid.columns) < _SAMPLE else 2 * _LOOKAHEAD)].rows()
    start = _first_row(rows)
    if header is None and expected:
        known = set(map(name_key, expected))
        matches = [len(known & set(map(name_key, row.filled))) for row in rows[: start + 1]]
        best = max(range(start + 1), key=lambda position: (matches[position], position))
        enough = max(min(len(known), len(rows[start].filled)) / 2, 1 if best == start else 2)
        if matches[best] >= enough:
            return best, True
    row, below = rows[start], rows[start + 1 :]
    named = header is None and _is_header(row, below)
    if expected is not None and not expected and not value_columns(below):
        named = False
    while not named and start and _is_sparse_data(rows[start - 1], rows[start]):
        start -= 1
    return start, named


def _is_sparse_data(row: Row, below: Row) -> bool:
    title = len(row.filled) == 1 and is_word(row.cells[0])
    return row.width == below.width and row.line + 1 == below.line and not title


def _first_row(rows: list[Row]) -> int:
    """The position of the first full row below any titles, comments and metadata."""
    body = [row for row in rows if not COMMENT.match(row.cells[0])] or rows
    body = body[len(body) // 3 :]
    filled = median_high(len(row.filled) for row in body)
    width = Counter(row.width for row in body).most_common(1)[0][0]

    def is_full(row: Row) -> bool:
        if COMMENT.match(row.cells[0]) and row.width != width:
            return False
        corner = not row.cells[0] and len(row.filled) == filled - 1  # above row names
        return (2 * len(row.filled) > filled or corner) and 2 * row.width > width

    start = next((position for position, row in enumerate(rows) if is_full(row)), 0)
    for position in range(start + 1, min(start + _LOOKAHEAD, len(rows) - 1)):
        if _is_better_header(rows, position, start):
            start = position
    return start


def _is_better_header(rows: list[Row], position: int, start: int) -> bool:
    row, first = rows[position], rows[start]
    after_gap = row.line > rows[position - 1].line + 1
    commented = position == start + 1 and first.cells[0] != "#" and COMMENT.match(first.cells[0])
    fuller = bool(commented) or len(set(row.filled)) > len(set(first.filled))
    if not (after_gap or fuller) or len(row.filled) < len(set(first.filled)):
        return False
    if row.cells == first.cells or (any(map(is_value, row.filled)) and not _is_series(row.filled)):
        return False
    if values := value_columns(rows[position + 1 :]):
        named = all(is_word(row.cells[column]) for column in values) or _is_series(row.filled)
        # A second table further down does not make the first one a title.
        above = rows[start + 1 : position]
        return named and not (len(above) > 2 and len(first.filled) > 2 and value_columns(above))
    # With words only, a title shows by the gap below it, or by being short without being R's.
    names = [other.cells[0] for other in rows[position:]]
    short = first.width < row.width and len(set(names)) < len(names)
    apart = after_gap and (fuller or any(map(is_value, first.filled)))
    return position == start + 1 and (apart or (short and _is_header(row, rows[position + 1 :])))


def _steps(numbers: list[str]) -> set[int]:
    """The differences between neighbours, if all are small whole numbers."""
    if not all(re.fullmatch("[0-9]{1,4}", number) for number in numbers):
        return set()
    return {int(b) - int(a) for a, b in pairwise(numbers)}


def _is_series(cells: Iterable[str]) -> bool:
    """Whether the numbers among the cells are years in order, or pandas' names 0, 1, 2..."""
    numbers = list(filter(is_number, cells))
    steps = _steps(numbers)
    if steps in ({1}, {-1}, {5}, {10}) and all(1800 <= int(year) <= 2100 for year in numbers):
        return True
    return steps == {1} and len(numbers) > 2 and numbers[0] == "0"


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row differs from those below it as names differ from values."""
    if not below:
        return not any(map(is_value, row.filled))
    cells = [row.cells[position] for position in value_columns(below)]
    words, values = sum(map(is_word, cells)), sum(map(is_value, cells))
    if words and (words >= values or (words > 1 and is_word(row.cells[0]))):
        return True
    recurring = _recurring(row, below)
    if not values:
        return _are_names_above_words(row, below, recurring)
    if any(is_word(cell) and again for cell, again in recurring):
        return False
    return _are_numeric_names(
        row, below[0], odd_words=words + len(list(filter(is_word, dict(recurring))))
    )


def _are_names_above_words(
    row: Row, below: Sequence[Row], recurring: list[tuple[str, bool]]
) -> bool:
    """Names do not come again in their columns, and are neither "yes" nor "no"."""
    for cell, *cells in zip(row.cells, *(other.cells for other in below), strict=True):
        given = {other.lower() for other in cells}
        if given | {cell.lower()} in _ANSWERS:
            return False
        if cell not in IN_VALUES and given in _ANSWERS:
            return True
    return "?" not in row.cells and 2 * sum(again for _, again in recurring) <= len(recurring)


def _are_numeric_names(row: Row, below: Row, odd_words: int) -> bool:
    """Whether the numbers or dates in a row, such as 2019, 2020, 2021, name the columns.

    `odd_words` counts the row's words that are unlike the rest of their columns.
    """
    values = list(filter(is_value, row.filled))
    if all(map(is_date, values)):
        return not any(map(is_date, below.cells))
    steps, fractions = _steps(values), "." in "".join(filter(is_value, below.cells))
    if odd_words and steps and min(steps) > 0 and (steps == {1} or (fractions and len(values) > 2)):
        return _steps(list(filter(is_value, below.filled))) != steps
    # A few small whole numbers may count 0, 1, 2 by chance.
    chance = "1" in values and len(values) < 5 and not fractions
    return _is_series(row.filled) and not _is_series(below.filled) and not chance


def _recurring(row: Row, below: Sequence[Row]) -> list[tuple[str, bool]]:
    """For each column with repeated values, the row's cell and whether it comes again."""
    others = [other.cells for other in below if other.cells != row.cells] or [row.cells]
    found = []
    for cell, *cells in zip(row.cells, *others, strict=True):
        if cell and len({cell, *cells}) <= len(cells):
            found.append((cell, cell in cells))
    return found


def made_up_name(position: int) -> str:
    return f"column {position + 1}"
