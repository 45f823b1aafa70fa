"""Questions as arrays, and how rows answer them."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from treestep.base.errors import TableError
from treestep.trees.arrays import Floats, Ints
from treestep.trees.dataset import Dataset

MOST_ANSWERS = 200_000_000  # a byte each


class Answer(IntEnum):
    YES = 0  # goes left
    NO = 1  # goes right
    STAY = 2  # a blank, under missing="skip"
    UNSEEN = 3  # a blank or a level that the node never met in training: goes to the larger child


_RUNS = np.array([Answer.YES, Answer.NO, Answer.UNSEEN], dtype=np.int8)


def check_room(data: Dataset, n_answers: int) -> None:
    """Each question on a column of levels keeps an answer for every one of them."""
    if n_answers > MOST_ANSWERS:
        widest = data.features[data.widths.argmax()]
        raise TableError(
            f"“{widest.name}” has {len(widest.levels):,} levels, too many for so many questions: "
            f"levels × questions may be {MOST_ANSWERS:,} at most. Leave it out, or set max_depth."
        )


@dataclass(frozen=True, eq=False)
class Splits:
    """Many questions. One on numbers or dates is `x ≤ threshold`; one on levels is looked up."""

    column: Ints  # −1 for none: a leaf
    threshold: Floats  # −inf for "is missing", which no value passes; NaN for a set of levels
    blank: Ints  # the answer of a blank
    start: Ints  # where the question's answers begin in `by_level`, or −1
    by_level: Ints  # an answer for each level of the column, then one for any other level

    @classmethod
    def none(cls, count: int) -> "Splits":
        absent, unseen = np.full(count, -1), np.full(count, Answer.UNSEEN, dtype=np.int8)
        return cls(absent, np.full(count, np.inf), unseen, absent, unseen[:0])

    @classmethod
    def of(cls, data: Dataset, column: Ints, threshold: Floats, blank: Ints) -> "Splits":
        """For a set of levels every answer is UNSEEN, for the caller to fill in."""
        width = data.widths[column]
        start = width.cumsum() - width
        check_room(data, width.sum())
        if not width.any():
            return cls(column, threshold, blank.astype(np.int8), width - 1, _RUNS[:0])
        # Yes up to a ranked threshold, then no; "is missing" is no even for an unknown level.
        is_set = np.isnan(threshold) | (width == 0)
        n_yes = np.where(is_set, 0, np.maximum(threshold, -1) + 1).astype(int)
        n_unseen = np.where(is_set, width, n_yes > 0)
        runs = np.column_stack([n_yes, width - n_yes - n_unseen, n_unseen])
        by_level = np.tile(_RUNS, len(width)).repeat(runs.ravel())
        return cls(column, threshold, blank.astype(np.int8), np.where(width, start, -1), by_level)

    @classmethod
    def concat(cls, parts: list["Splits"]) -> "Splits":
        if len(parts) == 1:
            return parts[0]
        starts, used = [], 0
        for part in parts:
            starts.append(np.where(part.start < 0, -1, part.start + used))
            used += len(part.by_level)

        def joined(name: str) -> Any:
            return np.concatenate([getattr(part, name) for part in parts])

        start = np.concatenate(starts)
        return cls(
            joined("column"), joined("threshold"), joined("blank"), start, joined("by_level")
        )

    def take(self, i: Ints) -> "Splits":
        return Splits(
            self.column[i], self.threshold[i], self.blank[i], self.start[i], self.by_level
        )

    def answer(self, asked: Ints, x: Floats) -> Ints:
        """The answer of each value in `x` to the question that it is `asked`."""
        answer = (x > self.threshold.take(asked)).view(np.int8)
        blank = np.isnan(x)
        if len(self.by_level):
            start = self.start.take(asked)
            i = np.flatnonzero((start >= 0) & ~blank)
            answer[i] = self.by_level.take(start.take(i) + x.take(i).astype(np.intp))
        if blank.any():
            i = np.flatnonzero(blank)
            answer[i] = self.blank.take(asked.take(i))
        return answer

    def answer_rows(self, data: Dataset, asked: Ints, rows: Ints) -> Ints:
        """The same for rows of the training table."""
        return self.answer(asked, data.values.take(self.column.take(asked) * len(data.y) + rows))
