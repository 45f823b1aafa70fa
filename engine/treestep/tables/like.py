"""Read a second table, for prediction, as the training table was read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from treestep.base import memory
from treestep.base.errors import TableError
from treestep.base.kinds import Kind
from treestep.base.wording import listed, numbered, quoted
from treestep.tables.columns.assemble import Cells, read_columns
from treestep.tables.columns.guess import as_held
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.rules import Column, Habits, Rules
from treestep.tables.columns.spelling import label, name_key
from treestep.tables.options import Options, Reading
from treestep.tables.table import Table, as_written, check_kinds, frame_of


def corrected(options: Options, like: Table) -> Options:
    """With the training table's corrections to its layout, where `options` say nothing."""
    names = (name for name in ("encoding", "separator", "header") if vars(options)[name] is None)
    return replace(options, **{name: getattr(like.options, name) for name in names})


def fit(table: Table, like: Table) -> tuple[int, int]:
    """The columns that match, and then how few of their cells are strange to the training table."""
    shared, strange = [name for name in table.columns if name in like.columns], 0
    for name in shared:
        strange += len(table.columns[name].unread)
        if like.columns[name].reading.has_levels:
            strange += (~table.frame[name].dropna().isin(like.frame[name].unique())).sum()
    return len(shared), -strange


def expected_names(like: Table | None) -> list[str] | None:
    if like is None:
        return None
    return [] if like.reading.header is False else list(like.frame.columns)


def matched_names(names: Sequence[str], named: bool, like: Table, notes: list[str]) -> list[str]:
    """The names, spelled as in the training table where they match one there."""
    known = list(like.frame.columns)
    if not named:
        for columns in (known, [name for name in known if name != like.target], like.features):
            if len(columns) == len(names):
                notes.append("The columns are matched to the training table's by position.")
                return list(columns)
        notes.append(
            f"The training table has {len(known)} columns and this one {len(names)}, "
            "so they cannot be matched by position."
        )
        return [f"unmatched {name}" for name in names]
    free = {name_key(name): name for name in reversed(known) if name not in names}
    return [name if name in known else free.pop(name_key(name), name) for name in names]


def table_like(
    name: str,
    cells: Mapping[str, Cells],
    rules: Mapping[str, Rules],
    reading: Reading,
    options: Options,
    notes: list[str],
    like: Table,
) -> Table:
    """A column that the training table has gets its reading, unless it is given a kind."""
    given = {*options.kinds, *options.orders}
    known = {
        key: like.reading_of(key)
        for key in cells
        if key in like.columns and key not in given and like.frame[key].count()
    }
    guessed = [key for key in cells if key not in known or not known[key].has_levels]
    own = read_columns({key: cells[key] for key in guessed}, rules)
    check_kinds(own, options.kinds)
    foreign = reading.separator != like.reading.separator  # another program may have written it
    departures = _departures(own, known, semicolons=foreign and reading.separator == ";")
    columns = dict(own)
    for key, training in known.items():
        written = _as_written_here(training, own.get(key), rules[key], departures)
        columns[key] = _column_like(cells[key], written, own.get(key), rules[key], like)
        if (guess := own.get(key)) and guess.doubt and guess.reading.kind == training.kind:
            unguided = training.kind is Kind.DATE and training.day_first is None
            if unguided or (foreign and _way(guess.reading) != _way(training)):
                columns[key] = replace(columns[key], doubt=guess.doubt)
    columns = {key: columns[key] for key in cells}
    if absent := [quoted(key) for key in like.features if key not in columns]:
        notes.append(f"This table lacks {listed(absent)}, which the training table has.")
    lacking = {key: "the training table lacks it" for key in columns if key not in like.columns}
    reading = replace(as_written(reading, columns, options), declared=like.reading.declared)
    target = like.target if like.target in columns else None
    frame, unsuitable = frame_of(columns), like.left_out | lacking
    return Table(name, frame, columns, reading, options, notes, False, unsuitable, target)


def _way(reading: ColumnReading) -> str | bool | None:
    return reading.day_first if reading.kind is Kind.DATE else reading.decimal or "."


def _departures(
    own: Mapping[str, Column], known: Mapping[str, ColumnReading], semicolons: bool
) -> Habits:
    """Where this file plainly writes numbers or dates otherwise than the training table did.

    A file that has `semicolons` where that one had none means 1,200 as a fraction.
    """
    marks, orders = [], []
    for name, column in own.items():
        new, old = column.reading, known.get(name)
        if old is None or old.kind != new.kind or column.declared or _way(new) == _way(old):
            continue
        if column.doubt and not (semicolons and "," in column.doubt):
            continue
        if new.kind is Kind.DATE:
            orders.append(new)
        elif column.values.dtype.kind == "f" or column.doubt:
            marks.append(new)
    return Habits(Habits.of(marks).decimal, Habits.of(orders).day_first)


def _as_written_here(
    training: ColumnReading, own: Column | None, rules: Rules, departures: Habits
) -> ColumnReading:
    """The user's options come first, then this file's proof, the training table, and a guess."""
    orders = [rules.day_first, departures.day_first, training.day_first]
    if own and own.reading.kind is Kind.DATE:
        orders.insert(len(orders) if own.doubt else 1, own.reading.day_first)
    reading = replace(
        training,
        decimal=rules.decimal or departures.decimal or training.decimal,
        day_first=next((order for order in orders if order is not None), None),
        date_format=rules.date_format or training.date_format,
        fractions=training.fractions or (rules.fractions and "%" not in training.units),
    )
    if rules.missing is None:
        return reading
    return replace(reading, missing_given=rules.missing, missing_seen=frozenset())


def _column_like(
    cells: Cells, reading: ColumnReading, own: Column | None, rules: Rules, like: Table
) -> Column:
    """`own` is what the cells alone suggest."""
    name, notes = reading.name, []
    bare = own and own.reading.kind == reading.kind and not (own.typed or own.doubt)
    if own and bare and not reading.date_format:  # there is only one way to read them
        column = pd.Series(own.values)
    else:
        column = cells if isinstance(cells, pd.Series) else cells.to_pandas()
    values, unread = reading.read(column, rules.stored_numbers and not rules.decimal)
    used = name not in like.left_out and name != like.target
    if len(unread):
        notes.append(_strays(reading, column, unread, refuse=used))
    if reading.has_levels:
        if used and (
            unseen := [quoted(level) for level in values.categories[len(reading.levels) :]]
        ):
            lacking = listed(unseen)
            notes.append(f"{quoted(name)} has levels that the training table lacks: {lacking}.")
        with memory.for_levels(2 * len(values.categories)):
            values = _levels_like(values, like.frame[name])
    elif reading.duration or not bare:
        values = as_held(values, reading)
    return Column(values, reading, tuple(notes), declared=True, unread=unread.tolist())


def _strays(reading: ColumnReading, cells: pd.Series, rows: np.ndarray, refuse: bool) -> str:
    """Words are taken as missing. A number in another unit would be too much to lose."""
    words, name = cells.iloc[rows].map(label).set_axis(rows + 1).drop_duplicates(), reading.name
    for row, word in words.items() if refuse else ():
        if reading.foreign_unit(word) is not None:
            raise TableError(f"Column {quoted(name)}, row {row:,}: {reading.fault(word)}.")
    named = listed([quoted(word) for word in words.head(9)], total=len(words))
    return (
        f"{quoted(name)} needs {reading.noun}s, but has {named} in data "
        f"{numbered('row', rows + 1)}, taken as missing."
    )


def _levels_like(values: pd.Categorical, known: pd.Series) -> pd.Categorical | np.ndarray:
    """In the training column's own type, with any new levels after its own."""
    if known.dtype == bool:
        if set(values) <= {"False", "True"}:
            return np.asarray(values == "True")
        known = known.astype(pd.CategoricalDtype([False, True]))
    levels = {label(level): level for level in known.cat.categories}
    levels |= {level: level for level in values.categories if level not in levels}
    return values.set_categories(list(levels)).rename_categories(pd.Index(list(levels.values())))
