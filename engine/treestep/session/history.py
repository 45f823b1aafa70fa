"""Undo and redo, within a bounded amount of memory."""

from dataclasses import dataclass, field, replace
from typing import Literal

from treestep.base.progress import Progress
from treestep.session.commentary import narrate
from treestep.session.steps import Collapse, Split
from treestep.session.work import Work

MOST_ENTRIES = 100
MOST_BYTES = 300e6  # beyond what the present work holds; the latest change can always be undone


@dataclass(frozen=True)
class Change:
    """What led to some work from the work before it."""

    of: Literal["table", "setup", "tree"] = "table"
    said: str = ""  # to be said again when it is redone


@dataclass(frozen=True)
class Shelved:
    """Work that is written down, and is opened only if undo or redo reaches it."""

    table: str  # the name under which its table is kept
    link: str | None = None
    steps: str | None = None  # a saved file without its table


@dataclass(frozen=True)
class Moment:
    work: Work | Shelved
    change: Change


@dataclass(frozen=True)
class History:
    present: Work
    past: tuple[Moment, ...] = ()
    future: tuple[Moment, ...] = ()  # the next to redo comes last
    change: Change = field(default_factory=Change)
    node: str = ""  # that was selected when the next to redo was first done

    def then(self, work: Work, said: str = "") -> "History":
        now, change = self.present, Change("tree", said)
        if (work.table, work.setup) != (now.table, now.setup):
            change = Change("setup" if work.table is now.table else "table", said)
        return History(work, _bounded((*self.past, Moment(now, self.change)), work), (), change)

    @property
    def can_go_back(self) -> bool:
        return bool(self.past or self.present.steps)

    def back(self, progress: Progress | None = None) -> "History":
        """Where nothing is remembered, as after opening a link, the earlier steps are replayed."""
        if not self.past:
            return self.unstep(progress)
        return _at(self.past[-1], self.past[:-1], (*self.future, self._moment))

    def unstep(self, progress: Progress | None = None) -> "History":
        """Take back the last step of work that came with its steps, and leave the past alone."""
        if not self.present.steps:
            return self
        *earlier, step = self.present.steps
        before = self.present.reset().replay(earlier[:-1], progress)
        if earlier:  # `do` selects the node that came next
            before = before.do(earlier[-1], progress)
        if isinstance(step, Split | Collapse):
            before = before.select(step.path)
        undone = replace(self._moment, change=Change("tree", narrate(before, step, self.present)))
        return _at(Moment(before, Change(self.change.of)), self.past, (*self.future, undone))

    def forward(self) -> "History":
        if not self.future:
            return self
        return _at(self.future[-1], (*self.past, self._moment), self.future[:-1])

    def with_opened(self, shelved: Shelved, work: Work | None) -> "History":
        """Without `work`, the history ends there."""

        def opened(moments: tuple[Moment, ...]) -> tuple[Moment, ...]:
            if not moments or moments[-1].work is not shelved:
                return moments
            return (*moments[:-1], replace(moments[-1], work=work)) if work else ()

        return replace(self, past=opened(self.past), future=opened(self.future))

    @property
    def _moment(self) -> Moment:
        """A look at other nodes does not move a step that is waiting to be redone."""
        looked = self.future and self.present.selected != self.node
        return Moment(self.present.select(self.node) if looked else self.present, self.change)


def _at(moment: Moment, past: tuple[Moment, ...], future: tuple[Moment, ...]) -> History:
    work = moment.work
    assert isinstance(work, Work), "Shelved work must be opened first."
    return History(work, _bounded(past, work), _bounded(future, work), moment.change, work.selected)


def _bounded(moments: tuple[Moment, ...], present: Work) -> tuple[Moment, ...]:
    """The last of `moments` that fit. Those that share a sorted table pay for it once."""
    tables, used = {id(present.tree.data.values)}, 0
    for kept, moment in enumerate(reversed(moments)):
        if isinstance(work := moment.work, Work):
            data = work.tree.data
            used += 32 * len(data.y) + (100 + 8 * len(data.classes)) * work.tree.node().n_nodes
            if id(data.values) not in tables:
                tables.add(id(data.values))
                used += 3 * data.values.nbytes
        if kept == MOST_ENTRIES or (kept and used > MOST_BYTES):
            return moments[-kept:]
    return moments
