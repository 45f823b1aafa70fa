"""The kinds of column. Each is asked about in its own way."""

from enum import StrEnum

import pandas as pd
from pandas.api.types import infer_dtype

_DURATIONS = {"timedelta64", "timedelta"}
_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", *_DURATIONS}
_DATES = {"datetime64", "datetime", "date"}


class Kind(StrEnum):
    NUMBER = "number"  # also a duration, as its seconds
    DATE = "date"
    CATEGORY = "category"
    RANKED = "ranked"

    @property
    def has_levels(self) -> bool:
        return self in (Kind.CATEGORY, Kind.RANKED)


def kind_of(column: pd.Series) -> Kind:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Kind.RANKED if column.dtype.ordered else Kind.CATEGORY
    if column.dtype.kind in "iuf":
        return Kind.NUMBER
    holds = infer_dtype(column)
    return Kind.NUMBER if holds in _NUMBERS else Kind.DATE if holds in _DATES else Kind.CATEGORY


def holds_durations(column: pd.Series) -> bool:
    return column.dtype.kind in "mO" and infer_dtype(column) in _DURATIONS
