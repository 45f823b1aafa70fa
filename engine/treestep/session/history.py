"""Undo and redo, within a bounded amount of memory."""

from dataclasses import dataclass, replace

from treestep.session.work import Work

MOST_ENTRIES = 100
MOST_BYTES = 300e6  # beyond what the present work holds; the latest change can always be undone


@dataclass(frozen=True)
class History:
    present: Work
    past: tuple[Work, ...] = ()
    future: tuple[Work, ...] = ()  # the next to redo comes last

    def then(self, work: Work) -> "History":
        return History(work, _bounded((*self.past, self.present), work))

    @property
    def can_go_back(self) -> bool:
        return bool(self.past or self.present.steps)

    def back(self) -> "History":
        """Where nothing is remembered, as after opening a link, the earlier steps are replayed."""
        if not self.can_go_back:
            return self
        now = self.present
        before = self.past[-1] if self.past else now.reset().replay(now.steps[:-1])
        return History(before, self.past[:-1], _bounded((*self.future, now), before))

    def forward(self) -> "History":
        if not self.future:
            return self
        return replace(self.then(self.future[-1]), future=self.future[:-1])


def _bounded(works: tuple[Work, ...], present: Work) -> tuple[Work, ...]:
    """The last of `works` that fit. Those that share a sorted table pay for it once."""
    tables, used = {id(present.tree.data.values)}, 0
    for kept, work in enumerate(reversed(works)):
        data = work.tree.data
        used += 32 * len(data.y) + (100 + 8 * len(data.classes)) * work.tree.node().n_nodes
        if id(data.values) not in tables:
            tables.add(id(data.values))
            used += 3 * data.values.nbytes
        if kept == MOST_ENTRIES or (kept and used > MOST_BYTES):
            return works[-kept:]
    return works
