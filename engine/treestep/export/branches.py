"""A tree as nested if-statements, for each language to spell in its own way.

Every answer is settled here, also those of blanks and of levels that a node never met.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from treestep.trees.features import Feature
from treestep.trees.model import Model
from treestep.trees.node import Node

PLAIN_DEPTH = 12  # a tree up to this deep is written in the picture's order, yes first


@dataclass(frozen=True)
class Condition:
    """A value meets it by being at most `threshold` or one of `levels`; if `negated`, by not being.

    With neither, it asks only whether there is a value.
    """

    feature: Feature
    blank: bool  # whether a blank meets it
    threshold: float | pd.Timestamp | None = None
    levels: tuple[str, ...] = ()
    negated: bool = False

    def opposite(self) -> "Condition":
        return replace(self, blank=not self.blank, negated=not self.negated)


class Branch(NamedTuple):
    """If `condition`, predict as node `answer` does.

    Without an answer it opens a block, one deeper. Without a condition it closes its own block.
    """

    nesting: int
    condition: Condition | None
    answer: int | None


def branches(tree: Model) -> Iterator[Branch]:
    """One child of each node is nested, and the other carries on below it.

    In a deep tree the smaller child is the nested one, so nesting stays within log₂ of the leaves.
    """
    left, sizes = tree.nodes.left.tolist(), _sizes(tree)
    deep = tree.depth > PLAIN_DEPTH
    waiting = [(0, 0)]
    while waiting:
        node, nesting = waiting.pop()
        if left[node] < 0:
            yield Branch(nesting, None, node)
            continue
        condition, stays = _yes(Node(tree, node))
        inner, onward = left[node], left[node] + 1
        if deep and sizes[inner] > sizes[onward]:
            inner, onward, condition = onward, inner, condition.opposite()
        if stays:
            yield Branch(nesting, Condition(condition.feature, blank=True), node)
            condition = replace(condition, blank=False)
        waiting.append((onward, nesting))
        if left[inner] < 0:
            yield Branch(nesting, condition, inner)
        else:
            yield Branch(nesting, condition, None)
            waiting.append((inner, nesting + 1))


def _yes(node: Node) -> tuple[Condition, bool]:
    """What it takes to go left, and whether a blank stays at the node."""
    question, unseen = node.question, node.unseen_answer
    assert question is not None
    feature = node.tree.data.feature(question.feature)
    blank = unseen if question.blanks is None else question.blanks == "yes"
    if question.asks_if_missing:
        condition = Condition(feature, blank)
    elif not feature.has_levels:
        assert not isinstance(question.at_most, str)
        condition = Condition(feature, blank, question.at_most)
    else:  # name the side that other levels do not take
        levels = question.others if unseen else question.among
        condition = Condition(feature, blank, levels=levels, negated=unseen)
    return condition, question.blanks == "stay"


def _sizes(tree: Model) -> list[int]:
    """How many nodes each node's subtree has."""
    sizes = np.ones(len(tree.nodes), dtype=np.intp)
    for level in reversed(tree.nodes.levels[1:]):
        np.add.at(sizes, tree.nodes.parent[level], sizes[level])
    return sizes.tolist()


def prediction_name(tree: Model) -> str:
    return f"predicted {tree.data.target}"
