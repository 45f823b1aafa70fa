"""A column that its file declares to be text, so that `1.10` and `1.1` stay two levels."""

from collections.abc import Sequence

import pandas as pd

from treestep.base import memory
from treestep.tables.columns.levels import ranked_note, ranking


def as_levels(
    name: str, cells: pd.Series, order: Sequence[str] | None, notes: list[str]
) -> pd.Series:
    """The cells as categories: ranked if their words are, else in the declared order, if any."""
    different = cells.drop_duplicates()
    with memory.for_levels(len(different), different.memory_usage()):
        column = cells.mask(cells == "").astype("category")
    levels = column.cat.categories
    if len(levels) > 2 and (ranks := ranking(levels[:300].tolist())):
        notes.append(ranked_note(name, ranks))
        return column.cat.reorder_categories(ranks, ordered=True)
    return column.cat.reorder_categories([at for at in order if at in levels]) if order else column
