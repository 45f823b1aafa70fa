"""One row's way down the tree, question by question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from treestep import wording
from treestep.cart.features import label
from treestep.cart.model import Model
from treestep.cart.node import Node
from treestep.cart.question import Question
from treestep.cart.splits import Answer

Row = Mapping[str, Any] | pd.Series


@dataclass(frozen=True)
class Turn:
    question: Question
    value: str | None  # the row's, or None for a blank
    answer: str  # "yes", "no" or "stays"
    remark: str = ""  # why, where the value alone does not settle it

    def __str__(self) -> str:
        value = "blank" if self.value is None else self.value
        return f"{self.question}? It is {value}: {self.answer}. {self.remark}".rstrip()


@dataclass(frozen=True)
class Route:
    turns: tuple[Turn, ...]
    end: Node  # a leaf, or the node at which a skipped blank stays

    @property
    def path(self) -> str:
        return self.end.path

    @property
    def prediction(self) -> Any:
        return self.end.prediction

    @property
    def grounds(self) -> str:
        """The training rows behind the prediction."""
        summary, place = self.end.summary, "leaf" if self.end.is_leaf else "node"
        rows = f"{wording.counted(summary.n, 'training row')} in this {place}"
        if self.end.tree.data.regression:
            return f"The mean of the {rows}."
        most = summary.value[summary.majority]
        tie = " A tie goes to the first class." * bool(
            np.isclose(summary.value, most, 1e-9, 0).sum() > 1
        )
        return f"The class of {wording.count(most)} of the {rows}.{tie}"

    def __str__(self) -> str:
        predicted = f"{self.end.tree.data.target} = {wording.prediction(self.end)}"
        return "\n".join([*map(str, self.turns), f"Prediction: {predicted}. {self.grounds}"])


def follow(tree: Model, row: Row) -> Route:
    """`row` needs the columns that the tree asks about. None or NaN is a blank."""
    cells = {str(name): value for name, value in row.items()}
    asked = {name: [cells[name]] for name in tree.used_features if name in cells}
    values, nodes = tree.encode(pd.DataFrame(asked, index=[0])), tree.nodes
    node, turns = Node(tree, 0), []
    while question := node.question:
        x = values[int(nodes.splits.column[node.id])]
        answer = Answer(nodes.splits.answer(np.array([node.id]), x)[0])
        value = None if np.isnan(x[0]) else label(cells[question.feature])
        onward = int(nodes.moves[node.id, answer])
        word = {node.id: "stays", int(nodes.left[node.id]): "yes"}.get(onward, "no")
        turns.append(Turn(question, value, word, _remark(node, question, answer, value is None)))
        if answer is Answer.STAY:
            break
        node = Node(tree, onward)
    return Route(tuple(turns), node)


def _remark(node: Node, question: Question, answer: Answer, blank: bool) -> str:
    if answer is Answer.STAY:
        return "Blanks are skipped, so the row stays here and gets this node's prediction."
    if answer is Answer.UNSEEN:
        fewer, more = sorted(child.summary.n for child in node.children)
        sizes = f"{wording.counted(more, 'row')} against {wording.count(fewer)}"
        way = (
            f"to the larger child ({sizes})"
            if more > fewer
            else "to yes, as the children are equal"
        )
        return f"No training row here had {'a blank' if blank else 'this level'}, so it goes {way}."
    if blank and not question.asks_if_missing:
        return "The training rows with a blank went this way too."
    return ""
