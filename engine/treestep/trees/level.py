"""The nodes that are searched together, and sums over their rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from treestep.trees.arrays import Floats, Ints, each
from treestep.trees.dataset import Dataset
from treestep.trees.impurity import CRITERIA, TIE
from treestep.trees.settings import Settings, in_rows
from treestep.trees.sorting import Block
from treestep.trees.summary import Summaries


@dataclass(frozen=True, slots=True)
class Sums:
    """All that an impurity needs to know of some groups of rows.

    The sums of one child, taken from its parent's, give those of the other.
    """

    rows: Any
    n: Any  # total weight
    target: Any  # first axis: the count of each class, or Σy and Σy²

    def __add__(self, other: "Sums") -> "Sums":
        return self.map(np.add, other)

    def __sub__(self, other: "Sums") -> "Sums":
        return self.map(np.subtract, other)

    def map(self, change: Callable[..., Any], *others: "Sums") -> "Sums":
        """Apply `change` to each kind of sum. Without weights, `n` is `rows` and is done once."""
        rows = change(self.rows, *(other.rows for other in others))
        n = rows if self.n is self.rows else change(self.n, *(other.n for other in others))
        return Sums(rows, n, change(self.target, *(other.target for other in others)))

    def take(self, groups: Ints) -> "Sums":
        return self.map(lambda sums: sums.take(groups, axis=-1))


class Level:
    """Nodes side by side: in every lane of every block, each node's rows are one stretch.

    Weights and numeric targets are scaled to large whole numbers here. Sums of those are exact, so
    they do not depend on the order of the rows, and they are several times as quick to run up.
    """

    def __init__(
        self, data: Dataset, settings: Settings, nodes: Summaries, rows: Ints, blocks: list[Block]
    ) -> None:
        self.data, self.settings, self.nodes, self.blocks = data, settings, nodes, blocks
        self.impurity = CRITERIA[settings.criterion]
        self.rows = rows
        self.size = len(nodes.n)
        self.ends = nodes.n_rows.cumsum()
        self.node = np.arange(self.size).repeat(nodes.n_rows)  # of each position
        starts = (self.ends - nodes.n_rows).repeat(nodes.n_rows)
        self.rows_so_far = np.arange(1.0, len(rows) + 1) - starts  # within each node
        self.cells = sum(block.rows.size for block in blocks)

        self.scale = np.ones(self.size)  # a weight of 1, in each node's sums
        self.unit = nodes.impurity if data.regression else self.scale  # a score of 1, as impurity
        self.amounts: Ints = np.empty((0, len(data.y)), int)  # weight, weight·y, weight·y² a row
        small = nodes.n_rows.max() ** 2 < 2**31  # then even squared counts fit in half the bytes
        self.dtype: Any = np.int32 if small else np.float64  # of `Sums.target`
        if data.weighted or data.regression:
            self.dtype = np.float64
            self.scale = np.ldexp(1.0, 50 - np.frexp(nodes.n)[1])
            self.amounts = self._amounts()
        self.totals = self.tally(rows, self.node, self.size)
        self.own_impurity = self.impurity(self.totals.target, self.totals.n)
        self.least_rows = in_rows(settings.min_samples_leaf, len(data.rows))
        self.least_weight = least_weight(data, settings) * self.scale

    @classmethod
    def of(
        cls,
        data: Dataset,
        settings: Settings,
        nodes: Summaries,
        node_of_row: Ints,
        column: int | None = None,
    ) -> "Level":
        """Start from the whole table, or from one column of it.

        Rows in none of the nodes have the number after the last.
        """
        size, n_rows = len(nodes.n), int(nodes.n_rows.sum())
        group = node_of_row.astype(np.min_scalar_type(size))
        blocks = list(data.presorted.blocks)
        if column is not None:
            blocks = [block.only(column) for block in blocks if column in block.columns]
        if size > 1 or n_rows < len(group):
            regroup(blocks, group, size, n_rows)
        return cls(data, settings, nodes, group.argsort(kind="stable")[:n_rows], blocks)

    def _amounts(self) -> Ints:
        data, node = self.data, self.node
        exact = data.weight[self.rows] * self.scale[node]
        weight = np.maximum(np.rint(exact), 1)
        columns = [weight]
        if data.regression:  # in standard deviations from the node's mean, so nothing cancels
            spread = np.sqrt(np.where(self.unit > 0, self.unit, 1))
            y = (data.y[self.rows] - self.nodes.value[node, 0]) / spread[node]
            if data.weighted:  # a tiny weight that was rounded up keeps its share of the error
                y *= np.sqrt(exact / weight)
            columns += [np.rint(weight * y), np.rint(weight * y * y)]
        amounts = np.empty((len(columns), len(data.y)), dtype=np.int64)
        for amount, column in zip(amounts, columns, strict=True):
            amount[self.rows] = column
        return amounts

    def of_rows(self, rows: Ints) -> list[Ints]:
        """What each row adds to the sums: to `target` and, if rows have weights, to `n`."""
        rows = rows.astype(np.intp)
        weight = [self.amounts[0].take(rows)] if self.data.weighted else []
        if self.data.regression:
            return [self.amounts[1:].take(rows, axis=1, mode="wrap"), *weight]
        classes = np.arange(len(self.data.classes), dtype=np.int8)
        is_class = np.equal.outer(classes, self.data.y.take(rows))
        return [is_class * weight[0], *weight] if weight else [is_class.astype(np.int32)]

    def weight_of(self, rows: Floats, node: Ints) -> Floats:
        """The `n` of so many rows without weights."""
        return rows * self.scale.take(node) if self.data.regression else rows

    def tally(self, rows: Ints, group: Ints, n_groups: int) -> Sums:
        """The sums of each group of `rows`."""
        count = np.bincount(group, minlength=n_groups).astype(float)
        weight, *amounts = [amount.take(rows) for amount in self.amounts] or [None]
        n = count if weight is None else np.bincount(group, weight, n_groups)
        if self.data.regression:
            return Sums(count, n, np.array([np.bincount(group, a, n_groups) for a in amounts]))
        k = len(self.data.classes)
        cell = self.data.y.take(rows).astype(np.intp) * n_groups + group
        counts = np.bincount(cell, weight, k * n_groups).astype(self.dtype)
        return Sums(count, n, counts.reshape(k, n_groups))


def regroup(blocks: list[Block], group: Ints, n_groups: int, n_rows: int) -> None:
    """Regroup every block, in the list itself so that each old one is freed at once."""

    def one(i: int) -> None:
        blocks[i] = blocks[i].regrouped(group, n_groups, n_rows)

    each(one, range(len(blocks)), sum(block.rows.size for block in blocks))


def least_weight(data: Dataset, settings: Settings) -> float:
    """The lightest leaf that `min_weight_fraction_leaf` allows."""
    return settings.min_weight_fraction_leaf * data.total_weight * (1 - TIE)


def enough_decrease(data: Dataset, settings: Settings, improve: Floats) -> Any:
    """Whether rows × gain, as a share of the table, meets `min_impurity_decrease`."""
    return improve / data.total_weight >= settings.min_impurity_decrease * (1 - 1e-9)
