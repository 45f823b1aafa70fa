"""Step 1: measure how mixed a group of rows is.

A measure takes the count of each class and the group's size `n`: 3 yes and 1 no have a Gini of
1 − (3/4)² − (1/4)² = 0.375. Classes lie along the first axis. Further axes hold further groups, so
one call measures the children of every candidate.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from treestep.base.arrays import Floats
from treestep.base.wording import series

# Scores that differ by less are equal but for rounding. For a numeric target it is a share of the
# node's own squared error.
TIE = 1e-12


def gini(counts: Floats, n: Floats) -> Floats:
    """1 − Σ p², where p is a class's share of the rows."""
    return 1 - _sum_of_products(counts, counts) / n**2


def entropy(counts: Floats, n: Floats) -> Floats:
    """−Σ p log₂ p. An absent class adds nothing."""
    p = counts / n
    return 0 - _sum_of_products(p, np.log2(np.maximum(p, 1e-300)))  # a bare minus would give −0


def misclassification(counts: Floats, n: Floats) -> Floats:
    """1 − max p: the share of the rows that are not of the most common class."""
    return 1 - counts.max(axis=0) / n


def squared_error(sums: Floats, n: Floats) -> Floats:
    """The mean of (y − ȳ)². A numeric target has Σy and Σy² in place of counts."""
    return sums[1] / n - (sums[0] / n) ** 2


def _sum_of_products(a: Floats, b: Floats) -> Floats:
    """Σ a·b over the classes."""
    return np.einsum("k...,k...->...", a, b)


@dataclass(frozen=True)
class Criterion:
    """A measure of impurity, with all that any page needs to know of it."""

    key: str  # as the option `criterion` takes it
    name: str  # as a sentence says it
    formula: str
    impurity: Callable[[Floats, Floats], Floats]
    # The formula with a group's numbers in it. It gets each class's share, as in "3/8"; for a
    # numeric target, the mean, the sum of squared errors and n.
    working: Callable[[list[str]], str]
    numeric: bool = False  # whether it is for a numeric target
    in_bits: bool = False  # whether it uses log₂, where rpart uses ln
    in_sklearn: bool = False  # whether scikit-learn has it, under the same key
    by_ratio: bool = False  # whether columns compete by gain ÷ split information: see `c45`

    @property
    def title(self) -> str:
        """As a list of the criteria shows it."""
        return "Gain ratio" if self.by_ratio else self.name[:1].upper() + self.name[1:]

    def rpart_improve(self, removed: float, whole: float) -> float:
        """Rows × gain as R's rpart prints it: in nats, not bits, and for a numeric target as a
        share of the `whole`, which is the node's rows × its impurity."""
        if self.numeric:
            return removed / whole if whole else 0.0
        return removed * math.log(2) if self.in_bits else removed


GINI = Criterion(
    key="gini",
    name="Gini",
    formula="1 − Σp²",
    impurity=gini,
    working=lambda shares: series(["1", *(f"({p})²" for p in shares)], " − "),
    in_sklearn=True,
)
ENTROPY = Criterion(
    key="entropy",
    name="entropy",
    formula="−Σ p log₂ p",
    impurity=entropy,
    working=lambda shares: "−" + series([f"({p}) log₂({p})" for p in shares], " − "),
    in_bits=True,
    in_sklearn=True,
)
GAIN_RATIO = replace(ENTROPY, key="gain_ratio", in_sklearn=False, by_ratio=True)
MISCLASSIFICATION = Criterion(
    key="misclassification",
    name="error rate",
    formula="1 − max p",
    impurity=misclassification,
    working=lambda shares: f"1 − max({', '.join(shares)})",
)
SQUARED_ERROR = Criterion(
    key="squared_error",
    name="MSE",
    formula="Σ(y − mean)² divided by the number of rows",
    impurity=squared_error,
    working=lambda terms: "Σ(y − {0})² / {2} = {1} / {2}".format(*terms),
    numeric=True,
    in_sklearn=True,
)
CRITERIA = {
    criterion.key: criterion
    for criterion in (GINI, ENTROPY, GAIN_RATIO, MISCLASSIFICATION, SQUARED_ERROR)
}


def usual_criterion(numeric: bool) -> Criterion:
    return SQUARED_ERROR if numeric else GINI
