"""Questions as arrays. `Splits.answer` is the only place where a value answers a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.base.errors import TableError, TreestepError
from treestep.base.kinds import Kind
from treestep.trees.dataset import Dataset
from treestep.trees.features import Feature
from treestep.trees.question import BLANKS, NO, UNSEEN, YES, Blanks, Question

MOST_ANSWERS = 200_000_000  # a byte each

_RUNS = np.array([YES, NO, UNSEEN], dtype=np.int8)
_BLANKS: dict[int, Blanks | None] = {answer: word for word, answer in BLANKS.items()}


@dataclass(frozen=True, eq=False)
class Splits:
    """Many questions. One on numbers or dates is `x ≤ threshold`; one on levels is looked up."""

    column: Ints  # −1 for none: a leaf
    n_branches: Ints
    threshold: Floats  # or −inf for "is missing", NaN for a set of levels, and inf for `branches`
    blank: Ints  # the answer of a blank
    start: Ints  # where the question's answers begin in `by_level`, or −1
    by_level: Ints  # an answer for each level of the column, then one for any other level

    @classmethod
    def none(cls, count: int) -> "Splits":
        """Every value answers 0."""
        absent, zero = np.full(count, -1), np.zeros(count, dtype=np.int8)
        return cls(absent, absent + 1, np.full(count, np.inf), zero, absent, zero[:0])

    @classmethod
    def of(
        cls, data: Dataset, column: Ints, threshold: Floats, blank: Any, n_branches: Any = None
    ) -> "Splits":
        """For sets of levels every answer is UNSEEN, for the caller to fill in."""
        runs = _RUNS
        if n_branches is None:
            n_branches = np.full(len(column), 2)
        else:
            runs = runs.astype(np.min_scalar_type(-n_branches.max(initial=2)))
        width, blank = data.widths[column], blank.astype(runs.dtype)
        if not width.any():
            return cls(column, n_branches, threshold, blank, width - 1, runs[:0])
        check_room(data, width.sum())
        # Yes up to a ranked threshold, then no; "is missing" is no even for an unknown level.
        is_set = ~(threshold < np.inf) | (width == 0)
        n_yes = np.where(is_set, 0, np.maximum(threshold, -1) + 1).astype(int)
        n_unseen = np.where(is_set, width, n_yes > 0)
        lengths = np.column_stack([n_yes, width - n_yes - n_unseen, n_unseen])
        by_level = np.tile(runs, len(width)).repeat(lengths.ravel())
        start = np.where(width, width.cumsum() - width, -1)
        return cls(column, n_branches, threshold, blank, start, by_level)

    @classmethod
    def asking(cls, data: Dataset, questions: Sequence[Question], others: bool = True) -> "Splits":
        """Without `others`, the levels that are said to answer no are left UNSEEN."""
        column = np.array([data.column(q.feature) for q in questions], dtype=int)
        threshold = np.array([threshold_of(data, q) for q in questions], dtype=float)
        blank = np.array([q.blank_answer for q in questions], dtype=int)
        n_branches = np.array([q.n_branches for q in questions], dtype=int)
        splits = cls.of(data, column, threshold, blank, n_branches)
        for i in np.flatnonzero(~(threshold < np.inf)).tolist():
            question, answers = questions[i], splits.by_level[splits.start[i] :]
            named = question.sets if others or question.branches else question.sets[:1]
            for branch, levels in enumerate(named):
                answers[data.features[column[i]].places(levels)] = branch
        return splits

    def question(self, data: Dataset, i: int) -> Question:
        feature, threshold = data.features[self.column[i]], float(self.threshold[i])
        blank = int(self.blank[i])
        if threshold == -np.inf:
            return Question(feature.name, blanks=_BLANKS.get(blank))
        at_most = feature.decode(threshold) if threshold < np.inf else None
        if not feature.has_levels:
            return Question(feature.name, at_most, blanks=_BLANKS.get(blank))
        answers = self.by_level[self.start[i] :][: len(feature.levels)]
        order = answers.argsort(kind="stable")
        ends = answers[order].searchsorted(np.arange(self.n_branches[i] + 1)).tolist()
        levels = [feature.levels[place] for place in order[ends[0] :].tolist()]
        sets = tuple(tuple(levels[a - ends[0] : b - ends[0]]) for a, b in pairwise(ends))
        if threshold == np.inf:
            blanks = blank if blank >= 0 else _BLANKS.get(blank)
            return Question(feature.name, blanks=blanks, branches=sets)
        return Question(feature.name, at_most, sets[YES], _BLANKS.get(blank), sets[NO])

    @classmethod
    def concat(cls, parts: list["Splits"]) -> "Splits":
        if len(parts) == 1:
            return parts[0]
        starts, used = [], 0
        for part in parts:
            starts.append(np.where(part.start < 0, -1, part.start + used) if used else part.start)
            used += len(part.by_level)
        names = "column", "n_branches", "threshold", "blank", "by_level"
        joined = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return cls(start=np.concatenate(starts), **joined)

    def take(self, i: Ints) -> "Splits":
        own = self.column[i], self.n_branches[i], self.threshold[i], self.blank[i], self.start[i]
        return Splits(*own, self.by_level)

    def values(self, data: Dataset, asked: Ints, rows: Ints) -> Floats:
        """What each of these training rows has in the column that it is `asked` about."""
        return data.values.take((self.column * len(data.y)).take(asked) + rows)

    def answer(self, asked: Ints, x: Floats) -> Ints:
        """The answer of each value in `x` to the question that it is `asked`."""
        answer = (x > self.threshold.take(asked)).view(np.int8).astype(self.blank.dtype, copy=False)
        blank = np.isnan(x)
        if len(self.by_level):
            start = self.start.take(asked)
            i = np.flatnonzero((start >= 0) & ~blank)
            answer[i] = self.by_level.take(start.take(i) + x.take(i).astype(np.intp))
        if blank.any():
            i = np.flatnonzero(blank)
            answer[i] = self.blank.take(asked.take(i))
        return answer


def threshold_of(data: Dataset, question: Question) -> float:
    """As `Splits` holds it. Refuses a question that cannot be asked of this table."""
    feature = data.feature(question.feature)
    if question.asks_if_missing:
        return -np.inf
    if question.branches:
        _check_branches(feature, question)
        return np.inf
    if (feature.kind is Kind.CATEGORY) != (question.at_most is None):
        needs = "a set of levels" if feature.kind is Kind.CATEGORY else "a threshold"
        raise TreestepError(f"A question about “{feature.name}” needs {needs}.")
    if feature.kind is not Kind.CATEGORY:
        return feature.threshold(question.at_most)
    feature.places(question.among)
    return np.nan


def _check_branches(feature: Feature, question: Question) -> None:
    name, branches = feature.name, question.branches
    if not feature.has_levels:
        raise TreestepError(f"A question about “{name}” needs a threshold.")
    if len(branches) < 2 or not all(levels and not isinstance(levels, str) for levels in branches):
        raise TreestepError(f"A question about “{name}” needs two or more sets of levels.")
    places = feature.places([level for levels in branches for level in levels])
    if len(set(places)) < len(places):
        raise TreestepError(f"A level of “{name}” can take only one branch.")


def check_room(data: Dataset, n_answers: int) -> None:
    """Each question on a column of levels keeps an answer for every one of them."""
    if n_answers > MOST_ANSWERS:
        widest = data.features[data.widths.argmax()]
        raise TableError(
            f"“{widest.name}” has {len(widest.levels):,} levels, too many for so many questions: "
            f"levels × questions may be {MOST_ANSWERS:,} at most. Leave it out, or set max_depth."
        )
