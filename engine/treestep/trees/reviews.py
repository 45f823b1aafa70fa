"""C4.5's pruning one split at a time, for people to read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treestep.trees.estimates import Estimates, estimate, estimated_errors
from treestep.trees.node import Node
from treestep.trees.tree import Tree


class Charge(NamedTuple):
    """What some rows are charged with: as one leaf, or as a branch that stands."""

    n: float
    errors: float | None  # in training; None for a branch
    estimate: float


class Review(NamedTuple):
    """The case for and against one split, once all below it have been judged."""

    node: Node
    as_leaf: Charge
    children: tuple[Charge, ...]
    staying: Charge | None  # the skipped blanks that stay at the node
    as_branch: float  # the sum of those estimates
    grown_errors: float  # the training errors of its branch, as that had grown
    mends: bool  # whether those are fewer than the leaf's
    stands: bool


def reviews(tree: Tree, path: str = "") -> Iterator[Review]:
    """Of every split from `path` down, each after those below it."""
    found = _estimates(tree)
    return (_review(node, found) for node in _upwards(tree.node(path)))


def review(node: Node) -> Review:
    """Of a node that is split."""
    return _review(node, _estimates(node.tree))


def next_to_go(tree: Tree) -> Node | None:
    """The first split that pruning removes. It removes none below that one."""
    if tree.settings.confidence is None:
        return None
    stands = _estimates(tree).stands
    if (stands == tree._nodes.is_split).all():
        return None
    return next(node for node in _upwards(tree.node()) if not stands[node.id])


def estimated(tree: Tree, path: str = "") -> float:
    """The estimated errors of all the leaves from `path` down, as they stand."""
    nodes, confidence = tree._nodes, tree._confidence
    n, errors = np.where(nodes.is_split, nodes.staying, (nodes.summary.n, nodes.errors))
    return float(estimated_errors(n, errors, confidence) @ nodes.below(tree.node(path).id))


def _estimates(tree: Tree) -> Estimates:
    return estimate(tree._nodes, tree._nodes.is_split, tree._confidence)


def _upwards(top: Node) -> Iterator[Node]:
    waiting = [(top, False)]
    while waiting:
        node, its_turn = waiting.pop()
        if its_turn:
            yield node
        elif not node.is_leaf:
            waiting += [(node, True), *((child, False) for child in reversed(node.children))]


def _review(node: Node, found: Estimates) -> Review:
    nodes, i = node.tree._nodes, node.id

    def as_leaf(j: int) -> Charge:
        return Charge(nodes.summary.n.item(j), nodes.errors.item(j), found.as_leaf.item(j))

    children = tuple(
        Charge(nodes.summary.n.item(j), None, found.as_branch.item(j))
        if found.stands[j]
        else as_leaf(j)
        for j in nodes.children(i)
    )
    n, errors = (amounts.item(i) for amounts in nodes.staying)
    staying = Charge(n, errors, float(estimated_errors(n, errors, node.tree._confidence)))
    return Review(
        node,
        as_leaf(i),
        children,
        staying if n else None,
        found.as_branch.item(i),
        found.grown_errors.item(i),
        found.mends.item(i),
        found.stands.item(i),
    )
