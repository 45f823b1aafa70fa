"""How well some predictions fit a table. Each is a number, or the place of a class."""

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.trees.dataset import Dataset


def score(data: Dataset, predicted: Floats | Ints, weight: Floats) -> float:
    """Accuracy, or R² for a numeric target, over the rows that have a `weight`."""
    if not data.regression:
        return float(weight @ (predicted == data.y) / weight.sum())
    rows = np.flatnonzero(weight)
    error, whole = weight[rows] @ (data.y[rows] - predicted[rows]) ** 2, spread(data, weight)
    return float(1 - error / whole if whole else error == 0)


def spread(data: Dataset, weight: Floats) -> float:
    """Σ(y − mean)² over the rows that have a `weight`."""
    rows = np.flatnonzero(weight)
    offsets, weight = data.y[rows] - data.y[rows[0]], weight[rows]
    return float(weight @ (offsets - np.average(offsets, weights=weight)) ** 2)


def confusion(data: Dataset, predicted: Floats | Ints, weight: Floats) -> Floats:
    """[true class, predicted class]"""
    k = len(data.classes)
    cells = data.y.astype(np.intp) * k + predicted.astype(np.intp)
    return np.bincount(cells, weight, k * k).reshape(k, k).astype(float)
