"""Step 3: score every candidate question, and take the best.

A question deals a node's rows to its children. Its score is their weighted impurity J, and its gain
is the node's own impurity less J. Say that 3 yes and 2 no (Gini 0.48) are dealt into 1 yes and 2 no
(0.444) and 2 yes (0). Then J = (3 × 0.444 + 2 × 0) / 5 = 0.267, and the gain is 0.213.

All the nodes of one depth, a `Level`, are searched together. Candidates come in batches, `Cuts`,
and a group of rows is known by its `Sums`: its size `n` and the count of each class. So each line
here, which reads as if for one candidate, works on thousands at once.
"""

from collections.abc import Sequence
from functools import partial, reduce
from operator import add, iadd, mul
from typing import Any

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.trees import c45
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level, Sums
from treestep.trees.arrays.listing import Listing
from treestep.trees.arrays.splits import Splits
from treestep.trees.criterion import TIE
from treestep.trees.lottery import Lottery
from treestep.trees.question import NO, STAY, UNSEEN, YES


def best_splits(level: Level, lottery: Lottery | None = None) -> tuple[Ints, Splits, Floats]:
    """The nodes that a split helps, the best question of each, and its rows × gain."""
    candidates = Listing(level)
    if level.settings.has_final or lottery:
        leaders, merit = finalists(level, candidates, lottery)
    else:  # Score them all. Keep those that gain something, and that none before them has beaten.
        leaders = candidates.leaders_by_node(partial(score, level))
        merit = leaders.gain
    best = leaders.pick(winners(leaders, leaders.node, merit))
    improve = level.improve(best.node, best.gain)  # rows × gain
    if not (enough := gains_enough(level, improve)).all():
        best, improve = best.pick(np.flatnonzero(enough)), improve[enough]
    questions, _ = candidates.questions(best)
    return best.node, questions, improve


def finalists(level: Level, candidates: Listing, lottery: Lottery | None) -> tuple[Cuts, Floats]:
    """For C4.5 or a forest: each column's candidate of highest gain, if it may win; its merit."""
    batches, n_cuts = candidates.leaders_by_column(partial(score, level))
    leaders = Cuts.joined(batches)
    information = np.concatenate([[], *(c45.split_information(c.sizes(level)) for c in batches)])
    chosen = winners(leaders, leaders.column * level.size + leaders.node)
    if lottery:
        chosen = chosen[lottery.admits(level, leaders.pick(chosen))]
    best = leaders.pick(chosen)
    n_cuts, rows = n_cuts[best.column, best.node], level.summary.n.take(best.node)
    final = c45.final(level.settings, best.node, best.gain, n_cuts, rows, information[chosen])
    may_win = np.flatnonzero(~final.drops_out & ~final.passed_over & (best.gain > TIE))
    return best.pick(may_win), final.merit[may_win]


def weighted_impurity(sizes: Sequence[Any], impurities: Sequence[Any]) -> Any:
    """J = Σ n_child · I_child / n: a bigger child counts for more."""
    total = reduce(iadd, map(mul, sizes, impurities))  # a sum, in place: the arrays are large
    total /= reduce(add, sizes)
    return total


def score(level: Level, cuts: Cuts, limits: bool = True) -> Cuts:
    """Give each candidate its gain, I_node − J, and settle where its blanks go.

    The gain is −inf if a child would be empty or, with `limits`, smaller than the settings allow.
    """
    node, impurity = level.sums_of(cuts.node), level.impurities.take(cuts.node)

    def gain(before: Floats, children: list[Sums]) -> Floats:
        after = weighted_impurity([c.n for c in children], [level.impurity(c) for c in children])
        gain = np.subtract(before, after, out=after)
        np.copyto(gain, -np.inf, where=level.too_small(children, cuts.node, cuts.real, limits))
        if limits and level.settings.min_cases:
            np.copyto(gain, -np.inf, where=c45.too_few_cases(level, cuts, children))
        return gain

    with np.errstate(divide="ignore", invalid="ignore"):  # an empty child has no impurity
        if cuts.blank is None:  # the usual case: every row has a value
            return cuts.scored(gain(impurity, cuts.children(node)), np.int8(UNSEEN))
        if level.settings.missing == "skip":
            # Score the rows that have a value. The gain counts for their share of the node, or a
            # column with two known rows would always win.
            known = node - cuts.blank
            share = np.maximum(known.n, 1) / node.n
            best = share * gain(level.impurity(known), cuts.children(known))
            blanks_to: Any = np.int8(STAY)
        elif len(cuts.branches) == 1:
            # Try the blanks on each side. They go to "no", unless "yes" does better.
            no, yes = (gain(impurity, cuts.children(node, side)) for side in (NO, YES))
            best, blanks_to = np.maximum(no, yes), (yes <= no + TIE).view(np.int8)
        else:
            blanks_to = _least_harmed(level, cuts.children(node - cuts.blank), cuts.blank, node)
            best = gain(impurity, cuts.settled(node, blanks_to))
    # A node that has no blank in a column learns nothing about them.
    return cuts.scored(best, np.where(cuts.blank.rows == 0, UNSEEN, blanks_to))


def _least_harmed(level: Level, branches: list[Sums], blank: Sums, node: Sums) -> Ints:
    """Of many branches, the one in which the blanks add least to J; of equals, the last."""

    def term(child: Sums) -> Floats:
        return child.n * level.impurity(child) / node.n

    added = np.array([term(branch + blank) - term(branch) for branch in reversed(branches)])
    return len(branches) - 1 - (added <= added.min(axis=0) + TIE).argmax(axis=0)


def winners(cuts: Cuts, contest: Ints, merit: Floats | None = None) -> Ints:
    """The highest gain wins, which is the lowest weighted impurity; of equals, the first.

    `contest` says whom each candidate is up against: those of its node, or of its column. In a
    final, `merit` takes the place of gain.
    """
    merit = cuts.gain if merit is None else merit
    n_contests = contest.max(initial=0) + 1
    highest = np.full(n_contests, -np.inf)
    np.maximum.at(highest, contest, merit)
    tied = np.flatnonzero(merit >= highest[contest] - TIE)

    contest, place = contest[tied], precedence(cuts)[tied]
    first = np.full(n_contests, 2**62)
    np.minimum.at(first, contest, place)
    return tied[place == first[contest]]


def precedence(cuts: Cuts) -> Ints:
    """The tie rule: the earlier column goes first, and then the lower threshold."""
    return cuts.column * 2**32 + cuts.cut


def gains_enough(level: Level, improve: Floats) -> Bools:
    """Whether rows × gain, as a share of the table, meets `min_impurity_decrease`."""
    return improve / level.data.total_weight >= level.settings.min_impurity_decrease * (1 - 1e-9)
