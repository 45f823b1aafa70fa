"""Averaging: trees grown on resamples err in different places, so their vote errs less."""

from dataclasses import dataclass, replace

import numpy as np

from treestep.base import wording
from treestep.base.arrays import Floats, Ints
from treestep.base.caching import cached_property
from treestep.base.progress import Progress, counting
from treestep.explain import phrases
from treestep.session.work import Recipe
from treestep.teach.experiments import variants
from treestep.trees import scores
from treestep.trees.sampling import hold_out
from treestep.trees.survey import fitted
from treestep.trees.tree import Tree, grown_on

EXAMPLE = Recipe("moons", size=600, noise=0.3)
MOST_TREES = 100
MOST_ROWS = 2000
MOST_LEVELS = 12
HELD_OUT = 0.3  # unless the table already has held-out rows
_SEED = 0


@dataclass(frozen=True, eq=False)
class Forest:
    single: Tree  # one tree on all the training rows; it knows which rows are held out
    trees: list[Tree]  # each on its own bootstrap of the training rows
    fitted: list[Floats | Ints]  # [n − 1]: what the first n trees predict for each row
    notes: list[str]

    @cached_property
    def scores(self) -> list[float]:
        """The held-out score of the first tree, the first two, and so on."""
        data = self.single.data
        return [scores.score(data, predicted, data.held) for predicted in self.fitted]

    @property
    def single_score(self) -> float:
        return scores.score(self.single.data, fitted(self.single), self.single.data.held)

    def verdict(self, n: int) -> str:
        many, one = (phrases.score(self.single, s) for s in (self.scores[n - 1], self.single_score))
        return (
            f"On {wording.counted(self.single.data.held.sum(), 'held-out row')}: {many} for "
            f"{wording.counted(n, 'bootstrap tree')}, {one} for one ordinary tree."
        )


def grow_forest(tree: Tree, n_trees: int = MOST_TREES, progress: Progress | None = None) -> Forest:
    """Bootstrap trees with this tree's settings. None of them sees a held-out row."""
    single, notes = _single(tree)
    trees = [
        grown_on(variants.resample(single.data, _SEED, number), single.settings)
        for number in counting(n_trees, progress)
    ]
    if max(t.depth for t in (single, *trees)) == MOST_LEVELS != tree.settings.max_depth:
        notes.append(f"Trees stop at depth {MOST_LEVELS}.")
    return Forest(single, trees, _running_predictions(trees), notes)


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


def _running_predictions(trees: list[Tree]) -> list[Floats | Ints]:
    """The mean of the trees' numbers, or the class with most votes. Ties are as in a leaf."""
    data = trees[0].data
    if data.regression:
        totals = np.cumsum([fitted(tree) for tree in trees], axis=0)
        return [total / n for n, total in enumerate(totals, 1)]
    votes, winners = np.zeros((len(data.y), len(data.classes)), dtype=int), []
    for tree in trees:
        votes[np.arange(len(votes)), fitted(tree).astype(np.intp)] += 1
        winners.append(data.majority(votes))
    return winners
