"""From a search, a pipeline or a forest to the one tree inside, and the columns that it saw."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from treestep.base.arrays import Ints
from treestep.base.errors import TableError, TreestepError
from treestep.base.wording import listed, quoted
from treestep.trees.frames import Rows, as_frame, is_unnamed, usual_names
from treestep.trees.imported.front import Steps, distinct
from treestep.trees.inputs import with_text_names
from treestep.trees.settings import whole

_CRITERIA = "gini", "entropy", "log_loss", "squared_error", "friedman_mse"


class Found(NamedTuple):
    model: Any  # a single tree
    frame: pd.DataFrame  # what it was fitted on
    drawn: Ints | None  # how often its ensemble drew each row, if that is at hand


def unwrapped(model: Any) -> tuple[Any, Steps]:
    """The last estimator of any searches and pipelines, and the steps before it."""
    steps = []
    while True:
        if hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif hasattr(model, "steps"):
            *before, (_, model) = model.steps
            steps += [(title, step) for title, step in before if step not in (None, "passthrough")]
        else:
            return model, steps


def find(model: Any, X: Rows, place: int | None) -> Found:
    """`place` picks one tree of an ensemble."""
    kind, is_ensemble = type(model).__name__, hasattr(model, "estimators_samples_")
    if not is_ensemble and not hasattr(getattr(model, "tree_", None), "children_left"):
        raise TreestepError(_why_no_tree(model))
    frame, drawn = _columns(model, X), None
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
            frame = frame.iloc[:, columns].set_axis(distinct(frame.columns[columns]), axis=1)
        model = model.estimators_[place]
        if not hasattr(model, "tree_"):
            raise TreestepError(_why_no_tree(model))
    elif place is not None:
        raise TreestepError(f"tree={place!r} picks from a forest, and this is a single {kind}.")
    _check_options(model)
    return Found(model, frame, drawn)


def _columns(model: Any, X: Rows) -> pd.DataFrame:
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
        frame = frame.set_axis(wanted or usual_names(frame.shape[1]), axis=1)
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
