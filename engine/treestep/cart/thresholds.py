"""Candidates on numbers, dates and ranked levels: sort the rows, and cut between neighbours."""

from collections.abc import Iterator

import numpy as np

from treestep.cart.arrays import CACHE_CELLS, Bools, Floats, Ints, chunks
from treestep.cart.cuts import Cuts
from treestep.cart.features import Kind
from treestep.cart.level import Level, Sums
from treestep.cart.midpoints import date_midpoint, midpoint
from treestep.cart.sorting import BLANK, Block
from treestep.cart.splits import Answer, Splits


class Thresholds:
    """A cut is a position in a lane: the node's rows up to there answer yes.

    Blanks sort last, so the cut after a node's last value asks whether the value is missing.
    """

    def __init__(self, level: Level, block: Block) -> None:
        self.level, self.block = level, block

    def cuts(self) -> Iterator[Cuts]:
        lanes = np.arange(len(self.block.columns))[:, None]
        blanks = self._blank_sums()
        for tile, left in self._running_sums():
            node, cut = self.level.node[tile], np.arange(tile.start, tile.stop)
            real = self._value_changes(tile)
            cuts = Cuts(node, lanes, cut, left, blanks and blanks.take(node), real)
            # With many repeated values it pays to pick out the few real cuts first.
            few = np.count_nonzero(real) < real.size // 3
            yield cuts.pick(np.flatnonzero(real)) if few else cuts

    def _running_sums(self) -> Iterator[tuple[slice, Sums]]:
        """The left child of every cut: walk along the sorted rows and keep count."""
        level, rows = self.level, self.block.rows
        earlier = level.totals.map(_total_of_earlier_nodes)
        carried: dict[str, Ints] = {}

        def running(name: str, amounts: Ints, node: Ints) -> Floats:
            amounts[..., 0] += carried.get(name, 0)
            amounts.cumsum(axis=-1, dtype=amounts.dtype, out=amounts)
            carried[name] = amounts[..., -1].copy()
            amounts -= getattr(earlier, name).astype(amounts.dtype).take(node[None], axis=-1)
            return amounts.astype(float)

        width = max(CACHE_CELLS // (len(rows) * len(level.totals.target)), 256)
        for tile in chunks(rows.shape[1], width):
            node = level.node[tile]
            weight, target = level.of_rows(rows[:, tile])
            count = np.arange(tile.start + 1.0, tile.stop + 1) - earlier.rows.take(node[None])
            n = count if weight is None else running("n", weight, node)
            yield tile, Sums(count, n, running("target", target, node))

    def _value_changes(self, tile: slice) -> Bools:
        """Equal values cannot be parted."""
        ranks = self.block.ranks[:, tile.start : tile.stop + 1]
        changes = np.zeros((len(ranks), tile.stop - tile.start), dtype=bool)
        np.not_equal(ranks[:, :-1], ranks[:, 1:], out=changes[:, : ranks.shape[1] - 1])
        return changes

    def _blank_sums(self) -> Sums | None:
        """[lane, node]"""
        if not self.block.blanks:
            return None
        level, (n_lanes, length) = self.level, self.block.rows.shape
        found = np.flatnonzero(self.block.ranks == BLANK)
        lane, position = np.divmod(found, length)
        group = lane * level.size + level.node.take(position)
        sums = level.tally(self.block.rows.take(found), group, n_lanes * level.size)
        return sums.map(lambda s: s.reshape(*s.shape[:-1], n_lanes, level.size))

    def splits(self, lane: Ints, node: Ints, cut: Ints, blank: Ints) -> tuple[Splits, Bools]:
        """The questions that make these cuts, and those whose yes is the right of the cut."""
        data, rows = self.level.data, self.block.rows
        column = self.block.columns[lane]
        low, high = data.values[column, rows[lane, cut]], data.values[column, rows[lane, cut + 1]]
        threshold = midpoint(low, high)
        if (dates := data.is_kind[Kind.DATE][column]).any():
            threshold[dates] = date_midpoint(low[dates], high[dates])
        threshold = np.where(data.is_kind[Kind.RANKED][column], low, threshold)
        missing = np.isnan(high)
        threshold[missing] = -np.inf
        return Splits.of(data, column, threshold, np.where(missing, Answer.YES, blank)), missing


def _total_of_earlier_nodes(totals: Floats) -> Ints:
    """This may wrap around, as the running sums do. Their difference is exact all the same."""
    whole = totals.astype(np.int64)
    return whole.cumsum(axis=-1) - whole
