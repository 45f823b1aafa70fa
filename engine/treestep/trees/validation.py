"""Training and cross-validated score against depth."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from treestep.base.arrays import Floats, Ints
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.trees import scores
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.criterion import TIE
from treestep.trees.dataset import Dataset
from treestep.trees.estimates import estimate
from treestep.trees.growth import grow
from treestep.trees.pruning import trimmed
from treestep.trees.sampling import deal_folds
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


def standard_error(by_fold: Floats) -> float:
    """Of the mean over the folds."""
    return float(by_fold.std(ddof=1) / np.sqrt(len(by_fold))) if len(by_fold) > 1 else 0.0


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
    for done, (train, test) in enumerate(parts):
        if progress:
            progress(done / len(parts))
        predicted = _predictions_by_depth(data.reweighted(train), settings, [0, *depths])
        results.append([[scores.score(data, p, part) for part in (train, test)] for p in predicted])
    table = np.array(results)
    return DepthCurve(depths, table[:, 1:, 0], table[:, 1:, 1], float(table[:, 0, 1].mean()))


def parts_of(data: Dataset, folds: Folds, seed: int) -> list[tuple[Floats, Floats]]:
    """For each fold, the weight of every row in training and in the test."""
    if not (parts := list(_parts(data, folds, seed))):
        raise TreestepError("folds holds no pair of training and test rows.")
    return parts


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
    data: Dataset, settings: Settings, depths: list[int]
) -> Iterator[Floats | Ints]:
    nodes = grow(Nodes.root(data, settings), settings)
    for depth in depths:
        keep = trimmed(nodes, settings, nodes.depth < depth, np.zeros(len(nodes), dtype=bool))
        if settings.confidence:
            keep = estimate(nodes, keep, settings.confidence).stands
        yield nodes.predictions[nodes.stand_ins(keep)].take(nodes.all_ends)
