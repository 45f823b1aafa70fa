"""Candidates on numbers, dates and ranked levels: sort the rows, and cut between neighbours."""

from collections.abc import Iterator

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.kinds import Kind
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level, Sums
from treestep.trees.arrays.sorting import BLANK, Block
from treestep.trees.arrays.splits import Splits
from treestep.trees.arrays.threads import CACHE_CELLS, chunks
from treestep.trees.midpoints import date_midpoint, midpoint
from treestep.trees.question import YES


class Thresholds:
    """A cut is a position in a lane: the node's rows up to there answer yes.

    Blanks sort last, so the cut after a node's last value asks whether the value is missing.
    """

    def __init__(self, level: Level, block: Block) -> None:
        self.level, self.block = level, block

    def cuts(self) -> Iterator[Cuts]:
        level, blanks = self.level, self._blank_sums()
        lanes = np.arange(len(self.block.columns))[:, None]
        before = level.ends - level.summary.n_rows - 1.0  # the position before each node's first
        for tile, running in self._running_sums():
            lane, cut, real = lanes, np.arange(tile.start, tile.stop), self._value_changes(tile)
            if real is not None and np.count_nonzero(real) < real.size // 2:
                picked, real = np.flatnonzero(real), None  # they are so few that it pays
                lane = picked // len(cut)
                cut = picked - lane * len(cut) + tile.start
                running = [s.reshape(*s.shape[:-2], 1, -1).take(picked, axis=-1) for s in running]
            node = level.node.take(cut)
            rows = (cut - before.take(node))[None]
            target, *weights = (sums.astype(level.dtype, copy=False) for sums in running)
            n = weights[0] if weights else level.weight_of(rows, node)
            blank = blanks and blanks.take(np.atleast_2d(lane * level.size + node))
            column = self.block.columns.take(lane)
            yield Cuts(node, column, cut, [Sums(rows, n, target)], blank, real)

    def _running_sums(self) -> Iterator[tuple[slice, list[Ints]]]:
        """The left child of every cut: walk along the sorted rows and keep count."""
        level, rows = self.level, self.block.rows
        totals = level.totals.target, level.totals.n
        carried: list[Ints | int] = [0, 0]
        width = max(CACHE_CELLS // (len(rows) * len(level.totals.target)), 256)
        for tile in chunks(rows.shape[1], width):
            running = level.of_rows(rows[:, tile])
            ended = slice(*level.ends.searchsorted([tile.start, tile.stop]))
            for i, sums in enumerate(running):
                # Where a node begins, the total of the one before is taken off: a fresh count.
                total = totals[i][..., None, ended].astype(sums.dtype)
                sums[..., level.ends[ended] - tile.start] -= total
                sums[..., 0] += carried[i]
                running[i] = _cumsum(sums)
                carried[i] = running[i][..., -1]
            yield tile, running

    def _value_changes(self, tile: slice) -> Bools | None:
        """Equal values cannot be parted."""
        if self.block.all_differ:
            return None
        ranks = self.block.ranks[:, tile.start : tile.stop + 1]
        changes = np.zeros((len(ranks), tile.stop - tile.start), dtype=bool)
        np.not_equal(ranks[:, :-1], ranks[:, 1:], out=changes[:, : ranks.shape[1] - 1])
        return changes

    def _blank_sums(self) -> Sums | None:
        """For each lane, then each node."""
        if not self.block.blanks:
            return None
        level, (n_lanes, length) = self.level, self.block.rows.shape
        found = np.flatnonzero(self.block.ranks == BLANK)
        lane, position = np.divmod(found, length)
        group = lane * level.size + level.node.take(position)
        return level.tally(self.block.rows.take(found), group, n_lanes * level.size)

    def between(self, cuts: Cuts) -> Floats:
        """The threshold of each cut: between its two neighbours, or −inf for "is missing"."""
        data, rows = self.level.data, self.block.rows
        column, lane = cuts.column, self.block.lanes(cuts.column)
        low, high = data.values[column, rows[lane, [cuts.cut, cuts.cut + 1]]]
        threshold = midpoint(low, high)
        if (dates := data.is_kind[Kind.DATE][column]).any():
            threshold[dates] = date_midpoint(low[dates], high[dates])
        threshold = np.where(data.is_kind[Kind.RANKED][column], low, threshold)
        return np.where(np.isnan(high), -np.inf, threshold)

    def splits(self, cuts: Cuts) -> tuple[Splits, Bools]:
        """As `Listing.questions`."""
        threshold = self.between(cuts)
        missing = threshold == -np.inf
        blank = np.where(missing, YES, cuts.blanks_to)
        return Splits.of(self.level.data, cuts.column, threshold, blank), missing


def _cumsum(amounts: Ints) -> Ints:
    """Along the last axis, but as one flat pass: only then does NumPy let other threads run."""
    lines = amounts.reshape(-1, amounts.shape[-1])
    lines[1:, 0] -= lines[:-1].sum(axis=1, dtype=lines.dtype)
    return lines.cumsum(dtype=lines.dtype).reshape(amounts.shape)
