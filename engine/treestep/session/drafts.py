"""A small table being typed: its column names and its cells, all as text."""

from dataclasses import dataclass, replace

import pandas as pd

from treestep.base.errors import TableError
from treestep.tables import Table, from_grid, kind_of, to_grid
from treestep.tables.columns.assemble import unique_names

MOST_ROWS, MOST_COLUMNS = 1000, 30
NAME = "Typed table"


@dataclass(frozen=True, eq=False)
class Draft:
    names: tuple[str, ...]
    cells: pd.DataFrame  # its columns are named by their places, so that a name can be anything
    table: Table | None = None  # the one being edited, whose columns come first

    @classmethod
    def blank(cls) -> "Draft":
        return cls(("x1", "x2", "class"), _by_place(pd.DataFrame("", range(8), range(3))))

    @classmethod
    def of(cls, table: Table) -> "Draft":
        """The table's cells, or a blank draft if it is too large to edit by hand."""
        if not fits(table):
            return cls.blank()
        return cls(tuple(table.frame.columns), _by_place(to_grid(table.frame)), table)

    def with_cells(self, cells: pd.DataFrame) -> "Draft":
        return replace(self, cells=_by_place(cells))

    def with_name(self, place: int, name: str) -> "Draft":
        return replace(self, names=(*self.names[:place], name, *self.names[place + 1 :]))

    def with_column(self) -> "Draft":
        place = len(self.names)
        wider = self.with_cells(self.cells.assign(new=""))
        return wider.with_name(place, f"column {place + 1}")

    def with_row(self) -> "Draft":
        return self.with_cells(self.cells.reindex(range(len(self.cells) + 1)))

    @property
    def renamed(self) -> dict[str, str]:
        """The new name of each column of `table` that is kept."""
        old = [] if self.table is None else list(self.table.frame.columns)
        return {old[place]: name for place, name in self._kept.items() if place < len(old)}

    def read(self) -> Table:
        """The cells as a table. Empty rows go, and so do columns without a name."""
        grid = self.cells.iloc[:, list(self._kept)].set_axis(list(self._kept.values()), axis=1)
        if not len(grid.columns):
            raise TableError("Give at least one column a name.")
        if not grid.map(str.strip).to_numpy().any():
            raise TableError("Type at least one row first.")
        if self.table is None:
            return from_grid(grid, NAME)
        kinds, orders = {}, {}
        for name, column in _decided(self.table).items():
            if new := self.renamed.get(name):
                kinds[new] = kind_of(column)
                if kinds[new] == "ranked":  # new levels rank last
                    levels = [*map(str, column.cat.categories), *grid[new].str.strip()]
                    orders[new] = list(filter(None, dict.fromkeys(levels)))
        name = f"{self.table.name.removesuffix(' (edited)')} (edited)"
        return from_grid(
            grid, NAME if self.table.name == NAME else name, kinds=kinds, orders=orders
        )

    @property
    def _kept(self) -> dict[int, str]:
        places = [place for place, name in enumerate(self.names) if name.strip()]
        return dict(zip(places, unique_names([self.names[p] for p in places], []), strict=True))


def fits(table: Table) -> bool:
    rows, columns = table.frame.shape
    return rows <= MOST_ROWS and columns <= MOST_COLUMNS


def _by_place(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.set_axis([str(place) for place in range(cells.shape[1])], axis=1)
    return cells.reset_index(drop=True).fillna("").astype("str")


def _decided(table: Table) -> dict[str, pd.Series]:
    """The columns whose kind or order of levels their cells alone would not give."""
    frame = table.frame
    guessed = from_grid(to_grid(frame)).frame.set_axis(frame.columns, axis=1)
    return {
        name: frame[name]
        for name in frame.columns
        if kind_of(frame[name]) != kind_of(guessed[name])
        or (kind_of(frame[name]) == "ranked" and frame[name].dtype != guessed[name].dtype)
    }
