"""Good defaults: the likely target, its task, and the columns that make poor features."""

import re
from collections.abc import Collection, Mapping
from typing import Literal

import numpy as np
import pandas as pd

from treestep.base.errors import TableError
from treestep.base.kinds import Kind, holds_durations, kind_of
from treestep.base.limits import MAX_CLASSES
from treestep.base.wording import quoted
from treestep.tables.columns.cells import factorized, spelled
from treestep.tables.layout.header import made_up_name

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
_THINGS = (
    "row|record|case|sample|serial|obs|observation|subject|participant|respondent|patient|student"
    "|customer|client|user|passenger|employee|person|account|order|invoice|ticket|phone|roll|sl|sr|s"
)
_IDENTIFIER = re.compile(
    rf"(.* )?(id|uuid|identifier)|id .*|({_THINGS}) ?(id|no|nr|num|number|code number)"
)
_ROW_NUMBER = re.compile(
    r"|index|idx|no|nr|row|row ?names?|obs|[rt]id|instance|example|unnamed \d+"
)
# When, where and by whom a row was recorded: seldom what is predicted, even in the last column.
_CIRCUMSTANCE = re.compile(r"year|month|day|latitude|longitude|(.* )?(id|comments?|remarks?)")
_CLASSES = re.compile(r"\b(class|label|category|type|digit|cluster)\b")
_YES_OR_NO = ({"0", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"}, {"absent", "present"})
_NUMBERS_ROWS = "it numbers the rows"
EMPTY = "it is empty"
CONSTANT = "it has the same value in every row"
_FEW_CLASSES = 10
_HAND_SIZED = 30


def _words(name: str) -> str:
    """As in "passenger id" for PassengerId."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _level_count(column: pd.Series) -> int:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        if len(np.unique(codes[:1000][codes[:1000] >= 0])) == len(column.dtype.categories):
            return len(column.dtype.categories)  # no need to look further
        return int(np.count_nonzero(np.bincount(codes[codes >= 0])))
    return len(factorized(column)[1])


def _is_empty(column: pd.Series) -> bool:
    return not _begins_varied(column) and not column.count()


def _is_constant(column: pd.Series) -> bool:
    if len(column) < 2 or _begins_varied(column) or _level_count(column[:50]) != 1:
        return False
    return not column.hasnans and _level_count(column) == 1


def _begins_varied(column: pd.Series) -> bool:
    """Then most columns need no further look."""
    cells = column.array
    return len(cells) > 1 and str(cells[0]) != str(cells[1]) and column.dtype != object


def _is_whole(values: np.ndarray) -> bool:
    return bool((np.isfinite(values) & (values == np.floor(values))).all())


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
    if not _is_whole(values):
        return "regression"
    count, repeated = len(values), 2 * len(values) <= len(numbers)
    if count <= 2 or set(values) in ({0, 1, 2}, {1, 2, 3}):
        return "classification"
    if _CLASSES.search(_words(str(column.name))):
        return "classification" if count <= MAX_CLASSES else "regression"
    close = values.max() <= values.min() + 2 * _FEW_CLASSES
    return "classification" if count <= _FEW_CLASSES and repeated and close else "regression"


def unsuitable_columns(frame: pd.DataFrame, unnamed_first: bool = False) -> dict[str, str]:
    """The columns that are no features by default, each with the reason."""
    columns = {str(name): column for name, column in frame.items()}
    reasons = {
        name: reason
        for position, (name, column) in enumerate(columns.items())
        if (reason := _why_unsuitable(name, column, unnamed_first and position == 0))
    }
    rest = [name for name in columns if name not in reasons]
    # R writes a cross-table as its categories, then their counts.
    numbers = (name for name in rest if kind_of(columns[name]) is Kind.NUMBER)
    if len(rest) > 2 and "Freq" in rest and list(numbers) == ["Freq"]:
        reasons["Freq"] = "it counts the rows of each kind, so choose it as the weight"
    # Beside only a feature or two, 1, 2, 3… is more likely the x of a whiteboard table.
    if len(rest) > 4 and rest[0] == next(iter(columns)) and _counts_rows(columns[rest[0]]):
        reasons = {rest[0]: _NUMBERS_ROWS} | reasons
    return reasons


def left_out(unsuitable: Mapping[str, str], others: Collection[str]) -> dict[str, str]:
    """Those of the `others` that are no features. A tree on constants can say why it is a leaf."""
    reasons = {name: unsuitable[name] for name in others if name in unsuitable}
    if len(reasons) < len(others):
        return reasons
    return {name: why for name, why in reasons.items() if why != CONSTANT}


def need_features(others: Collection[str], reasons: Mapping[str, str], target: str) -> None:
    """Refuse a table in which nothing is left to ask about."""
    if not others:
        raise TableError(f"The table has no column beside {quoted(target)} to ask about.")
    if len(reasons) == len(others):
        why = "; ".join(f"{quoted(name)}, as {why}" for name, why in list(reasons.items())[:3])
        raise TableError(f"No column is left to predict {quoted(target)} from. Left out: {why}.")


def _counts_rows(column: pd.Series) -> bool:
    if column.dtype.kind not in "iuf" or len(column) < 3:
        return False
    numbers = column.to_numpy(float, na_value=np.nan)
    return numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _why_unsuitable(name: str, column: pd.Series, unnamed_first: bool) -> str | None:
    """Why the column is no feature by default. `unnamed_first` marks where row names go."""
    kind, words = kind_of(column), _words(name)
    if _is_empty(column):
        return EMPTY
    if _is_constant(column):
        return CONSTANT
    if kind is Kind.NUMBER and not holds_durations(column):
        if name == made_up_name(0) and not unnamed_first and _are_serial_numbers(column):
            return "it looks like an identifier, with a long number for each row"
        row_names = unnamed_first or bool(
            _ROW_NUMBER.fullmatch(words) and name != "NO" and (words or name == "#")
        )
        if not (row_names or _IDENTIFIER.fullmatch(words)) or not _is_whole(
            column.dropna().to_numpy(float)
        ):
            return None
        count, known = column.nunique(), column.count()
        if row_names:
            return _NUMBERS_ROWS if count >= 0.9 * known and known > 1 else None
        return "it is an identifier" if count == known or count > _FEW_CLASSES else None
    if kind != "category":
        return None
    if (count := _level_count(column)) <= 4 < len(column):
        return None
    known = column.count()
    texts = [str(value) for value in column.dropna().iloc[:50]]
    if sum(text.count(" ") for text in texts) > 4 * len(texts) and count > max(4, known / 10):
        return "it is free text"
    if count == known > 1 and (
        known >= 5
        or unnamed_first
        or words == "name"
        or _IDENTIFIER.fullmatch(words)
        or all(text[1:] == str(row) for row, text in enumerate(texts, 1))  # D1, D2, D3
    ):
        return "it is an identifier, with a different value in every row"
    if count > 12 and (count > known / 4 or count > 1000):
        return f"it has too many levels ({count:,}) for its {known:,} rows"
    return None


def _are_serial_numbers(column: pd.Series) -> bool:
    values = column.iloc[:1000].to_numpy()
    if len(values) <= _HAND_SIZED or values.dtype.kind != "i" or values.min() < 1000:
        return False
    # Measurements that are all different, such as prices, are mostly round or short.
    long, rounded = np.median(values) >= 100_000, np.mean(values % 10 == 0) > 0.5
    return bool(long and not rounded and len(np.unique(values)) >= 0.9 * len(values))


def why_no_target(column: pd.Series) -> str | None:
    if kind_of(column) == "date":
        return "it holds dates"
    if _is_empty(column):
        return EMPTY
    if kind_of(column) != "number" and (count := _level_count(column)) > MAX_CLASSES:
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
    small = len(frame) <= _HAND_SIZED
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
            if numbered and _CLASSES.search(_words(name)) and column.nunique() > MAX_CLASSES:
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
    return bool(mostly_known) and not _CIRCUMSTANCE.fullmatch(_words(name))


def _is_amount(name: str, column: pd.Series) -> bool:
    return bool(_AMOUNTS.fullmatch(_words(name))) and kind_of(column) == "number"


def _best_outcome(names: list[str]) -> str | None:
    ranks = {name: rank for name in reversed(names) if (rank := _outcome_rank(name)) is not None}
    if "x" in map(_words, names):  # then y is a coordinate
        ranks = {name: rank for name, rank in ranks.items() if _words(name) != "y"}
    return min(ranks, key=ranks.__getitem__, default=None)


def _outcome_rank(name: str) -> int | None:
    words = _words(name)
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
    if len(first) <= _HAND_SIZED or propose_task(first) == "regression":
        return False
    if len(columns) > 3 and kind_of(first) != "number":
        # The last column is one of a run on the same scale, and the first stands apart.
        own, *run = (set(column.iloc[:1000].dropna()) for column in (first, *columns[-3:]))
        if own != run[0] == run[1] == run[2]:
            return True
    if propose_task(last) == "classification":
        return False
    in_blocks = int(np.count_nonzero(np.diff(first.factorize()[0]))) < _level_count(first)
    return in_blocks or (
        kind_of(first) != "number" and not _is_whole(last.dropna().to_numpy(float))
    )
