"""What other layers need of a tree's arrays, and the library's users do not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from treestep.base import memory
from treestep.base.arrays import Floats, Ints
from treestep.base.kinds import Kind
from treestep.trees import growth
from treestep.trees.arrays.frontier import peak
from treestep.trees.frames import Rows
from treestep.trees.node import Node
from treestep.trees.origin import Origin, Search
from treestep.trees.question import ALL_SETS_UP_TO, Question
from treestep.trees.routing import Routed
from treestep.trees.settings import Settings
from treestep.trees.structure import AnyTree
from treestep.trees.tree import Tree


def deepest_on(tree: Tree, path: str) -> Node:
    """As much of a path as the tree has."""
    return Node(tree, tree._nodes.follow(path)[0])


def promise_room(root: Tree, new: bool) -> None:
    """To sort its table and grow it fully. A `new` table is refused if there is none."""
    passing = peak(root._nodes, Settings(), np.zeros(1, int), levels=None, sort=True)
    memory.promise(root.data.presorted, memory.Promise(root.data.values.nbytes, passing), new)


def leaves_by_depth(tree: Tree) -> list[int]:
    """How many leaves the tree has when it is cut off at each depth, from 0."""
    added = np.bincount(tree._nodes.depth, tree._nodes.leaves_added).astype(int)
    return (1 + added.cumsum() - added).tolist()


def open_leaves(tree: Tree) -> Iterator[Node]:
    """Those that no rule closes before their candidates are scored, the newest first."""
    return (Node(tree, int(i)) for i in growth.open_leaves(tree._nodes, tree.settings)[::-1])


def best_leaf(tree: Tree) -> Node | None:
    """The one whose split removes most impurity from the tree. Of equals, the oldest."""
    nodes, grown = tree._nodes, tree.grow_level()._nodes
    removed = np.where(nodes.is_split, 0, grown.improve[: len(nodes)])
    most = removed.max()
    return Node(tree, int((removed >= most * (1 - 1e-9)).argmax())) if most else None


def mixed_leaves(tree: Tree) -> list[Node]:
    nodes = tree._nodes
    mixed = np.flatnonzero(~nodes.is_split & (nodes.summary.impurity > 0))
    return [Node(tree, i) for i in mixed.tolist()]


def n_smaller(tree: Tree, n_rows: int) -> int:
    """How many nodes have rows, but fewer than so many."""
    sizes = tree._nodes.summary.n_rows
    return int(np.count_nonzero((sizes > 0) & (sizes < n_rows)))


def has_empty_leaf(tree: Tree) -> bool:
    return not tree._nodes.summary.n_rows.all()


def new_splits(before: Tree, after: Tree) -> Iterator[Node]:
    """The nodes that were split as one tree grew into the other, in that order."""
    return (Node(after, int(i)) for i in pd.unique(after._nodes.parent[len(before._nodes) :]))


def largest_splits(tree: Tree, depth: int, most: int) -> tuple[list[Node], int]:
    """The largest nodes that are split at a depth, and how many are."""
    nodes = tree._nodes
    ids = np.flatnonzero(nodes.is_split & (nodes.depth == depth))
    largest = ids[np.argsort(-nodes.summary.n[ids], kind="stable")[:most]]
    return [Node(tree, i) for i in largest.tolist()], len(ids)


def asked_first(tree: Tree) -> list[str]:
    """The features that the tree asks about, those of its largest nodes first."""
    nodes = tree._nodes
    columns = nodes.splits.column[np.argsort(-nodes.summary.n, kind="stable")]
    return [tree.data.features[column].name for column in pd.unique(columns[columns >= 0])]


def heuristic_features(node: Node) -> list[str]:
    """Columns with too many levels here to try every set, where that may miss the best one."""
    data = node.tree.data
    settings = node.tree.settings
    if settings.multiway or (len(data.classes) <= 2 and not settings.limits_leaves):
        return []
    return [
        feature.name
        for feature, x in zip(data.features, data.values, strict=True)
        if feature.kind is Kind.CATEGORY and len(feature.levels) > ALL_SETS_UP_TO
        if np.isfinite(np.unique(x[node.rows])).sum() > ALL_SETS_UP_TO
    ]


def each_level(tree: Tree, feature: str) -> Question:
    """The question with a branch for each level of a column."""
    return Question(feature, branches=tuple((name,) for name in tree.data.feature(feature).levels))


def answer_at(node: Node, x: float) -> int:
    """The answer of one value, as the tree holds it: a branch's number, STAY or UNSEEN."""
    return int(node.tree._nodes.splits.answer(np.array([node.id]), np.array([x], dtype=float))[0])


def predictions(tree: Tree) -> Floats | Ints:
    """All that its nodes predict, in no order: means, or the places of classes."""
    return tree._nodes.predictions


def root_impurity(tree: Tree) -> float:
    return float(tree._nodes.summary.impurity[0])


def end_means(tree: Tree) -> Floats:
    """The different means that the tree gives to its training rows, lowest first."""
    return tree._nodes.end_means


def fitted(tree: Tree, depth: int | None = None) -> Floats | Ints:
    """The prediction for each row of the table, by the tree or by its top `depth` levels."""
    nodes = tree._nodes
    if depth is None or depth >= tree.depth:
        return nodes.fitted
    return nodes.predictions[nodes.stand_ins(nodes.depth < depth)].take(nodes.all_ends)


def last_reached(tree: Tree, rows: Ints, among: Sequence[Node]) -> Ints:
    """For each training row, the place in `among` of the last node on its way, or −1.

    They are one branch of the tree, or its top, with parents before their children.
    """
    nodes, ids = tree._nodes, [node.id for node in among]
    place = np.full(len(nodes), -1)
    place[ids] = np.arange(len(ids))
    opened = np.zeros(len(nodes), dtype=bool)
    opened[nodes.parent[ids[1:]]] = opened[[node.id for node in among[0].ancestors]] = True
    return place[nodes.stand_ins(opened)[nodes.ends[rows]]]


def routed(tree: Tree, frame: Rows) -> Routed:
    """The way of another table's rows."""
    return Routed(tree._nodes, frame)


def as_fitted(tree: AnyTree, search: Search) -> AnyTree:
    """With its questions marked as the choices of a model that searched in this way."""
    marked = tree._with(tree._nodes)
    marked.origin = Origin(tree._nodes, search)
    return marked


def models_search(tree: Tree) -> Search | None:
    """That of the fitted model of which the tree is an unchanged copy."""
    return tree.origin.search if tree.origin and tree.origin.nodes is tree._nodes else None


def without_front(tree: Tree) -> Tree:
    """Where a pipeline's steps cannot follow, its input must not pass for the tree's columns."""
    data = tree.data.renamed({name: f"{name} (transformed)" for name in tree.data.transformed})
    return tree._with(replace(tree._nodes, data=replace(data, front=None, transformed=())))
