"""The steps of a player: a tree's levels, or those that a user took.

When there is no more room, they skip to the finished tree.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from treestep.base.wording import clipped, counted, listed
from treestep.draw.diagram import MOST_NODES
from treestep.explain import narration
from treestep.session import commentary
from treestep.session import steps as moves
from treestep.session.work import Work
from treestep.trees.node import Node
from treestep.trees.survey import largest_splits, new_splits
from treestep.trees.tree import Tree

MOST_STEPS = 60


@dataclass(frozen=True, eq=False)
class Step:
    tree: Tree
    said: str
    path: str = ""  # of the node that it opens on
    whole: Tree | None = None  # of which `tree` is the top, and in which its nodes are worked out
    unpruned: Tree | None = None  # the tree before, if this step is C4.5's pruning

    def source(self, node: Node) -> Node:
        """Where this node of `tree` is worked out."""
        return self.whole.node(node.path) if self.whole else node


def levels(tree: Tree, name: str, has_room: Callable[[], bool]) -> Iterator[Step]:
    columns = counted(len(tree.features), "column")
    task = f"{clipped(tree.data.target, 40)} from {columns}."
    start = f"{clipped(name, 40)}: predict {task}" if name else f"Predict {task}"
    yield Step(tree.collapse(), f"The start. {start} All rows are in the root.", whole=tree)
    for depth in range(1, tree.depth + 1):
        if depth < tree.depth and (depth > MOST_STEPS or not has_room()):
            yield _finished(tree, tree.depth - depth + 1, "more level")
            return
        split, n_split = largest_splits(tree, depth - 1, 3)
        said = f"Level {depth:,} of {tree.depth:,}. {_tell_level(split, n_split)}"
        if depth == tree.depth:
            is_folded = tree.node().n_nodes > MOST_NODES  # and so best seen from its root
            path = "" if is_folded else split[0].path
            yield Step(tree, f"{said} {narration.why_leaves(tree)}", path)
        else:
            top = tree.top(depth).node().under(max_depth=tree.settings.max_depth).tree
            yield Step(top, said, split[0].path, tree)


def _tell_level(split: list[Node], total: int) -> str:
    questions = [f"“{clipped(str(node.question), 60)}”" for node in split]
    leaves = counted(total, "leaf", "leaves") if split[0].depth else "the root"
    return f"Split {leaves} by {listed(questions, total=total)}."


def taken(work: Work, has_room: Callable[[], bool]) -> Iterator[Step]:
    before, total = work.reset(), len(work.steps)
    yield Step(before.tree, f"The start. {commentary.introduce(before, guessing=True)}")
    for done, step in enumerate(work.steps):
        if done + 1 < total and (done == MOST_STEPS or not has_room()):
            yield _finished(work.tree, total - done, "more step")
            return
        after = before.replay([step])
        said = f"Step {done + 1:,} of {total:,}. {commentary.narrate(before, step, after)}"
        unpruned = before.tree if isinstance(step, moves.Prune) else None
        yield Step(after.tree, said, _changed(before.tree, step, after.tree), None, unpruned)
        before = after


def _finished(tree: Tree, n: int, what: str) -> Step:
    left_out = f"{counted(n, what)}, left out to keep this page small"
    return Step(tree, f"The finished tree, after {left_out}.")


def _changed(before: Tree, step: moves.Step, after: Tree) -> str:
    """The path of a node that the step split or collapsed."""
    if isinstance(step, moves.Prune):
        leaves = (node.path for node in after.walk(step.path) if node.is_leaf)
        return next((path for path in leaves if not before.node(path).is_leaf), step.path)
    if isinstance(step, moves.Split | moves.Collapse):
        return step.path
    if isinstance(step, moves.GrowLevel):
        first = islice(new_splits(before, after), 100)
        return max(first, key=lambda node: node.summary.n, default=after.node()).path
    return ""
