"""The levels that each column has at each node, with their sums."""

from typing import NamedTuple

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level, Sums
from treestep.trees.arrays.sorting import BLANK, Block


class Cases(NamedTuple):
    """A "case" is a column of a block at a node. Its levels lie side by side, from `start`."""

    level: Level
    block: Block
    sums: Sums  # of each level that a case has
    case: Ints  # likewise
    code: Ints  # likewise: the level's place among all of its column's
    n_levels: Ints  # of each case
    start: Ints  # likewise
    blanks: Sums | None  # likewise

    @classmethod
    def of(cls, level: Level, block: Block) -> "Cases":
        n_cases = len(block.columns) * level.size
        first = np.ones(block.ranks.shape, dtype=bool)
        first[:, 1:] = block.ranks[:, 1:] != block.ranks[:, :-1]
        first[:, level.ends[:-1]] = True
        starts = np.flatnonzero(first)  # of each level's rows
        group = np.arange(len(starts)).repeat(np.diff(starts, append=first.size))
        sums = level.tally(block.rows.ravel(), group, len(starts))
        lane = starts // len(level.node)
        case = lane * level.size + level.node.take(starts - lane * len(level.node))

        blanks = None
        if (blank := block.ranks.take(starts) == BLANK).any():
            blanks = sums.map(lambda s: _spread(s[..., blank], case[blank], n_cases))
            known = np.flatnonzero(~blank)
            sums, case, lane, starts = sums.take(known), case[known], lane[known], starts[known]
        cell = (block.columns * len(level.data.y)).take(lane) + block.rows.take(starts)
        code, count = level.data.values.take(cell).astype(np.intp), np.bincount(case, None, n_cases)
        return cls(level, block, sums, case, code, count, count.cumsum() - count, blanks)

    def lined_up(self, key: Floats) -> "Cases":
        """With the levels of each case in the order of `key`."""
        order = np.lexsort((key, self.case))
        return self._replace(sums=self.sums.take(order), code=self.code[order])

    def cuts(self, case: Ints, cut: Ints, branches: list[Sums]) -> Cuts:
        lane, node = np.divmod(case, self.level.size)
        blank = self.blanks and self.blanks.take(case[None])
        return Cuts(node, self.block.columns.take(lane), cut, branches, blank)

    def behind(self, cuts: Cuts) -> Ints:
        """The case of each cut."""
        return self.block.lanes(cuts.column) * self.level.size + cuts.node


def _spread(values: Floats, places: Ints, length: int) -> Floats:
    spread = np.zeros((*values.shape[:-1], length), values.dtype)
    spread[..., places] = values
    return spread
