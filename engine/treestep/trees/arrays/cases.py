"""The levels that each column has at each node, with their sums."""

from typing import NamedTuple

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level, Sums
from treestep.trees.arrays.sorting import Block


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
        sums, case, x = (_along_lanes if block.rows.size else _counted)(level, block)
        blanks = None
        if (blank := np.isnan(x)).any():
            blanks = sums.map(lambda s: _spread(s[..., blank], case[blank], n_cases))
            known = np.flatnonzero(~blank)
            sums, case, x = sums.take(known), case[known], x[known]
        count = np.bincount(case, minlength=n_cases)
        return cls(
            level, block, sums, case, x.astype(np.intp), count, count.cumsum() - count, blanks
        )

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


def _along_lanes(level: Level, block: Block) -> tuple[Sums, Ints, Floats]:
    """The sums, the case and the value of each level that a case has, and of its blanks."""
    first = np.ones(block.ranks.shape, dtype=bool)
    first[:, 1:] = block.ranks[:, 1:] != block.ranks[:, :-1]
    first[:, level.ends[:-1]] = True
    starts = np.flatnonzero(first)  # of each level's rows
    group = np.arange(len(starts)).repeat(np.diff(starts, append=first.size))
    lane, position = np.divmod(starts, len(level.node))
    x = level.data.values[block.columns.take(lane), block.rows.take(starts)]
    sums = level.tally(block.rows.ravel(), group, len(starts))
    return sums, lane * level.size + level.node.take(position), x


def _counted(level: Level, block: Block) -> tuple[Sums, Ints, Floats]:
    """The same for a block without lanes: a node has a bin for each level, and one for blanks."""
    data, rows, found = level.data, level.rows, []
    for lane, column in enumerate(block.columns.tolist()):
        width = data.widths.item(column)
        bins = np.fmin(data.values[column].take(rows), width - 1).astype(np.intp)
        bins += level.node * width
        if level.size * width <= 2 * len(rows):
            sums = level.tally(rows, bins, level.size * width)
            sums = sums.take(filled := np.flatnonzero(sums.rows))
        else:  # most would be empty
            filled, bins = np.unique(bins, return_inverse=True)
            sums = level.tally(rows, bins, len(filled))
        node, code = np.divmod(filled, width)
        found.append((sums, lane * level.size + node, np.where(code < width - 1, code, np.nan)))
    parts, case, x = zip(*found, strict=True)
    return Sums.joined(*parts), np.concatenate(case), np.concatenate(x)


def _spread(values: Floats, places: Ints, length: int) -> Floats:
    spread = np.zeros((*values.shape[:-1], length), values.dtype)
    spread[..., places] = values
    return spread
