"""Variants of a tree's table: fewer rows, other values, a resample."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from treestep.base.kinds import Kind
from treestep.trees.arrays import Floats, Ints
from treestep.trees.dataset import Dataset
from treestep.trees.growth import Progress, root
from treestep.trees.model import Model
from treestep.trees.sampling import individuals
from treestep.trees.settings import Settings
from treestep.trees.sorting import Presorted


def grown(data: Dataset, settings: Settings, held: Floats | None = None) -> Model:
    held = np.zeros(len(data.y)) if held is None else held
    stump = Model(data, held, settings, root(data, settings))
    return Model(data, held, settings, stump.completed())


def with_values(data: Dataset, values: Floats) -> Dataset:
    unordered = [feature.kind is Kind.CATEGORY for feature in data.features]
    return replace(data, values=values, presorted=Presorted(values, unordered))


def with_rows(data: Dataset, rows: Ints) -> Dataset:
    """Classes and levels keep their places, and so their colours, even if no row has them now."""
    fewer = replace(data, frame=data.frame.iloc[rows], y=data.y[rows], weight=data.weight[rows])
    return with_values(fewer, data.values.take(rows, axis=1))


def at_most(rows: Ints, most: int, seed: int) -> Ints:
    """All these rows, or a random `most` of them, in order."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.RandomState(seed).choice(rows, most, replace=False))


def sample_note(used: int, n_rows: int) -> list[str]:
    """The sentence that owns up to a sample, if it is one."""
    return [f"This uses a random {used:,} of {n_rows:,} rows."] if used < n_rows else []


def resample(data: Dataset, seed: int, number: int) -> Dataset:
    """A bootstrap: as many rows as the table has, drawn from it with replacement."""
    rows, weight = individuals(data)
    drawn = np.random.RandomState([seed, number]).randint(len(rows), size=len(rows))
    return data.reweighted(np.bincount(rows[drawn], weight[drawn], len(data.y)).astype(float))


def counting(total: int, progress: Progress | None) -> Iterator[int]:
    """`range(total)`, telling `progress` how far it has come."""
    for done in range(total):
        if progress:
            progress(done / total)
        yield done
