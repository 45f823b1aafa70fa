"""The candidates at one node, for people to read: ranked, scanned, or tried by hand.

All are scored by `search.score`, as in growth.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.trees import c45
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

BEHIND = 16  # more than any gain: puts a candidate with too small a child behind all the others

Parts = tuple[Summary, tuple[Summary, ...], float]  # the rows scored, the children, and the blanks


@dataclass(frozen=True)
class Candidate:
    """One question at one node, with every quantity that a hand calculation passes through."""

    question: Question
    node: Summary
    sizes: tuple[float, ...]  # of the children
    weighted_impurity: float
    gain: float
    improve: float  # rows scored × gain: the ranking's order, unless there is a final
    tie: float  # scores at this node that differ by less are equal
    forbidden_by: Stop | None  # the rule that keeps automatic growth from making this split
    count_rows: Callable[[], Parts] = field(compare=False, repr=False)  # slow, so not done at once
    rank: int | None = None  # in a ranking, from 1; tied candidates share one
    tied: bool = False
    n_cuts: int = 0  # under `threshold_penalty`: the thresholds that its column got to try
    average_gain: float | None = None  # in a final: the finalists' average `net_gain`

    @property
    def penalty(self) -> float:
        return float(c45.penalty(self.n_cuts, self.node.n))

    @property
    def net_gain(self) -> float:
        """What a final compares: the gain, times the share of rows scored, less any penalty."""
        return self.improve / self.node.n - self.penalty

    @property
    def parts(self) -> tuple[float, ...]:
        """The sizes, and then that of the skipped blanks, if any stay at the node."""
        staying = (max(self.node.n - sum(self.sizes), 0),) if self.question.blanks == "stay" else ()
        return self.sizes + staying

    @property
    def split_information(self) -> float:
        return float(c45.split_information(np.array(self.parts)))

    @property
    def gain_ratio(self) -> float:
        return float(c45.gain_ratio(self.net_gain, self.split_information))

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


NO_SCAN = Scan(np.empty(0), np.empty(0), np.empty(0, dtype=bool))


def ranking(level: Level, closed: Stop | None, every: bool, limit: int | None) -> list[Candidate]:
    """At a level of one node: each column's best candidate, or `every` one, best first.

    `closed` is the reason against every split of the node, if there is one.
    """
    listing, scored = Listing(level, every), partial(merit, level)
    n_cuts = np.zeros((len(level.data.features), 1), dtype=int)
    if every:
        batches = listing.top(scored, limit)
    else:
        batches, n_cuts = listing.leaders_by_column(scored)
    if not batches:
        return []
    cuts = Cuts.joined(batches)
    listed = np.arange(len(cuts.node)) if every else winners(cuts, cuts.column)
    order, rank = ranks(cuts.gain[listed], precedence(cuts)[listed])
    tied, chosen = np.bincount(rank)[rank] > 1, listed[order[:limit]]
    splits, swapped = listing.questions(cuts.pick(chosen))

    data, node = level.data, level.summary.one(0)
    count_rows, tie = partial(_parts, data, level.settings, level.rows, node), tie_at(level)
    found = []
    for i, (sizes, impurity, removed, stop) in enumerate(_facts(level, batches, chosen)):
        question = splits.question(data, i)
        if len(sizes) < question.n_branches:  # those without rows were not scored
            sizes = [child.n for child in count_rows(splits, i)[1]]
        found.append(
            Candidate(
                question=question,
                node=node,
                sizes=tuple(sizes[::-1] if swapped[i] else sizes),
                weighted_impurity=impurity,
                gain=removed / sum(sizes),
                improve=removed,
                tie=tie,
                forbidden_by=closed or stop,
                count_rows=partial(count_rows, splits, i),
                rank=rank.item(i),
                tied=tied.item(i),
                n_cuts=n_cuts.item(splits.column.item(i)),
            )
        )
    return found


def _facts(level: Level, batches: list[Cuts], chosen: Ints) -> list[Any]:
    """For `chosen` places in the batches: sizes, weighted impurity, rows × gain and objection."""
    facts: dict[int, Any] = {}
    first = 0
    for batch in batches:
        own = chosen[(chosen >= first) & (chosen < first + len(batch.node))]
        if len(own):
            cuts = batch.pick(own - first)
            children, after, improve = outcome(level, cuts)
            sizes = (np.concatenate([child.n for child in children]) / level.scale).T.tolist()
            stops = objections(level, cuts, children, improve)
            rows = zip(sizes, after.tolist(), improve.tolist(), stops, strict=True)
            facts |= zip(own.tolist(), rows, strict=True)
        first += len(batch.node)
    return [facts[i] for i in chosen.tolist()]


def scan(level: Level) -> Scan:
    """At a level of one node and one column. Multiple choice has no thresholds."""
    block = level.blocks[0]
    if block.unordered or not (batches := Listing(level).top(partial(merit, level))):
        return NO_SCAN
    (cuts,) = batches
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


def judge(
    level: Level, questions: list[Question], exact: bool = False
) -> tuple[Splits, Floats, list[Stop | None]]:
    """Score one question at each node. Gives them complete, with rows × gain and any objection.

    NO_CANDIDATES is for a question that sends all rows one way, or leaves some without a branch.
    """
    given = Given(level, questions)
    blanks_to, improve = np.zeros(level.size, dtype=int), np.zeros(level.size)
    stops = np.full(level.size, None)
    for cuts in given.cuts():
        cuts = score(level, cuts, limits=False)
        node, gain = cuts.node, cuts.gain[0]
        blanks_to[node] = np.ravel(cuts.blanks_to)
        improve[node] = level.improve(node, _unless_negligible(gain))
        stops[node] = objections(level, cuts, cuts.settled(level.sums_of(node)), improve[node])
        stops[node[gain == -np.inf]] = Stop.NO_CANDIDATES
    return given.splits(blanks_to, exact), improve, stops.tolist()


def unanswerable(question: Question) -> TreestepError:
    if question.branches:
        needs = "every level here needs a branch, and two branches need rows"
        return TreestepError(f"“{question}” does not fit this node: {needs}.")
    return TreestepError(f"“{question}” splits nothing: every row here gives the same answer.")


def merit(level: Level, cuts: Cuts) -> Cuts:
    """As `score`, but those with too small a child are listed too, after the others."""
    within = score(level, cuts)
    if not level.settings.limits_leaves:
        return within
    free, allowed = score(level, cuts, limits=False), within.gain > -np.inf
    gain = np.where(allowed, within.gain, free.gain - BEHIND)
    return cuts.scored(gain, np.where(allowed, within.blanks_to, free.blanks_to))


def ranks(gain: Floats, precedence: Ints) -> tuple[Ints, Ints]:
    """The order, best first, and in that order the ranks."""
    by_gain = np.argsort(-gain)
    drops = np.append(True, -np.diff(gain[by_gain]) > TIE)
    rank = np.maximum.accumulate(drops * np.arange(1, len(gain) + 1))
    return by_gain[np.lexsort((precedence[by_gain], rank))], rank


def outcome(level: Level, cuts: Cuts) -> tuple[list[Sums], Floats, Floats]:
    """Of picks by `merit`: their children, their weighted impurity and their rows × gain."""
    children = cuts.settled(level.sums_of(cuts.node))
    after = weighted_impurity([c.n for c in children], [level.impurity(c) for c in children])[0]
    gain = _unless_negligible(np.where(cuts.gain > -1, cuts.gain, cuts.gain + BEHIND))
    return children, _unless_negligible(after) * level.unit, level.improve(cuts.node, gain)


def objections(
    level: Level, cuts: Cuts, children: list[Sums], improve: Floats
) -> list[Stop | None]:
    """For each candidate, the first rule that it breaks."""
    too_few = level.settings.min_cases and c45.too_few_cases(level, cuts, children)[0]
    broken = {
        Stop.MIN_SAMPLES_LEAF: level.too_few(children, level.least_rows)[0],
        Stop.MIN_WEIGHT_FRACTION_LEAF: level.too_light(children, cuts.node)[0],
        Stop.MIN_CASES: np.full(len(improve), too_few, dtype=bool),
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
    n_blank = float(data.fit_weight[rows[np.isnan(x)]].sum())
    answer, known = splits.answer(np.full(len(rows), i), x).astype(np.intp), node
    if answer.min() < 0:
        rows, answer = rows[answer >= 0], answer[answer >= 0]
        known = summarise(data, settings.measure, rows, np.zeros_like(rows), 1).one(0)
    children = summarise(data, settings.measure, rows, answer, n_branches)
    if data.regression:
        children.inherit_means(np.array(node.value))
    return known, tuple(map(children.one, range(n_branches))), n_blank


def tie_at(level: Level) -> float:
    return TIE * float(level.unit[0])


def _unless_negligible(scores: Floats) -> Floats:
    return np.where(scores > TIE, scores, 0)
