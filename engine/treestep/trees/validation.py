"""Cross-validation, and the score or the error that it gives at each depth."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress, counting
from treestep.trees import scores
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.batches import grow_each
from treestep.trees.criterion import TIE
from treestep.trees.dataset import Dataset
from treestep.trees.estimates import estimate
from treestep.trees.pruning import trimmed
from treestep.trees.sampling import deal_folds
from treestep.trees.scores import Sample
from treestep.trees.settings import Settings, whole

Folds = int | Iterable[tuple[Any, Any]]  # a number of folds, or (training rows, test rows) pairs


@dataclass(frozen=True, eq=False)
class DepthCurve:
    """Accuracy, or R² for a numeric target."""

    depths: list[int]
    train: Floats  # [fold, depth]
    test: Floats  # [fold, depth]
    baseline: float  # of always guessing the majority, or the mean

    @property
    def n_folds(self) -> int:
        return len(self.test)

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "depth": self.depths,
                "train_score": self.train.mean(axis=0),
                "cv_score": self.test.mean(axis=0),
                "cv_std": self.test.std(axis=0),
            }
        )

    @property
    def best_depth(self) -> int:
        return self._shallowest_within(TIE)

    @property
    def standard_error(self) -> float:
        """Of the score at the best depth."""
        return standard_error(self.test[:, self.depths.index(self.best_depth)])

    @property
    def simplest_depth(self) -> int:
        """The smallest depth that scores within one standard error of the best."""
        return self._shallowest_within(self.standard_error + TIE)

    def _shallowest_within(self, margin: float) -> int:
        mean = self.test.mean(axis=0)
        return int(np.array(self.depths)[mean >= mean.max() - margin].min())


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """A step for each size of tree, the largest first.

    An error is the MSE, or the share of rows that are misclassified, under any `class_weight`.
    """

    n_leaves: Ints
    train_error: Floats  # of the tree on all training rows
    held_out_error: Floats | None  # of the same tree
    test_error: Floats  # [fold, step]
    root_error: Floats  # [fold]
    fold_sizes: Floats

    @property
    def cv_error(self) -> Floats:
        """Over all rows, so that a row in a small fold counts no more than any other."""
        return np.average(self.test_error, axis=0, weights=self.fold_sizes)

    @property
    def guessing(self) -> float:
        """The cross-validated error of the root alone."""
        return float(np.average(self.root_error, weights=self.fold_sizes))

    @property
    def best(self) -> int:
        """The step with the least cross-validated error; of equals, the smallest tree."""
        return self._smallest_within(0)

    @property
    def standard_error(self) -> float:
        """Of the error at the best step."""
        return standard_error(self.test_error[:, self.best])

    @property
    def simplest(self) -> int:
        """The step with the smallest tree within one standard error of the best."""
        return self._smallest_within(self.standard_error)

    def _smallest_within(self, margin: float) -> int:
        mean = self.cv_error
        return int(np.flatnonzero(mean <= mean.min() + margin + TIE * mean.max())[-1])


def standard_error(by_fold: Floats) -> float:
    """Of the mean over the folds."""
    n, offsets = len(by_fold), by_fold - by_fold.mean()
    # An MSE may be too large to square, which `hypot` never does.
    return math.hypot(*offsets) / math.sqrt(n * (n - 1)) if n > 1 else 0.0


def cross_validate(
    data: Dataset,
    settings: Settings,
    depths: Iterable[int],
    folds: Folds,
    seed: int,
    progress: Progress | None = None,
) -> DepthCurve:
    """One fit per fold serves every depth: a shallow greedy tree is the top of a deeper one."""
    depths = list(depths)
    if not depths or not all(whole(depth, 0) for depth in depths):
        raise TreestepError("depths must hold one or more whole numbers from 0 up.")
    settings = replace(settings, max_depth=max(depths))
    parts, results = parts_of(data, folds, seed), []
    trees = grow_each(training_tables(data, parts, progress), settings)
    for train, test in parts:
        predicted = _predictions_by_depth(next(trees), settings, [0, *depths])
        results.append([[scores.score(data, p, part) for part in (train, test)] for p in predicted])
    table = np.array(results)
    return DepthCurve(depths, table[:, 1:, 0], table[:, 1:, 1], float(table[:, 0, 1].mean()))


def errors_by_depth(
    data: Dataset,
    settings: Settings,
    folds: Folds,
    seed: int,
    unseen: Sample | None = None,
    progress: Progress | None = None,
) -> ErrorCurve:
    """From the settings' `max_depth` down to 1, with the errors on `unseen` rows as well."""
    assert settings.max_depth
    parts, depths = parts_of(data, folds, seed), list(range(settings.max_depth, -1, -1))
    data, by_fold, sizes = data.weighing(settings.class_weight), [], []
    trees = grow_each(chain(training_tables(data, parts, progress), [data]), settings)
    for _, test in parts:
        predicted = _predictions_by_depth(next(trees), settings, depths)
        rows = Sample(data.y, test).weighing(data)
        by_fold.append([rows.error(data, each) for each in predicted])
        sizes.append(rows.weight.sum())
    nodes, table = next(trees), np.array(by_fold)
    cuts = [nodes.stand_ins(_kept(nodes, settings, depth)) for depth in depths[:-1]]

    def errors(rows: Sample) -> Floats:
        rows, ends = rows.weighing(data), rows.ends(nodes)
        return np.array([rows.error(data, nodes.predictions[cut].take(ends)) for cut in cuts])

    return ErrorCurve(
        np.array([len(np.unique(cut[~nodes.is_split])) for cut in cuts]),
        errors(Sample(data.y, data.weight)),
        errors(unseen) if unseen else None,
        table[:, :-1],
        table[:, -1],
        np.array(sizes),
    )


def parts_of(data: Dataset, folds: Folds, seed: int) -> list[tuple[Floats, Floats]]:
    """For each fold, the weight of every row in training and in the test."""
    if not (parts := list(_parts(data, folds, seed))):
        raise TreestepError("folds holds no pair of training and test rows.")
    return parts


def training_tables(
    data: Dataset, parts: list[tuple[Floats, Floats]], progress: Progress | None
) -> Iterator[Dataset]:
    return (data.reweighted(parts[done][0]) for done in counting(len(parts), progress))


def _parts(data: Dataset, folds: Folds, seed: int) -> Iterator[tuple[Floats, Floats]]:
    if not isinstance(folds, Iterable):
        yield from ((data.weight - test, test) for test in deal_folds(data, folds, seed))
        return
    for pair in folds:
        train, test = (np.bincount(rows, minlength=len(data.y)) * data.weight for rows in pair)
        if not (train.any() and test.any()):
            raise TreestepError("Each fold needs a row to train on and a row to score.")
        yield train, test


def _predictions_by_depth(
    nodes: Nodes, settings: Settings, depths: list[int]
) -> Iterator[Floats | Ints]:
    for depth in depths:
        stand_ins = nodes.stand_ins(_kept(nodes, settings, depth))
        yield nodes.predictions[stand_ins].take(nodes.all_ends)


def _kept(nodes: Nodes, settings: Settings, depth: int) -> Bools:
    """The splits that these settings leave of a grown tree, under this `max_depth`."""
    keep = trimmed(nodes, settings, nodes.depth < depth, np.zeros(len(nodes), dtype=bool))
    return estimate(nodes, keep, settings.confidence).stands if settings.confidence else keep
