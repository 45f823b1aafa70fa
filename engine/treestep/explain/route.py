"""One row's way down the tree, question by question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from treestep.base import wording
from treestep.base.printing import as_printed
from treestep.explain import phrases
from treestep.tables.columns.spelling import find, label
from treestep.trees.features import Value
from treestep.trees.node import Node
from treestep.trees.question import STAY, UNSEEN, Question
from treestep.trees.routing import named
from treestep.trees.survey import answer_at, routed
from treestep.trees.tree import Tree

Row = Mapping[str, Any] | pd.Series | Sequence[Any] | np.ndarray


@dataclass(frozen=True)
class Turn:
    question: Question
    value: str | None  # the row's, or None for a blank
    answer: str  # one of the question's answers, or "stays"
    remark: str = ""  # why, where the value alone does not settle it

    def __str__(self) -> str:
        value = "blank" if self.value is None else wording.isolated(self.value)
        return f"{self.question}? It is {value}: {self.answer}. {self.remark}".rstrip()


@dataclass(frozen=True)
class Route:
    turns: tuple[Turn, ...]
    end: Node  # a leaf, or the node at which a skipped blank stays

    _repr_pretty_ = as_printed

    @property
    def path(self) -> str:
        return self.end.path

    @property
    def prediction(self) -> Any:
        return self.end.prediction

    @property
    def shares(self) -> list[tuple[int, float]]:
        """The place and the share of each class at the end, largest first. A mean has none."""
        summary = self.end.speaker.summary
        counts = [] if self.end.tree.data.regression else summary.value
        present = [(place, n / summary.n) for place, n in enumerate(counts) if n]
        return sorted(present, key=lambda pair: -pair[1])

    @property
    def grounds(self) -> str:
        """The training rows behind the prediction."""
        summary, place = (
            self.end.speaker.summary,
            "in this leaf" if self.end.is_leaf else "in this node",
        )
        if not self.end.summary.n_rows:
            place = "in the node above, as none came this way"
        noun = phrases.row(self.end.tree, "training row")
        rows = f"{wording.counted(summary.n, noun)} {place}"
        if self.end.tree.data.regression:
            return f"The mean of the {rows}."
        most = summary.value[self.end.predicted]
        if len(self.shares) == 1:
            return f"The class of the {rows}."
        tie = f" {phrases.tie_rule(self.end).capitalize()}." * phrases.is_tied(self.end)
        return f"The class of {wording.count(most)} of the {rows}.{tie}"

    def __str__(self) -> str:
        predicted = (
            f"{wording.isolated(self.end.tree.data.target)} = {phrases.prediction(self.end)}"
        )
        return "\n".join([*map(str, self.turns), f"Prediction: {predicted}. {self.grounds}"])


def follow(tree: Tree, row: Row) -> Route:
    """`row` needs what the tree asks about, by name or by place. None or NaN is a blank."""
    if isinstance(row, pd.DataFrame) and len(row) == 1:
        row = row.astype(object).iloc[0]
    if isinstance(row, Sequence | np.ndarray):
        cells = pd.DataFrame(np.array(row, dtype=object).reshape(1, -1), dtype=object)
        cells = cells if tree.data.front else named(tree.data, cells.to_numpy()).astype(object)
    else:
        cells = pd.DataFrame([list(dict(row).values())], columns=list(row.keys()), dtype=object)
    way, turns = routed(tree, cells), []
    end = Node(tree, int(way.ends[0]))
    for node, child in pairwise([*reversed(end.ancestors), end, None]):
        if node and (question := node.question):
            x = way.values[tree.data.column(question.feature)][0]
            value = None if np.isnan(x) else _value(tree, cells, question, x)
            remark = _remark(node, question, answer_at(node, x), value is None)
            word = question.answers[child.branch] if child else "stays"
            turns.append(Turn(question, value, word, remark))
    return Route(tuple(turns), end)


def _value(tree: Tree, cells: pd.DataFrame, question: Question, x: float) -> str:
    """As the column reads it, so that it can be compared with the question."""
    feature = tree.data.feature(question.feature)
    if feature.times or (feature.has_levels and x == len(feature.levels)):
        return label(find(cells, feature.name).iloc[0]).strip()
    return _shown(feature.decode(x), question.at_most)


def _shown(value: Any, threshold: Value | None = None) -> str:
    """A long fraction is rounded, unless that would take it to the threshold or past it."""
    text = label(value)
    if not isinstance(value, float) or len(text) <= 12 or not abs(value) < 1e6:
        return text
    short = float(f"{value:.7g}")
    misleads = isinstance(threshold, float) and min(short, value) <= threshold <= max(short, value)
    return text if misleads else label(short)


def _remark(node: Node, question: Question, answer: int, blank: bool) -> str:
    if answer == STAY:
        return "Blanks are skipped, so the row stays here and gets this node's prediction."
    if answer == UNSEEN:
        sizes = [child.summary.n for child in node.children]
        way = "the larger child" if len(sizes) == 2 else "the largest child"
        if sizes.count(max(sizes)) > 1:
            equal = "the children" if len(set(sizes)) == 1 else "the largest children"
            way = f"{question.answers[node.unseen_branch]}: {equal} are equal"
        return (
            f"No training row here had {'a blank' if blank else 'this level'}, so it goes to {way}."
        )
    if blank and not question.asks_if_missing:
        if not node.trial(question).n_blank:
            return "No training row here had a blank, and the fitted model sends one this way."
        return "The training rows with a blank went this way too."
    return ""


def row_of(tree: Tree, number: int | None) -> dict[str, Value | None]:
    """What the tree asks of the table's row with this number, from 1. Without one, all blanks."""
    row: dict[str, Value | None] = dict.fromkeys(tree.used_features)
    if number:
        for name in row:
            x = tree.data.values[tree.data.column(name), number - 1]
            row[name] = None if np.isnan(x) else tree.data.feature(name).decode(x)
    return row


def truth(route: Route, number: int) -> str:
    """What the table says of the row with this number, and whether the tree learnt from it."""
    tree, row = route.end.tree, number - 1
    actual = tree.data.frame[tree.data.target].iloc[row]
    if pd.isna(actual):
        return f"Row {number:,} has no {wording.quoted(tree.data.target)} in the table."
    role = (
        ", a training row," if tree.data.weight[row] else ", held out," * bool(tree.data.held[row])
    )
    if tree.data.regression:
        return f"Row {number:,}{role} has {_shown(actual)}."
    right = label(actual) == phrases.prediction(route.end)
    return (
        f"Row {number:,}{role} is {wording.quoted(label(actual))}: {'right' if right else 'wrong'}."
    )
