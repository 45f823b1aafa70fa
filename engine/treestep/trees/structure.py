"""A tree's questions without its table: read off one tree, and laid on any table.

A structure lists the nodes in preorder: a node's question, then all of its first branch, then all
of its second, and so on. A leaf is None.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from treestep.base.errors import TreestepError
from treestep.trees.arrays.frontier import Frontier
from treestep.trees.arrays.splits import threshold_of
from treestep.trees.candidate import first_of, judge, unanswerable
from treestep.trees.dataset import Dataset
from treestep.trees.growth import stops
from treestep.trees.question import Question
from treestep.trees.settings import Stop, StoppedError

if TYPE_CHECKING:  # a tree splits a node by laying one question on it
    from treestep.trees.tree import Tree

AnyTree = TypeVar("AnyTree", bound="Tree")
Structure = Sequence[Question | None]


class Misfit(NamedTuple):
    """A question that could not be laid. Its node is a leaf, and all below it is gone too."""

    path: str
    question: Question
    reason: TreestepError  # a StoppedError, if a setting or the node's purity forbids it


def structure_of(tree: "Tree", path: str = "") -> Structure:
    """Of the whole tree, or of the branch at `path`."""
    return tuple(node.question for node in tree.walk(path))


def lay(
    tree: AnyTree, structure: Structure, path: str = "", exact: bool = False
) -> tuple[AnyTree, list[Misfit]]:
    """Put a structure in place of the whole tree, or of the branch at `path`, a level at a time.

    Each question is taken as a split by hand is: it may gain nothing, but the limits on size hold.
    Levels that this table lacks are left out of a set that has others.

    An `exact` structure is that of a tree on this very table, which another library may have made.
    It can say where blanks go at a node that has none, and split a pure node.
    """
    below = _branches(structure)
    tree = tree if tree.node(path).is_leaf else tree.collapse(path)
    data, settings, top = tree.data, tree.settings, tree.node(path).id
    refused: list[tuple[int, int, TreestepError]] = []  # node, entry of the structure, reason
    waiting: dict[int, tuple[int, Question]] = {}  # by node

    def wait(node: int, entry: int, n_rows: int) -> bool:
        if question := structure[entry]:
            try:
                if not n_rows:
                    raise StoppedError(Stop.EMPTY)
                waiting[node] = entry, _fitted(data, question)
            except TreestepError as reason:
                refused.append((node, entry, reason))
        return node in waiting

    frontier = Frontier(tree._nodes, settings, np.array([top]), sort=False)
    room = (settings.max_leaf_nodes or np.inf) - tree.n_leaves
    wait(top, 0, len(frontier.level.rows))
    while waiting:
        level, ids = frontier.level, frontier.ids.tolist()
        entries, questions = zip(*map(waiting.pop, ids), strict=True)
        splits, improve, objections = judge(level, list(questions), exact)
        rules = stops(data, settings, level.summary, frontier.depth)
        if exact:
            del rules[Stop.PURE]
        closed = first_of(rules)
        chosen = []
        for i, (question, own, stop) in enumerate(zip(questions, objections, closed, strict=True)):
            stop = stop or (Stop.MAX_LEAF_NODES if question.n_branches - 1 > room else own)
            if own is Stop.NO_CANDIDATES:
                refused.append((ids[i], entries[i], unanswerable(question)))
            elif stop and stop.binds_by_hand:
                refused.append((ids[i], entries[i], StoppedError(stop)))
            else:
                chosen.append(i)
                room -= question.n_branches - 1

        first, picks = frontier.n_nodes, np.array(chosen, dtype=int)
        sizes = frontier.split(picks, splits.take(picks), improve[picks])[0].n_rows
        children = (entry for i in chosen for entry in below[entries[i]])
        asking = [wait(first + i, entry, sizes[i]) for i, entry in enumerate(children)]
        if waiting:
            frontier.move_to(np.array(asking))

    nodes = frontier.grown()
    misfits = [
        Misfit(nodes.path(node), question, reason)
        for node, entry, reason in sorted(refused, key=lambda misfit: misfit[1])
        if (question := structure[entry])
    ]
    return tree._with(nodes), misfits


def _branches(structure: Structure) -> dict[int, list[int]]:
    """For each entry that is a question, the entries of its children."""
    below: dict[int, list[int]] = {}
    places: list[list[int]] = [[]]  # for each node still to come, its parent's list
    for entry, question in enumerate(structure):
        if not places:
            raise TreestepError("The structure goes on after its last leaf.")
        places.pop().append(entry)
        if question:
            places += [below.setdefault(entry, [])] * question.n_branches
    if places:
        raise TreestepError("The structure ends before every branch has a leaf.")
    return below


def _fitted(data: Dataset, question: Question) -> Question:
    """Without the levels that the table lacks. Refuses a question that cannot be asked of it."""
    feature = data.feature(question.feature)
    if question.sets and feature.has_levels:

        def known(levels: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(filter(feature.has_level, levels)) or levels

        branches = tuple(map(known, question.branches))
        question = replace(question, among=known(question.among), branches=branches)
    threshold_of(data, question)
    return question
