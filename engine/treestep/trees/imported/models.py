"""From a search, a pipeline or a forest to the one tree inside, and the columns that it saw."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from treestep.base.arrays import Floats, Ints
from treestep.base.errors import TableError, TreestepError
from treestep.base.wording import listed, quoted
from treestep.trees.frames import Rows, as_frame, is_unnamed, usual_names
from treestep.trees.inputs import with_text_names
from treestep.trees.settings import whole

_CRITERIA = "gini", "entropy", "log_loss", "squared_error", "friedman_mse"


class Found(NamedTuple):
    model: Any  # a single tree
    frame: pd.DataFrame  # what it was fitted on
    drawn: Ints | None  # how often its ensemble drew each row, if that is at hand


def unwrapped(model: Any, X: Rows) -> tuple[Any, Rows, list[str] | None]:
    """The last estimator of any searches and pipelines, its input, and that input's names."""
    names = None
    while True:
        if hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif hasattr(model, "steps"):
            *before, (_, model) = model.steps
            for title, step in before:
                if step not in (None, "passthrough"):
                    X, names = _transformed(title, step, X, names)
        else:
            return model, X, names


def untransformed(X: Rows, frame: pd.DataFrame) -> dict[int, Floats]:
    """By place in a pipeline's output: columns of X that kept their names, not their values."""
    before = as_frame(X)
    names = usual_names(before.shape[1]) if is_unnamed(before) else map(str, before.columns)
    found = {}
    for name, (_, column) in zip(names, before.items(), strict=True):
        if name in frame.columns and column.dtype.kind in "iuf" and len(column) == len(frame):
            values = column.to_numpy(float, na_value=np.nan, copy=True)
            if not np.array_equal(values, frame[name], equal_nan=True):
                found[list(frame.columns).index(name)] = values
    return found


def find(model: Any, X: Rows, names: list[str] | None, place: int | None) -> Found:
    """`place` picks one tree of an ensemble."""
    kind, is_ensemble = type(model).__name__, hasattr(model, "estimators_samples_")
    if not is_ensemble and not hasattr(getattr(model, "tree_", None), "children_left"):
        raise TreestepError(_why_no_tree(model))
    frame, drawn = _columns(model, X, names), None
    if is_ensemble:
        n_trees = len(model.estimators_)
        if not (whole(place, 0) and place is not None and place < n_trees):
            raise TreestepError(f"This {kind} has {n_trees:,} trees. Pick one, as in tree=0.")
        samples = model.estimators_samples_[place]
        drawn = np.bincount(samples, minlength=len(frame))
        if len(drawn) > len(frame):
            raise TableError(f"X has {len(frame):,} rows, and the model was fitted on more.")
        if hasattr(model, "estimators_features_"):  # bagging may also draw columns, even twice
            columns = model.estimators_features_[place]
            frame = frame.iloc[:, columns].set_axis(_distinct(frame.columns[columns]), axis=1)
        model = model.estimators_[place]
        if not hasattr(model, "tree_"):
            raise TreestepError(_why_no_tree(model))
    elif place is not None:
        raise TreestepError(f"tree={place!r} picks from a forest, and this is a single {kind}.")
    _check_options(model)
    return Found(model, frame, drawn)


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
        return X, _distinct(step.get_feature_names_out(None if own else names))
    except (AttributeError, ValueError):  # the step does not say what it makes
        return X, None


def _distinct(names: Any) -> list[str]:
    found: dict[str, None] = {}
    for name in map(str, names):
        while name in found:
            name += "_"
        found[name] = None
    return list(found)


def _columns(model: Any, X: Rows, names: list[str] | None) -> pd.DataFrame:
    """In the model's order: by name where both have names, and otherwise by place."""
    frame, wanted = as_frame(X), [*map(str, getattr(model, "feature_names_in_", ()))]
    unnamed = is_unnamed(frame)
    frame = with_text_names(frame)
    if frame.empty:
        raise TableError("X is empty. Give the rows that the model was fitted on.")
    if wanted and not unnamed:
        if absent := [quoted(name) for name in wanted if name not in frame.columns]:
            raise TableError(f"X has no column {listed(absent)}, which the model was fitted on.")
        return frame[wanted]
    if frame.shape[1] != model.n_features_in_:
        raise TableError(
            f"X has {frame.shape[1]:,} columns, and the model was fitted on "
            f"{model.n_features_in_:,}."
        )
    if unnamed:
        names = names if names and len(names) == frame.shape[1] else None
        frame = frame.set_axis(wanted or names or usual_names(frame.shape[1]), axis=1)
    return frame


def _why_no_tree(model: Any) -> str:
    kind = type(model).__name__
    if hasattr(model, "cv_results_"):
        return f"This {kind} kept no model. Fit it with refit=True."
    if hasattr(model, "fit") and not isinstance(model, type):
        if not any(name.endswith("_") and not name.startswith("_") for name in vars(model)):
            return f"This {kind} is not fitted yet. Call its fit(X, y) first."
        if "Boost" in kind:
            return f"This {kind}'s trees fit errors or reweighted rows, not y as it is given."
    return (
        "from_sklearn takes a fitted decision tree, a forest of them, or a pipeline or search that "
        f"ends in one; not {'a class' if isinstance(model, type) else f'a {kind}'}."
    )


def _check_options(model: Any) -> None:
    """Refuse a model whose leaves or scores Treestep would get wrong."""
    if model.n_outputs_ > 1:
        raise TreestepError(f"The model predicts {model.n_outputs_} targets; a Tree has one.")
    if model.criterion not in _CRITERIA:
        raise TreestepError(
            f"Treestep has no criterion {model.criterion!r}. Of scikit-learn's, it has "
            f"{listed(_CRITERIA)}."
        )
    if np.any(model.monotonic_cst):
        raise TreestepError("Treestep has no monotonic_cst, which changes what the leaves predict.")
