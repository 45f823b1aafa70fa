"""How well a tree predicts some rows. `ends` is the node at which each row of the table ends."""

import numpy as np

from treestep.trees.arrays import Floats, Ints
from treestep.trees.dataset import Dataset
from treestep.trees.nodes import Nodes
from treestep.trees.summary import majority


def predictions(data: Dataset, nodes: Nodes) -> Floats | Ints:
    """What each node predicts: its mean, or the place of its most common class."""
    return nodes.summary.value[:, 0] if data.regression else majority(nodes.summary.value)


def score(data: Dataset, predicted: Floats | Ints, weight: Floats) -> float:
    """Accuracy, or R² for a numeric target, over the rows that have a `weight`."""
    if not data.regression:
        return float(weight @ (predicted == data.y) / weight.sum())
    rows = np.flatnonzero(weight)
    y, weight = data.y[rows], weight[rows]
    error, offsets = weight @ (y - predicted[rows]) ** 2, y - y[0]
    spread = weight @ (offsets - np.average(offsets, weights=weight)) ** 2
    return float(1 - error / spread if spread else error == 0)


def confusion(data: Dataset, predicted: Floats | Ints, weight: Floats) -> Floats:
    """[true class, predicted class]"""
    k = len(data.classes)
    cells = data.y.astype(np.intp) * k + predicted.astype(np.intp)
    return np.bincount(cells, weight, k * k).reshape(k, k).astype(float)


def importances(data: Dataset, nodes: Nodes) -> Floats:
    """Each feature's share of all the impurity that the tree removes."""
    split = nodes.is_split
    removed = np.bincount(nodes.splits.column[split], nodes.improve[split], len(data.features))
    return removed / (removed.sum() or 1)
