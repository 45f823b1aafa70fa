"""Variants of a tree's table: its training part, a sample, a resample."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from treestep.base.arrays import Ints
from treestep.trees.dataset import Dataset
from treestep.trees.sampling import individuals


def training_part(data: Dataset) -> Dataset:
    """The held-out rows then take no part at all."""
    return replace(data, held=np.zeros_like(data.held))


def at_most(rows: Ints, most: int, seed: int) -> Ints:
    """All these rows, or a random `most` of them, in order."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.RandomState(seed).choice(rows, most, replace=False))


def sample_note(used: int, n_rows: int) -> list[str]:
    """The sentence that owns up to a sample, if it is one."""
    return [f"This uses a random {used:,} of {n_rows:,} rows."] if used < n_rows else []


def draws(n: int, seed: int, numbers: Iterable[int]) -> Iterator[Ints]:
    """Which of `n` individuals each of these bootstraps draws."""
    random = np.random.RandomState(seed)  # to make one takes far longer than to seed it
    for number in numbers:
        random.seed([seed, number])
        yield random.randint(n, size=n)


def resamples(data: Dataset, seed: int, numbers: Iterable[int]) -> Iterator[Dataset]:
    """Bootstraps: each has as many rows as the table, drawn from it with replacement."""
    rows, weight = individuals(data)
    for drawn in draws(len(rows), seed, numbers):
        yield data.reweighted(np.bincount(rows[drawn], weight[drawn], len(data.y)).astype(float))
