"""What a visitor has chosen, typed or asked for on Data."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any
from uuid import uuid4

import pandas as pd

from pages.shared import state
from pages.shared.kept import Kept, one_of
from treestep.base.errors import TreestepError
from treestep.session import drafts
from treestep.session.drafts import Draft
from treestep.session.work import Work
from treestep.tables import Table

TABS = ("Preview", "How this was read", "Paste cells", "Type or edit")


@dataclass
class Desk:
    """The grid holds changes to `start`, and forgets them when it leaves the screen."""

    table: Table  # the one that was in use when this was typed
    start: Draft
    names: tuple[str, ...]
    cells: pd.DataFrame
    key: str = field(default_factory=lambda: uuid4().hex)
    end: str = ""  # the way to scroll, to what was just added

    @classmethod
    def on(cls, table: Table, draft: Draft | None = None) -> "Desk":
        draft = draft or Draft.of(table)
        return cls(table, draft, draft.names, draft.cells)

    @property
    def latest(self) -> Draft:
        return replace(self.start, names=self.names, cells=self.cells)

    @property
    def changed(self) -> bool:
        return self.latest.changed

    @property
    def is_current(self) -> bool:
        return self.table is state.current().table

    def begin(self, draft: Draft, end: str = "") -> None:
        self.start, self.names, self.cells = draft, draft.names, draft.cells
        self.key, self.end = uuid4().hex, end

    def rename(self, place: int, name: str) -> None:
        self.names = self.latest.with_name(place, name).names


@dataclass
class DataState(state.Part):
    tab: Kept[Annotated[str, one_of(TABS)]] = TABS[0]
    column: Kept[str | None] = None
    pasted: str = ""
    desk: Desk | None = None
    set_aside: Desk | None = None  # typed cells that a fresh start replaced
    editing: bool = False  # the grid is on screen

    def follow(self, work: Work) -> None:
        if (desk := self.desk) is None or desk.table is work.table:
            return
        if not desk.changed:
            self.desk = None
        elif drafts.same_cells(desk.table, work.table):  # under another kind, or target
            desk.table = work.table
            desk.begin(replace(desk.latest, table=desk.latest.table and work.table))

    def leave(self) -> None:
        """Typed cells go into the table as soon as their grid is out of sight."""
        if self.editing and self.has_cells:
            with state.refusals():
                self.use_cells()
        self.editing = False

    @property
    def has_cells(self) -> bool:
        return bool(self.desk and self.desk.is_current and self.desk.changed)

    def use_cells(self) -> None:
        desk = self.desk or Desk.on(state.current().table)
        draft = desk.latest
        if draft.table and not draft.changed:
            state.say("No cell has changed.")
            return
        try:
            with state.progress("Replaying your steps") as report:
                used = draft.used_in(state.current(), report)
        except TreestepError as error:
            raise TreestepError(f"Your typed cells are not in the table yet. {error}") from error
        self.desk = None
        state.commit(*used)

    def start_from(self, draft: Draft | None) -> None:
        if self.desk and self.desk.changed:
            self.set_aside = self.desk
        self.desk = Desk.on(state.current().table, draft)
        state.hush()

    def bring_back(self) -> None:
        self.desk, self.set_aside = self.set_aside, self.desk if self.has_cells else None
        if self.desk:
            self.desk.begin(self.desk.latest)

    def kept(self) -> dict[str, Any]:
        if not (self.desk and self.desk.changed):
            return super().kept()
        draft = self.desk.latest if self.desk.is_current else replace(self.desk.latest, table=None)
        return super().kept() | {"draft": draft.as_plain()}

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        super().restore(plain, work)
        if "draft" in plain:
            self.desk = Desk.on(work.table, Draft.from_plain(plain["draft"], work.table))
            self.tab = TABS[-1]


def own() -> DataState:
    return state.visit().of(DataState)
