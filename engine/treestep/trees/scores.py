"""How well some predictions fit a table. Each is a number, or the place of a class."""

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.trees.dataset import Dataset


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
