"""A node as a question needs it: its candidates, or its rows under other settings."""

from typing import Any

from treestep.teach.practice import givens
from treestep.teach.practice.exercise import UnfitError
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.settings import Stop
from treestep.trees.structure import lay

CONSIDERED = 30  # candidates
TOO_SMALL = Stop.MIN_SAMPLES_LEAF, Stop.MIN_WEIGHT_FRACTION_LEAF, Stop.MIN_CASES


def candidates_at(node: Node) -> list[Candidate]:
    """Each column's best first, then the runners-up."""
    if not node.ranking():
        raise UnfitError("No question tells this node's rows apart, so it has no split to score.")
    found = [*node.ranking()[:CONSIDERED], *node.ranking(every=True, limit=CONSIDERED)]
    if not (found := list(filter(givens.is_narrow, found))):
        raise givens.too_wide()
    return list({c.question: c for c in found}.values())


def opened(node: Node) -> Node:
    """Without the rules that stop a whole node, which hide what holds each candidate back."""
    settings = node.tree.settings
    if (settings.max_depth, settings.min_samples_split, settings.max_leaf_nodes) == (None, 2, None):
        return node
    return node.under(max_depth=None, min_samples_split=2, max_leaf_nodes=None)


def alone(node: Node, **options: Any) -> Node:
    """The same rows, as a leaf of a tree that has other settings and only the way to them."""
    way: list[Question | None] = [None]
    for child, parent in zip([node, *node.ancestors], node.ancestors, strict=False):
        later = len(parent.children) - child.branch - 1
        way = [parent.question, *[None] * child.branch, *way, *[None] * later]
    return lay(node.tree.restart(**options), way)[0].node(node.path)
