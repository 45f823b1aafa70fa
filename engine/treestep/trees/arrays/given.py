"""Candidates that are given, not searched for: one question for each node of a level."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from treestep.base.arrays import Ints
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level
from treestep.trees.arrays.splits import Splits
from treestep.trees.question import NO, STAY, UNSEEN, Question


class Given:
    """A question may say where its blanks go. Otherwise they are set aside, for the scorer."""

    def __init__(self, level: Level, questions: list[Question]) -> None:
        splits = Splits.asking(level.data, questions, others=False)
        skipped = (splits.threshold != -np.inf) & (level.settings.missing == "skip")
        splits.blank[skipped | (splits.blank < 0)] = STAY
        node, x = level.node, splits.values(level.data, level.node, level.rows)
        answer = splits.answer(node, x)

        # A level that is here and is not named answers no, if there is such an answer.
        self._answerable = np.ones(level.size, dtype=bool)
        if len(unnamed := np.flatnonzero(answer == UNSEEN)):
            at = node[unnamed]
            answer[unnamed] = splits.by_level[splits.start[at] + x[unnamed].astype(np.intp)] = NO
            self._answerable[at] = np.isnan(splits.threshold[at])

        self._splits, self._met_blank = splits, np.zeros(level.size, dtype=bool)
        self._met_blank[node[np.isnan(x)]] = True
        n_groups = splits.n_branches + 1  # of each node: its blanks set aside, then its branches
        self._first = n_groups.cumsum() - splits.n_branches
        self._sums = level.tally(level.rows, self._first.take(node) + answer, int(n_groups.sum()))

        # Of more than two branches, those without rows are not scored. Two have to be left.
        owner = np.arange(level.size).repeat(n_groups)
        branch = np.arange(len(owner)) - self._first[owner]
        has_rows = (self._sums.rows > 0) & (branch >= 0)
        too_few = np.bincount(owner, has_rows) < 2
        self._answerable &= ~too_few | (splits.n_branches == 2)
        self._scored = np.flatnonzero(
            np.where(too_few[owner], (branch == 0) | (branch == 1), has_rows)
        )
        self._count = np.bincount(owner[self._scored])
        self._start = self._count.cumsum() - self._count

    def cuts(self) -> Iterator[Cuts]:
        """A batch for each number of branches that are scored."""
        for count in set(self._count.tolist()):
            node = np.flatnonzero(self._count == count)
            start, blank = self._start[node][None], self._sums.take(self._first[node][None] + STAY)
            branches = [self._sums.take(self._scored[start + i]) for i in range(count - 1)]
            aside = blank if blank.rows.any() else None
            column = self._splits.column[node]
            yield Cuts(node, column, node, branches, aside, self._answerable[node])

    def splits(self, blanks_to: Ints, exact: bool = False) -> Splits:
        """The questions, complete, given the scorer's answer for the blanks that were set aside.

        If `exact`, one that names a branch for blanks keeps it even at a node that has none.
        """
        own, branch = (
            self._splits.blank,
            self._scored[self._start + blanks_to.clip(0)] - self._first,
        )
        blanks_to = np.where(blanks_to < 0, blanks_to, branch)
        settled = self._met_blank | (exact & (own >= 0))
        blank = np.where(settled, np.where(own == STAY, blanks_to, own), UNSEEN)
        return replace(self._splits, blank=blank.astype(own.dtype))
