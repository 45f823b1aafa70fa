"""Where a question that was tried by hand stands in a ranking."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from treestep.trees.candidate import Candidate
from treestep.trees.criterion import TIE
from treestep.trees.settings import Settings, Stop

# What a rule holds back comes after all that may win, in this order.
_TIERS = {
    **dict.fromkeys([Stop.BELOW_AVERAGE, Stop.OUTGAINED], 1),
    Stop.THRESHOLD_PENALTY: 2,
    **dict.fromkeys([Stop.MIN_SAMPLES_LEAF, Stop.MIN_WEIGHT_FRACTION_LEAF, Stop.MIN_CASES], 3),
}


def standings(
    settings: Settings, ranking: Sequence[Candidate], trials: Sequence[Candidate]
) -> Iterator[tuple[int, int]]:
    """For each trial, how many of the ranking go before it, and the rank that it would have."""

    def order(c: Candidate, ties: int = 0) -> tuple[int, float]:
        tier = _TIERS.get(c.forbidden_by, 0) if c.forbidden_by else 0
        if settings.has_final and tier < 2:
            return tier, ties * TIE - (c.gain_ratio if settings.measure.by_ratio else c.net_gain)
        return tier, ties * c.tie * c.node.n - c.improve

    listed = sorted(map(order, ranking))
    for trial in trials:
        yield bisect_right(listed, order(trial, 2)), bisect_left(listed, order(trial, -2)) + 1
