"""Impurities as a student works them out: with rounding on the way, and perhaps a mistake.

No key comes from here. These are the answers that the engine's exact value is told apart from.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from treestep.teach.judge import Result
from treestep.teach.practice.mistakes import Mistake
from treestep.trees.candidate import Candidate
from treestep.trees.criterion import ENTROPY, GAIN_RATIO, GINI, SQUARED_ERROR, Criterion
from treestep.trees.summary import Summary

_BASES: dict[Mistake | None, float] = {Mistake.NATURAL_LOG: math.e, Mistake.LOG_TEN: 10}
_ALL = 300  # decimals: no rounding


@dataclass(frozen=True)
class Habit:
    """The decimals that someone keeps at each stage."""

    shares: int = _ALL
    terms: int = _ALL
    impurities: int = _ALL
    weights: int = _ALL
    products: int = _ALL


EXACT = Habit()
_HABITS = [Habit(*kept) for d in (2, 3) for kept in product((d, _ALL), repeat=5)]


def result(work: Callable[[Habit], float], exact: float | None = None) -> Result:
    """Rounding that wrecks the result, as two decimals do to tiny numbers, is not sensible."""
    value = work(EXACT) if exact is None else exact
    most = Result(value).leeway
    rounded = {x for x in map(work, _HABITS) if 0 < abs(x - value) <= most}
    return Result(value, tuple(sorted(rounded)))


def _gini(group: Summary, slip: Mistake | None, habit: Habit) -> float:
    purity = sum(_rounded(p * p, habit.terms) for p in _shares(group, habit) if p)
    return purity if slip is Mistake.NO_ONE_MINUS else 1 - purity


def _entropy(group: Summary, slip: Mistake | None, habit: Habit) -> float:
    terms = (p * math.log(p, _BASES.get(slip, 2)) for p in _shares(group, habit) if p)
    total = sum(_rounded(term, habit.terms) for term in terms)
    return total if slip is Mistake.NO_MINUS else 0 - total


def _squared_error(group: Summary, slip: Mistake | None, habit: Habit) -> float:
    total = group.impurity * group.n
    slips: dict[Mistake | None, float] = {
        Mistake.NOT_AVERAGED: total,
        Mistake.N_MINUS_ONE: total / (group.n - 1) if group.n > 1 else 0.0,
        Mistake.ROOT: group.impurity**0.5,
    }
    return slips.get(slip, group.impurity)


# The criteria whose usual mistakes are known, and how each is worked out with them.
_KNOWN = {
    GINI: (_gini, (Mistake.NO_ONE_MINUS, Mistake.NOT_SQUARED)),
    ENTROPY: (_entropy, (Mistake.NO_MINUS, Mistake.NATURAL_LOG, Mistake.LOG_TEN)),
    SQUARED_ERROR: (
        _squared_error,
        (Mistake.NOT_AVERAGED, Mistake.N_MINUS_ONE, Mistake.ROOT, Mistake.NOT_SQUARED),
    ),
}
_KNOWN[GAIN_RATIO] = _KNOWN[ENTROPY]


def mistakes_in_a_leaf(criterion: Criterion) -> tuple[Mistake, ...]:
    return _KNOWN[criterion][1] if criterion in _KNOWN else ()


def impurity(criterion: Criterion, group: Summary, slip: Mistake | None, habit: Habit) -> float:
    return _impurity(criterion, group, slip, habit.shares, habit.terms)


@lru_cache(maxsize=256)  # many habits differ only in later stages
def _impurity(
    criterion: Criterion, group: Summary, slip: Mistake | None, shares: int, terms: int
) -> float:
    if slip is Mistake.NOT_SQUARED:
        return 0.0  # shares add up to 1, and errors about a mean to 0
    habit = Habit(shares, terms)
    if criterion in _KNOWN:
        return _KNOWN[criterion][0](group, slip, habit)
    if criterion.numeric:
        return group.impurity
    return float(criterion.impurity(np.array(_shares(group, habit)), np.array(1.0)))


def weighted(
    criterion: Criterion,
    children: Sequence[Summary],
    total: float,
    slip: Mistake | None,
    habit: Habit,
) -> float:
    children = [child for child in children if child.n_rows]
    weights = [child.n / total for child in children]
    if slip is Mistake.UNWEIGHTED:
        weights = [1 / len(children)] * len(children)
    elif slip is Mistake.SWAPPED_WEIGHTS:
        weights.reverse()
    impurities = (_rounded(impurity(criterion, g, slip, habit), habit.impurities) for g in children)
    return sum(
        _rounded(_rounded(weight, habit.weights) * x, habit.products)
        for weight, x in zip(weights, impurities, strict=True)
    )


def gain(criterion: Criterion, trial: Candidate, slip: Mistake | None, habit: Habit) -> float:
    before = _rounded(impurity(criterion, trial.known, slip, habit), habit.impurities)
    return before - weighted(criterion, trial.children, trial.known.n, slip, habit)


def split_information(trial: Candidate, habit: Habit) -> float:
    """The entropy of the branches' sizes, as if they were classes."""
    sizes = trial.known._replace(value=trial.sizes)
    return _rounded(impurity(ENTROPY, sizes, None, habit), habit.impurities)


def _shares(group: Summary, habit: Habit) -> list[float]:
    return [_rounded(n / group.n, habit.shares) for n in group.value]


def _rounded(x: float, decimals: int) -> float:
    """Halves go up, as at school."""
    return x if decimals == _ALL else round(x * (1 + 1e-12), decimals)
