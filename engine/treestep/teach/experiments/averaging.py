"""Averaging: trees grown on resamples err in different places, so their vote errs less.

That is bagging. With only a few columns to choose from at each node, it is a random forest.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treestep.base import wording
from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress, counting
from treestep.explain import phrases
from treestep.session.work import Recipe
from treestep.teach.experiments import variants
from treestep.trees import scores
from treestep.trees.dataset import Dataset
from treestep.trees.lottery import Lottery
from treestep.trees.sampling import hold_out, individuals
from treestep.trees.survey import fitted
from treestep.trees.tree import Tree, grown_on, grown_on_each

EXAMPLE = Recipe("moons", size=600, noise=0.3)
MOST_TREES = 100
MOST_ROWS = 2000
MOST_LEVELS = 12
HELD_OUT = 0.3  # unless the table already has held-out rows
_MOST_ASKED = 10_000  # of the cases that a table of counts stands for, out of bag
_SEED = 0


class OutOfBag(NamedTuple):
    """The score of training rows, each predicted by only the trees that did not draw it."""

    score: float | None
    rows: int  # that have such a tree


@dataclass(frozen=True, eq=False)
class Forest:
    single: Tree  # one tree on all the training rows; it knows which rows are held out
    trees: list[Tree]  # each on its own bootstrap of the training rows
    fitted: list[Floats | Ints]  # [n − 1]: what the first n trees predict for each row
    notes: list[str]
    n_columns: int | None = None  # that each node drew; None if it had them all

    @cached_property
    def scores(self) -> list[float]:
        """The held-out score of the first tree, the first two, and so on."""
        data = self.single.data
        return [scores.score(data, predicted, data.held) for predicted in self.fitted]

    @cached_property
    def out_of_bag(self) -> list[OutOfBag]:
        """For the first tree, the first two, and so on."""
        rows, weight = individuals(self.single.data)
        asked = variants.at_most(np.arange(len(rows)), _MOST_ASKED, _SEED)
        draws = variants.draws(len(rows), _SEED, range(len(self.trees)))
        unseen = [np.bincount(drawn, minlength=len(rows))[asked] == 0 for drawn in draws]
        rows, weight = rows[asked], weight[asked]
        data = replace(self.single.data, y=self.single.data.y[rows])
        together = _running(data, (fitted(tree)[rows] for tree in self.trees), unseen)
        return [
            OutOfBag(scores.score(data, said, weight * has) if has.any() else None, int(has.sum()))
            for said, has in zip(together, np.logical_or.accumulate(unseen), strict=True)
        ]

    @property
    def single_score(self) -> float:
        return scores.score(self.single.data, fitted(self.single), self.single.data.held)

    def verdict(self, n: int) -> str:
        many, one = (phrases.score(self.single, s) for s in (self.scores[n - 1], self.single_score))
        return (
            f"On {wording.counted(self.single.data.held.sum(), 'held-out row')}: {many} for "
            f"{wording.counted(n, 'bootstrap tree')}, {one} for one ordinary tree."
        )

    def out_of_bag_verdict(self, n: int) -> str:
        score, rows = self.out_of_bag[n - 1]
        if score is None:
            return "No row is out of bag."
        asked = wording.counted(rows, "training row")
        return f"Out of bag: {phrases.score(self.single, score)} on {asked}."

    def title(self, n: int) -> str:
        if self.n_columns:
            return f"A random forest of {wording.counted(n, 'tree')}"
        return wording.counted(n, "bootstrap tree") + ", averaged" * (n > 1)


def usual_columns(tree: Tree) -> int:
    """As in R's randomForest: a third of the columns for a number, or else their square root."""
    n = len(tree.features)
    return max(n // 3 if tree.data.regression else math.isqrt(n), 1)


def grow_forest(
    tree: Tree,
    n_trees: int = MOST_TREES,
    progress: Progress | None = None,
    n_columns: int | None = None,
) -> Forest:
    """Bootstrap trees with this tree's settings. None of them sees a held-out row.

    Each node draws `n_columns` of the features, or by default has them all.
    """
    if n_columns is not None and n_columns < 1:
        raise TreestepError("Each node needs at least one column to ask about.")
    n_columns = n_columns if n_columns and n_columns < len(tree.features) else None
    single, notes = _single(tree)
    lottery = Lottery(n_columns, np.random.RandomState(_SEED)) if n_columns else None
    tables = variants.resamples(single.data, _SEED, counting(n_trees, progress))
    trees = list(grown_on_each(tables, single.settings, lottery))
    if max(t.depth for t in (single, *trees)) == MOST_LEVELS != tree.settings.max_depth:
        notes.append(f"Trees stop at depth {MOST_LEVELS}.")
    everyone = np.ones((n_trees, len(single.data.y)), dtype=bool)
    together = _running(single.data, map(fitted, trees), everyone)
    return Forest(single, trees, list(together), notes, n_columns)


def _single(tree: Tree) -> tuple[Tree, list[str]]:
    data, notes = tree.data, []
    if not data.held.any():
        data = hold_out(data, HELD_OUT, _SEED)
        notes.append(f"A random {HELD_OUT:.0%} of the rows are held out.")
    n_rows = int(np.count_nonzero(data.weight + data.held))
    if n_rows > MOST_ROWS:
        parts = data.rows, np.flatnonzero(data.held)
        rows = np.union1d(*(variants.at_most(part, MOST_ROWS // 2, _SEED) for part in parts))
        data = data.with_rows(rows)
        used = f"{len(data.rows):,} training and {np.count_nonzero(data.held):,} held-out rows"
        notes.append(f"Of {n_rows:,} rows, this uses a random {used}.")
    depth = MOST_LEVELS if tree.settings.max_depth is None else tree.settings.max_depth
    settings = replace(tree.settings, max_depth=min(depth, MOST_LEVELS))
    return grown_on(data, settings), notes


def _running(
    data: Dataset, predictions: Iterable[Floats | Ints], heard: Iterable[Bools]
) -> Iterator[Floats | Ints]:
    """After each tree, the mean of the numbers, or the class with most votes, as in a leaf.

    A tree counts only for the rows on which it is `heard`.
    """
    rows = np.arange(len(data.y))
    totals, n = np.zeros((len(rows), len(data.classes) or 1)), np.zeros(len(rows))
    for predicted, counts in zip(predictions, heard, strict=True):
        if data.regression:
            totals[:, 0] += predicted * counts
            n += counts
            yield totals[:, 0] / np.maximum(n, 1)
        else:
            totals[rows, predicted.astype(np.intp)] += counts
            yield data.majority(totals)
