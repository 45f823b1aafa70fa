"""Sort each column once, and keep it sorted as the rows are dealt out to nodes."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from treestep.base import memory
from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.caching import cached_property
from treestep.trees.arrays.threads import CACHE_CELLS, THREAD_CELLS, THREADS, chunks, each

BLANK = np.iinfo(np.int32).max  # the rank of a blank: it sorts last
BLOCK_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Block:
    """Columns that are searched together. Each has a lane: its rows, by node and then by value."""

    columns: Ints
    unordered: bool  # levels whose order means nothing
    blanks: bool  # whether any of the columns has one
    all_differ: bool  # no blanks and no equal values: then any ranks that differ will do
    rows: Ints  # [lane, position]
    ranks: Ints  # [lane, position]; equal values have equal ranks

    def lanes(self, columns: Ints) -> Ints:
        return self.columns.searchsorted(columns)

    def only(self, lanes: Bools) -> "Block":
        columns, rows, ranks = self.columns[lanes], self.rows[lanes], self.ranks[lanes]
        return replace(self, columns=columns, rows=rows, ranks=ranks)

    def without_lanes(self, columns: Bools) -> list["Block"]:
        """With those of the table's `columns` that it has in a block whose lanes are empty."""
        if not (own := columns[self.columns]).any():
            return [self]
        bare = replace(self, unordered=True, rows=self.rows[:, :0], ranks=self.ranks[:, :0])
        return [bare.only(own), *([] if own.all() else [self.only(~own)])]

    def regrouped(self, group: Ints, n_groups: int, n_rows: int) -> "Block":
        """Put group 0's rows first, then group 1's, and so on, each still in order of value.

        `group` has an entry for every row of the table; rows past the last group drop out.
        This block is used up, unless it is one of the table's own.
        """
        n_lanes, length = self.rows.shape
        if not length:
            return self
        rows = _room(self.rows, n_rows)
        ranks = self.ranks[:, :n_rows] if self.all_differ else _room(self.ranks, n_rows)
        for lanes in chunks(n_lanes, CACHE_CELLS // length):
            key = group.take(self.rows[lanes])
            if n_groups <= 2:  # the step from one level to the next needs no sort
                picks = [np.flatnonzero(key == g).reshape(len(key), -1) for g in range(n_groups)]
                order = np.concatenate(picks, axis=1)
            else:
                order = key.argsort(kind="stable")[:, :n_rows] + np.c_[: len(key)] * length
            rows[lanes] = self.rows[lanes].take(order)
            if not self.all_differ:
                ranks[lanes] = self.ranks[lanes].take(order)
        return Block(self.columns, self.unordered, self.blanks, self.all_differ, rows, ranks)


@dataclass(frozen=True, eq=False)
class Presorted:
    """The table's columns as blocks, sorted on first use."""

    values: Floats
    unordered: list[bool]
    n_sums: int  # that a search keeps for each cut: one a class

    @cached_property
    def blocks(self) -> list[Block]:
        memory.need(self.values.nbytes + 100 * self.values.shape[1], "Sorting this table")
        large = self.values.size >= THREAD_CELLS
        blanks = [bool(np.isnan(x).any()) for x in self.values]
        alike = defaultdict(list)
        for column, unordered in enumerate(self.unordered):
            # Blanks and repeats change how a block is searched, so large tables keep them apart.
            repeats = large and len(np.unique(self.values[column, :1000])) < 300
            alike[unordered, large and blanks[column], repeats].append(column)
        groups = []
        for columns in alike.values():
            cells, lanes = len(columns) * self.values.shape[1], 32
            if not self.unordered[columns[0]]:  # of short lanes, the cache holds more
                lanes = max(lanes, CACHE_CELLS // (2 * self.n_sums * self.values.shape[1]))
            parts = THREADS * -(-max(cells // BLOCK_CELLS, len(columns) // lanes, 1) // THREADS)
            groups += np.array_split(np.array(columns), min(parts, len(columns)) if large else 1)
        blocks = each(self._sort, groups, self.values.size)
        memory.settle(self)
        return blocks

    def _sort(self, columns: Ints) -> Block:
        length = self.values.shape[1]
        rows, ranks = (np.zeros((len(columns), length), dtype=np.int32) for _ in range(2))
        for lanes in chunks(len(columns), CACHE_CELLS // length):
            values = np.fmin(self.values[columns[lanes]], np.inf)  # NaN would slow the sort
            rows[lanes] = order = values.argsort()
            values = np.take_along_axis(values, order, axis=1)
            np.cumsum(values[:, 1:] != values[:, :-1], axis=1, out=ranks[lanes, 1:])
            ranks[lanes][values == np.inf] = BLANK
        blanks = bool((ranks[:, -1] == BLANK).any())
        if all_differ := bool((ranks[:, -1] == length - 1).all()):
            ranks = np.broadcast_to(ranks[0].copy(), ranks.shape)
        rows.flags.writeable = ranks.flags.writeable = False  # every tree on the table shares them
        return Block(columns, self.unordered[columns[0]], blanks, all_differ, rows, ranks)


def regroup(
    blocks: list[Block], length: int, rows: Ints, group: Ints, n_groups: int, n_rows: int
) -> None:
    """Regroup every block, in the list itself so that each old one is freed at once.

    Of the table's `length` rows, `rows` have a `group`, and `n_rows` are in one that stays.
    """
    if not blocks:
        return
    group_of_row = np.full(length, n_groups, dtype=np.min_scalar_type(n_groups))
    group_of_row[rows] = group

    def one(i: int) -> None:
        blocks[i] = blocks[i].regrouped(group_of_row, n_groups, n_rows)

    each(one, range(len(blocks)), sum(block.rows.size for block in blocks))


def _room(lanes: Ints, length: int) -> Ints:
    """Room for shorter lanes: the same memory, unless it is shared."""
    if not lanes.flags.writeable:
        return np.empty((len(lanes), length), lanes.dtype)
    return lanes.ravel()[: len(lanes) * length].reshape(len(lanes), length)
