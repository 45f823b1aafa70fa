"""How one tree does on a set of rows, or how trees like it do on the rows of their folds."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from treestep.base import memory
from treestep.base.arrays import Floats, Ints
from treestep.base.caching import cached_property
from treestep.base.progress import Progress
from treestep.trees import scores
from treestep.trees.scores import Sample
from treestep.trees.tree import Tree, grown_on_each
from treestep.trees.validation import Folds, parts_of, training_tables


@dataclass(frozen=True, eq=False)
class Assessment:
    """Rows count with the table's weights, and not with those of their classes."""

    tree: Tree
    rows: Ints  # their places in their table
    sample: Sample  # of only those rows
    predicted: Floats | Ints
    leaf: Ints  # each row's place in `shares`
    shares: Floats  # [leaf, class]

    @cached_property
    def error(self) -> float:
        """The share of rows that are misclassified, or the MSE."""
        return self.sample.error(self.tree.data, self.predicted)

    @cached_property
    def score(self) -> float:
        """Accuracy, or R²."""
        data = replace(self.tree.data, y=self.sample.y)
        return scores.score(data, self.predicted, self.sample.weight)

    @cached_property
    def confusion(self) -> Floats:
        """[true class, predicted class], and a last row if there are classes new to the tree."""
        k = len(self.tree.classes)
        counts = scores.confusion(self.sample, self.predicted, k + 1)[:, :k]
        return counts if counts[k].any() else counts[:k]

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """`n`, `precision` and `recall`, by the class's place. A share of no rows is NaN."""
        right = pd.Series(self.confusion.diagonal())
        true, said = self.confusion.sum(axis=1)[: len(right)], self.confusion.sum(axis=0)
        return pd.DataFrame({"n": true, "precision": right / said, "recall": right / true})

    def roc(self, place: int) -> tuple[Floats, Floats] | None:
        """False and true positive rates of one class against the rest, if there are rows of both.

        Each point calls a row positive if its leaf's share of the class is at least some value.
        """
        y, weight = self.sample.y, self.sample.weight
        rank = np.unique(-self.shares[:, place].round(12), return_inverse=True)[1][self.leaf]
        false, true = (
            np.append(0, np.bincount(rank, weight * part).cumsum())
            for part in (y != place, y == place)
        )
        return (false / false[-1], true / true[-1]) if false[-1] and true[-1] else None

    def auc(self, place: int) -> float:
        """The area under the class's ROC curve, or NaN."""
        if (curve := self.roc(place)) is None:
            return np.nan
        return float(np.diff(curve[0]) @ (curve[1][1:] + curve[1][:-1]) / 2)


def assess(tree: Tree, sample: Sample) -> Assessment:
    nodes, rows = tree._nodes, np.flatnonzero(sample.weight)
    ends = sample.ends(nodes)[rows]
    speakers, leaf = np.unique(nodes.speakers.take(ends), return_inverse=True)
    memory.need(60 * len(rows) + 24 * len(speakers) * len(tree.classes), "Scoring the tree")
    shares = np.asarray(nodes.summary.value[speakers]) / nodes.summary.n[speakers, None]
    scored = Sample(sample.y[rows], sample.weight[rows])
    return Assessment(tree, rows, scored, nodes.predictions.take(ends), leaf, shares)


def assess_folds(tree: Tree, folds: Folds, seed: int, progress: Progress | None) -> Assessment:
    """Each training row, by a whole tree with these settings that was grown without it."""
    data, parts = tree.data, parts_of(tree.data, folds, seed)
    pooled, n_leaves = [], 0
    trees = grown_on_each(training_tables(data, parts, progress), tree.settings)
    for _, test in parts:
        one = assess(next(trees), Sample(data.y, test))
        pooled.append((one.rows, one.sample.weight, one.predicted, one.leaf + n_leaves, one.shares))
        n_leaves += len(one.shares)
    rows, weight, predicted, leaf, shares = map(np.concatenate, zip(*pooled, strict=True))
    return Assessment(tree, rows, Sample(data.y[rows], weight), predicted, leaf, shares)
