"""The steps of a pipeline before its tree. New rows go through them, as they do there."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from treestep.base.errors import TableError
from treestep.base.wording import quoted
from treestep.trees.frames import Rows, as_frame, is_unnamed, usual_names

Steps = list[tuple[str, Any]]

_ENOUGH = 4  # values, to tell by their sizes that rows have been scaled already


class Front:
    """Called with rows, it gives the tree's columns. Rows that have them already just pass."""

    def __init__(self, steps: Steps, X: Rows) -> None:
        self._steps = deepcopy(steps)  # the pipeline may be fitted again
        self._input = _named(as_frame(X)).copy(deep=False)
        made, names = self._through(X)
        self.output = _named(as_frame(made), names)

    @property
    def changed(self) -> tuple[str, ...]:
        """The columns that keep their names, but not their values."""
        kept = self.output[[name for name in self.output if name in self._input]]
        before, after = _numbers(self._input, kept), _numbers(kept, kept)
        same = (before == after) | (np.isnan(before) & np.isnan(after))
        return tuple(kept.columns[~same.all(axis=0)])

    def __call__(self, rows: Rows) -> Rows:
        frame = as_frame(rows).infer_objects()
        if _fits(frame, self.output) and (not _fits(frame, self._input) or self._is_scaled(frame)):
            return _named(frame, list(self.output.columns))
        if not _fits(frame, self._input) and frame.columns.isin(self.output.columns).all():
            return frame  # some of the tree's columns, which may be all that it asks about
        made = as_frame(self._through(self._like_input(frame))[0])
        return made.set_axis(self.output.columns, axis=1).set_axis(frame.index)

    def _like_input(self, frame: pd.DataFrame) -> Rows:
        first = self._steps[0][1]
        if not hasattr(first, "feature_names_in_"):
            return frame.to_numpy() if hasattr(first, "n_features_in_") else frame
        wanted = list(first.feature_names_in_)
        frame = _named(frame, wanted)
        return frame[wanted] if set(wanted) <= set(frame.columns) else frame

    def _is_scaled(self, frame: pd.DataFrame) -> bool:
        """A scaler keeps the columns' names, so only the values tell its output from its input."""
        given, trained = (_numbers(rows, self.output) for rows in (frame, self.output))
        if np.array_equal(given, trained, equal_nan=True):
            return True
        unlike_input, unlike_output = (_strays(frame, like) for like in (self._input, self.output))
        return unlike_input >= max(_ENOUGH, 4 * unlike_output)

    def _through(self, X: Rows) -> tuple[Rows, list[str] | None]:
        names = None
        for title, step in self._steps:
            X, names = _transformed(title, step, X, names)
        return X, names


def _named(frame: pd.DataFrame, names: list[str] | None = None) -> pd.DataFrame:
    if not is_unnamed(frame):
        return frame.rename(columns=str)
    fit = names and len(names) == frame.shape[1]
    return frame.set_axis(names if names and fit else usual_names(frame.shape[1]), axis=1)


def _fits(frame: pd.DataFrame, like: pd.DataFrame) -> bool:
    if is_unnamed(frame):
        return frame.shape[1] == like.shape[1]
    return set(like.columns) <= set(map(str, frame.columns))


def _numbers(frame: pd.DataFrame, like: pd.DataFrame) -> np.ndarray:
    """In the columns of `like`, with NaN for anything else."""
    columns = _named(frame, list(like.columns))[like.columns]
    return columns.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)


def _strays(frame: pd.DataFrame, like: pd.DataFrame) -> int:
    """How many values lie outside the range of their column in `like`."""
    values, seen = _numbers(frame, like), pd.DataFrame(_numbers(like, like))
    return int(((values < seen.min().to_numpy()) | (values > seen.max().to_numpy())).sum())


def _transformed(title: str, step: Any, X: Rows, names: Any) -> tuple[Rows, list[str] | None]:
    given = None if names or not hasattr(X, "columns") else as_frame(X)
    if given is not None and not is_unnamed(given):
        wanted = list(getattr(step, "feature_names_in_", ()))
        if wanted and set(wanted) == set(given.columns) and wanted != list(given.columns):
            X = given = given[wanted]
        names = [str(name) for name in given.columns]
    try:
        X = step.transform(X)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise TableError(f"The pipeline's step {quoted(title)} refused X: {error}") from error
    if hasattr(X, "columns") and not is_unnamed(as_frame(X)):
        return X, None
    try:
        own = hasattr(step, "feature_names_in_")
        return X, distinct(step.get_feature_names_out(None if own else names))
    except (AttributeError, ValueError):  # the step does not say what it makes
        return X, None


def distinct(names: Any) -> list[str]:
    found: dict[str, None] = {}
    for name in map(str, names):
        while name in found:
            name += "_"
        found[name] = None
    return list(found)
