"""C4.5's final at one node, for people to read. `c45.final` decides it, as in growth."""

from collections import Counter
from dataclasses import replace

import numpy as np

from treestep.trees import c45
from treestep.trees.arrays.level import Level
from treestep.trees.candidate import BEHIND, Candidate, ranking, ranks
from treestep.trees.criterion import TIE
from treestep.trees.settings import Settings, Stop

_TOO_SMALL = Stop.MIN_SAMPLES_LEAF, Stop.MIN_WEIGHT_FRACTION_LEAF, Stop.MIN_CASES


def finalists(level: Level, closed: Stop | None) -> list[Candidate]:
    """Each column's candidate with the highest gain.

    Those that may win come first, by merit. Then come those that are passed over, those that their
    penalty puts out, and those with too small a child.
    """
    if not (found := ranking(level, None, False, None)):
        return []
    out = np.array([c.forbidden_by in _TOO_SMALL for c in found])
    gain, n_cuts, rows, information = map(
        np.array,
        zip(
            *((c.improve / c.node.n, c.n_cuts, c.node.n, c.split_information) for c in found),
            strict=True,
        ),
    )
    # Those with too small a child have a final of their own, which only puts them in order.
    final = c45.final(level.settings, out.astype(int), gain, n_cuts, rows, information)
    tier = np.select([out, final.drops_out, final.passed_over], [3, 2, 1])
    merit = np.where(tier < 2, final.merit, gain) - BEHIND * tier
    order, rank = ranks(merit, np.array([level.data.column(c.question.feature) for c in found]))
    average = None if tier.min() > 1 else final.average[~out].item(0)
    tied = np.bincount(rank)[rank] > 1
    placed = (
        replace(found[i], rank=place, tied=shared, average_gain=average)
        for i, place, shared in zip(order.tolist(), rank.tolist(), tied.tolist(), strict=True)
    )
    return [replace(c, forbidden_by=closed or _objection(level.settings, c, c)) for c in placed]


def against(
    settings: Settings, finalists: list[Candidate], others: list[Candidate]
) -> list[Candidate]:
    """Any candidates at the same node, with their columns' penalties and what holds them back."""
    by_column = {c.question.feature: c for c in finalists}

    def measured(own: Candidate) -> Candidate:
        rival = by_column.get(own.question.feature, own)
        own = replace(own, n_cuts=rival.n_cuts, average_gain=rival.average_gain)
        return replace(own, forbidden_by=_objection(settings, own, rival))

    return [measured(c) for c in others]


def with_the_rest(
    settings: Settings, finalists: list[Candidate], by_gain: list[Candidate]
) -> list[Candidate]:
    """The finalists, and then every other candidate in the order of gain."""
    asked = {c.question for c in finalists}
    rest = against(settings, finalists, [c for c in by_gain if c.question not in asked])
    shared = Counter(c.rank for c in rest)
    first: dict[int | None, int] = {}
    return finalists + [
        replace(c, rank=first.setdefault(c.rank, place), tied=shared[c.rank] > 1)
        for place, c in enumerate(rest, len(finalists) + 1)
    ]


def _objection(settings: Settings, own: Candidate, finalist: Candidate) -> Stop | None:
    """The first rule that a candidate breaks, given its column's finalist."""
    if own.forbidden_by not in (None, Stop.MIN_IMPURITY_DECREASE):
        return own.forbidden_by
    if own.n_cuts and own.net_gain <= TIE:
        return Stop.THRESHOLD_PENALTY
    if own.improve < finalist.improve - 2 * own.tie * own.node.n:
        return Stop.OUTGAINED
    average = own.average_gain if settings.measure.by_ratio else None
    if average is not None and c45.is_below(own.net_gain, average):
        return Stop.BELOW_AVERAGE
    return own.forbidden_by
