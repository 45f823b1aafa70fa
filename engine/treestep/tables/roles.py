"""Good defaults for what is asked about: the columns that make poor features, and why."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from treestep.base.errors import TableError
from treestep.base.kinds import Kind, holds_durations, kind_of
from treestep.base.wording import quoted
from treestep.tables.columns.cells import factorized
from treestep.tables.layout.header import made_up_name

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
_NUMBERS_ROWS = "it numbers the rows"
EMPTY = "it is empty"
CONSTANT = "it has the same value in every row"
FEW_CLASSES = 10
HAND_SIZED = 30


def name_words(name: str) -> str:
    """As in "passenger id" for PassengerId."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def level_count(column: pd.Series) -> int:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        if len(np.unique(codes[:1000][codes[:1000] >= 0])) == len(column.dtype.categories):
            return len(column.dtype.categories)  # no need to look further
        return int(np.count_nonzero(np.bincount(codes[codes >= 0])))
    return len(factorized(column)[1])


def is_empty(column: pd.Series) -> bool:
    return not _begins_varied(column) and not column.count()


def _is_constant(column: pd.Series) -> bool:
    if len(column) < 2 or _begins_varied(column) or level_count(column[:50]) != 1:
        return False
    return not column.hasnans and level_count(column) == 1


def _begins_varied(column: pd.Series) -> bool:
    """Then most columns need no further look."""
    cells = column.array
    return len(cells) > 1 and str(cells[0]) != str(cells[1]) and column.dtype != object


def is_whole(values: np.ndarray) -> bool:
    return bool((np.isfinite(values) & (values == np.floor(values))).all())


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
    kind, words = kind_of(column), name_words(name)
    if is_empty(column):
        return EMPTY
    if _is_constant(column):
        return CONSTANT
    if kind is Kind.NUMBER and not holds_durations(column):
        if name == made_up_name(0) and not unnamed_first and _are_serial_numbers(column):
            return "it looks like an identifier, with a long number for each row"
        row_names = unnamed_first or bool(
            _ROW_NUMBER.fullmatch(words) and name != "NO" and (words or name == "#")
        )
        if not (row_names or _IDENTIFIER.fullmatch(words)) or not is_whole(
            column.dropna().to_numpy(float)
        ):
            return None
        count, known = column.nunique(), column.count()
        if row_names:
            return _NUMBERS_ROWS if count >= 0.9 * known and known > 1 else None
        return "it is an identifier" if count == known or count > FEW_CLASSES else None
    if kind != "category":
        return None
    if (count := level_count(column)) <= 4 < len(column):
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
    if len(values) <= HAND_SIZED or values.dtype.kind != "i" or values.min() < 1000:
        return False
    # Measurements that are all different, such as prices, are mostly round or short.
    long, rounded = np.median(values) >= 100_000, np.mean(values % 10 == 0) > 0.5
    return bool(long and not rounded and len(np.unique(values)) >= 0.9 * len(values))
