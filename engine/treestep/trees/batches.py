"""Grow many trees: on the folds, resamples or rotations of one table.

A level costs nearly the same for a few rows as for a thousand. So small tables are stacked, and
their trees grow as one tree that has a root for each. Each asks what it would have asked alone.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from treestep.base import memory
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.arrays.stack import stacked, unstacked
from treestep.trees.dataset import Dataset
from treestep.trees.growth import grow
from treestep.trees.lottery import Lottery
from treestep.trees.settings import Settings

BATCH_CELLS = 200_000  # more would leave the processor's cache, and keep Stop waiting


def grow_each(
    tables: Iterable[Dataset], settings: Settings, lottery: Lottery | None = None
) -> Iterator[Nodes]:
    """As `grow`, from each table's root. Tables are asked for only a batch at a time."""
    waiting = (table.weighing(settings.class_weight) for table in tables)
    levels = settings.max_leaf_nodes and settings.max_leaf_nodes - 1
    for first in waiting:
        batch = [first, *islice(waiting, batch_size(first, settings) - 1)]
        if len(batch) == 1:
            yield grow(Nodes.root(first, settings), settings, levels, lottery=lottery)
        else:
            memory.need(16 * first.values.size * len(batch), "Growing these trees")
            roots = Nodes.roots(stacked(batch), settings.measure, len(batch))
            yield from unstacked(grow(roots, settings, levels, lottery=lottery), batch)


def batch_size(table: Dataset, settings: Settings) -> int:
    """How many tables like this one to stack."""
    shares = settings.min_samples_split, settings.min_samples_leaf
    if (
        any(isinstance(limit, float) for limit in shares)
        or settings.min_weight_fraction_leaf
        or settings.min_impurity_decrease
    ):
        return 1  # these limits are shares of one table
    if settings.max_leaf_nodes:
        return 1  # its ties go by the order in which a search of one tree finds them
    width = len(table.features) + len(table.classes) + table.widths.max(initial=0)
    return max(BATCH_CELLS // max(len(table.y) * int(width), 1), 1)
