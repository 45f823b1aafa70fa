"""A small table being typed: its column names and its cells, all as text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import pandas as pd
from msgspec import Meta, Struct

from treestep.base.errors import TableError
from treestep.base.progress import Progress
from treestep.base.wording import quoted
from treestep.session import choices, commentary
from treestep.session.format import checked, damaged
from treestep.session.work import Work
from treestep.tables import Table, to_grid
from treestep.tables.columns.assemble import unique_names
from treestep.tables.editing import TYPED, edited

MOST_ROWS, MOST_COLUMNS = 1000, 30

Change = Callable[["Draft"], "Draft"]


class _Plain(Struct):
    names: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MOST_COLUMNS)]
    rows: list[list[str]]
    edits: bool  # the present table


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
        return cls(tuple(table.frame.columns), _by_place(to_grid(table)), table)

    @classmethod
    def from_plain(cls, plain: Any, table: Table) -> "Draft":
        record = checked(plain, _Plain)
        if any(len(row) != len(record.names) for row in record.rows):
            raise damaged("rows")
        edits = record.edits and len(record.names) >= len(table.columns)
        cells = pd.DataFrame(record.rows, columns=range(len(record.names)))
        return cls(record.names, _by_place(cells), table if edits else None)

    def as_plain(self) -> Any:
        rows = self.cells.to_numpy().tolist()
        return {"names": self.names, "rows": rows, "edits": self.table is not None}

    @property
    def changed(self) -> bool:
        """Whether anything was typed. An empty row is nothing yet."""
        start = Draft.of(self.table) if self.table else Draft.blank()
        rows = [
            [row for row in draft.cells.to_numpy().tolist() if any(row)] for draft in (self, start)
        ]
        return rows[0] != rows[1] or (self.table is not None and self.names != start.names)

    def with_changes(
        self,
        edited_rows: Mapping[int, Mapping[str, str | None]],
        added_rows: Sequence[Mapping[str, str | None]],
        deleted_rows: Sequence[int],
    ) -> "Draft":
        """Rows are known by their places here, and columns as in `cells`."""
        rows: list[Any] = self.cells.to_dict("records")
        for place, cells in edited_rows.items():
            rows[int(place)] |= cells
        kept = [row for place, row in enumerate(rows) if place not in deleted_rows]
        return self.with_cells(pd.DataFrame([*kept, *added_rows], columns=self.cells.columns))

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
        table = edited(self.table, grid, self.renamed)
        if table.name == TYPED:
            return table
        return replace(table, name=f"{table.name.removesuffix(' (edited)')} (edited)")

    def used_in(self, work: Work, progress: Progress | None = None) -> tuple[Work, str]:
        """The work with these cells, and what to say of it. Another table's cells start anew."""
        table = self.read()
        old = {*self.table.reading_notes} if self.table else set()
        named = [note for note in table.reading_notes if " apart from " in note and note not in old]
        if self.table is not work.table:
            after = Work.start(table)
            return after, " ".join([choices.opened(work, after), *named])
        setup, table = choices.with_edit(work, table, self.renamed)
        after = work.renamed(self.renamed).with_setup(setup, table, progress)
        said = ["Your edits are in the table.", *named]
        for before, name in self.renamed.items():
            if (kind := table.columns[name].reading.kind) != work.table.columns[
                before
            ].reading.kind:
                said.append(
                    f"{quoted(name)} is now read as {'levels' if kind.has_levels else kind + 's'}."
                )
        was = self.renamed.get(work.setup.target, "")
        if setup.predicted != replace(work.setup, target=was).predicted:
            said.append(f"The target is now {quoted(after.tree.data.target)}.")
        return after, " ".join(said) + commentary.fate(work, after, "Going back")

    @property
    def _kept(self) -> dict[int, str]:
        places = [place for place, name in enumerate(self.names) if name.strip()]
        return dict(zip(places, unique_names([self.names[p] for p in places], []), strict=True))


def fits(table: Table) -> bool:
    rows, columns = table.frame.shape
    return rows <= MOST_ROWS and columns <= MOST_COLUMNS


def same_cells(one: Table, other: Table) -> bool:
    """Whether these are one table, though perhaps with other kinds or roles."""
    alike = one.name == other.name and list(one.columns) == list(other.columns)
    return alike and (
        one.frame is other.frame or (fits(other) and to_grid(one).equals(to_grid(other)))
    )


def _by_place(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.set_axis([str(place) for place in range(cells.shape[1])], axis=1)
    return cells.reset_index(drop=True).fillna("").astype("str")
