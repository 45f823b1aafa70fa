"""Choose which splits of a grown tree to keep: by cost and complexity, or by a budget of leaves."""

import heapq
from typing import NamedTuple

import numpy as np

from treestep.trees.arrays import Bools, Floats
from treestep.trees.impurity import TIE
from treestep.trees.nodes import Nodes
from treestep.trees.settings import Settings


class Link(NamedTuple):
    """A branch that pruning cuts off in one go."""

    alpha: float  # impurity saved per split, as a share of the table
    node: int
    n_splits: int


def weakest_links(nodes: Nodes, keep: Bools) -> list[Link]:
    """The order in which cost-complexity pruning removes the splits in `keep`.

    A branch is worth keeping while it lowers impurity by more than α for each leaf that it adds.
    Working upwards, a split joins the branches below it that would outlast it: they go with it.
    """
    saved, left = (nodes.improve / nodes.summary.n[0]).tolist(), nodes.left.tolist()
    below: dict[int, list[tuple[float, int, int]]] = {}  # heaps, the strongest link first
    for node in np.flatnonzero(keep & nodes.is_split)[::-1].tolist():
        fewer, links = sorted((below.pop(left[node] + side, []) for side in (0, 1)), key=len)
        for link in fewer:
            heapq.heappush(links, link)
        total, n_splits = saved[node], 1
        while links and -links[0][0] >= total / n_splits * (1 - TIE):
            minus_alpha, _, more = heapq.heappop(links)
            total, n_splits = total - minus_alpha * more, n_splits + more
        heapq.heappush(links, (-total / n_splits, node, n_splits))
        below[node] = links
    return sorted(Link(-minus_alpha, node, n) for minus_alpha, node, n in below.get(0, []))


def pruned(nodes: Nodes, keep: Bools, alpha: float) -> Bools:
    """The splits in `keep` that pay for themselves at a price of `alpha` a leaf."""
    profit: Floats = np.zeros(len(nodes))
    surplus = nodes.improve / nodes.summary.n[0] - alpha * (1 + 1e-9)
    for level in reversed(nodes.levels):
        split = level[keep[level] & nodes.is_split[level]]
        left = nodes.left[split]
        profit[split] = np.maximum(surplus[split] + profit[left] + profit[left + 1], 0)
    return profit > 0


def best_first(nodes: Nodes, keep: Bools, fixed: Bools, max_leaves: int) -> Bools:
    """Start from the `fixed` splits, and add the one that helps most until the leaves run out."""
    chosen = fixed.copy()
    keep = keep & nodes.is_split
    reached = (np.arange(len(nodes)) == 0) | fixed[nodes.parent]
    # Rounded, so that gains which are equal but for rounding go to the older node.
    mantissa, exponent = np.frexp(nodes.improve)
    loss = -np.ldexp(mantissa.round(11), exponent)
    waiting = sorted((loss[node], node) for node in np.flatnonzero(reached & keep & ~fixed))
    for _ in range(max_leaves - 1 - int(fixed.sum())):
        if not waiting:
            break
        node = heapq.heappop(waiting)[1]
        chosen[node] = True
        for child in nodes.left[node], nodes.left[node] + 1:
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
