"""Sentences that say what a user's step or change of settings did. All are plain text."""

from itertools import islice

from treestep.base.kinds import Kind
from treestep.base.wording import clipped, counted, listed, quoted
from treestep.explain.estimates import tell_pruning
from treestep.explain.narration import because, how_it_chooses, tell_split, why_leaves
from treestep.session.steps import Collapse, Dropped, GrowFully, GrowLevel, Lay, Prune, Split, Step
from treestep.session.work import Work
from treestep.trees.question import Question
from treestep.trees.settings import StoppedError
from treestep.trees.survey import new_splits
from treestep.trees.tree import Tree


def introduce(work: Work, guessing: bool = False) -> str:
    """What to make of the stage before any step."""
    data, root = work.tree.data, work.tree.node()
    columns = counted(len(data.features), "column")
    text = f"{clipped(work.table.name, 40)}: predict {clipped(data.target, 40)} from {columns}. "
    if data.n_without_target:
        text += f"Left out for having no target: {counted(data.n_without_target, 'row')}. "
    if guessing or not (root.summary.impurity and root.ranking()):
        return text.strip()
    best, measure = root.ranking()[0].question, work.tree.settings.measure
    move = "Drag the cut"
    if best.branches or data.feature(best.feature).kind is Kind.CATEGORY:
        move = "Move a level" if best.is_movable else "Point at a candidate"
    if measure.by_ratio:
        return f"{text}{move}: of those with at least average gain, the highest gain ratio wins."
    better = "rows closer to their side's mean" if data.regression else "purer groups"
    return f"{text}{move}: a lower weighted {measure.name} means {better}."


def unused(question: Question) -> str:
    return f"Your {quoted(question)} was not asked: only “Split this node” does that."


def narrate(before: Work, step: Step, after: Work) -> str:
    """What the step did, and why."""
    old, new = before.tree, after.tree
    if isinstance(step, Split):
        was = old.node(step.path)
        said = tell_split(new.node(step.path), was)
        if was.question:
            below = was.n_nodes - was.n_leaves - 1
            gone = f" and the {counted(below, 'split')} below it" * bool(below)
            said = f"Removed {quoted(was.question)}{gone}; Back restores that. {said}"
        return said
    if isinstance(step, Lay):
        return f"Took over a tree of {counted(new.n_leaves, 'leaf', 'leaves')}."
    if isinstance(step, Prune):
        return tell_pruning(old.node(step.path), new.node(step.path))
    if step == GrowFully() and new.settings.confidence:
        grown = old.grow(prune=False)
        if grown.n_leaves > new.n_leaves:
            added = _n_splits(grown) - _n_splits(old)
            said = f"Made {counted(added, 'more split' if old.depth else 'split')}. " * bool(added)
            return said + tell_pruning(grown.node(), new.node())
    if isinstance(step, Collapse):
        gone = counted(_n_splits(old) - _n_splits(new), "split")
        return f"Collapsed the node into a leaf, which removed {gone}."
    added = _n_splits(new) - _n_splits(old)
    if not added:
        return f"Nothing grew. {why_leaves(new)}"
    if not isinstance(step, GrowLevel):
        made = counted(added, "more split" if old.depth else "split")
        return f"Made {made}, down to depth {new.depth:,}. {why_leaves(new)}"
    parents = list(islice(new_splits(old, new), 3))
    if added == 1:
        return tell_split(parents[0], old.node(parents[0].path))
    questions = listed([f"“{clipped(str(node.question), 60)}”" for node in parents], total=added)
    return f"Split {added:,} leaves, each by its {how_it_chooses(new)}: {questions}."


def narrate_change(before: Work, after: Work) -> str:
    """What new settings did to the steps that had been taken."""
    return (
        fate(before, after, "Back").strip()
        or "The settings are changed. Back restores the old ones."
    )


def narrate_taking(before: Work, after: Work, setting: str) -> str:
    """What Build has, now that it holds a tree from another page."""
    tree = after.tree
    size, value = counted(tree.n_leaves, "leaf", "leaves"), tree.options[setting]
    cost = ", by errors," * (setting == "ccp_alpha" and tree.settings.ccp_cost == "errors")
    said = f"Build now has {setting} = {value:.12g}{cost} and this tree of {size}."
    if len(tree.features) < len(before.tree.features):
        names = listed([quoted(name) for name in tree.features])
        said += f" Its features are now only {names}."
    return f"{said} Back there restores what you had."


def fate(before: Work, after: Work, back: str = "Undo") -> str:
    """What a change of table or setup did to the steps, if there were any. `back` is a button."""
    if not before.steps:
        return ""
    lost = len(before.steps) - len(after.steps)
    kept = f"{len(after.steps):,} of " * bool(lost)
    said = f" Replayed {kept}your {counted(len(before.steps), 'step')}."
    return " ".join(filter(None, [said, dropped(after), f"{back} restores the old tree."]))


def dropped(work: Work) -> str:
    """The steps by hand that the last change cost, for as long as it is the last."""
    if not work.dropped:
        return ""
    first, *more = work.dropped
    if isinstance(first.step, Lay):
        return "The model's splits were for its own rows and settings, so this tree is grown."
    others = f", and {len(more):,} more" * bool(more)
    return f"Dropped {_what(first)}, as {_why(work.tree, first)}{others}."


def _what(dropped: Dropped) -> str:
    if isinstance(dropped.step, Prune):
        return "the pruning"
    if isinstance(dropped.step, Collapse):
        return "the collapse of a node"
    asked = dropped.step.question if isinstance(dropped.step, Split) else None
    return f"the split by {quoted(asked)}" if asked else "the split of a node"


def _why(tree: Tree, dropped: Dropped) -> str:
    if isinstance(dropped.step, Prune) and dropped.reason:
        return "these settings have no confidence to prune at"
    if isinstance(dropped.reason, StoppedError):
        return f"its node stays a leaf: {because(tree, dropped.reason.stop)}"
    return (
        "it is not the same question now"
        if dropped.reason
        else "the questions above it have changed"
    )


def _n_splits(tree: Tree) -> int:
    return tree.node().n_nodes - tree.n_leaves
