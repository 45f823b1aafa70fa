"""A table as a grid of text and back, for typing and editing in place."""

from collections.abc import Mapping, Sequence

import pandas as pd

from treestep.tables.columns.cells import as_text, spelled
from treestep.tables.grid import Grid
from treestep.tables.layout.header import made_up_name
from treestep.tables.options import Options, Reading
from treestep.tables.read import to_table
from treestep.tables.table import Table


def to_grid(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with every cell as text, and "" for a blank."""
    return pd.DataFrame(
        {name: as_text(column).to_pylist() for name, column in frame.items()}, dtype="str"
    )


def from_grid(
    grid: pd.DataFrame,
    name: str = "table",
    target: str | None = None,
    *,
    kinds: Mapping[str, str] | None = None,
    orders: Mapping[str, Sequence[object]] | None = None,
    like: Table | None = None,
) -> Table:
    """Read the cells by the rules for a file. The grid's column names are the header."""
    header = [
        spelled(label) or made_up_name(position) for position, label in enumerate(grid.columns)
    ]
    rows = [header, *zip(*(as_text(column).to_pylist() for _, column in grid.items()), strict=True)]
    options = Options(header=1, kinds=kinds or {}, orders=orders or {}, keep_rows=True)
    cells = Grid.of_rows(rows, range(1, len(rows) + 1))
    return to_table(name, cells, Reading("grid"), options, [], target, like)
