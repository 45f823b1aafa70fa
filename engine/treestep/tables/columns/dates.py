"""Dates in the usual spellings, day or month first as the whole column shows."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from treestep.tables.columns.cells import Distinct, shape_of

_SHORT = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_LONG = "january|february|march|april|june|july|august|september|october|november|december"
_MONTH = rf"(?:{_LONG}|{_SHORT})\.?"
_DAY = "99?(?:st|nd|rd|th)?"
# Each spelling, with the meaning of its numbers. "?" is the day or the month.
_SPELLINGS = {
    r"9999([-/.])99?\1(?:99?)": "Ymd",
    r"9999年99?月99?日": "Ymd",
    r"9999-99": "Ym",
    r"99?([-/]|\. ?)99?\1(?:9999)": "??Y",
    r"99?([-/])99?\1(?:99)|99\.99\.99": "??y",
    rf"{_DAY}\.?[-/ ]?{_MONTH},?[-/ ]?9999|{_MONTH}[-/ ]{_DAY},?[-/ ]9999": "dY",
    rf"99?[-/ ]{_MONTH}[-/ ]99|{_MONTH} 99?, 99": "dy",
    rf"9999[-/ ]{_MONTH}[-/ ]99?": "Yd",
    rf"{_MONTH}[-/ ]9999": "Y",
}
_PARTS = re.compile(
    r"(?P<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<date>.+?)"
    r"(?:(?P<gap>T|,? )(?P<time>99?:99(?::99(?:\.9+)?)?)(?P<half> ?[ap]m)?"
    r"(?P<zone> ?(?:Z|UTC|GMT|[-+]99(?::?99)?))?)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Dates:
    values: np.ndarray  # NaT for what is no date
    day_first: bool | None = None
    doubt: int | None = None  # a value whose reading the column could not decide
    contradictory: bool = False  # some values need the day first and others the month
    zoned: bool = False
    short_years: bool = False


@lru_cache(maxsize=4096)
def _format(shape: str) -> str | None:
    """The strptime format for this shape, with %? for day and month where either may lead."""
    if not (parts := _PARTS.fullmatch(shape)):
        return None
    for spelling, fields in _SPELLINGS.items():
        if re.fullmatch(spelling, parts["date"], re.IGNORECASE):
            date = re.sub(_SHORT, "%b", re.sub(_LONG, "%B", parts["date"], flags=re.I), flags=re.I)
            if weekday := parts["weekday"]:
                date = re.sub(r"\w+", "%A" if "day" in weekday.lower() else "%a", weekday) + date
            if parts["time"]:
                date += parts["gap"] + parts["time"] + re.sub(r"\w+", "%p", parts["half"] or "")
                date += re.sub(r"[-+Z].*", "%z", parts["zone"] or "")
                fields += "IMSf" if parts["half"] else "HMSf"
            for field in fields:
                date = re.sub("9+", f"%{field}", date, count=1)
            return date
    return None


def _format_if_short(shape: str) -> str | None:
    return _format(shape) if len(shape) < 60 and "99" in shape else None


def is_date(text: str) -> bool:
    return _format_if_short(shape_of(text)) is not None


def read_dates(column: Distinct, day_first: bool | None, habit: bool | None) -> Dates:
    """Each distinct value as a date.

    `day_first` forces the order. Otherwise the column shows it, or failing that `habit` does.
    """
    groups = defaultdict(list)
    for code, shape in enumerate(column.shapes.values.to_pylist()):
        if pattern := _format_if_short(shape):
            groups[pattern].append(code)

    def read(first: bool) -> np.ndarray:
        values = np.full(len(column.values), "NaT", dtype="datetime64[us]")
        for pattern, codes in groups.items():
            chosen = np.isin(column.shapes.codes, codes)
            for field in ("%d", "%m") if first else ("%m", "%d"):
                pattern = pattern.replace("%?", field, 1)
            values[chosen] = _parsed(column.values.filter(chosen), pattern)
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
