"""A column's reading in SQL: what a query can convert, and a line on what it cannot."""

import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pandas as pd

from treestep.base.kinds import Kind
from treestep.base.wording import clipped, listed, quoted
from treestep.tables.columns.cells import distinct
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.spelling import label, level_keys

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def must_hold(column: ColumnReading) -> str:
    """A comment for the head of the query."""
    units = listed([quoted(unit) for unit in column.units])
    if column.times:
        what = "only the times that the training table has"
    elif column.has_levels:
        what = "its levels; unless they are short codes, in any case and with spaces around them"
    elif column.kind is Kind.DATE:
        what = "dates in UTC; in SQLite, text such as 2024-01-31 or 2024-01-31 09:30:00"
    elif column.duration:
        what = "durations, as numbers of seconds"
    elif column.fractions:
        what = "numbers stored as numbers, with 0.29 for 29%"
    else:
        what = "numbers stored as numbers" + f", in {units} but without that" * bool(units)
    return f"--   {quoted(clipped(column.name, 60))}: {what}."


def converted(
    column: ColumnReading, x: str, training: pd.Series, literal: Callable[[Any], str]
) -> list[str]:
    """The lines of an expression that reads `x`. No lines if it is taken as it is."""

    def among(values: Iterable[Any]) -> str:
        return f"IN ({', '.join(dict.fromkeys(map(literal, values)))})"

    text = f"TRIM(CAST({x} AS TEXT))"
    blank = f"WHEN {text} {among(sorted(column.missing))}"
    if column.has_levels:
        whens = [f"{blank} THEN NULL"]
        for level, exact, loose in _spellings(column, training):
            test = f"{x} {among(exact)}" + f" OR LOWER(RTRIM({text}, '.')) {among(loose)}" * bool(
                loose
            )
            whens.append(f"WHEN {test} THEN {literal(level)}")
        otherwise = text
    elif column.missing_seen or column.missing_given:
        otherwise = x if column.kind is Kind.DATE else f"CAST({x} AS DOUBLE PRECISION)"
        whens = [f"{blank} THEN NULL"]
        if column.kind is Kind.NUMBER and column.codes:
            whens.append(f"WHEN {otherwise} {among(column.codes)} THEN NULL")
    else:
        return []
    return ["CASE", *(f"  {when}" for when in whens), f"  ELSE {otherwise}", "END"]


def _spellings(
    column: ColumnReading, training: pd.Series
) -> Iterator[tuple[str, list[Any], list[str]]]:
    """Each level, the values that are exactly it, and those that are it in lower case."""
    exact: dict[str, list[Any]] = {level: [] for level in column.levels}
    for value in distinct(training):  # as the table holds it: a database tells 1 from '1'
        exact[label(value)].append(value)
    for spelling, level in column.merged.items():
        exact.get(level, []).append(spelling)
    loose: dict[str, list[str]] = defaultdict(list)
    for key, level in level_keys(column.levels).items():
        # SQLite lowers the letters of English only, and writes 1.0 for a 1 that is a float.
        ways = [key, key.title(), key.upper(), re.sub(r"(?<![\w.])\d+(?![\w.])", r"\g<0>.0", key)]
        ways += [level.strip().rstrip(".")]
        loose[level] += [way.translate(_ASCII_LOWER) for way in ways]
    return ((level, [*values, level], loose[level]) for level, values in exact.items())
