"""Every candidate of a level, a block of columns to each thread.

There can be millions, so each batch is scored as it is made, and only what is wanted is kept.
"""

from collections.abc import Callable, Iterator

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level
from treestep.trees.arrays.sorting import Block
from treestep.trees.arrays.splits import Splits
from treestep.trees.arrays.subsets import Subsets
from treestep.trees.arrays.threads import each
from treestep.trees.arrays.thresholds import Thresholds
from treestep.trees.criterion import TIE

Scorer = Callable[[Cuts], Cuts]


class Listing:
    """With `every`, it also lists the sets of levels that are known not to be the best."""

    def __init__(self, level: Level, every: bool = False) -> None:
        self.level, self.every = level, every
        self._listers: list[Thresholds | Subsets] = []

    def leaders_by_node(self, score: Scorer) -> Cuts:
        """Those that gain something and may be the best of their node."""

        def keep(batches: Iterator[Cuts]) -> Iterator[Cuts]:
            best = np.full(self.level.size, 2 * TIE)
            return (c.pick(_leading(c.gain, c.node, best), sums=False) for c in batches)

        return self._kept(score, keep)

    def leaders_by_column(self, score: Scorer) -> Cuts:
        """At one node, those that may be the best of their column."""

        def keep(batches: Iterator[Cuts]) -> Iterator[Cuts]:
            best = np.full(len(self.level.data.features), -np.inf)
            return (c.pick(_leading(c.gain, c.column, best)) for c in batches)

        return self._kept(score, keep)

    def top(self, score: Scorer, limit: int | None = None) -> Cuts:
        """At one node, all; or those that may be among the first `limit`."""

        def keep(batches: Iterator[Cuts]) -> Iterator[Cuts]:
            for cuts in batches:
                floor = -np.inf
                if limit is not None and cuts.gain.size > limit:
                    floor = np.partition(cuts.gain, -limit, axis=None)[-limit]
                yield cuts.pick(np.flatnonzero(cuts.gain > floor - TIE))

        return self._kept(score, keep)

    def _kept(self, score: Scorer, keep: Callable[[Iterator[Cuts]], Iterator[Cuts]]) -> Cuts:
        level = self.level

        def search(block: Block) -> tuple[Thresholds | Subsets, list[Cuts]]:
            own = Subsets(level, block, self.every) if block.unordered else Thresholds(level, block)
            return own, [cuts for cuts in keep(map(score, own.cuts())) if len(cuts.node)]

        searched = each(search, level.blocks, sum(block.rows.size for block in level.blocks))
        self._listers = [lister for lister, _ in searched]
        return Cuts.joined([cuts for _, kept in searched for cuts in kept])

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
    np.maximum.at(best, contest.ravel(), gain.max(axis=contest.ndim - 1))
    return np.flatnonzero(gain > best.take(contest) - TIE)
