"""Step 4: split every leaf by its best question, and repeat on the children until a rule says stop.

A leaf also stays one if the search finds no split that helps and that the settings allow.
`max_leaf_nodes`, `ccp_alpha` and `confidence` act afterwards: see `pruning` and `estimates`.
"""

from functools import partial, reduce
from itertools import count

import numpy as np

from treestep.base.arrays import Bools, Ints
from treestep.base.progress import Progress
from treestep.trees.arrays.frontier import Frontier
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.dataset import Dataset
from treestep.trees.lottery import Lottery
from treestep.trees.search import best_splits
from treestep.trees.settings import Settings, Stop, in_rows
from treestep.trees.summary import Summary


def grow(
    nodes: Nodes,
    settings: Settings,
    levels: int | None = None,
    progress: Progress | None = None,
    lottery: Lottery | None = None,
) -> Nodes:
    """Add `levels` levels to a tree, or as many as the rules allow."""
    leaves = open_leaves(nodes, settings)
    if not len(leaves):
        return nodes
    frontier = Frontier(nodes, settings, leaves, levels=levels)  # the leaves whose turn it is
    for done in count(1):
        children, depth = frontier.split(*frontier.search(partial(best_splits, lottery=lottery)))
        still_open = is_open(nodes.data, settings, children, depth)
        if done == levels or not still_open.any():
            break
        frontier.move_to(still_open)
        if progress:
            progress(frontier.share_done)
    return frontier.grown()


def stops(data: Dataset, settings: Settings, nodes: Summary, depth: Ints) -> dict[Stop, Bools]:
    """The reasons not to split that are known before any candidate is scored."""
    return {
        Stop.EMPTY: nodes.n_rows == 0,
        Stop.PURE: nodes.impurity <= 0,
        Stop.MAX_DEPTH: depth >= (np.inf if settings.max_depth is None else settings.max_depth),
        Stop.MIN_SAMPLES_SPLIT: nodes.n_rows < in_rows(settings.min_samples_split, len(data.rows)),
    }


def is_open(data: Dataset, settings: Settings, nodes: Summary, depth: Ints) -> Bools:
    return ~reduce(np.logical_or, stops(data, settings, nodes, depth).values())


def open_leaves(nodes: Nodes, settings: Settings) -> Ints:
    unstopped = is_open(nodes.data, settings, nodes.summary, nodes.depth)
    unstopped[list(nodes.pruned)] = False
    return np.flatnonzero(unstopped & ~nodes.is_split)
