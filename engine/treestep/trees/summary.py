"""What a node says about its rows: how many, which classes or what mean, how impure."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.trees.arrays.counts import Counts, are_sparse, of_each
from treestep.trees.criterion import Criterion
from treestep.trees.dataset import Dataset


class Summary(NamedTuple):
    """One group of rows. Inside this layer each field may be an array, with an entry a group."""

    n_rows: Any  # lines of the table
    n: Any  # their total weight: the same, unless the table has weights
    value: Any  # the count of each class, or the mean alone
    impurity: Any

    def take(self, groups: Ints) -> "Summary":
        return Summary(
            self.n_rows[groups], self.n[groups], self.value[groups], self.impurity[groups]
        )

    def one(self, i: int) -> "Summary":
        """In plain numbers."""
        value = tuple(self.value[i].tolist())
        return Summary(self.n_rows.item(i), self.n.item(i), value, self.impurity.item(i))

    def inherit_means(self, parents: Floats) -> None:
        """Give each empty group of a numeric target its parent's mean, as that is what it says."""
        np.copyto(self.value, parents, where=self.n_rows[:, None] == 0)


def summarise(data: Dataset, measure: Criterion, rows: Ints, group: Ints, n_groups: int) -> Summary:
    """Summarise `rows`, each of which belongs to its `group`. An empty group has all zeros."""
    y = data.y.take(rows)
    weight = data.fit_weight.take(rows) if data.weighted else None
    n_rows = np.bincount(group, minlength=n_groups)
    if not data.regression:
        k = len(data.classes)
        if are_sparse(len(data.y), k):
            sparse = Counts.of(group, y, weight, n_groups, k)
            n, impurity = of_each(partial(_measured, data, measure), sparse)
            return Summary(n_rows, n, sparse, impurity)
        counts = np.bincount(group * k + y, weight, n_groups * k).reshape(-1, k).astype(float)
        n, impurity = _measured(data, measure, counts)
        return Summary(n_rows, n, counts, impurity)

    n = np.bincount(group, weight, n_groups).astype(float)

    def mean(values: Floats) -> Floats:
        total = np.bincount(group, values if weight is None else weight * values, n_groups)
        return total / np.where(n_rows, n, 1)

    # Measuring from one of the group's own values keeps a small spread around a large mean exact.
    origin = np.where(n_rows, np.inf, 0)
    np.minimum.at(origin, group, y)
    offsets = y - origin[group]
    centre = mean(offsets)
    variance = mean((offsets - centre[group]) ** 2)
    impurity = measure.impurity(np.array([np.zeros(n_groups), variance]), np.ones(n_groups))
    return Summary(n_rows, n, (origin + centre)[:, None], impurity)


def united(data: Dataset, measure: Criterion, groups: Summary, members: Bools) -> Summary:
    """Summarise unions of groups. `members` has a row for each union, and a column a group."""
    n_rows, value = members @ groups.n_rows, np.asarray(groups.value)
    if not data.regression:
        counts = members @ value
        n, impurity = _measured(data, measure, counts)
        return Summary(n_rows, n, counts, impurity)
    weight = members * groups.n
    n = weight.sum(axis=1)
    origin = value[members.argmax(axis=1)]  # one of the union's own means, as above
    offsets = (value[:, 0] - origin) * members
    centre = (weight * offsets).sum(axis=1, keepdims=True) / n[:, None]
    within, between = groups.impurity, (offsets - centre) ** 2
    return Summary(n_rows, n, origin + centre, (weight * (within + between)).sum(axis=1) / n)


def _measured(data: Dataset, measure: Criterion, counts: Floats) -> tuple[Floats, Floats]:
    counts = counts.take(data.tie_order, axis=1)  # how classes are shown changes no digit
    n = counts.sum(axis=1)
    if n.all():
        return n, np.maximum(measure.impurity(counts.T, n), 0)
    impurity = np.zeros(len(n))
    impurity[n > 0] = _measured(data, measure, counts[n > 0])[1]
    return n, impurity
