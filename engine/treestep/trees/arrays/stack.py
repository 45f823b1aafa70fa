"""Several tables, one under another, so that their trees' nodes can share each level.

The tables have the same columns, classes and length: they are folds, resamples or rotations of one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from treestep.base.caching import cached_property
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.arrays.sorting import Block, Presorted
from treestep.trees.dataset import Dataset


def stacked(tables: Sequence[Dataset]) -> Dataset:
    """Only the arrays that growth reads are stacked. Each table has weighed its own classes."""
    values = np.concatenate([table.values for table in tables], axis=1)
    sorts = [table.presorted for table in tables]
    return replace(
        tables[0],
        values=values,
        y=np.concatenate([table.y for table in tables]),
        weight=np.concatenate([table.fit_weight for table in tables]),
        class_weight=None,
        presorted=_Stacked(values, sorts[0].unordered, sorts[0].n_sums, sorts),
    )


@dataclass(frozen=True, eq=False)
class _Stacked(Presorted):
    """No node has rows of two tables, so their lanes need only be laid end to end."""

    parts: list[Presorted]

    @cached_property
    def blocks(self) -> list[Block]:
        length = self.parts[0].values.shape[1]
        first_row = np.arange(0, self.values.shape[1], length, dtype=np.int32).repeat(length)
        return [
            replace(
                alike[0],
                blanks=any(block.blanks for block in alike),
                all_differ=all(block.all_differ for block in alike),
                rows=np.concatenate([block.rows for block in alike], axis=1) + first_row,
                ranks=np.concatenate([block.ranks for block in alike], axis=1),
            )
            for alike in zip(*(part.blocks for part in self.parts), strict=True)
        ]


def unstacked(stack: Nodes, tables: Sequence[Dataset]) -> Iterator[Nodes]:
    """Each table's tree. Its nodes keep their order, and are numbered from 0."""
    root = stack.parent
    for _ in range(int(stack.depth.max()).bit_length()):  # each pass looks twice as far up
        root = root.take(root)
    order, sizes = root.argsort(kind="stable"), np.bincount(root)
    bounds = np.append(0, sizes.cumsum())
    number = np.full(len(stack) + 1, -1)  # the last is for the rows that end nowhere
    number[order] = np.arange(len(stack)) - bounds[:-1].repeat(sizes)

    ends, all_ends = (
        number.take(ends).astype(np.int32).reshape(len(tables), -1)
        for ends in (stack.ends, stack.all_ends)
    )
    for i, (start, end) in enumerate(pairwise(bounds.tolist())):
        own = order[start:end]
        tree = Nodes(
            tables[i],
            stack.summary.take(own),
            stack.splits.take(own),
            stack.improve[own],
            number[stack.first[own]],
            number[stack.parent[own]],
            stack.depth[own],
            ends[i],
        )
        vars(tree)["all_ends"] = all_ends[i]  # the rows of all the trees have walked down together
        yield tree
