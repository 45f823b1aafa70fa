"""The steps that build a tree, and how they carry over to another tree."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.trees.node import Node
from treestep.trees.origin import Search
from treestep.trees.question import Blanks, Question
from treestep.trees.structure import Structure, lay, structure_of
from treestep.trees.survey import as_fitted
from treestep.trees.tree import Tree

Above = tuple[tuple[Question, int], ...]  # the questions that lead to a node, with their answers


@dataclass(frozen=True)
class Split:
    path: str
    question: Question | None = None  # None for the node's best
    above: Above = field(default=(), compare=False, repr=False)
    asked: Question | None = field(default=None, compare=False, repr=False)  # in full, at its node


@dataclass(frozen=True)
class Collapse:
    path: str
    above: Above = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Prune(Collapse):
    """C4.5's pruning: from this node down, collapse those that its estimates speak against."""

    path: str = ""


@dataclass(frozen=True)
class GrowLevel:
    pass


@dataclass(frozen=True)
class GrowFully:
    prune: bool = True  # False leaves C4.5's pruning for steps of its own


@dataclass(frozen=True)
class Lay:
    """A whole tree from elsewhere, such as a pruned one, takes the place of the present one."""

    structure: Structure
    exact: bool = field(default=False, compare=False)  # as in `lay`, until it is carried over
    search: Search | None = None  # that of the fitted model whose tree it is


Step = Split | Collapse | GrowLevel | GrowFully | Lay


class Dropped(NamedTuple):
    step: Split | Collapse | Lay
    reason: TreestepError | None  # None if its node is gone


def take(tree: Tree, step: Step, progress: Progress | None = None) -> tuple[Tree, Step]:
    """The tree after the step, and the step with the questions above its node."""
    match step:
        case Split(path, question):
            node = tree.split(path, question).node(path)
            asked = node.question if question else None
            return node.tree, replace(step, above=_above(node), asked=asked)
        case Prune(path):
            return tree.prune_by_estimates(path), replace(step, above=_above(tree.node(path)))
        case Collapse(path):
            return tree.collapse(path), replace(step, above=_above(tree.node(path)))
        case GrowLevel():
            return tree.grow_level(), step
        case GrowFully(prune):
            return tree.grow(progress, prune=prune), step
        case Lay(structure, exact, search):
            laid, misfits = lay(tree, structure)
            # The step stays exact only where that matters, so that older releases read the rest.
            if exact := exact and bool(
                search or misfits or _blanks(structure_of(laid)) != _blanks(structure)
            ):
                laid, misfits = lay(tree, structure, exact=True)
            if misfits:
                raise misfits[0].reason
            return as_fitted(laid, search) if search else laid, Lay(structure, exact, search)


def _blanks(structure: Structure) -> list[Blanks | None]:
    return [question.blanks for question in structure if question]


def carry_over(
    tree: Tree, step: Step, progress: Progress | None = None
) -> tuple[Tree, list[Step], list[Dropped]]:
    """Take a step of another tree, as far as it fits. A node is known by the questions above it."""
    if isinstance(step, Lay):
        tree, misfits = lay(tree, step.structure)
        laid = Lay(structure_of(tree)) if misfits else Lay(step.structure)
        return tree, [laid], [Dropped(Split(m.path, m.question), m.reason) for m in misfits]
    if isinstance(step, Split | Collapse):
        if (path := _path_under(tree, step.above)) is None:
            return tree, [], [Dropped(step, None)]
        try:
            after, taken = take(tree, replace(step, path=path))
        except TreestepError as reason:
            return tree, [], [Dropped(step, reason)]
        if isinstance(step, Split) and _levels_moved(step.asked, after.node(path).question):
            return tree, [], [Dropped(step, TreestepError("Its levels are in another order."))]
        return after, [taken], []
    return take(tree, step, progress)[0], [step], []


def renamed(step: Step, names: Mapping[str, str]) -> Step:
    """Under new names for the columns. A column that went gets a name that none can have."""

    def asked(question: Question) -> Question:
        return replace(question, feature=names.get(question.feature, f"{question.feature} "))

    if isinstance(step, Lay):
        return Lay(tuple(question and asked(question) for question in step.structure))
    if isinstance(step, Split) and step.question:
        step = replace(step, question=asked(step.question), asked=step.asked and asked(step.asked))
    if isinstance(step, Split | Collapse):
        return replace(step, above=tuple((asked(q), answer) for q, answer in step.above))
    return step


def _above(node: Node) -> Above:
    way = pairwise([*reversed(node.ancestors), node])
    return tuple((parent.question, child.branch) for parent, child in way if parent.question)


def _path_under(tree: Tree, above: Above) -> str | None:
    """The node to which these answers lead, in whatever order the tree asks for them."""
    node, left = tree.node(), list(above)
    while left:
        asked = node.question
        answered = next((pair for pair in left if asked and _same(pair[0], asked)), None)
        if answered is None:
            return None
        left.remove(answered)
        node = node.children[answered[1]]
    return node.path


def _same(old: Question, new: Question) -> bool:
    """A question may have met blanks or new levels since, but not sent its blanks the other way."""
    tests = [
        (q.feature, q.at_most, q.branches, q.at_most is None and {*q.among}) for q in (old, new)
    ]
    moved = {old.blanks, new.blanks} == {"yes", "no"} or _levels_moved(old, new)
    return tests[0] == tests[1] and not moved


def _levels_moved(old: Question | None, new: Question | None) -> bool:
    """As they do under `x ≤ level` when the levels get another order."""
    return bool(old and new and ({*old.among} & {*new.others} or {*old.others} & {*new.among}))
