"""Many thresholds of one column at a node, each worked out as if it were tried by hand.

Rows between two neighbouring thresholds answer all of them alike. So they are summarised once, and
each child is a union of such stretches.
"""

from functools import partial

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.trees import candidate
from treestep.trees.arrays.level import Level
from treestep.trees.arrays.listing import Listing
from treestep.trees.arrays.splits import Splits
from treestep.trees.arrays.thresholds import Thresholds
from treestep.trees.candidate import Candidate, Parts
from treestep.trees.question import NO, STAY, YES
from treestep.trees.search import winners
from treestep.trees.settings import Stop
from treestep.trees.summary import summarise, united


def trials(level: Level, closed: Stop | None, most: int) -> list[Candidate]:
    """At a level of one node and one column, lowest first; "is missing" comes last.

    Of more than `most`, the best of each run of neighbours stands for it, so the best is there.
    """
    block, listing = level.blocks[0], Listing(level)
    if block.unordered or not (batches := listing.top(partial(candidate.merit, level))):
        return []
    (cuts,) = batches
    if len(cuts.node) > most:
        runs = _runs(Thresholds(level, block).between(cuts), most)
        cuts = cuts.pick(np.sort(winners(cuts, runs)))
    splits, _ = listing.questions(cuts)
    children, _, improve = candidate.outcome(level, cuts)
    stops = candidate.objections(level, cuts, children, improve)
    node, data, tie = level.summary.one(0), level.data, candidate.tie_at(level)
    return [
        candidate.by_hand(splits.question(data, i), node, parts, tie, closed or stop)
        for i, (parts, stop) in enumerate(zip(_parts(level, splits), stops, strict=True))
    ]


def _runs(thresholds: Floats, most: int) -> Ints:
    """A number for each run. None is long, either in cuts or along the axis."""
    n, half = len(thresholds), most // 2
    real = thresholds[thresholds > -np.inf] / 2  # halves cannot overflow
    along = (real - real[0]) / (real[-1] - real[0] or 1)
    runs = np.arange(len(real)) * half // n + (along * (half - 1)).astype(int)
    return np.append(runs, [most] * (n - len(real))).astype(int)


def _parts(level: Level, splits: Splits) -> list[Parts]:
    data, measure, rows = level.data, level.settings.measure, level.rows
    x, n = data.values[splits.column[0]].take(rows), len(splits.column)
    edges = splits.threshold[splits.threshold > -np.inf]
    stretch = np.where(np.isnan(x), len(edges) + 1, edges.searchsorted(x))
    sample = np.empty(stretch.max() + 1)  # one value of each stretch answers for it
    sample[stretch] = x
    stretches = summarise(data, measure, rows, stretch, len(sample))
    answers = splits.answer(np.arange(n).repeat(len(sample)), np.tile(sample, n)).reshape(n, -1)
    yes, no = (united(data, measure, stretches, answers == side) for side in (YES, NO))
    known = level.summary
    if (answers == STAY).any():
        known = united(data, measure, stretches, answers[:1] != STAY)
    shared = known.one(0), stretches.n[np.isnan(sample)].sum().item()
    return [(shared[0], (yes.one(i), no.one(i)), shared[1]) for i in range(n)]
