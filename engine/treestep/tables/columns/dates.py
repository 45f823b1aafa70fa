"""Dates in the usual spellings, day or month first as the whole column shows."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from treestep.tables.columns.cells import Distinct
from treestep.tables.columns.spelling import date_format, in_order, shape_of


@dataclass(frozen=True)
class Dates:
    values: np.ndarray  # NaT for what is no date
    day_first: bool | None = None
    doubt: int | None = None  # a value whose reading the column could not decide
    contradictory: bool = False  # some values need the day first and others the month
    zoned: bool = False
    short_years: bool = False


def is_date(text: str) -> bool:
    return date_format(shape_of(text)) is not None


def read_dates(column: Distinct, day_first: bool | None, habit: bool | None) -> Dates:
    """Each distinct value as a date.

    `day_first` forces the order. Otherwise the column shows it, or failing that `habit` does.
    """
    column, groups = column.in_plain_digits, defaultdict(list)
    for code, shape in enumerate(column.shapes.values.to_pylist()):
        if pattern := date_format(shape):
            groups[pattern].append(code)

    def read(first: bool) -> np.ndarray:
        values = np.full(len(column.values), "NaT", dtype="datetime64[us]")
        for pattern, codes in groups.items():
            chosen = np.isin(column.shapes.codes, codes)
            values[chosen] = _parsed(column.values.filter(chosen), in_order(pattern, first))
        return values

    patterns = " ".join(groups)
    zoned, short_years = "%z" in patterns, "%y" in patterns
    if "%?" not in patterns:
        return Dates(read(True), zoned=zoned, short_years=short_years)
    if day_first is not None:
        return Dates(read(day_first), day_first, zoned=zoned, short_years=short_years)
    by_day, by_month = read(True), read(False)
    need_day = np.count_nonzero(np.isnat(by_month) & ~np.isnat(by_day))
    need_month = np.count_nonzero(np.isnat(by_day) & ~np.isnat(by_month))
    doubt = None
    if need_day or need_month:
        first = bool(need_day >= need_month)
    else:
        first = habit if habit is not None else not _are_month_starts(by_month)
        doubt = int(np.argmax((by_day != by_month) & ~np.isnat(by_day)))
        if np.isnat(by_day[doubt]) or by_day[doubt] == by_month[doubt]:
            return Dates(by_day, zoned=zoned, short_years=short_years)
    contradictory = bool(need_day and need_month)
    return Dates(by_day if first else by_month, first, doubt, contradictory, zoned, short_years)


def _parsed(texts: pa.StringArray, pattern: str) -> np.ndarray:
    if pattern.startswith("%Y-%m-%d"):
        with suppress(pa.ArrowInvalid):  # many times faster, but only for flawless ISO dates
            return texts.cast(pa.timestamp("us")).to_numpy()
    dates = pd.to_datetime(texts.to_pylist(), format=pattern, errors="coerce", utc=True)
    return dates.tz_localize(None).as_unit("us").to_numpy()


def _are_month_starts(dates: np.ndarray) -> bool:
    """Monthly figures are likelier than the first days of January, year after year."""
    known = pd.DatetimeIndex(dates).dropna()
    return bool((known.day == 1).all() and known.year.nunique() > 1)
