"""Many candidates, as arrays."""

from functools import reduce
from operator import sub
from typing import Any, NamedTuple

import numpy as np

from treestep.base.arrays import Bools, Ints
from treestep.trees.arrays.level import Sums
from treestep.trees.question import STAY


class Cuts(NamedTuple):
    """A grid of candidates. Those in one column of the grid belong to the same node.

    An array may hold one value for a whole row or column of the grid.
    """

    node: Ints
    column: Ints
    cut: Ints  # which of its column's candidates at the node, the lowest threshold first
    branches: list[Sums]  # the rows with a value that take each branch; the last gets the rest
    blank: Sums | None  # the node's rows that have no value in this column
    real: Bools | None = None  # False where the grid holds no candidate
    gain: Any = None  # once scored
    blanks_to: Any = None  # once scored: the answer of a blank

    @property
    def last_branch(self) -> Any:
        """In as few bytes as will do."""
        return np.min_scalar_type(-len(self.branches) - 1).type(len(self.branches))

    def children(self, parent: Sums, blanks_to: int | None = None) -> list[Sums]:
        """The rows of `parent` in each branch. Blanks are in the last, unless sent elsewhere."""
        first = list(self.branches)
        if self.blank and blanks_to is not None:
            first[blanks_to] += self.blank
        return [*first, reduce(sub, first, parent)]

    def scored(self, gain: Any, blanks_to: Any) -> "Cuts":
        return Cuts(*self[:6], gain, blanks_to)

    def settled(self, parent: Sums) -> list[Sums]:
        """As `children`, with the blanks where the scorer put them."""
        if not (blank := self.blank):
            return self.children(parent)

        def blanks(answer: int) -> Sums:
            return blank.map(lambda sums: sums * (self.blanks_to == answer))

        first = [sums + blanks(branch) for branch, sums in enumerate(self.branches)]
        return [*first, reduce(sub, first, parent - blanks(STAY))]

    def pick(self, flat: Ints, sums: bool = True) -> "Cuts":
        """Some of the scored candidates, as a grid of one row, with or without their `sums`."""
        if self.gain.ndim == 1 and not self.branches:
            return _bare(*(array.take(flat) for array in self._plain))
        width = self.gain.shape[-1]
        row = flat // width
        column = flat - row * width

        def cells(grid: Any) -> Any:
            *kinds, rows, columns = np.atleast_2d(grid).shape
            index = (flat if rows > 1 else column) if columns > 1 else row * (rows > 1)
            return grid.reshape(*kinds, 1, -1).take(index, axis=-1)

        picked = _bare(*(cells(grid)[0] for grid in self._plain))
        if not sums:
            return picked
        branches = [branch.map(cells) for branch in self.branches]
        blank = self.blank.map(cells) if self.blank else branches[0].map(np.zeros_like)
        return picked._replace(branches=branches, blank=blank)

    @classmethod
    def joined(cls, picks: list["Cuts"]) -> "Cuts":
        if len(picks) == 1:
            return picks[0]
        if not picks:
            return _bare(*np.empty((5, 0), dtype=int))
        whole = _bare(*map(np.concatenate, zip(*(pick._plain for pick in picks), strict=True)))
        if not picks[0].branches:
            return whole
        *branches, blank = (
            first.map(lambda *sums: np.concatenate(sums, axis=-1), *rest)
            for first, *rest in zip(*([*pick.branches, pick.blank] for pick in picks), strict=True)
        )
        return whole._replace(branches=branches, blank=blank)

    @property
    def _plain(self) -> tuple[Any, ...]:
        return self.node, self.column, self.cut, self.gain, self.blanks_to


def _bare(node: Any, column: Any, cut: Any, gain: Any, blanks_to: Any) -> Cuts:
    return Cuts(node, column, cut, [], None, None, gain, blanks_to)
