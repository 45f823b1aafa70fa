"""How well some predictions fit a table. Each is a number, or the place of a class."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from treestep.base import memory
from treestep.base.arrays import Floats, Ints
from treestep.base.errors import TableError
from treestep.base.kinds import Kind, holds_durations
from treestep.base.wording import quoted
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.dataset import Dataset
from treestep.trees.features import Feature
from treestep.trees.routing import Routed


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows whose answers are known: those with a `weight`, in the tree's table or in `frame`."""

    y: Any  # as in a `Dataset`. A class that the tree never saw comes after its own
    weight: Floats
    frame: pd.DataFrame | None = None

    @classmethod
    def of(cls, data: Dataset, frame: pd.DataFrame) -> "Sample":
        """Another table, with its weights if it has their column."""
        needed = quoted(data.derived.column if data.derived else data.target)
        if (answers := data.targets_in(frame)) is None:
            raise TableError(f"It has no column {needed}.")
        if data.regression:
            y = _numbers(answers)
        else:
            y = Feature(data.target, Kind.CATEGORY, data.labels).encode(answers)
        weight = np.isfinite(y).astype(float)
        if data.weight_column is not None and data.weight_column in frame:
            weight *= np.nan_to_num(_numbers(frame[data.weight_column]), posinf=0).clip(0)
        if not weight.any():
            raise TableError(f"No row of it has a value for {needed}.")
        return cls(np.where(weight > 0, y, 0), weight, frame)

    def weighing(self, data: Dataset) -> "Sample":
        """With each row also weighted as the tree weights its class. A new class counts once."""
        if data.class_weight is None:
            return self
        factors = np.append(data.class_factors, 1).take(self.y.astype(np.intp), mode="clip")
        weight = self.weight * factors
        return replace(self, weight=weight)

    def ends(self, nodes: Nodes) -> Ints:
        """The node at which each row ends."""
        if self.frame is None:
            return nodes.all_ends
        memory.need(len(self.frame) * (16 * len(nodes.columns) + 100), "Scoring the test table")
        return Routed(nodes, self.frame).ends

    def error(self, data: Dataset, predicted: Floats | Ints) -> float:
        """The share of rows that are misclassified, or the MSE."""
        return float(self.weight @ loss(data, predicted, self.y) / (self.weight.sum() or 1))


def _numbers(column: pd.Series) -> Floats:
    reading = Feature(str(column.name), Kind.NUMBER, duration=holds_durations(column))
    return reading.read(column).values.astype(float)


def loss(data: Dataset, predicted: Floats | Ints, y: Any) -> Any:
    """For each row, its squared error or whether it is misclassified."""
    return (predicted - y) ** 2 if data.regression else predicted != y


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


def confusion(rows: Sample, predicted: Floats | Ints, k: int) -> Floats:
    """[true class, predicted class], for `k` classes."""
    cells = rows.y.astype(np.intp) * k + predicted.astype(np.intp)
    return np.bincount(cells, rows.weight, k * k).reshape(k, k).astype(float)
