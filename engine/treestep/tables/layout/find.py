"""Cut the table out of a grid: name its columns and drop what is not data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base.errors import TableError
from treestep.base.wording import counted, numbered, quoted
from treestep.tables.grid import Grid, Row
from treestep.tables.layout.asides import Pattern, footer, interruptions, second_table
from treestep.tables.layout.header import find_start, is_value, is_word, name_key
from treestep.tables.options import Options


@dataclass(frozen=True)
class Layout:
    names: list[str]  # "" where the file gives none
    columns: list[pa.ChunkedArray]
    header: int  # False if there is none


def find_layout(
    grid: Grid, options: Options, unit: str, notes: list[str], expected: Sequence[str] | None = None
) -> Layout:
    """`unit` is "line" or "row". `expected` are the names in the training table, if any.

    A table with `expected` names is for prediction, and keeps every row that could be data.
    """
    whole, training = grid, expected is None
    other_sheet = () if options.sheet is None else ("sheet",)
    blank = grid.matching([""] * len(grid.columns))
    grid = grid.without(blank)
    if not len(grid):
        raise TableError("The table is empty.", settings=other_sheet)
    filled = grid.lines

    def skip(rows: np.ndarray, why: str) -> Grid:
        if len(rows):
            first = quoted(grid.take(rows[:1]).rows()[0].filled[0])
            notes.append(f"Left out {numbered(unit, grid.lines[rows])}, {why}, beginning {first}.")
        return grid.without(rows)

    if options.header and options.header not in grid.lines:
        raise TableError(
            f"There are no column names in {unit} {options.header}: it is empty.",
            settings=("header", *other_sheet),
        )
    start, named = (0, True) if whole.named else find_start(grid, options.header, expected)
    above = grid[max(start - 1, 0) : start].rows()
    grid = skip(np.arange(start), "above the table")
    header = None
    if named:
        header, grid = grid[:1].rows()[0], grid[1:]
        notes.append(f"The column names are in {unit} {header.line}.")
    else:
        notes.append("No row holds column names, so the columns are numbered.")
    has_rows = len(grid) > 0
    if not options.keep_rows and has_rows:
        grid = skip(second_table(grid, header, training), "another table")
        pattern = Pattern.of(grid)
        grid = skip(footer(grid, pattern, training), "a total or a note below the table")
        grid = skip(interruptions(grid, header, pattern, training), "which is not data")
    if not training and not has_rows:  # rows of blanks are all it has
        grid, blank = whole[int(np.searchsorted(whole.lines, filled[-1])) + 1 :], blank[:0]
    if not len(grid):
        raise TableError(
            "The table has column names but no rows.",
            settings=("header", *["keep_rows"] * has_rows, *other_sheet),
        )

    names = [""] * len(grid.columns) if header is None else _names(header, above, grid, notes)
    if whole.spaced and header is not None:
        _check_spaced_names(grid, header, expected)
    _check_widths(grid, header, names, notes)
    used = [at for at, name in enumerate(names) if name or _filled(grid.columns[at]).size]
    if header is None:  # such columns are known by their position
        used = list(range(used[-1] + 1))
    if empty := len(set(range(int(grid.widths.min()))).difference(used)):
        notes.append(f"Left out {counted(empty, 'empty column')} without a name.")
    rows = len(grid)
    if not training and len(blank):
        grid = _with_blank_rows(grid, whole, whole.lines[blank], filled, header)
    if dropped := len(blank) + rows - len(grid):
        notes.append(f"Left out {counted(dropped, 'blank row')}.")
    columns = [grid.columns[position] for position in used]
    return Layout([names[position] for position in used], columns, header.line if header else False)


def _with_blank_rows(
    table: Grid, whole: Grid, blank: np.ndarray, filled: np.ndarray, header: Row | None
) -> Grid:
    """The table and its blank rows, but for those that set it off from a title or a footnote."""
    first, last = header.line if header else table.lines[0], table.lines[-1]
    if header or filled[0] < first:
        blank = blank[blank > first]
    if filled[-1] > last:
        blank = blank[blank < last]
    return whole.take(np.searchsorted(whole.lines, np.union1d(table.lines, blank)))


def _filled(column: pa.ChunkedArray) -> np.ndarray:
    return np.flatnonzero(pc.binary_length(column).to_numpy())


def _names(header: Row, above: list[Row], grid: Grid, notes: list[str]) -> list[str]:
    names = list(header.cells)
    if not names[0].startswith("# of"):  # NumPy writes its header as a comment
        names[0] = names[0].removeprefix("# ")
    first = grid.columns[0]
    # R writes no name above its row names.
    if (
        (grid.widths == header.width + 1).all()
        and _filled(grid.columns[header.width]).size
        and (len(first.unique()) == len(first) or _starts_with_label(grid[:1].rows()[0]))
    ):
        notes.append("The header is one cell short, so its names start at the second column.")
        return ["", *names[:-1]]
    for upper in above:  # a cell merged over two rows of header has its text in the upper one
        if upper.line + 1 == header.line and len(upper.filled) > 1:
            names = [name or other for name, other in zip(names, upper.cells, strict=True)]
    return names


def _starts_with_label(row: Row) -> bool:
    return is_word(row.cells[0]) and is_value(row.filled[-1])


def _check_spaced_names(grid: Grid, header: Row, expected: Sequence[str] | None) -> None:
    """Refuse names such as "Marital Status" that spaces have split, which shifts the columns."""
    known = set(map(name_key, expected or ()))
    if header.width > grid.usual_width and not known.issuperset(map(name_key, header.filled)):
        rows = "any row has" if header.width > grid.widths.max() else "most rows have"
        raise TableError(
            f"The header has more names ({header.width}) than {rows} cells ({grid.usual_width}). "
            "Put quotes around a name that holds a space, or commas between the cells.",
            settings=("separator", "header"),
        )


def _check_widths(grid: Grid, header: Row | None, names: list[str], notes: list[str]) -> None:
    """Refuse a line with too many cells, whose values may all be in the wrong columns."""
    width = grid.usual_width
    if header is not None and (header.width > width or (grid.widths == header.width).any()):
        width = header.width
    for column in grid.columns[width:]:
        if (rows := _filled(column)).size:
            raise TableError(
                f"Line {grid.lines[rows[0]]} has {grid.widths[rows[0]]} cells where the table has "
                f"{width}. Put quotes around a value that holds the separator, or choose another.",
                settings=("separator", "header"),
            )
    last = max((position for position, name in enumerate(names) if name), default=width - 1)
    if (short := grid.lines[grid.widths <= last]).size:
        where = numbered("line", short)
        notes.append(f"Too few cells in {where}: the last columns are taken as missing there.")
