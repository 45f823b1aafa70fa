"""A tree as arrays, with an entry a node. A parent always comes before its children."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.trees.arrays import CACHE_CELLS, Bools, Floats, Ints, chunks, each
from treestep.trees.splits import Splits
from treestep.trees.summary import Summaries

_LOWEST = np.finfo(np.float64).min


class Branching(NamedTuple):
    """Leaves that get a question, and their children: yes, no, yes, no, …"""

    parents: Ints
    splits: Splits
    improve: Floats
    children: Summaries
    depth: Ints  # of the children


@dataclass(frozen=True, eq=False)
class Nodes:
    summary: Summaries
    splits: Splits
    improve: Floats  # rows × gain of the node's split
    left: Ints  # the yes child, or −1 for a leaf; the no child comes next
    parent: Ints
    depth: Ints

    @classmethod
    def root(cls, summary: Summaries) -> "Nodes":
        zero = np.zeros(1, dtype=np.intp)
        return cls(summary, Splits.none(1), np.zeros(1), zero - 1, zero, zero)

    def __len__(self) -> int:
        return len(self.left)

    @property
    def is_split(self) -> Bools:
        return self.left >= 0

    def follow(self, path: str) -> tuple[int, int]:
        """The node at which a path of L (yes) and R (no) runs out, and how many turns that took."""
        left, node = self.left.data, 0  # one at a time, a memoryview is quicker to read
        for taken, turn in enumerate(path):
            if turn not in "LR" or left[node] < 0:
                return node, taken
            node = left[node] + (turn == "R")
        return node, len(path)

    def find(self, path: str) -> int:
        node, taken = self.follow(path)
        if taken < len(path):
            raise TreestepError(f"The tree has no node “{path[:60]}”.")
        return node

    def path(self, node: int) -> str:
        left, parent, turns = self.left.data, self.parent.data, []
        while node:
            turns.append("L" if left[parent[node]] == node else "R")
            node = parent[node]
        return "".join(reversed(turns))

    @cached_property
    def levels(self) -> list[Ints]:
        """The nodes at each depth."""
        return np.split(self.depth.argsort(kind="stable"), np.bincount(self.depth).cumsum()[:-1])

    def below(self, node: int) -> Bools:
        """The node and all under it."""
        itself = np.arange(len(self)) == node
        return self.stand_ins(~itself) == node if self.left[node] >= 0 else itself

    def branched(self, steps: list[Branching]) -> "Nodes":
        """The tree after these steps. Children are numbered in the order in which they come."""
        if not steps:
            return self
        parents = np.concatenate([step.parents for step in steps])
        old, new = len(self), 2 * len(parents)
        left = np.append(self.left, np.full(new, -1))
        left[parents] = np.arange(old, old + new, 2)
        improve = np.append(self.improve, np.zeros(new))
        improve[parents] = np.concatenate([step.improve for step in steps])
        source = np.minimum(np.arange(old + new), old)
        source[parents] = old + 1 + np.arange(len(parents))
        return Nodes(
            Summaries.concat([self.summary, *(step.children for step in steps)]),
            Splits.concat([self.splits, Splits.none(1), *(s.splits for s in steps)]).take(source),
            improve,
            left,
            np.append(self.parent, parents.repeat(2)),
            np.concatenate([self.depth, *(step.depth for step in steps)]),
        )

    def stand_ins(self, keep: Bools) -> Ints:
        """Where each node's rows end up when only the splits in `keep` remain."""
        stand_in, above = (
            np.where(keep[self.parent], np.arange(len(self)), self.parent),
            self.parent,
        )
        # Each pass looks twice as far up, so a tree 2,000 levels deep takes 11.
        for _ in range(int(self.depth.max()).bit_length()):
            higher = stand_in.take(above)
            stand_in, above = np.where(higher != above, higher, stand_in), above.take(above)
        return stand_in

    def keeping(self, keep: Bools) -> "Nodes":
        """The tree with only the splits in `keep`; the others become leaves."""
        remains = self.stand_ins(keep) == np.arange(len(self))
        old, number = np.flatnonzero(remains), remains.cumsum() - 1
        split = (keep & self.is_split)[old]
        return Nodes(
            self.summary.take(old),
            Splits.concat([self.splits, Splits.none(1)]).take(np.where(split, old, len(self))),
            self.improve[old] * split,
            np.where(split, number[self.left[old]], -1),
            number[self.parent[old]],
            self.depth[old],
        )

    @cached_property
    def moves(self) -> Ints:
        """[node, answer]: the node that a row goes to next. A leaf keeps its rows."""
        here, yes = np.arange(len(self)), np.maximum(self.left, 0)
        no = yes + self.is_split
        larger = np.where(self.summary.n[no] > self.summary.n[yes], no, yes)
        return np.where(self.is_split, [yes, no, here, larger], here).T.copy()

    @cached_property
    def columns(self) -> list[int]:
        """The features that the tree asks about."""
        return np.unique(self.splits.column[self.is_split]).tolist()

    def descend(self, values: Mapping[int, Floats] | Floats, n_rows: int) -> Ints:
        """Walk all rows down together. `values` gives each of `columns`; returns where they end."""
        ends = np.zeros(n_rows, dtype=np.int32)
        if not self.columns:
            return ends
        slot = np.searchsorted(self.columns, self.splits.column)
        size = min(max(CACHE_CELLS // len(self.columns), 4096), 32_768, max(n_rows, 1))
        offset, moves, stride = slot * size, self.moves, min(self.depth.max() + 1, 4)

        def walk(part: slice) -> None:
            table = np.empty((len(self.columns), size))
            for row, column in zip(table, self.columns, strict=True):
                # "Is missing" has −inf as its threshold, so values must stay above that.
                np.maximum(values[column][part], _LOWEST, out=row[: part.stop - part.start])
            rows = np.arange(part.stop - part.start)
            node = np.zeros_like(rows)
            while len(rows):
                for _ in range(stride):  # rows that have arrived wait a little
                    answer = self.splits.answer(node, table.take(offset.take(node) + rows))
                    before, node = node, moves.take(4 * node + answer)
                ends[part][rows] = node
                moving = np.flatnonzero(node != before)
                rows, node = rows.take(moving), node.take(moving)

        each(walk, list(chunks(n_rows, size)), 2 * n_rows)
        return ends
