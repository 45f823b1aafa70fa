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
        self._first = (
            splits.n_branches + 1
        ).cumsum() - splits.n_branches  # after the blanks' place
        n_groups = int(self._first[-1] + splits.n_branches[-1])
        self._sums = level.tally(level.rows, self._first.take(node) + answer, n_groups)

    def cuts(self) -> Iterator[Cuts]:
        """A batch for each number of branches."""
        splits = self._splits
        for n_branches in set(splits.n_branches.tolist()):
            node = np.flatnonzero(splits.n_branches == n_branches)
            first = self._first[node][None]
            blank, *branches = (self._sums.take(first + i) for i in range(STAY, n_branches - 1))
            aside = blank if blank.rows.any() else None
            yield Cuts(node, splits.column[node], node, branches, aside, self._answerable[node])

    def splits(self, blanks_to: Ints) -> Splits:
        """The questions, complete, given the scorer's answer for the blanks that were set aside."""
        own = self._splits.blank
        blank = np.where(self._met_blank, np.where(own == STAY, blanks_to, own), UNSEEN)
        return replace(self._splits, blank=blank.astype(own.dtype))
