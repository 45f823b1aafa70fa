"""`read_table`: parse the file, find the table in it and type its columns."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from treestep.base.limits import check_shape
from treestep.tables.columns.assemble import (
    Source,
    frame_columns,
    read_columns,
    rules_for,
    shared_habits,
    unique_names,
)
from treestep.tables.columns.rules import Rules
from treestep.tables.formats.parse import parse
from treestep.tables.formats.source import Input, load
from treestep.tables.grid import Grid
from treestep.tables.layout.find import find_layout
from treestep.tables.like import expected_names, matched_names, rules_like, table_like
from treestep.tables.options import Missing, Options, Reading
from treestep.tables.table import Origin, Table, build_table, check_kind, frame_of


def read_table(
    source: Input,
    *,
    name: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Missing | None = None,
    kinds: Mapping[str, str] | None = None,
    orders: Mapping[str, Sequence[object]] | None = None,
    keep_rows: bool = False,
    merge_spellings: bool | None = None,
    target: str | None = None,
    like: Table | None = None,
) -> Table:
    """Read a table from a path, a binary file or bytes. An option left at None is guessed.

    sheet: a name, or a number counted from 1.
    header: the line or row of the column names, counted from 1, or False for none.
    missing: the words that mean "missing", for all columns or as a mapping per column.
    kinds: "number", "date", "category" or "ranked" per column.
    orders: the levels of a ranked column, lowest first.
    keep_rows: keep the rows that look like totals, units, comments or footnotes.
    merge_spellings: False keeps "Yes" and "yes" apart; True merges even short codes.
    like: the training table, when this one is read for prediction.

    Raises TableError, naming the cause, for whatever cannot be read.
    """
    options = Options(
        sheet, encoding, separator, header, decimal, day_first, missing,
        kinds or {}, orders or {}, keep_rows, merge_spellings,
    )  # fmt: skip
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    name = name or (Path(path).name if isinstance(path, str | os.PathLike) else "table")
    notes: list[str] = []
    content, reading = parse(load(source), options, notes)
    return to_table(name, content, reading, options, notes, target, like)


def to_table(
    name: str,
    content: Grid | pd.DataFrame,
    reading: Reading,
    options: Options,
    notes: list[str],
    target: str | None = None,
    like: Table | None = None,
) -> Table:
    """The steps that all formats share: find the table, name its columns and type them."""
    cells: Sequence[Source]
    if isinstance(content, Grid):
        unit = "line" if reading.format == "text" else "row"
        layout = find_layout(content, options, unit, notes, expected_names(like))
        given, cells, reading = layout.names, layout.columns, replace(reading, header=layout.header)
    else:
        given, cells = frame_columns(content)
    check_shape(len(cells[0]), len(cells))
    names = unique_names(given, notes)
    if like is not None:
        names = matched_names(names, reading.header is not False, like, notes)
    options.check_columns(names)

    inherited = {} if like is None else rules_like(like)
    rules = {key: rules_for(key, options, reading, inherited.get(key, Rules())) for key in names}
    columns = read_columns(dict(zip(names, cells, strict=True)), rules)
    for key, kind in options.kinds.items():
        check_kind(key, columns[key], kind)
    if isinstance(content, Grid):
        habits = shared_habits(column.habits for column in columns.values())
        decimal = options.decimal or habits.decimal or "."
        reading = replace(reading, decimal=decimal, day_first=habits.day_first)
        if decimal == ",":
            notes.append("The decimal mark is a comma.")
    origin = Origin.of(columns, given, options, notes)
    if like is not None:
        return table_like(name, frame_of(columns), reading, origin, like)
    return build_table(name, frame_of(columns), reading, origin, target)
