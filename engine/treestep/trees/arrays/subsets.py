"""Candidates on multiple-choice columns: the ways to deal the levels into two sets."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.trees.arrays.cases import Cases
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level, Sums
from treestep.trees.arrays.sorting import Block
from treestep.trees.arrays.splits import Splits, check_room
from treestep.trees.arrays.threads import CACHE_CELLS, chunks
from treestep.trees.question import ALL_SETS_UP_TO, NO


class Subsets:
    """The levels that each column has at each node (a "case"), lined up by their target.

    With few levels every set is tried, and the bits of a cut say which levels answer yes. Otherwise
    a cut is a place in the line, as for a ranked column. With two classes or a numeric target the
    best set is always such a cut (Breiman et al., 1984), so growth tries no others unless a limit
    on leaf size might forbid it. The cut that takes every level asks whether the value is missing.
    """

    def __init__(self, level: Level, block: Block, every: bool = False) -> None:
        self.level, self.block = level, block
        cases = Cases.of(level, block)
        self.cases = cases.lined_up(_line_up(level, cases.sums, cases.case))
        line_suffices = len(level.data.classes) <= 2 and not (every or level.settings.limits_leaves)
        self.all_sets = cases.n_levels <= (0 if line_suffices else ALL_SETS_UP_TO)

    def cuts(self) -> Iterator[Cuts]:
        cases, k = self.cases, len(self.cases.sums.target)
        for count in np.unique(cases.n_levels[self.all_sets & (cases.n_levels > 0)]).tolist():
            case, (cut, members) = np.flatnonzero(cases.n_levels == count), _sets(count)
            for part in chunks(len(case), CACHE_CELLS // (len(cut) * k)):
                levels = cases.sums.take(cases.start[case[part]] + np.arange(count)[:, None])
                yield cases.cuts(case[part], cut[:, None], [levels.map(members.__matmul__)])

        lined_up = np.flatnonzero(~self.all_sets[cases.case])
        if len(lined_up):
            owner = cases.case[lined_up]
            first = cases.start[owner]

            def running(sums: Floats) -> Floats:
                total = sums.astype(np.int64).cumsum(axis=-1)
                since = total.take(lined_up, axis=-1) - total.take(first, axis=-1)
                return (since + sums.take(first, axis=-1))[..., None, :]

            yield cases.cuts(owner, lined_up - first, [cases.sums.map(running)])

    def splits(self, cuts: Cuts) -> tuple[Splits, Bools]:
        """As `Listing.questions`. Each question names the smaller of its two sets."""
        data, column, cut, blank = self.level.data, cuts.column, cuts.cut, cuts.blanks_to
        case = self.cases.behind(cuts)
        count = self.cases.n_levels[case]
        check_room(data, data.widths[column].sum())
        asked = np.arange(len(case)).repeat(count)
        first = count.cumsum() - count
        place = np.arange(len(asked)) - first[asked]
        code = self.cases.code[self.cases.start[case][asked] + place]
        in_set = (cut[asked] >> np.minimum(place, ALL_SETS_UP_TO)) & 1 == 1
        yes = np.where(self.all_sets[case][asked], in_set, place <= cut[asked])

        # Of two sets of one size, name the one that holds "yes", or else the first level.
        order = np.where(code == data.affirmative[column][asked], -1, code)
        leads = order == np.minimum.reduceat(order, first)[asked]
        n_yes = np.bincount(asked, yes, len(case))
        swap = (2 * n_yes > count) | ((2 * n_yes == count) & ~yes[leads])
        blank = np.where(swap & (blank >= 0), NO - blank, blank)

        splits = Splits.of(data, column, np.where(n_yes == count, -np.inf, np.nan), blank)
        splits.by_level[splits.start[asked] + code] = yes == swap[asked]
        return splits, swap


@cache
def _sets(count: int) -> tuple[Ints, Floats]:
    """Each set without the last level, as its complement is the same split; then the whole."""
    cut = np.append(np.arange(1, 2 ** (count - 1)), 2**count - 1)
    return cut, (cut[:, None] >> np.arange(count) & 1).astype(float)


def _line_up(level: Level, levels: Sums, case: Ints) -> Floats:
    """A sort key for levels: the mean target, or the share of the first of two classes.

    For more classes it is the place of the level's class shares along the direction in which those
    vary most (Coppersmith, Hong and Hosking, 1999). That is a heuristic.
    """
    target = levels.target
    shares = target / levels.n
    if len(level.data.classes) <= 2 or not len(case):
        return shares[0]
    first = np.diff(case, prepend=-1) != 0
    starts, group = np.flatnonzero(first), first.cumsum() - 1

    def per_case(values: Floats) -> Floats:
        return np.add.reduceat(values, starts, axis=-1)

    key = np.zeros(len(case))
    many = np.flatnonzero(np.bincount(group)[group] > ALL_SETS_UP_TO)
    if len(many) == len(case):
        centred = shares - (per_case(target) / per_case(levels.n))[:, group]
        key = np.sqrt(np.arange(len(shares)) + 2.0) @ centred
        for _ in range(12):  # power iteration
            direction = per_case(centred * (levels.n * key))
            direction /= np.maximum(np.abs(direction).max(axis=0), 1e-300)
            key = (direction[:, group] * centred).sum(axis=0)
    elif len(many):
        key[many] = _line_up(level, levels.take(many), case[many])
    return key
