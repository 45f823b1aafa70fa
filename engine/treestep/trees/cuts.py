"""A batch of candidate splits, and the one scorer that judges them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from treestep.trees.arrays import Bools, Floats, Ints
from treestep.trees.impurity import TIE, weighted_impurity
from treestep.trees.level import Level, Sums
from treestep.trees.splits import Answer


@dataclass(frozen=True, slots=True)
class Cuts:
    """A grid of candidates. Those in one column of the grid belong to the same node."""

    node: Ints
    lane: Ints
    cut: Ints  # which of its lane's candidates at the node; a tie goes to the lowest
    left: Sums  # the rows that have a value and answer yes
    blank: Sums | None  # the node's rows that have no value in this lane
    real: Bools | None = None  # False where the grid holds no candidate

    def pick(self, flat: Ints) -> "Cuts":
        """Some of the candidates, as a grid of one row."""
        cells = cells_of(self.left.target.shape[1:], flat)
        node, lane, cut = (cells(grid)[0] for grid in (self.node, self.lane, self.cut))
        return Cuts(node, lane, cut, self.left.map(cells), self.blank and self.blank.map(cells))


def cells_of(shape: tuple[int, ...], flat: Ints) -> Callable[[Any], Any]:
    """Picks the same cells from grids that may hold one value for a whole row or column."""
    row = flat // shape[1]
    column = flat - row * shape[1]

    def cells(grid: Any) -> Any:
        *sums, rows, columns = np.atleast_2d(grid).shape
        index = (flat if rows > 1 else column) if columns > 1 else row * (rows > 1)
        return grid.reshape(*sums, 1, -1).take(index, axis=-1)

    return cells


def score(level: Level, cuts: Cuts, limits: bool = True) -> tuple[Floats, Any]:
    """Each candidate's gain, and the answer that it gives to blanks.

    The gain is −inf if a child would be empty or, with `limits`, smaller than the settings allow.
    """
    node, own = level.totals.take(cuts.node[None]), level.own_impurity.take(cuts.node)

    def gain(parent: Sums, before: Floats, left: Sums) -> Floats:
        right = parent - left
        after = weighted_impurity(
            level.impurity(left.target, left.n),
            left.n,
            level.impurity(right.target, right.n),
            right.n,
        )
        gain = np.subtract(before, after, out=after)
        too_small = np.minimum(left.rows, right.rows) < (level.least_rows if limits else 1)
        if limits and level.settings.min_weight_fraction_leaf:
            too_small = too_small | (np.minimum(left.n, right.n) < level.least_weight[cuts.node])
        np.copyto(gain, -np.inf, where=too_small if cuts.real is None else too_small | ~cuts.real)
        return gain

    with np.errstate(divide="ignore", invalid="ignore"):  # an empty child has no impurity
        if cuts.blank is None:
            return gain(node, own, cuts.left), np.int8(Answer.UNSEEN)
        if level.settings.missing == "skip":
            # Scaled by the share of rows known, or a column with two known rows would always win.
            known = node - cuts.blank
            share = np.maximum(known.n, 1) / node.n
            best = share * gain(known, level.impurity(known.target, known.n), cuts.left)
            answer: Any = Answer.STAY
        else:
            as_no, as_yes = gain(node, own, cuts.left), gain(node, own, cuts.left + cuts.blank)
            best = np.maximum(as_no, as_yes)
            answer = np.int8(Answer.NO) - (as_yes > as_no + TIE)  # YES where that is better
    # Where the node has no blank it learns nothing about them: UNSEEN, the highest answer.
    return best, np.maximum(answer, (cuts.blank.rows == 0) * np.int8(Answer.UNSEEN))


def sides(level: Level, cuts: Cuts, blank_answer: Ints) -> tuple[Sums, Sums]:
    """The sums of each candidate's two children, with the blanks where the scorer put them."""
    node = level.totals.take(cuts.node[None])
    if cuts.blank is None:
        return cuts.left, node - cuts.left
    left = cuts.left + cuts.blank.map(lambda sums: sums * (blank_answer == Answer.YES))
    return left, node - left - cuts.blank.map(lambda sums: sums * (blank_answer == Answer.STAY))
