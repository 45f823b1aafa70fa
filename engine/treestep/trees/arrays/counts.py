"""The class counts of many nodes, without their zeros.

A full tree on 100 classes has a node or two for every row, and most hold only a class or two.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.trees.arrays.threads import CACHE_CELLS, chunks

FEW_CLASSES = 6
MOST_CELLS = 2**20  # of counts that are worth holding with their zeros


def are_sparse(n_rows: int, n_classes: int) -> bool:
    """Whether trees on such a table hold `Counts`, in place of an array."""
    return n_classes > FEW_CLASSES and n_rows * n_classes > MOST_CELLS


@dataclass(frozen=True, eq=False)
class Counts:
    """It is indexed as an array of [group, class] would be, and `np.asarray` gives that array."""

    n_classes: int
    starts: Ints  # where each group's entries begin, and then their end
    classes: Ints
    amounts: Any

    @classmethod
    def of(cls, group: Ints, y: Ints, weight: Floats | None, n_groups: int, k: int) -> "Counts":
        if weight is None:
            cells, amounts = np.unique(group * k + y, return_counts=True)
            amounts = amounts.astype(np.uint32)
        else:
            cells, cell = np.unique(group * k + y, return_inverse=True)
            amounts = np.bincount(cell, weight)
        starts = cells.searchsorted(np.arange(n_groups + 1) * k)
        return cls(k, starts, (cells % k).astype(np.int8), amounts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, groups: Any) -> Any:
        if isinstance(groups, int | np.integer):
            return np.asarray(self[[groups]])[0]
        first = self.starts[:-1][groups]
        lengths = self.starts[1:][groups] - first
        starts = np.append(0, lengths.cumsum())
        entries = (first - starts[:-1]).repeat(lengths)
        entries += np.arange(len(entries))
        return Counts(self.n_classes, starts, self.classes[entries], self.amounts[entries])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        dense = np.zeros((len(self), self.n_classes), dtype)
        dense[np.arange(len(self)).repeat(np.diff(self.starts)), self.classes] = self.amounts
        return dense


def joined(parts: Sequence[Any]) -> Any:
    """As `np.concatenate`, also for `Counts`."""
    if not isinstance(parts[0], Counts):
        return np.concatenate(parts)
    return Counts(
        parts[0].n_classes,
        np.concatenate([[0], *(np.diff(part.starts) for part in parts)]).cumsum(),
        np.concatenate([part.classes for part in parts]),
        np.concatenate([part.amounts for part in parts]),
    )


def of_each(fact: Callable[[Floats], Any], counts: Counts | Floats) -> Any:
    """`fact` takes an array of counts, and gives a value for each group along its last axis."""
    if not isinstance(counts, Counts):
        return fact(counts)
    parts = chunks(len(counts), CACHE_CELLS // counts.n_classes)
    return np.concatenate([fact(np.asarray(counts[part])) for part in parts], axis=-1)
