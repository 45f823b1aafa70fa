"""A yes/no question about one column."""

from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np
import pandas as pd

from treestep.base.errors import TableError, TreestepError
from treestep.base.kinds import Kind
from treestep.tables.columns.spelling import label
from treestep.trees.arrays import Ints
from treestep.trees.dataset import Dataset
from treestep.trees.features import Feature, Value
from treestep.trees.splits import Answer, Splits

Blanks = Literal["yes", "no", "stay"]
_BLANKS: dict[int, Blanks] = {Answer.YES: "yes", Answer.NO: "no", Answer.STAY: "stay"}


@dataclass(frozen=True)
class Question:
    """`feature ≤ at_most`, or `feature in among`, or with neither, `feature is missing`.

    A question that a tree gives back is complete. On ranked and multiple-choice columns, `among`
    holds the levels that answer yes and `others` those that answer no. `blanks` is the answer of a
    blank. Any other level, and a blank where `blanks` is None, goes to the larger child.
    """

    feature: str
    at_most: Value | None = None
    among: tuple[str, ...] = ()
    blanks: Blanks | None = None
    others: tuple[str, ...] = ()

    @property
    def asks_if_missing(self) -> bool:
        return self.at_most is None and not self.among

    @property
    def test(self) -> str:
        """The question without its column's name."""
        if self.asks_if_missing:
            return "is missing"
        if self.at_most is not None:
            test = f"≤ {label(self.at_most)}"
        elif len(self.among) == 1:
            test = f"= {self.among[0]}"
        else:
            test = f"in {{{', '.join(map(label, self.among))}}}"
        return f"{test} or missing" if self.blanks == "yes" else test

    def __str__(self) -> str:
        return f"{self.feature} {self.test}"


def decode(data: Dataset, splits: Splits, i: int) -> Question:
    feature, threshold = data.features[splits.column[i]], splits.threshold[i]
    blanks = _BLANKS.get(int(splits.blank[i]))
    if threshold == -np.inf:
        return Question(feature.name, blanks=blanks)
    at_most = None if np.isnan(threshold) else feature.decode(threshold)
    if not feature.has_levels:
        return Question(feature.name, at_most, blanks=blanks)
    answers = splits.by_level[splits.start[i] :][: len(feature.levels)]
    among, others = (
        tuple(compress(feature.levels, (answers == answer).tolist()))
        for answer in (Answer.YES, Answer.NO)
    )
    return Question(feature.name, at_most, among, blanks, others)


def encode(data: Dataset, question: Question, rows: Ints, blank: Answer) -> Splits:
    """The question as it is asked of `rows`, with `blank` as the answer of a blank."""
    column = data.column(question.feature)
    feature = data.features[column]
    threshold = -np.inf if question.asks_if_missing else _threshold(feature, question)
    splits = Splits.of(data, np.array([column]), np.array([threshold]), np.array([blank]))
    if np.isnan(threshold):
        x = data.values[column, rows]
        splits.by_level[x[~np.isnan(x)].astype(np.intp)] = Answer.NO
        splits.by_level[_places(feature, question.among)] = Answer.YES
    return splits


def _threshold(feature: Feature, question: Question) -> float:
    if (feature.kind is Kind.CATEGORY) != (question.at_most is None):
        needs = "a set of levels" if feature.kind is Kind.CATEGORY else "a threshold"
        raise TreestepError(f"A question about “{feature.name}” needs {needs}.")
    if feature.kind is Kind.CATEGORY:
        return np.nan
    if feature.kind is Kind.RANKED:
        return _places(feature, (question.at_most,))[0]
    try:
        threshold = feature.encode(pd.Series([question.at_most]))[0]
    except TableError:
        threshold = np.nan
    if not np.isfinite(threshold):
        like = ", like 2024-12-31" if feature.kind is Kind.DATE else ""
        raise TreestepError(f"The threshold for “{feature.name}” must be a {feature.kind}{like}.")
    return float(threshold)


def _places(feature: Feature, levels: tuple[object, ...]) -> list[int]:
    place = {level: i for i, level in enumerate(feature.levels)}
    if unknown := [level for level in map(label, levels) if level not in place]:
        raise TreestepError(f"“{feature.name}” has no level “{unknown[0]}”.")
    return [place[label(level)] for level in levels]
