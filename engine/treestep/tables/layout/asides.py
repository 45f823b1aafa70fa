"""Rows among and below the data that are not data: comments, units, totals and footnotes."""

import re
from dataclasses import dataclass
from statistics import median_low

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treestep.tables.columns.cells import Distinct, mask
from treestep.tables.columns.numbers import read_numbers
from treestep.tables.grid import Grid, Row
from treestep.tables.layout.header import COMMENT, is_value, is_word, value_columns

_SAMPLE = 30
_MOST_SUSPECTS = 5000
_RULE = re.compile(r"[-=_:+|`~ ]+|```\w+")
_TOTAL = re.compile(r"(?i)((grand|sub)[- ]?)?(totals?|totale|sum|summe|gesamt|合計|合计)\W*")
_SUMMARY = re.compile(r"(?i)total\b.*|.*\btotal|(average|avg|mean|median|count|min|max|all)\W*")
_FOOTNOTE = re.compile(r"(?i)[*†©]|(source|note|quelle)s?\b.*[: ]|\(\d+ rows?")


@dataclass(frozen=True)
class Pattern:
    """What an ordinary row of the table looks like."""

    width: int
    filled: int
    values: list[int]  # the columns of numbers and dates
    words: list[int]  # the other columns that are never blank

    @classmethod
    def of(cls, grid: Grid) -> "Pattern":
        rows = grid[: min(_SAMPLE, len(grid) // 2 + 1)].rows()
        values = value_columns(rows[1:] or rows)
        columns = zip(*(row.cells for row in rows), strict=True)
        words = [at for at, cells in enumerate(columns) if all(cells) and at not in values]
        return cls(grid.usual_width, median_low(len(row.filled) for row in rows), values, words)

    def lacks_words(self, row: Row) -> bool:
        """Whether the row has at most a label where others have words."""
        gaps = any(not row.cells[position] for position in self.words)
        return gaps and sum(map(is_word, row.cells)) <= 1


def second_table(grid: Grid, header: Row | None, training: bool) -> np.ndarray:
    """The positions of the rows from a blank row and a new header on."""
    starts = np.flatnonzero(np.diff(grid.lines) > 1)[:_SAMPLE] + 1
    for start in starts[starts > 1].tolist() if header else ():
        values = value_columns(grid[: min(start, _SAMPLE)].rows())
        rows = grid[start : start + 3].rows()
        top, *below = rows[1:] if len(rows[0].filled) == 1 < len(rows) else rows  # past its title
        if not (values and below and len(top.filled) > 1 and all(map(is_word, top.filled))):
            continue
        if (header and top.cells == header.cells) or COMMENT.match(top.cells[0]):
            continue
        cells = [below[0].cells[position] for position in values]
        # For prediction, one row of stray words must not cost the rows below it.
        other = any(map(is_word, cells)) or (
            training and (not all(map(is_value, cells)) or len(top.filled) == len(below[0].filled))
        )
        if other and any(top.cells[position] for position in values):
            return np.arange(start, len(grid))
    return np.array([], dtype=int)


def interruptions(grid: Grid, header: Row | None, pattern: Pattern, training: bool) -> np.ndarray:
    """Positions of comments, ruled lines, units, repeated headers and (in training) totals."""
    if len(grid.columns) == 1:
        return np.array([], dtype=int)
    first = grid.columns[0]
    # Cheap signs first: a look at every row would take longer than the rest of the reading.
    suspect = mask(pc.or_(pc.starts_with(first, "--"), pc.ends_with(first, "otal")))
    suspect = suspect | (grid.widths != pattern.width)
    short = np.flatnonzero(mask(pc.binary_length(grid.columns[pattern.width - 1])) == 0)
    if len(short):
        suspect[short] |= mask(pc.match_substring_regex(first.take(short), "^(#|//|% |==|``)"))
    suspect[0] = True
    positions = np.flatnonzero(suspect)[:_MOST_SUSPECTS]
    found = [
        position
        for position, row in zip(positions, grid.take(positions).rows(), strict=True)
        if _is_decoration(row, pattern, training or position == 0)
        or (training and _is_subtotal(row, pattern))
    ]
    if header is not None:
        if len(grid) > 2 and _is_units(grid[:1].rows()[0], pattern):
            found.append(0)
        if len(header.filled) > 2 or pattern.values:
            found += list(grid.matching(header.cells))
    return np.unique(np.array(found, dtype=int))


def _is_decoration(row: Row, pattern: Pattern, short_rules: bool) -> bool:
    if all(map(_RULE.fullmatch, row.filled)):  # short ones, such as + and -, may be data
        short_rules = short_rules and len(row.filled) > 1 and bool(pattern.values)
        return min(map(len, row.filled)) > 2 or short_rules
    lone = len(row.filled) == 1 and (" " in row.cells[0] or row.cells[0] == "#")
    return bool(COMMENT.match(row.cells[0])) and (
        lone or row.width != pattern.width or (row.cells[0][1:2] == " " and 0 in pattern.values)
    )


def _is_subtotal(row: Row, pattern: Pattern) -> bool:
    label = row.cells[0].lower()
    labelled = label.endswith((" total", "subtotal", "sub-total")) or label == "total"
    return labelled and (label.startswith("sub") or 0 in pattern.values or pattern.lacks_words(row))


def _is_units(row: Row, pattern: Pattern) -> bool:
    """Whether the row has words such as "kg" above the columns of numbers."""
    if any(map(is_value, row.filled)):
        return False
    words = [row.cells[position] for position in pattern.values if is_word(row.cells[position])]
    if len(words) == 1:
        return words[0][0] in "([" or (words == row.filled and pattern.filled > 1)
    return len(words) > 1


def footer(grid: Grid, pattern: Pattern, training: bool) -> np.ndarray:
    """The positions of the marked footnotes at the bottom and, in training, totals and remarks."""
    offset = max(len(grid) - _SAMPLE, 0)
    rows = grid[offset:].rows()
    end = len(rows)
    for position in range(len(rows) - 1, 0, -1):
        row = rows[position]
        last = training and end == position + 1
        if _is_footnote(row, pattern, training) or (
            last and _is_total(row, grid[: offset + position], pattern)
        ):
            end = position
        elif not _is_sparse(row, pattern):
            break
        elif training and row.line > rows[position - 1].line + 1:  # remarks set off by a blank row
            end = position
    return np.arange(offset + end, len(grid))


def _is_sparse(row: Row, pattern: Pattern) -> bool:
    return 2 * len(row.filled) <= pattern.filled and is_word(row.filled[0])


def _is_footnote(row: Row, pattern: Pattern, unmarked: bool) -> bool:
    text = row.filled[0]
    if not is_word(text) or pattern.width == 1:
        return False
    marked = len(row.filled) < max(pattern.filled, 2) and bool(_FOOTNOTE.match(text))
    if not unmarked and text[0].isalpha() and ":" not in text:  # "Source Code" may be a name
        return False
    if len(row.filled) > 1 or not unmarked:
        return marked and not any(map(is_value, row.filled))
    if row.cells.index(text) in pattern.values or (row.width < pattern.width and " " in text):
        return True
    return marked or (pattern.filled > 1 and text.count(" ") > 3)


def _is_total(row: Row, above: Grid, pattern: Pattern) -> bool:
    if not pattern.values or len(above) < 2 or not any(map(is_value, row.filled)):
        return False
    label = next(filter(is_word, row.cells), "")
    if not label:
        return pattern.lacks_words(row) and len(above) > 2 and _adds_up(row, above, pattern)
    plainly = _TOTAL.fullmatch(label)
    position = row.cells.index(label)
    if not (plainly or _SUMMARY.fullmatch(label)) or len(above.matching([label], position)):
        return False
    if (
        position in pattern.values
        or pattern.lacks_words(row)
        or (plainly and len(pattern.words) < 2)
    ):
        return True
    return _adds_up(row, above, pattern)


def _adds_up(row: Row, above: Grid, pattern: Pattern) -> bool:
    """Whether each number in the row is the sum of its column."""

    def is_sum(position: int) -> bool:
        last = pa.array([row.cells[position]])
        text = Distinct.of(pa.chunked_array([*above.columns[position].chunks, last]))
        numbers = read_numbers(text).values[text.codes]
        with np.errstate(all="ignore"):
            return bool(numbers[-1] and np.isclose(np.nansum(numbers[:-1]), numbers[-1], 1e-3, 0))

    filled = [position for position in pattern.values if row.cells[position]]
    return bool(filled) and all(map(is_sum, filled))
