"""From a column of text to a column of numbers, dates or levels."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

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
from treestep.tables.columns.rules import Column, Habits, Rules

_SAMPLE = 60
_FEW_VALUES = 10


def read_column(name: str, cells: pa.ChunkedArray, rules: Rules) -> Column:
    notes: list[str] = []
    quick = rules.kind in (None, "number") and rules.missing is None
    if quick and (plain := plain_numbers(cells, rules.decimal, rules.habits.decimal)):
        undecided = not rules.stored_numbers and _note_doubt(name, plain, notes)
        return Column(_narrowed(plain.values), tuple(notes), Habits(plain.decimal), undecided)
    text = Distinct.of(cells)
    blank = text.among(IN_VALUES if rules.missing is None else rules.missing | {""})
    column = None
    if rules.kind in (None, "number") and (letter := _shared_letter(text, ~blank)):
        bare = pc.if_else(blank, text.values, pc.utf8_rtrim(text.values, letter))
        text = Distinct(bare, text.codes)
        notes.append(_without_units(name, quoted(letter)))
    if rules.kind == "number" or (rules.kind is None and _some(text, ~blank, is_number)):
        column = _as_numbers(name, text, blank, rules, notes)
    if rules.kind == "date" or (rules.kind is None and _some(text, ~blank, is_date)):
        column = column or _as_dates(name, text, blank, rules, notes)
    if column is None and rules.kind is None and not any(text.values[:2].to_pylist()):
        column = Column(np.full(len(cells), np.nan))
    column = column or read_levels(name, text, rules, notes)
    if words := column.habits.missing:
        count = int(text.counts[text.among(words)].sum())
        taken = listed([quoted(word) for word in sorted(words)], "or")
        notes.insert(0, f"In {quoted(name)}, {taken} means missing ({counted(count, 'cell')}).")
    return replace(column, notes=tuple(notes))


def _some(text: Distinct, known: np.ndarray, test: Callable[[str], bool]) -> bool:
    """Whether enough values pass the test for the whole column to be worth trying."""
    positions = np.flatnonzero(known)
    sample = text.values.take(positions[:: len(positions) // _SAMPLE + 1]).to_pylist()
    return bool(sample) and 4 * sum(map(test, sample)) >= len(sample)


def _shared_letter(text: Distinct, known: np.ndarray) -> str | None:
    """The letter after every number, as in 125K. After only some, it may change their scale."""
    letter = text.values[int(known.argmax())].as_py()[-1:]
    if letter not in ("k", "K", "m", "M") or not known.any():
        return None
    fits = pc.match_substring_regex(text.values, rf"^[$€£]?(0|[1-9]\d*)(\.\d+)?{letter}$")
    return letter if mask(fits)[known].all() else None


def _without_units(name: str, units: str) -> str:
    return f"In {quoted(name)}, the numbers are read as written, without {units}."


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers as integers, where that changes none of them."""
    if values.dtype.kind == "i":
        return values
    for part in (values[:_SAMPLE], values):
        if not ((part == np.floor(part)) & (np.abs(part) <= 2**53)).all():
            return values
    return values.astype(np.int64)


def _as_numbers(
    name: str, text: Distinct, blank: np.ndarray, rules: Rules, notes: list[str]
) -> Column | None:
    if rules.kind is None and are_codes(text.values):
        notes.append(f"{quoted(name)} has leading zeros, so it is read as codes, not numbers.")
        return None
    numbers = read_numbers(text, rules.decimal, rules.habits.decimal, rules.stored_numbers)
    unguided = rules.semicolons and rules.habits.decimal is None
    if unguided and numbers.doubt and suggest_decimal_comma(text, numbers.doubt):
        numbers = read_numbers(text, habit=",")
    units = listed([quoted(unit) for unit in numbers.units])
    if rules.kind is None and len({u.rstrip("s") for u in numbers.units}) > 1:
        notes.append(f"{quoted(name)} mixes {units}, so it is read as categories.")
        return None
    values = numbers.values
    if not _accept(name, text, blank, np.isnan(values), "number", rules, notes):
        return None
    undecided = _note_doubt(name, numbers, notes)
    if numbers.mixed_marks:
        notes.append(f"{quoted(name)} has both decimal points and decimal commas.")
    if units:
        notes.append(_without_units(name, units))
    if codes := [word for word in rules.missing or () if is_number(word)]:  # -200 is also -200.0
        given = read_numbers(Distinct.of(pa.array(codes)), None, numbers.decimal)
        blank = blank | np.isin(values, given.values)
    values[blank] = np.nan
    habits = Habits(numbers.decimal, missing=frozenset(text.where(blank)) - {""})
    return Column(_narrowed(values)[text.codes], (), habits, undecided)


def _note_doubt(name: str, numbers: Numbers, notes: list[str]) -> bool:
    if numbers.doubt is None:
        return False
    example = read_numbers(Distinct.of(pa.array([numbers.doubt])), numbers.decimal)
    notes.append(
        f"In {quoted(name)}, {quoted(numbers.doubt)} is read as {spelled(example.values[0])}. "
        "Choose the other decimal mark if that is wrong."
    )
    return True


def _as_dates(
    name: str, text: Distinct, blank: np.ndarray, rules: Rules, notes: list[str]
) -> Column | None:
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
    if dates.day_first is not None:
        note = f"In {quoted(name)}, the {'day' if dates.day_first else 'month'} comes first"
        if dates.doubt is not None:
            date = pd.Timestamp(values[dates.doubt])
            example = quoted(text.values[dates.doubt].as_py())
            note += f" by a guess: {example} is read as {date.day} {date.month_name()} {date.year}"
        notes.append(note + ".")
    if dates.short_years:
        notes.append(f"In {quoted(name)}, two-digit years are read as 1969 to 2068.")
    if dates.zoned:
        notes.append(f"In {quoted(name)}, times with a time zone are converted to UTC.")
    values[blank] = np.datetime64("NaT", "s")
    habits = Habits(day_first=dates.day_first, missing=frozenset(text.where(blank)) - {""})
    return Column(values[text.codes], (), habits, dates.doubt is not None)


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
    accepted = bool(few) or rules.kind is not None
    if accepted or (others > 2 * strays and np.count_nonzero(read) > _FEW_VALUES):
        rows = np.flatnonzero(stray[text.codes]) + 1
        named = listed([quoted(word) for word in words], total=int(stray.sum()))
        outcome = "so it is read as categories" if not accepted else "taken as missing"
        notes.append(
            f"{quoted(name)} holds {noun}s, apart from {named} in data "
            f"{numbered('row', rows)}, {outcome}."
        )
    return accepted
