"""What a visitor has chosen, typed or asked for on Data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4
from weakref import WeakKeyDictionary

from pages.shared.state import Part, opening_file, visit
from treestep.session.drafts import Draft
from treestep.session.sources import Source
from treestep.session.work import Work
from treestep.tables import Table


@dataclass
class Desk:
    """The grid holds changes to `start`, and forgets them when it leaves the screen."""

    start: Draft
    latest: Draft
    key: str = field(default_factory=lambda: uuid4().hex)

    def begin(self, draft: Draft) -> None:
        self.start = self.latest = draft
        self.key = uuid4().hex


def _opening_sources() -> WeakKeyDictionary[Table, Source]:
    opened = opening_file()
    return WeakKeyDictionary({opened[0]: Source(opened[0].name, opened[1])} if opened else {})


@dataclass
class DataState(Part):
    tab: str = ""
    column: str | None = None
    pasted: str = ""
    desk: Desk | None = None
    queued: Callable[[], None] | None = None
    refused: Source | None = None  # the file that could not be read
    # A file's bytes stay for as long as Back can reach a table that was read from them.
    sources: WeakKeyDictionary[Table, Source] = field(default_factory=_opening_sources)
    work: Work | None = None  # that all this was for

    def follow(self, work: Work) -> None:
        before, self.work = self.work or work, work
        if before != work:  # so that nothing is done twice, or over newer work
            self.queued = None
        if before.table is not work.table:
            self.refused = None
        if before.table.frame is not work.table.frame:
            self.desk = None


def own() -> DataState:
    return visit().of(DataState)
