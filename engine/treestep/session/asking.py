"""Questions of the user's own at a node: a column's best, a typed threshold, a level moved."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from treestep.base.errors import TreestepError
from treestep.base.kinds import Kind
from treestep.base.wording import quoted
from treestep.session.work import Work
from treestep.tables.columns.spelling import folded
from treestep.trees.features import Feature, Value
from treestep.trees.node import Node
from treestep.trees.question import Question


def best_of(node: Node, name: str) -> Question:
    for candidate in node.ranking():
        if candidate.question.feature == name:
            return candidate.question
    raise TreestepError(f"{quoted(name)} does not tell the rows of this node apart.")


def typed(node: Node, start: Question, text: str) -> Question:
    """On the column of `start`: a threshold, or a level to move.

    A number counts as the stage writes it, and failing that as the table did.
    """
    feature = node.tree.data.feature(start.feature)
    if feature.kind is Kind.CATEGORY:
        return moved(node, start, _level(feature, text))
    value: Value = _level(feature, text) if feature.has_levels else text.strip()
    if feature.kind is Kind.NUMBER:
        with suppress(ValueError):
            value = float(text.replace("−", "-"))
    return Question(feature.name, feature.decode(feature.threshold(value)))


def moved(node: Node, start: Question, level: str) -> Question:
    """With this level on the other side. The settings decide anew where blanks go."""
    if level not in (*start.among, *start.others) and not start.asks_if_missing:
        raise TreestepError(f"No row of this node has the level {quoted(level)}.")
    if (level,) in start.sets:
        raise TreestepError(f"Each side needs a level. Move another across before {quoted(level)}.")
    among = {*start.among} ^ {level}
    levels = node.tree.data.feature(start.feature).levels
    return Question(start.feature, among=tuple(name for name in levels if name in among))


def carried(question: Question, before: Work, after: Work) -> Question | None:
    """The same question after a change of settings, if the selected node still has its rows."""
    if before.table.frame is not after.table.frame or before.setup == after.setup:
        return None
    old, new = (work.tree.node(work.selected) for work in (before, after))
    with suppress(TreestepError):
        if np.array_equal(old.rows, new.rows) or not (old.id or new.id):
            return new.trial(replace(question, blanks=None, others=())).question
    return None


def _level(feature: Feature, text: str) -> str:
    alike = (level for level in feature.levels if folded(level) == folded(text))
    if (level := text if feature.has_level(text) else next(alike, None)) is None:
        raise TreestepError(f"{quoted(feature.name)} has no level {quoted(text)}.")
    return level
