"""From a column of text to numbers, dates or levels, and the reading that its cells suggest."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base.kinds import Kind
from treestep.base.wording import counted, listed, numbered, quoted
from treestep.tables.columns import levels
from treestep.tables.columns.categories import read_levels
from treestep.tables.columns.cells import Distinct, mask, spelled
from treestep.tables.columns.dates import is_date, read_dates
from treestep.tables.columns.missing import IN_VALUES
from treestep.tables.columns.numbers import (
    Numbers,
    are_codes,
    is_number,
    plain_numbers,
    read_numbers,
    suggest_decimal_comma,
)
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.rules import Column, Rules
from treestep.tables.columns.spelling import DURATION, number_reader, unit_key

_SAMPLE = 60
_FEW_VALUES = 10
_MOST_KEPT = 10_000  # so few cells may yet become levels, and then 1.50 must stay 1.50


def read_column(name: str, cells: pa.ChunkedArray, rules: Rules) -> Column:
    notes: list[str] = []
    quick = rules.kind is None and rules.missing is None
    if quick and (plain := plain_numbers(cells, rules.decimal, rules.habits.decimal)):
        doubt = None if rules.stored_numbers else _noted_doubt(name, plain, notes)
        reading = ColumnReading(name, Kind.NUMBER, decimal=plain.decimal)
        padded = (
            plain.decimal and len(cells) <= _MOST_KEPT and pc.any(pc.ends_with(cells, "0")).as_py()
        )
        typed = Distinct.of(cells) if padded else None
        return Column(narrowed(plain.values), reading, tuple(notes), typed, doubt)
    text = Distinct.of(cells)
    blank = text.among(IN_VALUES if rules.missing is None else rules.missing | {""})
    column = None
    if rules.kind in (None, Kind.NUMBER):
        scale = _shared_letter(text, ~blank)
        if _are_durations(text, ~blank):
            column = _as_durations(name, text, blank, rules)
        elif rules.kind or scale or _some(text, ~blank, is_number):
            column = _as_numbers(name, text, blank, scale, rules, notes)
    if rules.kind == Kind.DATE or (rules.kind is None and _some(text, ~blank, is_date)):
        column = column or _as_dates(name, text, blank, rules, notes)
    if column is None and rules.kind is None and not any(text.values[:2].to_pylist()):
        column = Column(np.full(len(cells), np.nan), ColumnReading(name, Kind.NUMBER))
    column = column or read_levels(name, text, rules, notes)
    words = column.reading.missing_seen
    words = words if column.reading.has_levels else words.intersection(text.where(blank))
    notes[:0] = missing_notes(name, text, words)
    return replace(column, notes=tuple(notes), declared=rules.kind is not None)


def missing_notes(name: str, text: Distinct, words: frozenset[str]) -> list[str]:
    if not words:
        return []
    count = int(text.counts[text.among(words)].sum())
    taken = listed([quoted(word) for word in sorted(words)], "or")
    return [f"In {quoted(name)}, {taken} means missing ({counted(count, 'cell')})."]


def _settled(
    text: Distinct, values: np.ndarray, reading: ColumnReading, doubt: str | None, rules: Rules
) -> Column:
    """A column from the value of each distinct cell, with the cells that the values do not tell."""
    lost = np.isnan(values)
    seen = frozenset(text.where(lost)) - {""}
    reading = replace(reading, missing_given=rules.missing, missing_seen=seen)
    marked = bool(rules.kind or doubt or reading.units or reading.day_first is not None)
    marked |= len(text.values) <= _MOST_KEPT
    return Column(narrowed(values)[text.codes], reading, (), text.only(lost | marked), doubt)


def _some(text: Distinct, known: np.ndarray, test: Callable[[str], bool]) -> bool:
    """Whether enough values pass the test for the whole column to be worth trying."""
    positions = np.flatnonzero(known)
    sample = text.values.take(positions[:: len(positions) // _SAMPLE + 1]).to_pylist()
    return bool(sample) and 4 * sum(map(test, sample)) >= len(sample)


def _shared_letter(text: Distinct, known: np.ndarray) -> str:
    """The letter after every number, as in 125K. After only some, it may change their scale."""
    letter = text.values[int(known.argmax())].as_py()[-1:]
    if letter not in ("k", "K", "m", "M") or not known.any():
        return ""
    fits = pc.match_substring_regex(text.values, rf"^[$€£]?(0|[1-9]\d*)(\.\d+)?{letter}$")
    return letter if mask(fits)[known].all() else ""


def _are_durations(text: Distinct, known: np.ndarray) -> bool:
    """Only days, or more hours than a day has, tell durations from times of day."""
    if not _some(text, known, lambda cell: ":" in cell and bool(DURATION.fullmatch(cell))):
        return False
    found = [DURATION.fullmatch(cell) for cell in text.where(known)]
    long = (m["days"] or (m["seconds"] and int(m["hours"]) > 24) for m in found if m)
    return all(found) and any(long)


def _as_durations(name: str, text: Distinct, blank: np.ndarray, rules: Rules) -> Column:
    reading = ColumnReading(name, Kind.NUMBER, duration=True, missing_given=rules.missing)
    seconds = reading.read(text.values.to_pandas()).values
    return _settled(text, as_held(seconds, reading), reading, None, rules)


def as_held(values: np.ndarray, reading: ColumnReading) -> np.ndarray:
    """What `reading.read` gives for numbers or dates, in the type that a table has for it."""
    return np.rint(values * 1e6).astype("timedelta64[us]") if reading.duration else narrowed(values)


def narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers as integers, where that changes none of them."""
    if values.dtype.kind != "f":
        return values
    for part in (values[:_SAMPLE], values):
        if not ((part == np.floor(part)) & (np.abs(part) <= 2**53)).all():
            return values
    return values.astype(np.int64)


def _as_numbers(
    name: str, text: Distinct, blank: np.ndarray, scale: str, rules: Rules, notes: list[str]
) -> Column | None:
    if rules.kind is None and are_codes(text.in_plain_digits.values):
        notes.append(f"{quoted(name)} has leading zeros, so it is read as codes, not numbers.")
        return None
    read = partial(read_numbers, text, scale=scale, fractions=rules.fractions)
    numbers = read(rules.decimal, rules.habits.decimal, rules.stored_numbers)
    unguided = rules.semicolons and rules.habits.decimal is None
    if unguided and numbers.doubt and suggest_decimal_comma(text, numbers.doubt):
        numbers = read(habit=",")
    units = listed([quoted(unit) for unit in numbers.units])
    if rules.kind is None and len({*map(unit_key, numbers.units)} - {scale}) > 1:
        notes.append(f"{quoted(name)} mixes {units}, so it is read as categories.")
        return None
    values, fractions = numbers.values, rules.fractions and "%" in numbers.units
    if not _accept(name, text, blank, np.isnan(values), "number", rules, notes):
        return None
    doubt = _noted_doubt(name, numbers, notes)
    if numbers.mixed_marks:
        notes.append(f"{quoted(name)} has both decimal points and decimal commas.")
    if fractions:
        notes.append(f"In {quoted(name)}, percentages are fractions: 50% is 0.5.")
    elif units:
        notes.append(f"In {quoted(name)}, the numbers are read as written, without {units}.")
    reading = ColumnReading(
        name,
        Kind.NUMBER,
        units=numbers.units,
        fractions=fractions,
        decimal=numbers.decimal,
        missing_given=rules.missing,
    )
    blank |= np.isin(values, reading.codes)
    values[blank] = np.nan
    return _settled(text, values, reading, doubt, rules)


def _noted_doubt(name: str, numbers: Numbers, notes: list[str]) -> str | None:
    if numbers.doubt is not None:
        value = number_reader(numbers.decimal or ".", numbers.units)(numbers.doubt)
        notes.append(
            f"In {quoted(name)}, {quoted(numbers.doubt)} is read as {spelled(value)}. "
            "Choose the other decimal mark if that is wrong."
        )
    return numbers.doubt


def _as_dates(
    name: str, text: Distinct, blank: np.ndarray, rules: Rules, notes: list[str]
) -> Column | None:
    if rules.date_format:
        day, month = (rules.date_format.find(field) for field in ("%d", "%m"))
        first = day < month if min(day, month) == 0 else None
        reading = ColumnReading(name, Kind.DATE, day_first=first, date_format=rules.date_format)
        values = replace(reading, missing_given=rules.missing).read(text.values.to_pandas()).values
        _accept(name, text, blank, np.isnat(values), "date", rules, notes)
        return _settled(text, values, reading, None, rules)
    dates = read_dates(text, rules.day_first, rules.habits.day_first)
    if dates.contradictory and rules.kind is None:
        notes.append(
            f"{quoted(name)} has some dates with the day first and some with the month first, "
            "so it is read as categories."
        )
        return None
    values = dates.values
    if rules.kind == "date":  # only on request is 20240103 a date, or 2024
        for pattern, digits in (("%Y%m%d", 8), ("%Y", 4)):
            bare = pc.match_substring_regex(text.values, rf"^\d{{{digits}}}$").to_numpy(False)
            values[bare] = pd.to_datetime(text.where(bare), format=pattern, errors="coerce")
    if not _accept(name, text, blank, np.isnat(values), "date", rules, notes):
        return None
    doubt = None if dates.doubt is None else text.values[dates.doubt].as_py()
    if dates.day_first is not None:
        note = f"In {quoted(name)}, the {'day' if dates.day_first else 'month'} comes first"
        if dates.doubt is not None:
            date = pd.Timestamp(values[dates.doubt])
            note += f" by a guess: {quoted(doubt)} is read as {date.day} {date:%B} {date.year}"
        notes.append(note + ".")
    if dates.short_years:
        notes.append(f"In {quoted(name)}, two-digit years are read as 1969 to 2068.")
    if dates.zoned:
        notes.append(f"In {quoted(name)}, times with a time zone are converted to UTC.")
    values[blank] = np.datetime64("NaT", "s")
    reading = ColumnReading(name, Kind.DATE, day_first=dates.day_first)
    return _settled(text, values, reading, doubt, rules)


def _accept(
    name: str,
    text: Distinct,
    blank: np.ndarray,
    unread: np.ndarray,
    noun: str,
    rules: Rules,
    notes: list[str],
) -> bool:
    """Whether so few values are stray that the column is of this kind. Notes name the strays."""
    stray, read = unread & ~blank, ~unread & ~blank
    if not stray.any():
        return True
    strays, others = int(text.counts[stray].sum()), int(text.counts[read].sum())
    words = text.values.take(np.flatnonzero(stray)[:_SAMPLE]).to_pylist()
    few = 4 * strays <= others and (np.count_nonzero(stray) <= 3 or 9 * strays <= others)
    if few and np.count_nonzero(read) <= _FEW_VALUES and noun == "number":
        # Beside a few repeated numbers, "3+" or a frequent word is one more level.
        frequent = strays > 2 and 50 * strays > others
        few = not frequent and not levels.ranking(text.where(~blank))
    accepted = (bool(few) and not rules.typed_by_hand) or rules.kind is not None
    if rules.typed_by_hand:
        few = others > strays and not levels.ranking(text.where(~blank))
    if accepted or few or (others > 2 * strays and np.count_nonzero(read) > _FEW_VALUES):
        rows = np.flatnonzero(stray[text.codes]) + 1
        named = listed([quoted(word) for word in words], total=int(stray.sum()))
        outcome = "so it is read as categories" if not accepted else "taken as missing"
        notes.append(
            f"{quoted(name)} holds {noun}s, apart from {named} in data "
            f"{numbered('row', rows)}, {outcome}."
        )
    return accepted
