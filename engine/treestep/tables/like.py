"""Read a second table, for prediction, as the training table was read."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from treestep.base.wording import listed, quoted
from treestep.tables.columns.assemble import shared_habits
from treestep.tables.columns.cells import kind_of
from treestep.tables.columns.rules import Rules
from treestep.tables.layout.header import name_key
from treestep.tables.options import Reading
from treestep.tables.table import Origin, Table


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


def rules_like(like: Table) -> dict[str, Rules]:
    """For each column of the training table, the rules that read new values in the same way."""
    table = shared_habits(like.origin.habits.values())
    rules = {}
    for name, own in like.origin.habits.items():
        column = like.frame[name]
        levels = pd.CategoricalDtype([False, True]) if column.dtype == bool else column.dtype
        rules[name] = Rules(
            kind=kind_of(column) if column.count() else None,
            missing=like.origin.options.missing_in(name),
            habits=own.or_else(replace(table, missing=frozenset())),
            known_levels=levels if isinstance(levels, pd.CategoricalDtype) else None,
        )
    return rules


def table_like(
    name: str, frame: pd.DataFrame, reading: Reading, origin: Origin, like: Table
) -> Table:
    for key in frame.columns.intersection(like.frame.select_dtypes(bool).columns):
        if frame[key].isin([False, True]).all():
            frame[key] = frame[key].astype(bool)
    notes = origin.notes
    if absent := [quoted(key) for key in like.features if key not in frame]:
        notes.append(f"This table lacks {listed(absent)}, which the training table has.")
    left_out = {key: why for key, why in like.left_out.items() if key in frame}
    left_out |= {
        key: "the training table lacks it" for key in frame.columns if key not in like.frame
    }
    target = like.target if like.target in frame else None
    features = [key for key in like.features if key in frame]
    origin = replace(origin, unsuitable=left_out)
    return Table(name, frame, notes, target, features, left_out, reading, origin)
