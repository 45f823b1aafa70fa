"""Seeded ways to set rows aside. A part of a table is a weight for each of its rows."""

from dataclasses import replace

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.base.errors import TreestepError
from treestep.trees.dataset import Dataset
from treestep.trees.settings import whole, within

MOST_COUNTED = 2_000_000


def individuals(data: Dataset) -> tuple[Ints, Floats]:
    """The row and the weight of each thing that can be drawn.

    A row with a count of 40 stands for 40 individuals, and they may land in different parts.
    """
    data = data.weighing(None)
    weight = data.weight[data.rows]
    counts = data.weighted and not data.whole_rows and (weight % 1 == 0).all()
    if counts and data.total_weight <= MOST_COUNTED:
        rows = data.rows.repeat(weight.astype(np.intp))
        return rows, np.ones(len(rows))
    return data.rows, weight


def shuffled(data: Dataset, seed: int) -> tuple[Ints, Floats]:
    """The individuals in random order, class by class, so that dealing them out is stratified."""
    if not (whole(seed, 0) and seed < 2**32):
        raise TreestepError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    rows, weight = individuals(data)
    # RandomState's stream is frozen, so a saved seed holds out the same rows in every release.
    order = np.random.RandomState(seed).permutation(len(rows))
    if not data.regression:
        sorted_place = data.tie_order.argsort().astype(np.int8)
        order = order[sorted_place[data.y[rows[order]]].argsort(kind="stable")]
    return rows[order], weight[order]


def hold_out(data: Dataset, share: float, seed: int, rare_too: bool = False) -> Dataset:
    """The table with a share of its rows moved from training to `held`.

    A class is too rare if that would leave none of it to learn from. It stays, unless `rare_too`.
    """
    if not within(share, 0, 0.9):
        raise TreestepError(f"held_out must be a share from 0 to 0.9, not {share!r}.")
    if not share:
        return data
    rows, weight = shuffled(data, seed)
    held = np.diff(np.floor(np.arange(len(rows) + 1) * share + 0.5)) > 0
    if held.all() or not held.any():
        raise TreestepError(f"With {len(rows)} rows there are too few to hold out {share:.0%}.")
    if not (data.regression or rare_too):
        held &= np.isin(data.y[rows], data.y[rows[~held]])
    aside = np.bincount(rows[held], weight[held], len(data.y)).astype(float)
    return replace(
        data.reweighted(data.weight - aside), held=aside, held_by=(share, seed, rare_too)
    )


def never_held(data: Dataset) -> list[str]:
    """The classes that are all in training."""
    if data.regression:
        return []
    k = len(data.classes)
    learnt, held = (np.bincount(data.y, part, k) > 0 for part in (data.weight, data.held))
    return [data.labels[place] for place in np.flatnonzero(learnt & ~held)]


def deal_folds(data: Dataset, folds: int, seed: int) -> list[Floats]:
    """A tiny table gets fewer folds: each needs a row to score, or two for R²."""
    if not whole(folds, 2):
        raise TreestepError(f"folds must be 2 or more, not {folds!r}.")
    rows, weight = shuffled(data, seed)
    if len(rows) < 4:
        raise TreestepError(f"Cross-validation needs at least 4 rows; this table has {len(rows)}.")
    folds = min(folds, len(rows) // (2 if data.regression else 1))
    parts = [np.bincount(rows[i::folds], weight[i::folds], len(data.y)) for i in range(folds)]
    return [part.astype(float) for part in parts]
