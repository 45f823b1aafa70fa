"""The nodes that are searched together, and sums over their rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from treestep.base import memory
from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.caching import cached_property
from treestep.base.kinds import Kind
from treestep.trees.arrays.counts import MOST_CELLS, Counts
from treestep.trees.arrays.sorting import Block, regroup
from treestep.trees.criterion import TIE
from treestep.trees.dataset import Dataset
from treestep.trees.settings import Settings, in_rows
from treestep.trees.summary import Summary


@dataclass(frozen=True, slots=True)
class Sums:
    """All that an impurity needs to know of some groups of rows.

    The sums of one child, taken from its parent's, give those of the other.
    """

    rows: Any
    n: Any  # total weight
    target: Any  # first axis: the count of each class, in `tie_order`; or Σy and Σy²

    def __add__(self, other: "Sums") -> "Sums":
        return self.map(np.add, other)

    def __sub__(self, other: "Sums") -> "Sums":
        return self.map(np.subtract, other)

    def map(self, change: Callable[..., Any], *others: "Sums") -> "Sums":
        """Apply `change` to each kind of sum. Without weights, `n` is `rows` and is done once."""
        rows = change(self.rows, *(other.rows for other in others))
        n = rows if self.n is self.rows else change(self.n, *(other.n for other in others))
        return Sums(rows, n, change(self.target, *(other.target for other in others)))

    def joined(self, *others: "Sums") -> "Sums":
        return self.map(lambda *sums: np.concatenate(sums, axis=-1), *others)

    def take(self, groups: Ints) -> "Sums":
        return self.map(lambda sums: sums.take(groups, axis=-1))


class Level:
    """Nodes side by side: in every lane of every block, each node's rows are one stretch.

    Weights and numeric targets are scaled to large whole numbers here. Sums of those are exact, so
    they do not depend on the order of the rows, and they are several times as quick to run up.
    """

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        summary: Summary,
        rows: Ints,
        blocks: Sequence[Block] = (),
    ) -> None:
        """`rows` come node by node. Without `blocks`, candidates can be scored but not listed."""
        self.data, self.settings, self.summary = data, settings, summary
        self.rows, self.blocks = rows, list(blocks)
        self.size = len(summary.n)
        self.ends = summary.n_rows.cumsum()
        self.node = np.arange(self.size).repeat(summary.n_rows)  # of each position

        self.scale = np.ones(self.size)  # a weight of 1, in each node's sums
        self.unit = summary.impurity if data.regression else self.scale  # a score of 1, as impurity
        self.amounts: Ints = np.empty((0, len(data.y)), int)  # weight, weight·y, weight·y² a row
        small = summary.n_rows.max() ** 2 < 2**31  # then even squared counts fit in half the bytes
        self.dtype: Any = np.int32 if small else np.float64  # of `Sums.target`
        if data.weighted or data.regression:
            self.dtype = np.float64
            self.scale = np.ldexp(1.0, 50 - np.frexp(summary.n)[1])
            self.amounts = self._amounts()
        self.least_rows = in_rows(settings.min_samples_leaf, len(data.rows))
        self.least_weight = least_weight(data, settings) * self.scale

    @classmethod
    def sorted(
        cls,
        data: Dataset,
        settings: Settings,
        summary: Summary,
        rows: Ints,
        column: int | None = None,
    ) -> "Level":
        """With the lanes of every column, or of one, whose thresholds can then be listed."""
        blocks = data.presorted.blocks
        if column is not None:
            blocks = [
                block.only(block.columns == column) for block in blocks if column in block.columns
            ]
        elif settings.multiway:  # levels are then only counted, which needs no order
            blocks = [part for block in blocks for part in block.without_lanes(data.widths > 0)]
        lanes = sum(len(block.columns) for block in blocks)
        memory.need(len(rows) * (8 * lanes + 60), "Searching this table")
        level = cls(data, settings, summary, rows, blocks)
        if level.size > 1 or len(rows) < len(data.y):
            regroup(level.blocks, len(data.y), rows, level.node, level.size, len(rows))
        return level

    def parts(self) -> Iterator[tuple[int, "Level"]]:
        """Stretches of nodes whose sums fit in little memory, each with its first node."""
        data, n_rows = self.data, self.summary.n_rows
        if not isinstance(self.summary.value, Counts):
            yield 0, self
            return
        # A node has sums for itself, for each column's blanks and for each level that it holds.
        # In a final, it also has them for each column's best candidate.
        per_column = any(block.blanks for block in self.blocks) + 3 * self.settings.has_final
        groups = 1 + len(data.features) * per_column
        levels = data.widths[data.is_kind[Kind.CATEGORY] | self.settings.multiway]
        cells = len(data.classes) * (groups + np.minimum(n_rows * len(levels), levels.sum()))
        if self.settings.max_leaf_nodes:  # its ties go by the order in which one search finds them
            memory.need(32 * cells.sum(), "Growing this tree")
            yield 0, self
            return
        firsts = np.flatnonzero(np.diff(cells.cumsum() // MOST_CELLS, prepend=-1)).tolist()
        for first, end in pairwise([*firsts, self.size]):
            own = slice(self.ends[first] - n_rows[first], self.ends[end - 1])
            blocks = [replace(b, rows=b.rows[:, own], ranks=b.ranks[:, own]) for b in self.blocks]
            summary = self.summary.take(np.arange(first, end))
            yield first, Level(data, self.settings, summary, self.rows[own], blocks)

    @cached_property
    def totals(self) -> Sums:
        if len(self.amounts):
            return self.tally(self.rows, self.node, self.size)
        n, counts = self.summary.n, np.asarray(self.summary.value)
        return Sums(n, n, counts.T[self.data.tie_order].astype(self.dtype, order="C"))

    @cached_property
    def impurities(self) -> Floats:
        return self.impurity(self.totals)

    def sums_of(self, node: Ints) -> Sums:
        """As a row of a grid."""
        return self.totals.take(node[None])

    def impurity(self, groups: Sums) -> Floats:
        """As a share of `unit`, as are all the level's scores."""
        return self.settings.measure.impurity(groups.target, groups.n)

    def improve(self, node: Ints, gain: Floats) -> Floats:
        """Rows × gain."""
        return gain * (self.unit * self.summary.n).take(node)

    def too_few(self, children: list[Sums], least: int) -> Bools:
        return reduce(np.minimum, [child.rows for child in children]) < least

    def too_light(self, children: list[Sums], node: Ints) -> Bools:
        return reduce(np.minimum, [child.n for child in children]) < self.least_weight[node]

    def too_small(self, children: list[Sums], node: Ints, real: Any, limits: bool) -> Bools:
        """Where a grid has no `real` candidate, or an empty child, or one under the `limits`."""
        small = self.too_few(children, self.least_rows if limits else 1)
        if limits and self.settings.min_weight_fraction_leaf:
            small = small | self.too_light(children, node)
        return small if real is None else small | ~real

    def _amounts(self) -> Ints:
        data, node = self.data, self.node
        exact = data.fit_weight[self.rows] * self.scale[node]
        weight = np.maximum(np.rint(exact), 1)
        columns = [weight]
        if data.regression:  # in standard deviations from the node's mean, so nothing cancels
            spread = np.sqrt(np.where(self.unit > 0, self.unit, 1))
            y = (data.y[self.rows] - self.summary.value[node, 0]) / spread[node]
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
        classes = self.data.tie_order.astype(np.int8)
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
        return Sums(count, n, counts.reshape(k, n_groups)[self.data.tie_order])


def least_weight(data: Dataset, settings: Settings) -> float:
    """The lightest leaf that `min_weight_fraction_leaf` allows."""
    return settings.min_weight_fraction_leaf * data.total_weight * (1 - TIE)
