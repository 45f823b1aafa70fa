"""What a node says about its rows: how many, which classes or what mean, how impure."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treestep.trees.arrays import Floats, Ints
from treestep.trees.dataset import Dataset
from treestep.trees.impurity import CRITERIA, TIE


@dataclass(frozen=True)
class Summary:
    """One group of rows."""

    n_rows: int  # lines of the table
    n: float  # their total weight: the same, unless the table has weights
    value: tuple[float, ...]  # the count of each class, or the mean alone
    impurity: float

    @property
    def majority(self) -> int:
        """The place of the most common class."""
        return int(majority(np.array([self.value]))[0])


class Summaries(NamedTuple):
    """The same for many groups, as arrays."""

    n_rows: Ints
    n: Floats
    value: Floats  # [group, class]
    impurity: Floats

    @classmethod
    def concat(cls, parts: list["Summaries"]) -> "Summaries":
        return cls._make(np.concatenate(arrays) for arrays in zip(*parts, strict=True))

    def take(self, groups: Ints) -> "Summaries":
        return Summaries(
            self.n_rows[groups], self.n[groups], self.value[groups], self.impurity[groups]
        )

    def one(self, i: int) -> Summary:
        value = tuple(self.value[i].tolist())
        return Summary(int(self.n_rows[i]), float(self.n[i]), value, float(self.impurity[i]))


def summarise(data: Dataset, criterion: str, rows: Ints, group: Ints, n_groups: int) -> Summaries:
    """Summarise `rows`, each of which belongs to its `group`. No group may be empty."""
    y = data.y.take(rows)
    weight = data.weight.take(rows) if data.weighted else None
    n_rows = np.bincount(group, minlength=n_groups)
    if not data.regression:
        k = len(data.classes)
        counts = np.bincount(group * k + y, weight, n_groups * k).reshape(-1, k).astype(float)
        n = counts.sum(axis=1)
        return Summaries(n_rows, n, counts, np.maximum(CRITERIA[criterion](counts.T, n), 0))

    n = np.bincount(group, weight, n_groups).astype(float)

    def mean(values: Floats) -> Floats:
        return np.bincount(group, values if weight is None else weight * values, n_groups) / n

    # Measuring from one of the group's own values keeps a small spread around a large mean exact.
    origin = np.full(n_groups, np.inf)
    np.minimum.at(origin, group, y)
    offsets = y - origin[group]
    centre = mean(offsets)
    return Summaries(n_rows, n, (origin + centre)[:, None], mean((offsets - centre[group]) ** 2))


def majority(counts: Floats) -> Ints:
    """The most common class in each row of `counts`. A tie goes to the first."""
    return (counts >= counts.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)
