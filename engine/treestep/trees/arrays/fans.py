"""Candidates on columns of levels under `multiway`: a branch for each level."""

from collections.abc import Iterator

import numpy as np

from treestep.base.arrays import Bools, Ints
from treestep.trees.arrays.cases import Cases
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level
from treestep.trees.arrays.sorting import Block
from treestep.trees.arrays.splits import Splits
from treestep.trees.question import YES

_EACH, _IS_MISSING = 0, 1  # the two cuts of a column


class Fans:
    """A branch that gets no rows adds nothing to a score, so a cut holds only the others."""

    def __init__(self, level: Level, block: Block) -> None:
        self.level, self.block, self.cases = level, block, Cases.of(level, block)

    def cuts(self) -> Iterator[Cuts]:
        """A batch for each number of branches with rows."""
        cases = self.cases
        for count in (np.flatnonzero(np.bincount(cases.n_levels)[2:]) + 2).tolist():
            case = np.flatnonzero(cases.n_levels == count)
            first = cases.start[case][None]
            branches = [cases.sums.take(first + i) for i in range(count - 1)]
            yield cases.cuts(case, np.full(len(case), _EACH), branches)
        if cases.blanks and len(case := np.flatnonzero(cases.blanks.rows * cases.n_levels)):
            known = self.level.sums_of(case % self.level.size) - cases.blanks.take(case[None])
            yield cases.cuts(case, np.full(len(case), _IS_MISSING), [known])

    def splits(self, cuts: Cuts) -> tuple[Splits, Bools]:
        """As `Listing.questions`. A level's branch is its place among its column's levels."""
        data, cases, missing = self.level.data, self.cases, cuts.cut == _IS_MISSING
        blank = np.where(missing, YES, cuts.blanks_to.astype(int))
        joins = np.flatnonzero(~missing & (blank >= 0))
        blank[joins] = cases.code[cases.start[cases.behind(cuts)[joins]] + blank[joins]]
        n_branches = np.where(missing, 2, data.widths[cuts.column] - 1)
        threshold = np.where(missing, -np.inf, np.inf)
        splits = Splits.of(data, cuts.column, threshold, blank, n_branches)
        branch = _counting(n_branches[~missing])
        splits.by_level[splits.start[~missing].repeat(n_branches[~missing]) + branch] = branch
        return splits, missing


def _counting(lengths: Ints) -> Ints:
    """0, 1, 2, … up to each length in turn."""
    return np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
