"""The candidates at one node, best first, scored as growth scores them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treestep.trees.arrays import Bools, Floats, Ints, each, run_starts
from treestep.trees.cuts import Cuts, score, sides
from treestep.trees.impurity import TIE, weighted_impurity
from treestep.trees.level import Level
from treestep.trees.question import Question, decode
from treestep.trees.search import Source, candidates_of
from treestep.trees.settings import Stop
from treestep.trees.sorting import Block
from treestep.trees.splits import Splits
from treestep.trees.thresholds import Thresholds

_BEHIND = 16  # more than any gain: puts a candidate with too small a child behind all the others


@dataclass(frozen=True)
class Candidate:
    question: Question
    weighted_impurity: float
    gain: float
    n_left: float
    n_right: float
    improve: float  # rows scored × gain: the ranking's order
    rank: int  # from 1; tied candidates share one
    tied: bool
    forbidden_by: Stop | None


class Scored(NamedTuple):
    """Candidates as arrays."""

    column: Ints
    lane: Ints
    cut: Ints
    blank: Ints
    merit: Floats  # what they are ordered by
    allowed: Bools  # by the limits on a leaf's size
    weighted_impurity: Floats
    improve: Floats
    n_left: Floats
    n_right: Floats
    fewest_rows: Floats


class Scan(NamedTuple):
    """Every threshold of one column at a node, lowest first."""

    threshold: Floats
    weighted_impurity: Floats
    allowed: Bools  # by the limits on a leaf's size


class Ranked(NamedTuple):
    scored: Scored
    splits: Splits
    rank: Ints
    tied: Bools

    def candidate(self, level: Level, i: int, forbidden_by: Stop | None) -> Candidate:
        s = self.scored
        n_left, n_right, improve = float(s.n_left[i]), float(s.n_right[i]), float(s.improve[i])
        return Candidate(
            decode(level.data, self.splits, i),
            float(s.weighted_impurity[i]),
            improve / (n_left + n_right),
            n_left,
            n_right,
            improve,
            int(self.rank[i]),
            bool(self.tied[i]),
            forbidden_by,
        )


def rank(level: Level, every: bool, limit: int | None) -> Ranked | None:
    """Rank each column's best candidate, or `every` one; None if there is none."""
    sources = [candidates_of(level, block, every) for block in level.blocks]
    batches = each(lambda source: _scored(source, every, limit), sources, level.cells)
    found = [(i, batch) for i, own in enumerate(batches) for batch in own]
    if not found:
        return None
    source = np.repeat([i for i, _ in found], [len(batch.cut) for _, batch in found])
    s = Scored._make(map(np.concatenate, zip(*(batch for _, batch in found), strict=True)))

    order = np.argsort(-s.merit)
    tie_group = np.empty_like(order)
    tie_group[order] = np.append(0, -np.diff(s.merit[order]) > TIE).cumsum()
    order = np.lexsort((s.cut, s.column, tie_group))
    if not every:
        order = order[np.sort(np.unique(s.column[order], return_index=True)[1])]
    first = run_starts(tie_group[order])
    place = np.maximum.accumulate(np.where(first, np.arange(len(order)), 0))
    tied = np.bincount(place)[place] > 1

    order = order[:limit]
    back = source[order].argsort(kind="stable").argsort()
    parts = [
        sources[i].splits(s.lane[own], np.zeros_like(own), s.cut[own], s.blank[own])
        for i in range(len(sources))
        if len(own := order[source[order] == i])
    ]
    splits = Splits.concat([splits for splits, _ in parts]).take(back)
    swap = np.concatenate([swap for _, swap in parts])[back]
    s = Scored._make(array[order] for array in s)
    n_yes, n_no = np.where(swap, (s.n_right, s.n_left), (s.n_left, s.n_right))
    return Ranked(s._replace(n_left=n_yes, n_right=n_no), splits, place[:limit] + 1, tied[:limit])


def scan(level: Level) -> Scan:
    """For a level of one node and one column. Multiple choice has no thresholds."""
    source = Thresholds(level, level.blocks[0])
    batches = [] if source.block.unordered else _scored(source, every=True, limit=None)
    if not batches:
        return Scan(np.empty(0), np.empty(0), np.empty(0, dtype=bool))
    s = Scored._make(map(np.concatenate, zip(*batches, strict=True)))
    threshold = source.between(s.lane, s.cut)
    real = threshold > -np.inf
    return Scan(threshold[real], s.weighted_impurity[real], s.allowed[real])


def _scored(source: Source, every: bool, limit: int | None) -> list[Scored]:
    """Score all candidates, and work out the details of those that can make the list."""
    level, batches = source.level, []
    best_of_lane = np.full(len(source.block.columns), -np.inf)
    for cuts in source.cuts():
        merit = _merit(level, cuts)[0]
        floor: Floats | float = -np.inf
        if not every and cuts.lane.ndim == 2:  # a lane to each row of the grid
            best_of_lane = np.maximum(best_of_lane, merit.max(axis=1))
            floor = best_of_lane[cuts.lane]
        elif not every:
            np.maximum.at(best_of_lane, cuts.lane, merit.max(axis=0))
            floor = best_of_lane[cuts.lane]
        elif limit is not None and merit.size > limit:
            floor = np.partition(merit, -limit, axis=None)[-limit]
        keep = np.flatnonzero(merit > floor - TIE)
        if len(keep):
            batches.append(_details(level, source.block, cuts.pick(keep)))
    return batches


def _merit(level: Level, cuts: Cuts) -> tuple[Floats, Ints]:
    gain, blank = score(level, cuts)
    if not level.settings.limits_leaves:
        return gain, blank
    unlimited, its_blank = score(level, cuts, limits=False)
    allowed = gain > -np.inf
    return np.where(allowed, gain, unlimited - _BEHIND), np.where(allowed, blank, its_blank)


def _details(level: Level, block: Block, cuts: Cuts) -> Scored:
    merit, blank = _merit(level, cuts)
    allowed = merit > -1
    gain = np.where(allowed, merit, merit + _BEHIND)
    left, right = sides(level, cuts, blank)
    after = weighted_impurity(
        level.impurity(left.target, left.n), left.n, level.impurity(right.target, right.n), right.n
    )
    arrays = (
        blank,
        merit,
        allowed,
        np.where(after > TIE, after, 0) * level.unit,
        np.where(gain > TIE, gain, 0) * level.unit * level.nodes.n,
        left.n / level.scale,
        right.n / level.scale,
        np.minimum(left.rows, right.rows),
    )
    flat = (np.broadcast_to(array, merit.shape)[0] for array in arrays)
    return Scored(block.columns[cuts.lane], cuts.lane, cuts.cut, *flat)
