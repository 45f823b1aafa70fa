"""Sentences that say what a user's step or change of settings did. All are plain text."""

from itertools import islice

from treestep.base.wording import clipped, counted, listed
from treestep.explain.narration import tell_split, why_leaves
from treestep.session.work import Collapse, GrowLevel, Split, Step, Work
from treestep.trees.survey import new_splits
from treestep.trees.tree import Tree


def introduce(work: Work) -> str:
    """What to make of the screen before any step."""
    data, impurity = work.tree.data, work.tree.settings.measure.name
    text = (
        f"{clipped(work.table.name, 40)}: predict {clipped(data.target, 40)} from "
        f"{counted(len(data.features), 'column')}. "
    )
    if data.n_without_target:
        text += f"Left out for having no target: {counted(data.n_without_target, 'row')}. "
    meaning = "the error of predicting the mean" if data.regression else "how mixed the rows are"
    return f"{text}The question that leaves the lowest {impurity} ({meaning}) wins."


def narrate(before: Work, step: Step, after: Work) -> str:
    """What the step did, and why."""
    old, new = before.tree, after.tree
    if isinstance(step, Split):
        return tell_split(new.node(step.path), old.node(step.path))
    if isinstance(step, Collapse):
        gone = counted(_n_splits(old) - _n_splits(new), "split")
        return f"Collapsed the node into a leaf, which removed {gone}."
    added = _n_splits(new) - _n_splits(old)
    if not added:
        return f"Nothing grew. {why_leaves(new)}"
    if not isinstance(step, GrowLevel):
        return (
            f"Made {counted(added, 'more split')}, down to depth {new.depth:,}. {why_leaves(new)}"
        )
    parents = list(islice(new_splits(old, new), 3))
    if added == 1:
        return tell_split(parents[0], old.node(parents[0].path))
    questions = listed([f"“{clipped(str(node.question), 60)}”" for node in parents], total=added)
    best = (
        "best question"
        if new.settings.missing == "skip"
        else f"lowest weighted {new.settings.measure.name}"
    )
    return f"Split {added:,} leaves, each by its {best}: {questions}."


def narrate_change(before: Work, after: Work) -> str:
    """What new settings did to the steps that had been taken."""
    if not before.steps:
        return "The settings are changed. Back restores the old ones."
    lost = len(before.steps) - len(after.steps)
    text = f"Replayed your {counted(len(before.steps), 'step')} with the new settings"
    if lost:
        text += f", except {lost:,} that can no longer be taken"
    return f"{text}. Back restores the old settings and tree."


def _n_splits(tree: Tree) -> int:
    return tree.node().n_nodes - tree.n_leaves
