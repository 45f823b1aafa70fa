"""Treestep's trees as scikit-learn estimators, for pipelines and searches."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from treestep.base.errors import TreestepError
from treestep.tree import Tree
from treestep.trees import survey
from treestep.trees.criterion import usual_criterion
from treestep.trees.frames import Rows, as_frame, is_unnamed, usual_names
from treestep.trees.routing import Routed
from treestep.trees.settings import Settings, need_known, with_algorithm

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import Tags, assert_all_finite
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data
except ImportError as error:
    raise ImportError(
        "treestep.sklearn needs scikit-learn 1.8 or later, the extra treestep[sklearn]. "
        "To get it: pip install --upgrade scikit-learn",
        name="sklearn",
    ) from error

__all__ = ["TreeClassifier", "TreeRegressor"]


class _Estimator(BaseEstimator):
    tree_: Tree

    def __new__(cls, *_: Any, **options: Any) -> Self:
        if options:  # before Python's own TypeError, which would not list them
            need_known(options, cls._get_param_names())
        return super().__new__(cls)

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Grow `tree_` in full, on every column of X. Categories and blanks need no encoding."""
        frame = as_frame(self._checked(X, y=y, reset=True))
        names = usual_names(frame.shape[1]) if is_unnamed(frame) else [*map(str, frame.columns)]
        target = pd.Series(self._target(y), name=getattr(y, "name", None))
        if sample_weight is not None:
            sample_weight = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
            if not sample_weight.any():
                raise TreestepError("sample_weight must have a weight above zero.")
        options = self._options() | {"whole_rows": True}
        root = Tree(frame.set_axis(names, axis=1), target, names, weight=sample_weight, **options)
        self.tree_ = root.grow()
        return self

    def _options(self) -> dict[str, Any]:
        given = {name: value for name, value in self.get_params().items() if value is not None}
        options, numeric = with_algorithm(given), isinstance(self, RegressorMixin)
        options["criterion"] = options.get("criterion") or usual_criterion(numeric).key
        if Settings(options["criterion"]).regression != numeric:
            other = "TreeClassifier" if numeric else "TreeRegressor"
            raise TreestepError(f"The criterion {options['criterion']!r} is for a {other}.")
        return options

    def _target(self, y: Any) -> np.ndarray:
        raise NotImplementedError

    def _checked(self, X: Rows, **how: Any) -> Rows:
        """A table keeps the types of its columns. `how` is for `validate_data`."""
        is_table = hasattr(X, "columns") or isinstance(X, Mapping)
        if isinstance(X, list) and np.ndim(X) == 2:  # NumPy would make text of numbers beside text
            X, is_table = as_frame(X), True
        X = as_frame(X) if is_table else X.toarray() if hasattr(X, "toarray") else X
        is_plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "iuf"
        if not ((is_table or is_plain) and X.size):
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        validate_data(self, X, skip_check_array=True, **how)
        return X

    def _routed(self, X: Rows) -> Routed:
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        if isinstance(X, pd.DataFrame):
            X = X.set_axis(self.tree_.features, axis=1)
        return survey.routed(self.tree_, X)

    @property
    def feature_importances_(self) -> np.ndarray:
        check_is_fitted(self)
        return self.tree_.importances().to_numpy(copy=True)

    def get_depth(self) -> int:
        check_is_fitted(self)
        return self.tree_.depth

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return self.tree_.n_leaves

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tree_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        takes = tags.input_tags
        takes.allow_nan = takes.categorical = takes.string = takes.sparse = True
        return tags


class TreeClassifier(ClassifierMixin, _Estimator):
    """A `treestep.Tree` for classes. An option of None has the default of the `algorithm`."""

    def __init__(
        self,
        *,
        algorithm: str = "cart",
        criterion: str | None = None,
        missing: str = "best_side",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        max_leaf_nodes: int | None = None,
        ccp_alpha: float = 0.0,
        ccp_cost: str = "impurity",
        class_weight: str | Mapping[Any, float] | None = None,
        multiway: bool | None = None,
        min_cases: float | None = None,
        threshold_penalty: bool | None = None,
        confidence: float | None = None,
    ) -> None:
        _keep(**locals())

    def _target(self, y: Any) -> Any:
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        self.classes_, places = np.unique(y, return_inverse=True)
        return pd.Categorical.from_codes(places, pd.Index(self.classes_))  # which keeps order

    def predict(self, X: Rows) -> np.ndarray:
        places = self._routed(X).predicted.astype(np.intp)
        return self.classes_.take(places)

    def predict_proba(self, X: Rows) -> np.ndarray:
        """The class shares of each row's leaf, in the order of `classes_`."""
        return self._routed(X).shares()


class TreeRegressor(RegressorMixin, _Estimator):
    """A `treestep.Tree` for a number."""

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        missing: str = "best_side",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        max_leaf_nodes: int | None = None,
        ccp_alpha: float = 0.0,
        multiway: bool = False,
    ) -> None:
        _keep(**locals())

    def _target(self, y: Any) -> np.ndarray:
        y = column_or_1d(y, dtype=float, warn=True)
        assert_all_finite(y, input_name="y")
        return y

    def predict(self, X: Rows) -> np.ndarray:
        return self._routed(X).predicted


def _keep(self: _Estimator, **options: Any) -> None:
    """scikit-learn reads the options from the signature, and wants each kept as it was given."""
    for name, value in options.items():
        setattr(self, name, value)
