"""Training and cross-validated error against the price of a leaf.

Each fold grows its own tree, whose branches go at other prices than the whole table's. A size of
tree holds from its alpha up to the next, so the folds' trees are pruned in between, at the
geometric mean of the two (Breiman et al., 1984).
"""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from treestep.base.arrays import Floats, Ints
from treestep.base.progress import Progress
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.batches import grow_each
from treestep.trees.criterion import TIE
from treestep.trees.dataset import Dataset
from treestep.trees.pruning import cut_back, ends_of_ties, weakest_links
from treestep.trees.scores import Sample, loss, spread
from treestep.trees.settings import Settings
from treestep.trees.validation import ErrorCurve, Folds, parts_of, training_tables


@dataclass(frozen=True, eq=False)
class PruningCurve(ErrorCurve):
    """With the alpha from which each size holds, and its scores: accuracy, or R²."""

    alphas: Floats
    train: Floats
    test: Floats  # [fold, step]

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "alpha": self.alphas,
                "n_leaves": self.n_leaves,
                "train_score": self.train,
                "cv_score": self.test.mean(axis=0),
                "cv_std": self.test.std(axis=0),
            }
        )


def cross_validate_pruning(
    data: Dataset,
    settings: Settings,
    folds: Folds,
    seed: int,
    progress: Progress | None = None,
    unseen: Sample | None = None,
) -> PruningCurve:
    """One fit per fold serves every alpha. Cost-complexity takes the place of any other pruning.

    The `unseen` rows are by default those held out.
    """
    parts, cost = parts_of(data, folds, seed), settings.ccp_cost
    unpruned = replace(settings, ccp_alpha=0.0, ccp_cost="impurity", confidence=None)
    trees = grow_each(chain([data], training_tables(data, parts, progress)), unpruned)
    whole = _Prices(next(trees), unpruned, cost)
    alphas = np.unique(np.append(whole.price[whole.nodes.is_split], 0))
    alphas = alphas[ends_of_ties(alphas)]
    between = np.append(np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), np.inf)
    data = data.weighing(settings.class_weight)

    def judge(tree: _Prices, weight: Floats, alphas: Floats) -> tuple[Floats, Floats, float]:
        """The errors, the scores, which know no class weights, and what the errors are out of."""
        rows = Sample(data.y, weight)
        weighed, plain = rows.weighing(data), tree.errors(rows, alphas)
        errors = plain if weighed is rows else tree.errors(weighed, alphas)
        return errors, _scores(data, weight, plain), weighed.weight.sum()

    by_fold = [judge(_Prices(next(trees), unpruned, cost), test, between) for _, test in parts]
    errors, scores, sizes = map(np.array, zip(*by_fold, strict=True))
    train_error, train_score, _ = judge(whole, data.weight, alphas)
    unseen = unseen or (Sample(data.y, data.held) if data.held.any() else None)
    return PruningCurve(
        1 + whole.total(whole.nodes.leaves_added, alphas),
        train_error,
        whole.errors(unseen.weighing(data), alphas) if unseen else None,
        errors,
        errors[:, -1],
        sizes,
        alphas,
        train_score,
        scores,
    )


class _Prices:
    """A grown tree, and the `price` of a leaf from which each of its splits is gone."""

    def __init__(self, grown: Nodes, settings: Settings, cost: str) -> None:
        self.nodes = nodes = cut_back(grown, settings)
        self.price = np.where(nodes.is_split, np.inf, 0)
        for alpha, node, _ in weakest_links(nodes, cost):
            self.price[node] = alpha
        for level in nodes.levels[1:]:
            self.price[level] = np.minimum(self.price[level], self.price[nodes.parent[level]])

    def total(self, amounts: Floats | Ints, alphas: Floats) -> Any:
        """At each alpha, the sum of an amount over the splits that are left."""
        order = np.argsort(-self.price)
        n_left = np.searchsorted(-self.price[order], -alphas * (1 + 1e-9))
        return np.append(0, amounts[order].cumsum())[n_left]

    def errors(self, sample: Sample, alphas: Floats) -> Floats:
        """The mean error of some rows: the root's, less what the splits mend."""
        nodes, weight, rows = self.nodes, sample.weight, np.flatnonzero(sample.weight)
        y, share, node = sample.y[rows], weight[rows] / weight.sum(), sample.ends(nodes)[rows]

        def lost(node: Ints) -> Floats:
            return share * loss(nodes.data, nodes.predictions.take(node), y)

        at_root, mended = lost(np.zeros_like(node)).sum(), np.zeros(len(nodes))
        while len(node):  # each row climbs from its leaf
            parent = nodes.parent.take(node)
            np.add.at(mended, parent, lost(parent) - lost(node))
            y, share, node = y[parent > 0], share[parent > 0], parent[parent > 0]
        left = at_root - self.total(mended, alphas)
        return np.where(left > TIE * at_root, left, 0)


def _scores(data: Dataset, weight: Floats, errors: Floats) -> Floats:
    if not data.regression:
        return 1 - errors
    variance = spread(data, weight) / weight.sum()
    return 1 - errors / variance if variance else (errors == 0).astype(float)
