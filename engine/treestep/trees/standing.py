"""Where a question that was tried by hand stands in a ranking."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from treestep.trees.candidate import Candidate
from treestep.trees.settings import Stop

_TOO_SMALL = Stop.MIN_SAMPLES_LEAF, Stop.MIN_WEIGHT_FRACTION_LEAF


def standings(
    ranking: Sequence[Candidate], trials: Sequence[Candidate]
) -> Iterator[tuple[int, int]]:
    """For each trial, how many of the ranking go before it, and the rank that it would have."""
    order = sorted(_order(c, 0) for c in ranking)
    for trial in trials:
        tie = 2 * trial.tie * trial.node.n
        yield bisect_right(order, _order(trial, tie)), bisect_left(order, _order(trial, -tie)) + 1


def _order(candidate: Candidate, nudge: float) -> tuple[bool, float]:
    return candidate.forbidden_by in _TOO_SMALL, nudge - candidate.improve
