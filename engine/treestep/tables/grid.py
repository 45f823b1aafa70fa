"""A file as a rectangle of text, before anything is known about its header or its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base.limits import check_raw_shape


@dataclass(frozen=True)
class Row:
    cells: list[str]
    line: int
    width: int

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Grid:
    columns: list[pa.ChunkedArray]  # trimmed text, "" for a blank
    lines: np.ndarray  # each row's line or row number in the file
    widths: np.ndarray  # how many cells each row had before padding
    # What a format knows of the whole file. Parts of a grid do not inherit it.
    named: bool = False  # the first row is the header
    spaced: bool = False  # spaces part the cells, so a blank cell leaves no trace

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> "Grid":
        widths = np.array([len(row) for row in rows], dtype=np.int32)
        check_raw_shape(len(rows), int(widths.max(initial=0)))
        columns = [
            pa.chunked_array([pc.utf8_trim_whitespace(pa.array(cells, pa.string()))])
            for cells in zip_longest(*rows, fillvalue="")
        ]
        return cls(columns, np.array(lines, dtype=np.int32), widths)

    @classmethod
    def stacked(cls, grids: Sequence["Grid"]) -> "Grid":
        columns = [
            pa.chunked_array([chunk for grid in grids for chunk in grid._chunks(position)])
            for position in range(max(len(grid.columns) for grid in grids))
        ]
        lines = np.concatenate([grid.lines for grid in grids])
        return cls(columns, lines, np.concatenate([grid.widths for grid in grids]))

    def _chunks(self, position: int) -> list[pa.Array]:
        if position < len(self.columns):
            return self.columns[position].chunks
        return [pa.repeat("", len(self))]

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice) -> "Grid":
        return Grid([column[rows] for column in self.columns], self.lines[rows], self.widths[rows])

    @property
    def usual_width(self) -> int:
        return int(np.bincount(self.widths[:: len(self) // 1000 + 1]).argmax())

    def without(self, rows: Sequence[int] | np.ndarray) -> "Grid":
        """The grid less the rows at these positions, which are in order."""
        if not len(rows):
            return self
        if rows[0] == len(self) - len(rows):  # slices copy nothing
            return self[: rows[0]]
        if rows[-1] == len(rows) - 1:
            return self[len(rows) :]
        kept = np.ones(len(self), dtype=bool)
        kept[rows] = False
        flags = pa.array(kept)
        columns = [column.filter(flags) for column in self.columns]
        return Grid(columns, self.lines[kept], self.widths[kept])

    def take(self, rows: np.ndarray) -> "Grid":
        """The rows at these positions, which are in order."""
        span = self[rows[0] : rows[-1] + 1]
        return span.without(np.setdiff1d(np.arange(len(span)), rows - rows[0], assume_unique=True))

    def rows(self) -> list[Row]:
        cells = zip(*(column.to_pylist() for column in self.columns), strict=True)
        return [
            Row(list(row), line, width)
            for row, line, width in zip(
                cells, self.lines.tolist(), self.widths.tolist(), strict=True
            )
        ]

    def matching(self, cells: Sequence[str], first: int = 0) -> np.ndarray:
        """The positions of the rows that hold these cells, from column `first` on."""
        found = np.ones(len(self), dtype=bool)
        for column, cell in zip(self.columns[first:], cells, strict=False):
            found &= pc.equal(column, pa.scalar(cell, pa.string())).to_numpy()
            if not found.any():
                break
        return np.flatnonzero(found)
