"""Good defaults for what is predicted: the likely target, and its task."""

import re
from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd

from treestep.base.errors import TableError
from treestep.base.kinds import Kind, holds_durations, kind_of
from treestep.base.limits import MAX_CLASSES
from treestep.base.wording import quoted
from treestep.tables.columns.cells import spelled
from treestep.tables.roles import (
    CONSTANT,
    EMPTY,
    FEW_CLASSES,
    HAND_SIZED,
    is_empty,
    is_whole,
    level_count,
    name_words,
)

Task = Literal["classification", "regression"]

# Names that people give to what they predict, the most telling first.
_OUTCOMES = (
    "target|label|outcome|response",
    "survived|survival|diagnosis|churn|churned|attrition|exited|fraud|spam|species|variety",
    "class|y",
    "default|defaulted|approved|admit|admitted|accepted|purchased|bought|buys|play|passed|result"
    "|decision|(heart )?disease|died|death|risk|quality",
)
_AMOUNTS = re.compile(
    r"(sale |selling |house )?price|salary|wage|sales"
    r"|charges|profit|revenue|mpg|medv|.*house value|tip"
)
# When, where and by whom a row was recorded: seldom what is predicted, even in the last column.
_CIRCUMSTANCE = re.compile(r"year|month|day|latitude|longitude|(.* )?(id|comments?|remarks?)")
_CLASSES = re.compile(r"\b(class|label|category|type|digit|cluster)\b")
_YES_OR_NO = ({"0", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"}, {"absent", "present"})


def propose_task(column: pd.Series) -> Task:
    """Words are classes, and so are a few whole numbers that keep coming back."""
    if (kind := kind_of(column)).has_levels:
        return "classification"
    if kind is Kind.DATE or holds_durations(column):
        return "regression"
    numbers = column.to_numpy(float, na_value=np.nan)
    numbers = numbers[~np.isnan(numbers)]
    if len(np.unique(numbers[:1000])) > MAX_CLASSES:
        return "regression"
    values = pd.unique(numbers)
    if not is_whole(values):
        return "regression"
    count, repeated = len(values), 2 * len(values) <= len(numbers)
    if count <= 2 or set(values) in ({0, 1, 2}, {1, 2, 3}):
        return "classification"
    if _CLASSES.search(name_words(str(column.name))):
        return "classification" if count <= MAX_CLASSES else "regression"
    close = values.max() <= values.min() + 2 * FEW_CLASSES
    return "classification" if count <= FEW_CLASSES and repeated and close else "regression"


def why_no_target(column: pd.Series) -> str | None:
    if kind_of(column) == "date":
        return "it holds dates"
    if is_empty(column):
        return EMPTY
    if kind_of(column) != "number" and (count := level_count(column)) > MAX_CLASSES:
        return f"it has {count:,} classes, and the limit is {MAX_CLASSES}"
    return None


def check_target(name: str, column: pd.Series) -> None:
    if reason := why_no_target(column):
        raise TableError(f"{quoted(name)} cannot be the target: {reason}.")


def propose_target(frame: pd.DataFrame, unsuitable: Mapping[str, str], named: bool) -> str | None:
    """The column whose name says so, or else the last one that can serve."""
    possible = [name for name in frame.columns if not why_no_target(frame[name])]
    names = [name for name in possible if name not in unsuitable]
    if not names:
        return possible[-1] if possible else None
    end = possible[-1]
    if _outcome_rank(end) is not None or (len(names) == 1 and unsuitable.get(end) == CONSTANT):
        return end
    last = next((name for name in reversed(names) if _is_likely(name, frame[name])), names[-1])
    if not named:
        return names[0] if _classes_come_first([frame[name] for name in names]) else last
    if _outcome_rank(last) is not None:
        return last
    # A last column of answers gives way only to a rival that is plainly an outcome too.
    small = len(frame) <= HAND_SIZED
    answers = _is_yes_or_no(frame[last]) or (small and kind_of(frame[last]) != "number")
    if (outcome := _best_outcome(names)) and (
        not answers
        or outcome == names[0]
        or _outcome_rank(outcome) == 0
        or _is_yes_or_no(frame[outcome])
    ):
        return outcome
    amounts = [name for name in names if _is_amount(name, frame[name])]
    if amounts and last not in amounts and (not answers or (amounts[0] == names[0] and not small)):
        return amounts[0]
    first = frame[names[0]]
    if not (small or amounts) and kind_of(first) != "number" and _is_yes_or_no(first):
        return last if propose_task(frame[last]) == "classification" else names[0]
    return last


def passed_over(frame: pd.DataFrame, target: str | None) -> str:
    """Why the likely target is not the one proposed, or is not taken as classes."""
    names = list(frame.columns)
    for name in dict.fromkeys([_best_outcome(names) or names[-1], names[-1]]):
        column, named = frame[name], _outcome_rank(name) is not None
        if name == target:
            numbered = kind_of(column) is Kind.NUMBER and column.dtype.kind in "iu"
            if numbered and _CLASSES.search(name_words(name)) and column.nunique() > MAX_CLASSES:
                return (
                    f"{quoted(name)} is predicted as a number: it has {column.nunique():,} values, "
                    f"and the limit is {MAX_CLASSES} classes."
                )
            break
        if (why := why_no_target(column)) and (named or kind_of(column).has_levels):
            return f"{quoted(name)} cannot be the target: {why}."
    return ""


def _is_likely(name: str, column: pd.Series) -> bool:
    mostly_known = column.iloc[:1000].notna().mean() >= 0.5
    return bool(mostly_known) and not _CIRCUMSTANCE.fullmatch(name_words(name))


def _is_amount(name: str, column: pd.Series) -> bool:
    return bool(_AMOUNTS.fullmatch(name_words(name))) and kind_of(column) == "number"


def _best_outcome(names: list[str]) -> str | None:
    ranks = {name: rank for name in reversed(names) if (rank := _outcome_rank(name)) is not None}
    if "x" in map(name_words, names):  # then y is a coordinate
        ranks = {name: rank for name, rank in ranks.items() if name_words(name) != "y"}
    return min(ranks, key=ranks.__getitem__, default=None)


def _outcome_rank(name: str) -> int | None:
    words = name_words(name)
    for rank, outcomes in enumerate(_OUTCOMES):
        if re.fullmatch(rf"((is|has) )?({outcomes})( (label|name|variable|class|flag))?", words):
            return rank
    return None


def _is_yes_or_no(column: pd.Series) -> bool:
    return {
        spelled(value).lower() for value in column.iloc[:1000].dropna().unique()[:3]
    } in _YES_OR_NO


def _classes_come_first(columns: list[pd.Series]) -> bool:
    """Whether a file without names starts with its classes and ends with a feature."""
    first, last = columns[0], columns[-1]
    if len(first) <= HAND_SIZED or propose_task(first) == "regression":
        return False
    if len(columns) > 3 and kind_of(first) != "number":
        # The last column is one of a run on the same scale, and the first stands apart.
        own, *run = (set(column.iloc[:1000].dropna()) for column in (first, *columns[-3:]))
        if own != run[0] == run[1] == run[2]:
            return True
    if propose_task(last) == "classification":
        return False
    in_blocks = int(np.count_nonzero(np.diff(first.factorize()[0]))) < level_count(first)
    return in_blocks or (kind_of(first) != "number" and not is_whole(last.dropna().to_numpy(float)))
