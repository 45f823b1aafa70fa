"""A tree as nested if-statements, for each language to spell in its own way.

Every answer is settled here, also those of blanks and of levels that a node never met.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from treestep.trees.features import Feature
from treestep.trees.node import Node
from treestep.trees.question import NO, UNSEEN, Question
from treestep.trees.tree import Tree

PLAIN_DEPTH = 12  # a tree up to this deep is written in the picture's order, yes first


class Condition(NamedTuple):
    """A value meets it by being at most `threshold` or one of `levels`; if `negated`, by not being.

    With neither, it asks only whether there is a value.
    """

    feature: Feature
    blank: bool  # whether a blank meets it
    threshold: float | pd.Timestamp | None = None
    levels: tuple[str, ...] = ()
    negated: bool = False


class Branch(NamedTuple):
    """If `condition`, predict `answer`: a mean, or the place of a class.

    Without an answer it opens a block, one deeper. Without a condition it closes its own block.
    """

    nesting: int
    condition: Condition | None
    answer: Any


def branches(tree: Tree) -> Iterator[Branch]:
    """A node's last child carries on below it, and the others are nested.

    In a deep tree the largest child is the last, so nesting stays within log₂ of the leaves.
    """
    deep = tree.depth > PLAIN_DEPTH
    waiting: list[tuple[Node, int, Condition | None]] = [(tree.node(), 0, None)]
    while waiting:
        node, nesting, condition = waiting.pop()
        if not (question := node.question):
            yield Branch(nesting, condition, node.predicted)
            continue
        if condition:
            yield Branch(nesting, condition, None)
            nesting += 1
        feature = tree.data.feature(question.feature)
        if question.blanks == "stay":
            yield Branch(nesting, Condition(feature, blank=True), node.predicted)
        children, unseen = node.children, node.unseen_branch
        last = max(reversed(children), key=lambda child: child.n_nodes) if deep else children[-1]
        waiting.append((last, nesting, None))
        for branch in reversed(range(len(children))):
            if children[branch] is not last:
                test = _condition(feature, question, branch, unseen)
                waiting.append((children[branch], nesting, test))


def _condition(feature: Feature, question: Question, branch: int, unseen: int) -> Condition:
    """What it takes to go down a branch. `unseen` is the branch of what the node never met."""
    blanks_to = question.blank_answer
    blank = branch == (unseen if blanks_to == UNSEEN else blanks_to)
    if not question.sets:
        assert not isinstance(question.at_most, str)
        return Condition(feature, blank, question.at_most, negated=branch == NO)
    if branch != unseen:
        return Condition(feature, blank, levels=question.sets[branch])
    others = (level for i, levels in enumerate(question.sets) if i != branch for level in levels)
    return Condition(feature, blank, levels=tuple(others), negated=True)


def prediction_name(tree: Tree) -> str:
    return f"predicted {tree.data.target}"
