"""The best split of every node in a level: score each candidate, and take the best."""

from typing import NamedTuple

import numpy as np

from treestep.trees.arrays import Floats, Ints, each
from treestep.trees.cuts import cells_of, score
from treestep.trees.impurity import TIE
from treestep.trees.level import Level, enough_decrease
from treestep.trees.sorting import Block
from treestep.trees.splits import Splits
from treestep.trees.subsets import Subsets
from treestep.trees.thresholds import Thresholds

Source = Thresholds | Subsets


class Contenders(NamedTuple):
    """Candidates that may be the best of their node."""

    node: Ints
    column: Ints
    lane: Ints
    cut: Ints
    blank: Ints
    gain: Floats


def candidates_of(level: Level, block: Block, every: bool = False) -> Source:
    return Subsets(level, block, every) if block.unordered else Thresholds(level, block)


def best_splits(level: Level) -> tuple[Ints, Splits, Floats]:
    """The nodes that a split helps, the best split of each, and its rows × gain."""
    searched = each(lambda block: _contenders(level, block), level.blocks, level.cells)
    found = [(i, batch) for i, (_, batches) in enumerate(searched) for batch in batches]
    if not found:
        return np.empty(0, dtype=int), Splits.none(0), np.empty(0)
    block = np.repeat([i for i, _ in found], [len(batch.node) for _, batch in found])
    near = Contenders._make(map(np.concatenate, zip(*(batch for _, batch in found), strict=True)))

    won = _winners(near, level.size)
    improve = near.gain * (level.unit * level.nodes.n)[near.node]
    won = won[enough_decrease(level.data, level.settings, improve[won])]

    # Only the winners are turned into questions, each by the block that it came from.
    won = won[block[won].argsort(kind="stable")]
    splits = [
        source.splits(near.lane[own], near.node[own], near.cut[own], near.blank[own])[0]
        for i, (source, _) in enumerate(searched)
        if len(own := won[block[won] == i])
    ]
    return near.node[won], Splits.concat(splits or [Splits.none(0)]), improve[won]


def _winners(near: Contenders, n_nodes: int) -> Ints:
    """Each node's highest gain, which is its lowest weighted impurity.

    A tie goes to the earlier column, then to the lower threshold.
    """
    best = np.zeros(n_nodes)
    np.maximum.at(best, near.node, near.gain)
    tied = np.flatnonzero(near.gain >= best[near.node] - TIE)
    place = near.column[tied] * 2**32 + near.cut[tied]
    first = np.full(n_nodes, 2**62)
    np.minimum.at(first, near.node[tied], place)
    return tied[place == first[near.node[tied]]]


def _contenders(level: Level, block: Block) -> tuple[Source, list[Contenders]]:
    """Score a block's candidates, and keep those that tie with the best so far."""
    source, batches = candidates_of(level, block), []
    best = np.full(level.size, 2 * TIE)  # so that a gain of zero never contends
    for cuts in source.cuts():
        gain, blank = score(level, cuts)
        np.maximum.at(best, cuts.node, gain.max(axis=0))
        near = np.flatnonzero(gain > best.take(cuts.node) - TIE)
        if len(near):
            cells = cells_of(gain.shape, near)
            node, lane, cut, blank = (cells(a)[0] for a in (cuts.node, cuts.lane, cuts.cut, blank))
            batches.append(Contenders(node, block.columns[lane], lane, cut, blank, gain.take(near)))
    return source, batches
