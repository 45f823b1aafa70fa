"""Choose which splits of a grown tree to keep: by cost and complexity, or by a budget of leaves."""

import heapq
from typing import NamedTuple

import numpy as np
import pandas as pd

from treestep.base.arrays import Bools
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.criterion import TIE
from treestep.trees.settings import Settings


class Link(NamedTuple):
    """A branch that pruning cuts off in one go."""

    alpha: float  # impurity saved for each leaf that it adds, as a share of the table
    node: int
    leaves_added: int


def weakest_links(nodes: Nodes) -> list[Link]:
    """The order in which cost-complexity pruning removes the splits.

    A branch is worth keeping while it lowers impurity by more than α for each leaf that it adds.
    Working upwards, a split joins the branches below it that would outlast it: they go with it.
    """
    saved, adds = (nodes.improve / nodes.summary.n[0]).tolist(), nodes.leaves_added.tolist()
    parent = nodes.parent.tolist()
    below: dict[int, list[tuple[float, int, int]]] = {}  # heaps, the strongest link first
    for node in np.flatnonzero(nodes.is_split)[::-1].tolist():
        links, total, added = below.pop(node, []), saved[node], adds[node]
        while links and -links[0][0] >= total / added * (1 - TIE):
            minus_alpha, _, more = heapq.heappop(links)
            total, added = total - minus_alpha * more, added + more
        heapq.heappush(links, (-total / added, node, added))
        fewer, below[parent[node]] = sorted((below.get(parent[node], []), links), key=len)
        for link in fewer:
            heapq.heappush(below[parent[node]], link)
    return sorted(Link(-minus_alpha, node, n) for minus_alpha, node, n in below.get(0, []))


def pruning_path(nodes: Nodes) -> pd.DataFrame:
    """As `Tree.pruning_path`."""
    alpha, node, added = map(np.array, zip(Link(0.0, -1, 0), *weakest_links(nodes), strict=True))
    now = nodes.summary.impurity[0] - nodes.improve.sum() / nodes.summary.n[0]
    return pd.DataFrame(
        {
            "alpha": alpha,
            "impurity": np.maximum(now + (alpha * added).cumsum(), 0),
            "n_leaves": 1 + added.sum() - added.cumsum(),
            "node": node,
        }
    )


def pruned(nodes: Nodes, keep: Bools, alpha: float) -> Bools:
    """The splits in `keep` that pay for themselves at a price of `alpha` a leaf."""
    profit = nodes.improve / nodes.summary.n[0] - alpha * (1 + 1e-9) * nodes.leaves_added
    for level in reversed(nodes.levels[1:]):
        np.add.at(profit, nodes.parent[level], np.maximum(profit[level], 0) * keep[level])
    return keep & (profit > 0)


def best_first(nodes: Nodes, keep: Bools, fixed: Bools, max_leaves: int) -> Bools:
    """Start from the `fixed` splits, and add the one that helps most until the leaves run out."""
    chosen, keep, adds = fixed.copy(), keep & nodes.is_split, nodes.leaves_added
    reached = (np.arange(len(nodes)) == 0) | fixed[nodes.parent]
    # Rounded, so that gains which are equal but for rounding go to the older node.
    mantissa, exponent = np.frexp(nodes.improve)
    loss = -np.ldexp(mantissa.round(11), exponent)
    waiting = sorted((loss[i], i) for i in np.flatnonzero(reached & keep & ~fixed).tolist())
    room = max_leaves - 1 - adds[fixed].sum()
    while waiting and room > 0:
        node = heapq.heappop(waiting)[1]
        if adds[node] > room:
            continue
        chosen[node], room = True, room - adds[node]
        for child in nodes.children(node):
            if keep[child]:
                heapq.heappush(waiting, (loss[child], child))
    return chosen


def trimmed(nodes: Nodes, settings: Settings, keep: Bools, fixed: Bools) -> Bools:
    """Apply `max_leaf_nodes`, then `ccp_alpha`, to the splits in `keep` that are not `fixed`."""
    if settings.max_leaf_nodes is not None:
        keep = best_first(nodes, keep, fixed, settings.max_leaf_nodes)
    if settings.ccp_alpha:
        keep = pruned(nodes, keep, settings.ccp_alpha) | fixed
    return keep
