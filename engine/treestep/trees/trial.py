"""One question tried at one node, with every quantity that a hand calculation passes through."""

from dataclasses import dataclass

import numpy as np

from treestep.base.errors import TreestepError
from treestep.trees.arrays import Ints
from treestep.trees.dataset import Dataset
from treestep.trees.impurity import TIE, weighted_impurity
from treestep.trees.question import Question, decode, encode
from treestep.trees.settings import Settings
from treestep.trees.splits import Answer, Splits
from treestep.trees.summary import Summaries, Summary, summarise


@dataclass(frozen=True, eq=False)
class Trial:
    question: Question
    node: Summary
    known: Summary  # the rows that are scored: all, unless blanks are skipped
    n_blank: float  # rows with no value in the question's column
    tie: float  # scores at this node that differ by less are equal
    children: Summaries
    split: Splits

    @property
    def yes(self) -> Summary:
        return self.children.one(0)

    @property
    def no(self) -> Summary:
        return self.children.one(1)

    @property
    def weighted_impurity(self) -> float:
        impurity, n = self.children.impurity, self.children.n
        return float(weighted_impurity(impurity[0], n[0], impurity[1], n[1]))

    @property
    def gain(self) -> float:
        gain = self.known.impurity - self.weighted_impurity
        return gain if gain > self.tie else 0.0

    @property
    def improve(self) -> float:
        """Rows scored × gain. Candidates are ranked by it."""
        return self.known.n * self.gain


def try_question(data: Dataset, settings: Settings, rows: Ints, question: Question) -> Trial:
    """Ask `rows` the question. If it does not say where blanks go, the settings decide."""
    x = data.values[data.column(question.feature), rows]
    n_blank = float(data.weight[rows[np.isnan(x)]].sum())

    def summary(rows: Ints) -> Summary:
        return summarise(data, settings.criterion, rows, np.zeros_like(rows), 1).one(0)

    node, best = summary(rows), None
    tie = TIE * (node.impurity if data.regression else 1)
    for blank in _blank_answers(settings, question, n_blank > 0):
        split = encode(data, question, rows, blank)
        answer = split.answer(np.zeros_like(rows), x)
        if not ((answer == Answer.YES).any() and (answer == Answer.NO).any()):
            continue
        scored = rows[answer <= Answer.NO]
        side = answer[answer <= Answer.NO].astype(np.intp)
        children = summarise(data, settings.criterion, scored, side, 2)
        known = summary(scored) if blank is Answer.STAY else node
        trial = Trial(decode(data, split, 0), node, known, n_blank, tie, children, split)
        if best is None or trial.gain > best.gain + tie:
            best = trial
    if best is None:
        raise TreestepError(f"“{question}” splits nothing: every row here gives the same answer.")
    return best


def _blank_answers(settings: Settings, question: Question, any_blank: bool) -> list[Answer]:
    if question.asks_if_missing:
        return [Answer.YES]
    if not any_blank:
        return [Answer.UNSEEN]
    if settings.missing == "skip":
        return [Answer.STAY]
    chosen = {"yes": [Answer.YES], "no": [Answer.NO]}
    return chosen.get(question.blanks or "", [Answer.NO, Answer.YES])
