"""The candidates at one node, for people to read: ranked, scanned, or tried by hand.

All are scored by `search.score`, as in growth.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.given import Given
from treestep.trees.arrays.level import Level, Sums
from treestep.trees.arrays.listing import Listing
from treestep.trees.arrays.splits import Splits
from treestep.trees.arrays.thresholds import Thresholds
from treestep.trees.criterion import TIE
from treestep.trees.dataset import Dataset
from treestep.trees.question import Question
from treestep.trees.search import gains_enough, precedence, score, weighted_impurity, winners
from treestep.trees.settings import Settings, Stop
from treestep.trees.summary import Summary, summarise

_BEHIND = 16  # more than any gain: puts a candidate with too small a child behind all the others

Parts = tuple[Summary, tuple[Summary, ...], float]  # the rows scored, the children, and the blanks


@dataclass(frozen=True)
class Candidate:
    """One question at one node, with every quantity that a hand calculation passes through."""

    question: Question
    node: Summary
    sizes: tuple[float, ...]  # of the children
    weighted_impurity: float
    gain: float
    improve: float  # rows scored × gain: the ranking's order
    tie: float  # scores at this node that differ by less are equal
    forbidden_by: Stop | None  # the rule that keeps automatic growth from making this split
    count_rows: Callable[[], Parts] = field(compare=False, repr=False)  # slow, so not done at once
    rank: int | None = None  # in a ranking, from 1; tied candidates share one
    tied: bool = False

    @cached_property
    def _parts(self) -> Parts:
        return self.count_rows()

    @property
    def known(self) -> Summary:
        """The rows that are scored: all, unless blanks are skipped."""
        return self._parts[0]

    @property
    def children(self) -> tuple[Summary, ...]:
        """In the order of the question's answers."""
        return self._parts[1]

    @property
    def n_blank(self) -> float:
        """The rows with no value in the question's column."""
        return self._parts[2]


class Scan(NamedTuple):
    """Every threshold of one column at a node, lowest first."""

    threshold: Floats
    weighted_impurity: Floats
    allowed: Bools  # by the limits on a leaf's size


def ranking(level: Level, closed: Stop | None, every: bool, limit: int | None) -> list[Candidate]:
    """At a level of one node: each column's best candidate, or `every` one, best first.

    `closed` is the reason against every split of the node, if there is one.
    """
    listing, scored = Listing(level, every), partial(merit, level)
    cuts = listing.top(scored, limit) if every else listing.leaders_by_column(scored)
    if not len(cuts.node):
        return []
    listed = np.arange(len(cuts.node)) if every else winners(cuts, cuts.column)
    order, rank = _ranks(cuts.gain[listed], precedence(cuts)[listed])
    tied = np.bincount(rank)[rank] > 1
    cuts = cuts.pick(listed[order[:limit]])

    splits, swapped = listing.questions(cuts)
    children, after, improve = outcome(level, cuts)
    sizes = np.concatenate([child.n for child in children]) / level.scale
    sizes = np.where(swapped, sizes[::-1], sizes).T.tolist()
    stops = objections(level, cuts.node, children, improve)

    data, node = level.data, level.summary.one(0)
    count_rows, tie = partial(_parts, data, level.settings, level.rows, node), tie_at(level)
    facts = sizes, after.tolist(), improve.tolist(), stops, rank.tolist(), tied.tolist()
    return [
        Candidate(
            question=splits.question(data, i),
            node=node,
            sizes=tuple(size),
            weighted_impurity=impurity,
            gain=removed / sum(size),
            improve=removed,
            tie=tie,
            forbidden_by=closed or stop,
            count_rows=partial(count_rows, splits, i),
            rank=place,
            tied=shared,
        )
        for i, (size, impurity, removed, stop, place, shared) in enumerate(
            zip(*facts, strict=False)
        )
    ]


def scan(level: Level) -> Scan:
    """At a level of one node and one column. Multiple choice has no thresholds."""
    block = level.blocks[0]
    if block.unordered or not len((cuts := Listing(level).top(partial(merit, level))).node):
        return Scan(np.empty(0), np.empty(0), np.empty(0, dtype=bool))
    threshold = Thresholds(level, block).between(cuts)
    real = threshold > -np.inf
    return Scan(threshold[real], outcome(level, cuts)[1][real], cuts.gain[real] > -1)


def trial(level: Level, closed: Stop | None, question: Question) -> Candidate:
    """Any question, at a level of one node."""
    splits, _, (stop,) = judge(level, [question])
    if stop is Stop.NO_CANDIDATES:
        raise unanswerable(question)
    data, node = level.data, level.summary.one(0)
    parts = _parts(data, level.settings, level.rows, node, splits, 0)
    return by_hand(splits.question(data, 0), node, parts, tie_at(level), closed or stop)


def by_hand(
    question: Question, node: Summary, parts: Parts, tie: float, stop: Stop | None
) -> Candidate:
    """The search's sums keep 15 digits of the node's impurity, and a child's may be far smaller.

    What is to be checked by hand takes its digits from the children as they are shown.
    """
    known, children, _ = parts
    sizes = tuple([child.n for child in children])
    after = weighted_impurity(sizes, [child.impurity for child in children])
    gain = known.impurity - after if known.impurity - after > tie else 0.0
    return Candidate(question, node, sizes, after, gain, known.n * gain, tie, stop, lambda: parts)


def judge(level: Level, questions: list[Question]) -> tuple[Splits, Floats, list[Stop | None]]:
    """Score one question at each node. Gives them complete, with rows × gain and any objection.

    NO_CANDIDATES is for a question that leaves a branch without rows, or rows without a branch.
    """
    given = Given(level, questions)
    blanks_to, improve = np.zeros(level.size, dtype=int), np.zeros(level.size)
    stops = np.full(level.size, None)
    for cuts in given.cuts():
        cuts = score(level, cuts, limits=False)
        node, gain = cuts.node, cuts.gain[0]
        blanks_to[node] = np.ravel(cuts.blanks_to)
        improve[node] = level.improve(node, _unless_negligible(gain))
        stops[node] = objections(level, node, cuts.settled(level.sums_of(node)), improve[node])
        stops[node[gain == -np.inf]] = Stop.NO_CANDIDATES
    return given.splits(blanks_to), improve, stops.tolist()


def unanswerable(question: Question) -> TreestepError:
    if question.branches:
        needs = "every level here needs a branch, and every branch a row"
        return TreestepError(f"“{question}” does not fit this node: {needs}.")
    return TreestepError(f"“{question}” splits nothing: every row here gives the same answer.")


def merit(level: Level, cuts: Cuts) -> Cuts:
    """As `score`, but those with too small a child are listed too, after the others."""
    within = score(level, cuts)
    if not level.settings.limits_leaves:
        return within
    free, allowed = score(level, cuts, limits=False), within.gain > -np.inf
    gain = np.where(allowed, within.gain, free.gain - _BEHIND)
    return cuts.scored(gain, np.where(allowed, within.blanks_to, free.blanks_to))


def _ranks(gain: Floats, precedence: Ints) -> tuple[Ints, Ints]:
    """The order, best first, and in that order the ranks."""
    by_gain = np.argsort(-gain)
    drops = np.append(True, -np.diff(gain[by_gain]) > TIE)
    rank = np.maximum.accumulate(drops * np.arange(1, len(gain) + 1))
    return by_gain[np.lexsort((precedence[by_gain], rank))], rank


def outcome(level: Level, cuts: Cuts) -> tuple[list[Sums], Floats, Floats]:
    """Of picks by `merit`: their children, their weighted impurity and their rows × gain."""
    children = cuts.settled(level.sums_of(cuts.node))
    after = weighted_impurity([c.n for c in children], [level.impurity(c) for c in children])[0]
    gain = _unless_negligible(np.where(cuts.gain > -1, cuts.gain, cuts.gain + _BEHIND))
    return children, _unless_negligible(after) * level.unit, level.improve(cuts.node, gain)


def objections(
    level: Level, node: Ints, children: list[Sums], improve: Floats
) -> list[Stop | None]:
    """For each candidate, the first rule that it breaks."""
    broken = {
        Stop.MIN_SAMPLES_LEAF: level.too_few(children, level.least_rows)[0],
        Stop.MIN_WEIGHT_FRACTION_LEAF: level.too_light(children, node)[0],
        Stop.NO_GAIN: improve <= 0,
        Stop.MIN_IMPURITY_DECREASE: ~gains_enough(level, improve),
    }
    return list(first_of(broken))


def first_of(stops: dict[Stop, Bools]) -> Iterator[Stop | None]:
    """For each entry, the first that holds."""
    holds = np.array(list(stops.values()))
    first = np.where(holds.any(axis=0), holds.argmax(axis=0), len(stops))
    return map([*stops, None].__getitem__, first.tolist())


def _parts(
    data: Dataset, settings: Settings, rows: Ints, node: Summary, splits: Splits, i: int
) -> Parts:
    x, n_branches = data.values[splits.column[i]].take(rows), int(splits.n_branches[i])
    n_blank = float(data.weight[rows[np.isnan(x)]].sum())
    answer, known = splits.answer(np.full(len(rows), i), x).astype(np.intp), node
    if answer.min() < 0:
        rows, answer = rows[answer >= 0], answer[answer >= 0]
        known = summarise(data, settings.measure, rows, np.zeros_like(rows), 1).one(0)
    children = summarise(data, settings.measure, rows, answer, n_branches)
    return known, tuple(map(children.one, range(n_branches))), n_blank


def tie_at(level: Level) -> float:
    return TIE * float(level.unit[0])


def _unless_negligible(scores: Floats) -> Floats:
    return np.where(scores > TIE, scores, 0)
