"""`read_table`: parse the file, find the table in it and type its columns."""

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from treestep.base.errors import TableError
from treestep.base.limits import check_shape
from treestep.tables.columns.assemble import (
    Cells,
    frame_columns,
    read_columns,
    rules_for,
    unique_names,
)
from treestep.tables.formats.parse import parse
from treestep.tables.formats.source import Input, load
from treestep.tables.grid import Grid
from treestep.tables.layout.find import find_layout
from treestep.tables.like import corrected, expected_names, fit, matched_names, table_like
from treestep.tables.options import Missing, Options, Reading
from treestep.tables.table import Table, as_written, check_kinds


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
    data = load(source)

    def read(options: Options) -> Table:
        notes: list[str] = []
        return to_table(name, *parse(data, options, notes), options, notes, target, like)

    if like is None or (inherited := corrected(options, like)) == options:
        return read(options)
    # What the training table needed, this file may not: the reading that fits it better wins.
    tables = []
    with suppress(TableError):
        tables.append(read(inherited))
    with suppress(TableError) if tables else nullcontext():
        tables.append(read(options))
    return max(tables, key=lambda table: fit(table, like))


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
    cells: Sequence[Cells]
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

    named = dict(zip(names, cells, strict=True))
    rules = {key: rules_for(key, options, reading) for key in names}
    if like is not None:
        return table_like(name, named, rules, reading, options, notes, like)
    columns = read_columns(named, rules)
    check_kinds(columns, options.kinds)
    if isinstance(content, Grid):
        reading = as_written(reading, columns, options)
        if reading.decimal == ",":
            notes.append("The decimal mark is a comma.")
    return Table.of(name, columns, reading, options, notes, any(given) and not given[0], target)
