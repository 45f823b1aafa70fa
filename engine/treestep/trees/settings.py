"""The options of a tree, and the reasons for which a node stays a leaf."""

import math
from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral, Real

import numpy as np

from treestep.base.errors import TreestepError
from treestep.trees.criterion import CRITERIA, GINI, Criterion

MISSING = ("best_side", "skip")


class Stop(StrEnum):
    """Why a node is not split. A stopping rule goes by the name of its option."""

    PURE = "pure"
    NO_CANDIDATES = "no candidates"
    NO_GAIN = "no gain"
    MAX_DEPTH = "max_depth"
    MIN_SAMPLES_SPLIT = "min_samples_split"
    MIN_SAMPLES_LEAF = "min_samples_leaf"
    MIN_WEIGHT_FRACTION_LEAF = "min_weight_fraction_leaf"
    MIN_IMPURITY_DECREASE = "min_impurity_decrease"
    MAX_LEAF_NODES = "max_leaf_nodes"
    CCP_ALPHA = "ccp_alpha"

    @property
    def binds_by_hand(self) -> bool:
        """Limits on size hold for a split by hand too. Rules about gain do not."""
        return self not in (Stop.NO_GAIN, Stop.MIN_IMPURITY_DECREASE, Stop.CCP_ALPHA)


class StoppedError(TreestepError):
    """A split that the node or the settings do not allow."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(f"This node cannot be split: {stop}.")
        self.stop = stop


@dataclass(frozen=True)
class Settings:
    """The options that scikit-learn also has carry its names and meanings."""

    criterion: str = GINI.key
    missing: str = "best_side"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    min_weight_fraction_leaf: float = 0.0
    min_impurity_decrease: float = 0.0
    max_leaf_nodes: int | None = None
    ccp_alpha: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.generic):  # as from a grid of options; files hold plain numbers
                object.__setattr__(self, name, value.item())
        self._need("criterion", self.criterion in list(CRITERIA), f"one of {', '.join(CRITERIA)}")
        self._need("missing", self.missing in MISSING, " or ".join(MISSING))
        for name, least in ("max_depth", 0), ("max_leaf_nodes", 2):
            value = getattr(self, name)
            self._need(name, value is None or whole(value, least), f"{least} or more, or None")
        for name, least in ("min_samples_split", 2), ("min_samples_leaf", 1):
            value = getattr(self, name)
            share = isinstance(value, float) and 0 < value <= 1
            self._need(name, share or whole(value, least), f"{least} or more, or a share")
        for name in "min_impurity_decrease", "ccp_alpha":
            self._need(name, within(getattr(self, name), 0, 1e308), "a number, 0 or more")
        fraction = self.min_weight_fraction_leaf
        self._need("min_weight_fraction_leaf", within(fraction, 0, 0.5), "from 0 to 0.5")

    def _need(self, name: str, holds: bool, what: str) -> None:
        if not holds:
            raise TreestepError(f"{name} must be {what}, not {getattr(self, name)!r}.")

    @property
    def measure(self) -> Criterion:
        """The one that `criterion` names."""
        return CRITERIA[self.criterion]

    @property
    def regression(self) -> bool:
        return self.measure.numeric

    @property
    def trims(self) -> bool:
        """Whether some splits are chosen only after the whole tree is grown."""
        return self.max_leaf_nodes is not None or self.ccp_alpha > 0

    @property
    def limits_leaves(self) -> bool:
        """Whether a child can be too small."""
        any_size = self.min_samples_leaf == 1 and not isinstance(self.min_samples_leaf, float)
        return self.min_weight_fraction_leaf > 0 or not any_size


def whole(value: object, least: int) -> bool:
    """Whether `value` is a whole number from `least` up that NumPy can hold."""
    return isinstance(value, Integral) and least <= int(value) < 2**62


def within(value: object, low: float, high: float) -> bool:
    """Whether `value` is a number from `low` to `high`."""
    return isinstance(value, Real) and value <= high and not value < low


def in_rows(limit: float, n_rows: int) -> int:
    """A limit on rows, given as a count or as a share of the table."""
    return math.ceil(limit * n_rows) if isinstance(limit, float) else int(limit)
