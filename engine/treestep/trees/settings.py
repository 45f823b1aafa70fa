"""The options of a tree, and the reasons for which a node stays a leaf."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from enum import StrEnum
from numbers import Integral, Real
from typing import Any

import numpy as np

from treestep.base.errors import TreestepError
from treestep.tables.columns.spelling import label
from treestep.trees.criterion import CRITERIA, ENTROPY, GINI, Criterion

MISSING = ("best_side", "skip")
COSTS = ("impurity", "errors")
SHARED_WITH_SKLEARN = (  # the limits that have the same names and meanings there
    "max_depth",
    "min_samples_split",
    "min_samples_leaf",
    "min_weight_fraction_leaf",
    "min_impurity_decrease",
    "max_leaf_nodes",
    "ccp_alpha",
)

# An algorithm is only a choice of defaults for these five options.
_PRESET = "criterion", "multiway", "min_cases", "threshold_penalty", "confidence"
ALGORITHMS: dict[str, dict[str, Any]] = {
    "cart": dict(zip(_PRESET, ("gini", False, 0, False, None), strict=True)),
    "id3": dict(zip(_PRESET, ("entropy", True, 0, False, None), strict=True)),
    "c4.5": dict(zip(_PRESET, ("gain_ratio", True, 2, True, 0.25), strict=True)),
}


class Stop(StrEnum):
    """Why a node is not split. A stopping rule goes by the name of its option."""

    EMPTY = "no rows"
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
    MIN_CASES = "min_cases"
    THRESHOLD_PENALTY = "threshold_penalty"
    CONFIDENCE = "confidence"
    # These two hold back a candidate, but never a node.
    BELOW_AVERAGE = "below-average gain"
    OUTGAINED = "a higher gain in its column"

    @property
    def binds_by_hand(self) -> bool:
        """Limits on size hold for a split by hand too. Rules for choosing a split do not."""
        return self in (
            Stop.EMPTY,
            Stop.PURE,
            Stop.NO_CANDIDATES,
            Stop.MAX_DEPTH,
            Stop.MIN_SAMPLES_SPLIT,
            Stop.MIN_SAMPLES_LEAF,
            Stop.MIN_WEIGHT_FRACTION_LEAF,
            Stop.MAX_LEAF_NODES,
        )


class StoppedError(TreestepError):
    """A split that the node or the settings do not allow."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(f"This node cannot be split: {stop}.")
        self.stop = stop


class ClassWeights(dict[str, float]):
    """By the class's label. It is never changed, so settings that hold one can be hashed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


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
    ccp_cost: str = "impurity"  # what a branch has to lower, to be worth `ccp_alpha` a leaf
    class_weight: str | Mapping[Any, float] | None = None
    multiway: bool = False  # a branch for each level
    min_cases: float = 0  # C4.5's rules, which `c45` has; J48 calls this one -M
    threshold_penalty: bool = False
    confidence: float | None = None  # of C4.5's pruning; J48's -C

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.generic):  # as from a grid of options; files hold plain numbers
                object.__setattr__(self, name, value.item())
        if self.criterion == "log_loss":  # scikit-learn's other name for it
            object.__setattr__(self, "criterion", ENTROPY.key)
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
        self._need("ccp_cost", self.ccp_cost in COSTS, " or ".join(COSTS))
        for name in "multiway", "threshold_penalty":
            self._need(name, isinstance(getattr(self, name), bool), "True or False")
        self._need("min_cases", within(self.min_cases, 0, 1e100), "a number, 0 or more")
        sure = self.confidence
        self._need("confidence", sure is None or within(sure, 1e-9, 0.5), "above 0 and up to 0.5")
        self._read_class_weight()
        for name in ("class_weight", "confidence") if self.regression else ():
            self._need(name, getattr(self, name) is None, "None for a regression tree")

    def _read_class_weight(self) -> None:
        given, what = (
            self.class_weight,
            "“balanced”, a weight of 0 or more for some classes, or None",
        )
        if not isinstance(given, Mapping):
            self._need("class_weight", isinstance(given, str | None), what)
            self._need("class_weight", given in (None, "balanced"), what)
            return
        fit = (within(weight, 1e-30, 1e30) or within(weight, 0, 0) for weight in given.values())
        self._need("class_weight", all(fit), what)
        weights = ClassWeights((label(name), float(weight)) for name, weight in given.items())
        object.__setattr__(self, "class_weight", weights or None)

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
        return self.looks_ahead or self.confidence is not None

    @property
    def looks_ahead(self) -> bool:
        """Whether even a single step makes only splits that the finished tree keeps."""
        return self.max_leaf_nodes is not None or self.prices_leaves

    @property
    def prices_leaves(self) -> bool:
        """Whether cost-complexity may remove a split. One that mends no error goes at any price."""
        return self.ccp_alpha > 0 or self.prices_errors

    @property
    def prices_errors(self) -> bool:
        """A regression tree's errors are its impurity."""
        return self.ccp_cost == "errors" and not self.regression

    @property
    def penalises(self) -> bool:
        """The penalty on a threshold is in bits, so it can only be taken from a gain in bits."""
        return self.threshold_penalty and self.measure.in_bits

    @property
    def has_final(self) -> bool:
        """Whether each column's best candidate goes on to a final, where more than gain counts."""
        return self.measure.by_ratio or self.penalises

    @property
    def algorithm(self) -> str | None:
        """The one that these settings amount to, if any. CART goes with any plain measure."""
        own = {name: getattr(self, name) for name in _PRESET}
        if not (self.multiway or self.measure.by_ratio):
            own["criterion"] = GINI.key
        return next((name for name, preset in ALGORITHMS.items() if preset == own), None)

    @property
    def limits_leaves(self) -> bool:
        """Whether a child can be too small."""
        any_size = self.min_samples_leaf == 1 and not isinstance(self.min_samples_leaf, float)
        return self.min_weight_fraction_leaf > 0 or self.min_cases > 0 or not any_size


def with_algorithm(options: Mapping[str, Any], also: Sequence[str] = ()) -> dict[str, Any]:
    """The options, with the defaults of their `algorithm` in its place.

    CART's criterion depends on the target, and is left as None. An option that is no setting is
    refused, with a list of those that are and of what the caller `also` takes.
    """
    need_known(options, ["algorithm", *(setting.name for setting in fields(Settings)), *also])
    given = dict(options)
    if (name := given.pop("algorithm", None)) is None:
        return given
    if name not in list(ALGORITHMS):
        raise TreestepError(f"algorithm must be one of {', '.join(ALGORITHMS)}, not {name!r}.")
    preset = dict(ALGORITHMS[name])
    if given.get("criterion") is None:
        given["criterion"] = None if name == "cart" else preset["criterion"]
    if given["criterion"] in [key for key, measure in CRITERIA.items() if measure.numeric]:
        preset["confidence"] = None  # it estimates misclassified rows
    return preset | given


def need_known(options: Iterable[str], known: Sequence[str]) -> None:
    if (name := next((name for name in options if name not in known), None)) is None:
        return
    hints = {
        "random_state": "Growth is not random: a tie goes to the earlier column. ",
        "sample_weight": "Use weight. " * ("weight" in known),
    }
    like = "".join(f"Did you mean {near}? " for near in get_close_matches(name, known, 1, 0.8))
    hint = hints.get(name, like)
    raise TreestepError(f"There is no option “{name}”. {hint}The options: {', '.join(known)}.")


def whole(value: object, least: int) -> bool:
    """Whether `value` is a whole number from `least` up that NumPy can hold."""
    return isinstance(value, Integral) and least <= int(value) < 2**62


def within(value: object, low: float, high: float) -> bool:
    """Whether `value` is a number from `low` to `high`."""
    return isinstance(value, Real) and value <= high and not value < low


def in_rows(limit: float, n_rows: int) -> int:
    """A limit on rows, given as a count or as a share of the table."""
    return math.ceil(limit * n_rows) if isinstance(limit, float) else int(limit)
