"""Many candidates, as arrays."""

from functools import reduce
from operator import sub
from typing import Any, NamedTuple

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.trees.arrays.level import Level, Sums
from treestep.trees.question import NO, STAY, YES


class Cuts(NamedTuple):
    """A grid of candidates. Those in one column of the grid belong to the same node.

    An array may hold one value for a whole row or column of the grid. All have the same number of
    branches; of more than two, each has rows with a value.
    """

    node: Ints
    column: Ints
    cut: Ints  # which of its column's candidates at the node, the lowest threshold first
    branches: list[Sums]  # the rows with a value that take each branch; the last gets the rest
    blank: Sums | None  # the node's rows that have no value in this column
    real: Bools | None = None  # False where the grid holds no candidate
    gain: Any = None  # once scored
    blanks_to: Any = None  # once scored: the answer of a blank

    def children(self, parent: Sums, blanks_to: int = NO) -> list[Sums]:
        """The rows of `parent` in each branch. Blanks are in the last, unless sent to YES."""
        first = list(self.branches)
        if self.blank and blanks_to == YES:
            first[YES] += self.blank
        return [*first, reduce(sub, first, parent)]

    def scored(self, gain: Any, blanks_to: Any) -> "Cuts":
        return Cuts(*self[:6], gain, blanks_to)

    def settled(self, parent: Sums, blanks_to: Any = None) -> list[Sums]:
        """As `children`, with an answer for each candidate's blanks: by default, the scorer's."""
        if not (blank := self.blank):
            return self.children(parent)
        blanks_to = self.blanks_to if blanks_to is None else blanks_to

        def blanks(answer: int) -> Sums:
            return blank.map(lambda sums: sums * (blanks_to == answer))

        first = [sums + blanks(branch) for branch, sums in enumerate(self.branches)]
        return [*first, reduce(sub, first, parent - blanks(STAY))]

    def sizes(self, level: Level) -> Floats:
        """[branch, candidate], of picks. Blanks that stay at the node are one more branch."""
        node = level.sums_of(self.node)
        sizes = np.concatenate([child.n for child in self.settled(node)])
        return np.concatenate([sizes, node.n - sizes.sum(axis=0)]) if self.blank else sizes

    def pick(self, flat: Ints, sums: bool = True) -> "Cuts":
        """Some of the scored candidates, as a grid of one row, with or without their `sums`."""
        if self.gain.ndim == 1 and not self.branches:
            return _bare(*(array.take(flat) for array in self._plain))
        width = self.gain.shape[-1]
        row = flat // width
        places = (np.zeros(len(flat), dtype=int), flat - row * width), (row, flat)

        def index(grid: Any) -> Ints:
            rows, columns = (1, 1, *grid.shape)[-2:]
            return places[rows > 1][columns > 1]

        def cells(grid: Any) -> Any:
            return grid.reshape(*grid.shape[:-2], 1, -1).take(index(grid), axis=-1)

        picked = _bare(*[grid.take(index(grid)) for grid in self._plain])
        if not sums:
            return picked
        branches = [branch.map(cells) for branch in self.branches]
        return picked._replace(branches=branches, blank=self.blank and self.blank.map(cells))

    @classmethod
    def joined(cls, picks: list["Cuts"]) -> "Cuts":
        """One after another, without their sums."""
        if not picks:
            return _bare(*np.empty((5, 0), dtype=int))
        if len(picks) == 1:
            return _bare(*picks[0]._plain)
        return _bare(*map(np.concatenate, zip(*(pick._plain for pick in picks), strict=True)))

    @classmethod
    def gathered(cls, picks: list["Cuts"]) -> list["Cuts"]:
        """Those with the same number of branches joined, with their sums."""
        alike: dict[int, list[Cuts]] = {}
        for pick in picks:
            alike.setdefault(len(pick.branches), []).append(pick)
        return [same[0] if len(same) == 1 else _with_sums(same) for same in alike.values()]

    @property
    def _plain(self) -> tuple[Any, ...]:
        return self.node, self.column, self.cut, self.gain, self.blanks_to


def _bare(node: Any, column: Any, cut: Any, gain: Any, blanks_to: Any) -> Cuts:
    return Cuts(node, column, cut, [], None, None, gain, blanks_to)


def _with_sums(picks: list[Cuts]) -> Cuts:
    blank = None
    if any(pick.blank for pick in picks):
        blank = Sums.joined(*(pick.blank or pick.branches[0].map(np.zeros_like) for pick in picks))
    branches = [*map(Sums.joined, *(pick.branches for pick in picks))]
    return Cuts.joined(picks)._replace(branches=branches, blank=blank)
