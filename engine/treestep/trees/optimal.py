"""The best possible tree of depth 2.

Below the root, the greedy choice is the best one, as nothing follows it. So it is enough to try
every question at the root, split its two children greedily, and keep the question that ends best.
"""

from dataclasses import replace

import numpy as np

from treestep.base.arrays import Floats
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.trees.arrays.level import Level, least_weight
from treestep.trees.arrays.sorting import BLANK
from treestep.trees.arrays.splits import Splits
from treestep.trees.arrays.stack import stacked
from treestep.trees.arrays.threads import chunks
from treestep.trees.criterion import ENTROPY, TIE
from treestep.trees.growth import is_open, open_leaves
from treestep.trees.question import ALL_SETS_UP_TO, NO, STAY, YES, Question
from treestep.trees.search import best_splits
from treestep.trees.settings import in_rows
from treestep.trees.summary import Summary, summarise
from treestep.trees.tree import Tree

MOST_STEPS = 500_000_000  # root questions × rows × columns × classes
_BATCH_CELLS = 200_000


def impurity_left(tree: Tree) -> float:
    """The leaves' impurities, weighted by their sizes: the root's, less what the splits remove."""
    root = tree.node().summary
    left = root.impurity - float(tree._nodes.improve.sum()) / root.n
    return left if left > TIE * root.impurity else 0.0


def depth_two_root(tree: Tree) -> Tree:
    """A CART root that may grow two levels. Limits on size hold; rules about gain do not."""
    measure = tree.settings.measure
    return tree.restart(
        algorithm="cart",
        criterion=(ENTROPY if measure.by_ratio else measure).key,
        max_depth=2,
        max_leaf_nodes=None,
        min_impurity_decrease=0.0,
        ccp_alpha=0.0,
        ccp_cost="impurity",
    )


def best_depth_two(tree: Tree, progress: Progress | None = None) -> Tree:
    """The tree of two levels with the least `impurity_left`. A tie goes to the greedier root."""
    root = depth_two_root(tree)
    data, settings, summary = root.data, root.settings, root._nodes.summary
    if not len(open_leaves(root._nodes, settings)):
        return root
    level = Level.sorted(data, settings, summary, data.rows)
    _need_small(level)
    questions = _root_questions(root)
    removed = np.zeros(len(questions))
    for batch in chunks(len(removed), _BATCH_CELLS // max(data.values.size, 1)):
        if progress:
            progress(batch.start / len(removed))
        removed[batch] = _removed_by(level, Splits.asking(data, questions[batch]))
    tie = TIE * summary.n[0] * level.unit[0]
    if removed.max(initial=0) <= tie:
        return root
    best = int(np.argmax(removed >= removed.max() - tie))
    return root.split("", questions[best]).grow()


def _need_small(level: Level) -> None:
    """Refuse, before any search, a table on which it would be slow or not exact."""
    data, n_questions, n_sets = level.data, 0, 0
    n_levels = np.zeros(len(data.features), dtype=int)
    for block in level.blocks:
        blanks = block.ranks[:, -1] == BLANK
        n_values = (block.ranks[:, 1:] != block.ranks[:, :-1]).sum(axis=1) + 1 - blanks
        cuts = np.maximum(n_values - 1, 0)
        if block.unordered:
            n_levels[block.columns] = n_values
            cuts = 2 ** np.minimum(cuts, ALL_SETS_UP_TO - 1) - 1
        n_sets += int(cuts.sum()) * block.unordered
        both_ways = blanks & (level.settings.missing == "best_side")
        n_questions += int((cuts + both_ways * (cuts + 1)).sum())
    steps = n_questions * (data.values.size + 2 * n_sets) * max(len(data.classes), 2)
    if steps > MOST_STEPS:
        raise TreestepError(
            f"This table is too large for the exact search: each of its {n_questions:,} root "
            f"questions needs a search of {len(data.y):,} rows. That is {steps / 1e6:,.0f} million "
            f"steps (questions × rows × columns × classes); the limit is {MOST_STEPS / 1e6:,.0f} "
            "million."
        )
    if n_levels.max(initial=0) > ALL_SETS_UP_TO:
        raise TreestepError(
            f"The exact search tries every set of up to {ALL_SETS_UP_TO} levels, and "
            f"“{data.features[n_levels.argmax()].name}” has {n_levels.max():,}."
        )


def _root_questions(root: Tree) -> list[Question]:
    """Every candidate, best first. Then those with blanks again, with the blanks' worse side."""
    questions = [candidate.question for candidate in root.node().ranking(every=True)]
    either = [q for q in questions if q.blank_answer >= 0 and not q.asks_if_missing]
    return questions + [replace(q, blanks="no" if q.blanks == "yes" else "yes") for q in either]


def _removed_by(root: Level, questions: Splits) -> Floats:
    """Rows × impurity that each root question and its children's best splits remove together.

    Each question gets its own copy of the table, so that all the children fit in one level.
    """
    data, settings, copies = root.data, root.settings, len(questions.column)
    table = stacked([data] * copies)
    copy, row = np.divmod(table.rows, len(data.y))
    side = np.full(len(table.y), STAY, dtype=np.int8)
    side[table.rows] = questions.answer(copy, questions.values(data, copy, row))
    rows = np.concatenate([np.flatnonzero(side == answer) for answer in (YES, NO)])
    copy = rows // len(data.y)
    child = copy + copies * side[rows].astype(np.intp)  # the yes children, then the no children
    scored = summarise(table, settings.measure, rows, copy, copies)
    children = summarise(table, settings.measure, rows, child, 2 * copies)

    on_copies = replace(  # a limit that is a share of the table is a share of one copy
        settings,
        min_samples_leaf=in_rows(settings.min_samples_leaf, len(data.rows)),
        min_weight_fraction_leaf=settings.min_weight_fraction_leaf / copies,
    )
    blocks = [block.regrouped(side, 2, len(rows)) for block in table.presorted.blocks]
    helped, _, improve = best_splits(Level(table, on_copies, children, rows, blocks))
    may_split = is_open(data, settings, children, np.ones(2 * copies, dtype=int))
    left = _total(children) - may_split * np.bincount(helped, improve, 2 * copies)
    too_small = (children.n_rows < root.least_rows) | (children.n < least_weight(data, settings))
    return _total(scored) - np.where(too_small, np.inf, left).reshape(2, copies).sum(axis=0)


def _total(groups: Summary) -> Floats:
    return groups.n * groups.impurity
