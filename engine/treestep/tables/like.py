"""Read a second table, for prediction, as the training table was read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from treestep.tables.assemble import shared_habits
from treestep.tables.cells import kind_of
from treestep.tables.columns import Column, Habits, Rules
from treestep.tables.header import name_key
from treestep.tables.options import Reading
from treestep.tables.table import Table, reading_notes
from treestep.tables.wording import listed, quoted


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


def rules_like(name: str, like: Table) -> Rules:
    table = shared_habits(like.origin.columns.values())
    if name not in like.frame.columns or not like.frame[name].count():
        return Rules(habits=table)
    column, read = like.frame[name], like.origin.columns[name]
    own = read.habits
    day_first = table.day_first if own.day_first is None else own.day_first
    levels = pd.CategoricalDtype([False, True]) if column.dtype == bool else column.dtype
    return Rules(
        kind=kind_of(column),
        missing=read.given_missing,
        habits=Habits(own.decimal or table.decimal, day_first, own.missing),
        known_levels=levels if isinstance(levels, pd.CategoricalDtype) else None,
    )


def table_like(
    name: str, columns: Mapping[str, Column], reading: Reading, notes: list[str], like: Table
) -> Table:
    frame = pd.DataFrame({key: column.values for key, column in columns.items()}, copy=False)
    for key in frame.columns.intersection(like.frame.select_dtypes(bool).columns):
        if frame[key].isin([False, True]).all():
            frame[key] = frame[key].astype(bool)
    if absent := [quoted(key) for key in like.features if key not in columns]:
        notes.append(f"This table lacks {listed(absent)}, which the training table has.")
    left_out = {key: why for key, why in like.left_out.items() if key in columns}
    left_out |= {
        key: "the training table lacks it" for key in columns if key not in like.frame.columns
    }
    origin = replace(like.origin, notes=tuple(notes), columns=columns, unsuitable=left_out)
    target = like.target if like.target in columns else None
    features = [key for key in like.features if key in columns]
    return Table(name, frame, reading_notes(origin), target, features, left_out, reading, origin)
