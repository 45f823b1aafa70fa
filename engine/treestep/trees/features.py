"""Columns of any kind as float64, with NaN for a blank, and the way back."""

from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from treestep.base.errors import TableError
from treestep.trees.arrays import Floats, Ints

Value = float | pd.Timestamp | str

_DURATIONS = {"timedelta64", "timedelta"}
_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", *_DURATIONS}
_DATES = {"datetime64", "datetime", "date"}
_TRUTHS = {"1": "True", "true": "True", "0": "False", "false": "False"}


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    RANKED = "ranked"
    CATEGORY = "category"


@dataclass(frozen=True)
class Feature:
    """A column that questions can ask about.

    A date is held as microseconds since 1970 (UTC, if it has a zone), a duration as seconds and a
    level as its place in `levels`. The place after the last stands for every other level.
    """

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()

    @classmethod
    def of(cls, column: pd.Series) -> "Feature":
        name = str(column.name)
        if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
            return cls(name, Kind.RANKED, tuple(dict.fromkeys(map(label, column.dtype.categories))))
        holds = infer_dtype(column)
        if holds in _NUMBERS:
            return cls(name, Kind.NUMBER)
        if holds in _DATES:
            return cls(name, Kind.DATE)
        return cls(name, Kind.CATEGORY, tuple(dict.fromkeys(map(label, distinct(column)))))

    @property
    def has_levels(self) -> bool:
        return self.kind in (Kind.RANKED, Kind.CATEGORY)

    @property
    def affirmative(self) -> int:
        """The place of the level that means "yes", or −1. Questions prefer to name it."""
        words = (level.lower() in ("yes", "y", "true", "1") for level in self.levels)
        return next((i for i, means_yes in enumerate(words) if means_yes), -1)

    def encode(self, column: pd.Series) -> Floats:
        if self.has_levels:
            places = places_among(column, self.levels)
            return np.where(places < 0, np.nan, places)
        try:
            return _numbers(column) if self.kind is Kind.NUMBER else _microseconds(column)
        except (ValueError, TypeError, OverflowError) as error:
            raise TableError(f"Column “{self.name}” must hold {self.kind}s: {error}.") from error

    def decode(self, x: float) -> Value:
        if self.has_levels:
            return self.levels[int(x)]
        return pd.Timestamp(int(x), unit="us") if self.kind is Kind.DATE else float(x)


def _numbers(column: pd.Series) -> Floats:
    holds = infer_dtype(column)
    if holds in _DURATIONS:
        column = pd.to_timedelta(column).dt.total_seconds()
    elif holds in (*_DATES, "complex") and column.notna().any():
        raise ValueError(f"it holds {column.dropna().iloc[0]}")
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def _microseconds(column: pd.Series) -> Floats:
    """Text must be ISO 8601: 01/02/2024 could be either of two days."""
    cells = column if infer_dtype(column) in _DATES else column.astype("string")
    dates = pd.DatetimeIndex(pd.to_datetime(cells, utc=True, format="ISO8601", errors="coerce"))
    if (unread := dates.isna() & column.notna().to_numpy()).any():
        raise ValueError(f"“{column.iloc[unread.argmax()]}” is not written like 2024-12-31")
    moments = dates.tz_localize(None).as_unit("us").to_numpy()
    return np.where(dates.isna(), np.nan, moments.view(np.int64))


def label(value: object) -> str:
    """A value as text that loses nothing: 1 and 1.0 are "1", a midnight is its date."""
    if isinstance(value, float | np.floating):
        return repr(float(value) + 0.0).removesuffix(".0")
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def distinct(column: pd.Series) -> list[Any]:
    """The values that occur in a column, sorted: numbers by size, then the others as text."""
    values = pd.Index(_factorize(column)[1]).tolist()
    return sorted(values, key=lambda v: (0, v, "") if isinstance(v, Real) else (1, 0, label(v)))


def places_among(column: pd.Series, labels: tuple[str, ...]) -> Ints:
    """Each cell's place in `labels`: −1 for a blank, `len(labels)` for any other value."""
    codes, values = _factorize(column)
    place = {text: i for i, text in enumerate(labels)}
    texts = [label(value) for value in values.tolist()]
    if labels == ("False", "True"):  # another table may spell them 0 and 1, or in capitals
        texts = [_TRUTHS.get(text.lower(), text) for text in texts]
    return np.array([*(place.get(text, len(labels)) for text in texts), -1])[codes]


def _factorize(column: pd.Series) -> tuple[Ints, Any]:
    try:
        return pd.factorize(column)
    except (TypeError, NotImplementedError) as error:
        raise TableError(f"Column “{column.name}” must hold one plain value a cell.") from error
