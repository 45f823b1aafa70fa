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
    if block.unordered:
        return []
    runs = _runs(level.data.values[block.columns[0]].take(block.rows[0]), most)
    if not (batches := listing.leaders_by_run(partial(candidate.merit, level), runs)):
        return []
    (cuts,) = batches
    cuts = cuts.pick(np.sort(winners(cuts, runs.take(cuts.cut))))
    splits, _ = listing.questions(cuts)
    children, _, improve = candidate.outcome(level, cuts)
    stops = candidate.objections(level, cuts, children, improve)
    node, data, tie = level.summary.one(0), level.data, candidate.tie_at(level)
    return [
        candidate.by_hand(splits.question(data, i), node, parts, tie, closed or stop)
        for i, (parts, stop) in enumerate(zip(_parts(level, splits), stops, strict=True))
    ]


def _runs(x: Floats, most: int) -> Ints:
    """For the cut after each sorted value. No run is long, either in cuts or along the axis."""
    known = x[~np.isnan(x)] / 2  # halves cannot overflow
    runs = np.cumsum(np.append(False, x[1:] != x[:-1]))[: len(known)]
    if len(known) and runs[-1] > most:
        along, half = (known - known[0]) / (known[-1] - known[0] or 1), most // 2
        runs = runs * half // (runs[-1] + 1) + (along * (half - 1)).astype(int)
    # The cut after the last value asks whether there is one.
    return np.append(runs[:-1], np.full(len(x) - len(runs[:-1]), most + 1))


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
