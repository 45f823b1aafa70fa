"""Every candidate of a level, a block of columns to each thread.

There can be millions, so each batch is scored as it is made, and only what is wanted is kept.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from treestep.base import memory
from treestep.base.arrays import Bools, Floats, Ints
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.fans import Fans
from treestep.trees.arrays.level import Level
from treestep.trees.arrays.sorting import Block
from treestep.trees.arrays.splits import Splits
from treestep.trees.arrays.subsets import Subsets
from treestep.trees.arrays.threads import each
from treestep.trees.arrays.thresholds import Thresholds
from treestep.trees.criterion import TIE

Scorer = Callable[[Cuts], Cuts]
Lister = Thresholds | Subsets | Fans


class Listing:
    """With `every`, it also lists the sets of levels that are known not to be the best.

    Cuts that keep their sums come as a list: a batch for each number of branches.
    """

    def __init__(self, level: Level, every: bool = False) -> None:
        self.level, self.every = level, every
        self._listers: list[Lister] = []

    def leaders_by_node(self, score: Scorer) -> Cuts:
        """Those that gain something and may be the best of their node."""

        def keep(batches: Iterator[Cuts]) -> Iterator[Cuts]:
            best = np.full(self.level.size, 2 * TIE)
            return (c.pick(_leading(c.gain, c.node, best), sums=False) for c in batches)

        return Cuts.joined(self._kept(score, keep))

    def leaders_by_column(self, score: Scorer) -> tuple[list[Cuts], Ints]:
        """Those that may be the best of their column at their node.

        Also, for each [column, node] that pays a penalty, how many thresholds the settings allow.
        """
        level, shape = self.level, (len(self.level.data.features), self.level.size)
        memory.need(shape[0] * shape[1] * (200 + 30 * len(level.totals.target)), "This search")
        best, n_cuts = np.full(shape, -np.inf).ravel(), np.zeros(shape, dtype=int)

        def keep(cuts: Cuts) -> Cuts:
            contest = cuts.column if level.size == 1 else cuts.column * level.size + cuts.node
            if level.settings.penalises:
                cells = np.broadcast_to(contest, cuts.gain.shape).ravel()
                np.add.at(n_cuts.ravel(), cells, (cuts.gain.ravel() > -1).astype(int))
            return cuts.pick(_leading(cuts.gain, contest, best))  # no two threads share a column

        leaders = Cuts.gathered(self._kept(score, partial(map, keep)))
        n_cuts[level.data.widths > 0] = 0
        return leaders, n_cuts

    def leaders_by_run(self, score: Scorer, runs: Ints) -> list[Cuts]:
        """At one node and column, those that may be the best of their run. Each cut has a run."""
        best = np.full(runs.max() + 1, -np.inf)

        def keep(cuts: Cuts) -> Cuts:
            return cuts.pick(_leading(cuts.gain, runs.take(cuts.cut), best))

        return Cuts.gathered(self._kept(score, partial(map, keep)))

    def top(self, score: Scorer, limit: int | None = None) -> list[Cuts]:
        """At one node, all; or those that may be among the first `limit`."""

        def keep(batches: Iterator[Cuts]) -> Iterator[Cuts]:
            for cuts in batches:
                floor = -np.inf
                if limit is not None and cuts.gain.size > limit:
                    floor = np.partition(cuts.gain, -limit, axis=None)[-limit]
                yield cuts.pick(np.flatnonzero(cuts.gain > floor - TIE))

        return Cuts.gathered(self._kept(score, keep))

    def _kept(self, score: Scorer, keep: Callable[[Iterator[Cuts]], Iterator[Cuts]]) -> list[Cuts]:
        level = self.level

        def search(block: Block) -> tuple[Lister, list[Cuts]]:
            own = self._lister(block)
            return own, [cuts for cuts in keep(map(score, own.cuts())) if len(cuts.node)]

        n_columns = sum(len(block.columns) for block in level.blocks)
        searched = each(search, level.blocks, len(level.rows) * n_columns)
        self._listers = [lister for lister, _ in searched]
        return [cuts for _, kept in searched for cuts in kept]

    def _lister(self, block: Block) -> Lister:
        if not block.unordered:
            return Thresholds(self.level, block)
        if self.level.settings.multiway:
            return Fans(self.level, block)
        return Subsets(self.level, block, self.every)

    def questions(self, cuts: Cuts) -> tuple[Splits, Bools]:
        """The questions that make these cuts, and those whose yes is the right of the cut."""
        if not len(cuts.node):
            return Splits.none(0), np.empty(0, dtype=bool)
        if len(self._listers) == 1:
            return self._listers[0].splits(cuts)
        block = np.empty(len(self.level.data.features), dtype=int)
        for i, lister in enumerate(self._listers):
            block[lister.block.columns] = i
        block = block[cuts.column]
        parts = [
            lister.splits(cuts.pick(own, sums=False))
            for i, lister in enumerate(self._listers)
            if len(own := np.flatnonzero(block == i))
        ]
        back = block.argsort(kind="stable").argsort(kind="stable")
        swapped = np.concatenate([swapped for _, swapped in parts])
        return Splits.concat([splits for splits, _ in parts]).take(back), swapped[back]


def _leading(gain: Floats, contest: Ints, best: Floats) -> Ints:
    """The cells that tie with the `best` of their contest so far, which is kept up to date."""
    # There is a contest for each column of the grid, each row, or each cell.
    highest = gain if contest.shape == gain.shape else gain.max(axis=contest.ndim - 1)
    np.maximum.at(best, contest.ravel(), highest.ravel())
    return np.flatnonzero(gain > best.take(contest) - TIE)
