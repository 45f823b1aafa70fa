"""How mixed a group of rows is.

Each measure takes sums over the group's rows, along the first axis, and the group's size `n`.
Further axes hold further groups, so one call scores every candidate.
"""

from collections.abc import Callable

import numpy as np

from treestep.trees.arrays import Floats

Impurity = Callable[[Floats, Floats], Floats]

# Scores that differ by less are equal but for rounding. For a numeric target it is a share of the
# node's own squared error.
TIE = 1e-12


def gini(counts: Floats, n: Floats) -> Floats:
    """1 − Σ p², where p is a class's share of the rows."""
    return 1 - _sum_of_products(counts, counts) / n**2


def entropy(counts: Floats, n: Floats) -> Floats:
    """−Σ p log₂ p. An absent class adds nothing."""
    p = counts / n
    return 0 - _sum_of_products(p, np.log2(np.maximum(p, 1e-300)))


def squared_error(sums: Floats, n: Floats) -> Floats:
    """The mean of (y − ȳ)², from Σy and Σy²."""
    return sums[1] / n - (sums[0] / n) ** 2


CRITERIA: dict[str, Impurity] = {"gini": gini, "entropy": entropy, "squared_error": squared_error}


def weighted_impurity(left: Floats, n_left: Floats, right: Floats, n_right: Floats) -> Floats:
    """J = (n_left · I_left + n_right · I_right) / n: a bigger child counts for more."""
    return (n_left * left + n_right * right) / (n_left + n_right)


def _sum_of_products(a: Floats, b: Floats) -> Floats:
    return np.einsum("k...,k...->...", a, b)
