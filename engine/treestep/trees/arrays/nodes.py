"""A tree as arrays, with an entry a node. Siblings are neighbours, and come after their parent."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.caching import cached_property
from treestep.trees.arrays.counts import joined, of_each
from treestep.trees.arrays.splits import Splits
from treestep.trees.arrays.threads import CACHE_CELLS, chunks, each
from treestep.trees.criterion import Criterion
from treestep.trees.dataset import Dataset
from treestep.trees.question import STAY
from treestep.trees.settings import Settings
from treestep.trees.summary import Summary, summarise

_LOWEST = np.finfo(np.float64).min
_TURNS = re.compile(r"\([1-9][0-9]{0,8}\)|.", re.DOTALL)
_SIDES = {"L": 0, "R": 1}


class Branching(NamedTuple):
    """Leaves that get a question, and their children, one leaf's after another's."""

    parents: Ints
    splits: Splits
    improve: Floats
    children: Summary
    depth: Ints  # of the children


@dataclass(frozen=True, eq=False)
class Nodes:
    data: Dataset
    summary: Summary
    splits: Splits
    improve: Floats  # rows × gain of the node's split
    first: Ints  # the node's first child; a leaf has itself
    parent: Ints
    depth: Ints
    ends: Ints  # for each row of the table, the node at which it ends; −1 unless it is for training
    # For a leaf that C4.5's pruning made, the training errors of its branch as that had grown.
    pruned: Mapping[int, float] = field(default_factory=dict)
    # The class of a node, where a model that the tree was copied from broke a tie in another way.
    favoured: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def root(cls, data: Dataset, settings: Settings) -> "Nodes":
        return cls.roots(data.weighing(settings.class_weight), settings.measure, 1)

    @classmethod
    def roots(cls, data: Dataset, measure: Criterion, count: int) -> "Nodes":
        """One for each table of a stack. Several can only be grown, and then `unstacked`."""
        own, ends = np.arange(count), np.full(len(data.y), -1, dtype=np.int32)
        ends[data.rows] = root = data.rows // (len(data.y) // count)
        summary = summarise(data, measure, data.rows, root, count)
        return cls(data, summary, Splits.none(count), np.zeros(count), own, own, own * 0, ends)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def is_split(self) -> Bools:
        return self.splits.n_branches > 0

    @property
    def leaves_added(self) -> Ints:
        """By each node's split."""
        return self.splits.n_branches - self.is_split

    def children(self, node: int) -> range:
        first = self.first.item(node)
        return range(first, first + self.splits.n_branches.item(node))

    def follow(self, path: str) -> tuple[int, str]:
        """The last node on a path that the tree has, and the rest of the path."""
        # One at a time, a memoryview is quicker to read.
        first, n_branches = self.first.data, self.splits.n_branches.data
        node, turns = 0, _TURNS.findall(path)
        for taken, turn in enumerate(turns):
            n = n_branches[node]
            branch = _SIDES.get(turn, n) if n == 2 else int(turn[1:-1] or n + 1) - 1
            if branch >= n:
                return node, "".join(turns[taken:])
            node = first[node] + branch
        return node, ""

    def path(self, node: int) -> str:
        """Of two branches, a turn is L or R. Of more, it is (1), (2), (3) and so on."""
        first, parent, n_branches = self.first.data, self.parent.data, self.splits.n_branches.data
        turns = []
        while node:
            branch, node = node - first[parent[node]], parent[node]
            turns.append("LR"[branch] if n_branches[node] == 2 else f"({branch + 1})")
        return "".join(reversed(turns))

    @cached_property
    def levels(self) -> list[Ints]:
        """The nodes at each depth."""
        return np.split(self.depth.argsort(kind="stable"), np.bincount(self.depth).cumsum()[:-1])

    @cached_property
    def sizes(self) -> Ints:
        """How many nodes each node's branch has, with itself."""
        sizes = np.ones(len(self), dtype=np.intp)
        for level in reversed(self.levels[1:]):
            np.add.at(sizes, self.parent[level], sizes[level])
        return sizes

    def below(self, node: int) -> Bools:
        """The node and all under it."""
        itself = np.arange(len(self)) == node
        return self.stand_ins(~itself) == node if self.is_split[node] else itself

    def rows_in(self, leaves: Ints) -> Ints:
        """The training rows of some leaves, leaf by leaf."""
        if len(leaves) == 1:
            return np.flatnonzero(self.ends == int(leaves[0]))
        place = np.full(len(self) + 1, len(leaves), dtype=np.min_scalar_type(len(leaves)))
        place[leaves] = np.arange(len(leaves))
        return place.take(self.ends).argsort(kind="stable")[: self.summary.n_rows[leaves].sum()]

    def branched(self, steps: list[Branching], ends: Ints) -> "Nodes":
        """The tree after these steps. Children are numbered in the order in which they come."""
        parents = np.concatenate([step.parents for step in steps])
        splits = Splits.concat([self.splits, Splits.none(1), *(step.splits for step in steps)])
        old, n_branches = len(self), splits.n_branches[len(self) + 1 :]
        every = np.arange(old + n_branches.sum())
        first = np.concatenate([self.first, every[old:]])
        first[parents] = old + n_branches.cumsum() - n_branches
        source = np.minimum(every, old)
        source[parents] = old + 1 + np.arange(len(parents))
        summaries = zip(self.summary, *(step.children for step in steps), strict=True)
        return Nodes(
            self.data,
            Summary._make(map(joined, summaries)),
            splits.take(source),
            np.concatenate([self.improve, [0], *(step.improve for step in steps)])[source],
            first,
            np.concatenate([self.parent, parents.repeat(n_branches)]),
            np.concatenate([self.depth, *(step.depth for step in steps)]),
            ends,
            {node: errors for node, errors in self.pruned.items() if first[node] == node},
            self.favoured,
        )

    def stand_ins(self, keep: Bools) -> Ints:
        """Where each node's rows end up when only the splits in `keep` remain."""
        stand_in = np.where(keep[self.parent], np.arange(len(self)), self.parent)
        above = self.parent
        # Each pass looks twice as far up, so a tree 2,000 levels deep takes 11.
        for _ in range(int(self.depth.max()).bit_length()):
            higher = stand_in.take(above)
            stand_in, above = np.where(higher != above, higher, stand_in), above.take(above)
        return stand_in

    def keeping(self, keep: Bools) -> "Nodes":
        """The tree with only the splits in `keep`; the others become leaves."""
        stand_in = self.stand_ins(keep)
        remains = stand_in == np.arange(len(self))
        old, number = np.flatnonzero(remains), remains.cumsum() - 1
        split = (keep & self.is_split)[old]
        return Nodes(
            self.data,
            self.summary.take(old),
            Splits.concat([self.splits, Splits.none(1)]).take(np.where(split, old, len(self))),
            self.improve[old] * split,
            number[np.where(split, self.first[old], old)],
            number[self.parent[old]],
            self.depth[old],
            np.append(number[stand_in], -1).astype(np.int32).take(self.ends),
            {number.item(node): errors for node, errors in self.pruned.items() if remains[node]},
            {number.item(node): place for node, place in self.favoured.items() if remains[node]},
        )

    @cached_property
    def speakers(self) -> Ints:
        """The node by whose rows each one predicts: itself or, if it has none, its parent."""
        return np.where(self.summary.n_rows > 0, np.arange(len(self)), self.parent)

    @cached_property
    def predictions(self) -> Floats | Ints:
        """What each node predicts: its mean, or the place of its most common class."""
        value = self.summary.value
        if self.data.regression:
            return value[:, 0]
        places = of_each(self.data.majority, value)
        places[list(self.favoured)] = list(self.favoured.values())
        return places.take(self.speakers)

    @cached_property
    def errors(self) -> Floats:
        """The training rows that each node would misclassify as a leaf, by weight."""

        def all_but_the_most(counts: Floats) -> Floats:
            return np.sort(counts)[:, :-1].sum(axis=1)

        return of_each(all_but_the_most, self.summary.value)

    @cached_property
    def staying(self) -> tuple[Floats, Floats]:
        """The weight of the skipped blanks that stay at each split node, and of its errors."""
        data, ends = self.data, self.ends.take(self.data.rows)
        rows, ends = data.rows[stays := self.is_split.take(ends)], ends[stays]
        weight, wrong = data.fit_weight[rows], data.y[rows] != self.predictions[ends]
        n, errors = (
            np.bincount(ends, w, len(self)).astype(float) for w in (weight, weight * wrong)
        )
        return n, errors

    @cached_property
    def columns(self) -> list[int]:
        """The features that the tree asks about."""
        return np.unique(self.splits.column[self.is_split]).tolist()

    @cached_property
    def slots(self) -> Ints:
        """The place in `columns` of each node's feature."""
        return np.searchsorted(self.columns, self.splits.column)

    @cached_property
    def largest(self) -> Ints:
        """Each node's largest child. Of equal ones, the first."""
        child = np.flatnonzero(self.depth)
        n, parent = self.summary.n[child], self.parent[child]
        most, largest = np.zeros(len(self)), np.full(len(self), len(self))
        np.maximum.at(most, parent, n)
        np.minimum.at(largest, parent, np.where(n == most[parent], child, len(self)))
        return largest

    def onward(self, node: Ints, answer: Ints) -> Ints:
        """Where a row goes from a node, given its answer there. A leaf keeps its rows."""
        onward = self.first.take(node) + answer
        if len(odd := (answer < 0).nonzero()[0]):
            here = node.take(odd)
            onward[odd] = np.where(answer.take(odd) == STAY, here, self.largest.take(here))
        return onward

    def descend(self, values: Mapping[int, Floats], n_rows: int, root: Ints | int = 0) -> Ints:
        """Walk all rows down together. `values` gives each of `columns`; returns where they end."""
        ends = np.full(n_rows, root, dtype=np.int32)
        if not self.columns:
            return ends
        size = min(max(CACHE_CELLS // len(self.columns), 4096), 32_768, max(n_rows, 1))
        offset, stride = self.slots * size, min(self.depth.max() + 1, 4)

        def walk(part: slice) -> None:
            table = np.empty((len(self.columns), size))
            for row, column in zip(table, self.columns, strict=True):
                # "Is missing" has −inf as its threshold, so values must stay above that.
                np.maximum(values[column][part], _LOWEST, out=row[: part.stop - part.start])
            rows = np.arange(part.stop - part.start)
            node: Ints = ends[part].astype(np.intp)
            while len(rows):
                for _ in range(stride):  # rows that have arrived wait a little
                    answer = self.splits.answer(node, table.take(offset.take(node) + rows))
                    before, node = node, self.onward(node, answer)
                ends[part][rows] = node
                moving = np.flatnonzero(node != before)
                rows, node = rows.take(moving), node.take(moving)

        each(walk, list(chunks(n_rows, size)), 2 * n_rows)
        return ends

    @cached_property
    def all_ends(self) -> Ints:
        """As `ends`, also for the rows that take no part in training."""
        if len(self.data.rows) == len(self.ends):
            return self.ends
        ends, others = self.ends.copy(), np.flatnonzero(self.ends < 0)
        values = {column: self.data.values[column].take(others) for column in self.columns}
        root = others // (len(ends) // np.count_nonzero(self.depth == 0))
        ends[others] = self.descend(values, len(others), root)
        return ends

    @cached_property
    def fitted(self) -> Floats | Ints:
        """The prediction for each row of the table."""
        return self.predictions.take(self.all_ends)

    @cached_property
    def end_means(self) -> Floats:
        """The different means that training rows get, lowest first."""
        in_children = np.bincount(self.parent[1:], self.summary.n_rows[1:], len(self))
        return np.unique(self.summary.value[self.summary.n_rows > in_children, 0])
