"""Choose which splits of a grown tree to keep: by cost and complexity, or by a budget of leaves."""

import heapq
from typing import NamedTuple

import numpy as np
import pandas as pd

from treestep.base.arrays import Bools, Floats
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.criterion import TIE
from treestep.trees.settings import Settings


class Link(NamedTuple):
    """A branch that pruning cuts off in one go."""

    alpha: float  # cost saved for each leaf that it adds, as a share of the table
    node: int
    leaves_added: int


def savings(nodes: Nodes, cost: str) -> Floats:
    """What each split takes off the tree's cost, as a share of the table.

    The cost is impurity or misclassified rows. A regression tree's errors are its impurity.
    """
    n = nodes.summary.n
    if cost == "impurity" or nodes.data.regression:
        return nodes.improve / n[0]
    left = np.bincount(nodes.parent[1:], nodes.errors[1:], len(nodes)) + nodes.staying[1]
    mended = (nodes.errors - left) * nodes.is_split
    return np.where(mended > TIE * n, mended, 0) / n[0]


def weakest_links(nodes: Nodes, cost: str) -> list[Link]:
    """The order in which cost-complexity pruning removes the splits.

    A branch is worth keeping while it lowers the cost by more than α for each leaf that it adds.
    Working upwards, a split joins the branches below it that would outlast it: they go with it.
    """
    saved, adds = savings(nodes, cost).tolist(), nodes.leaves_added.tolist()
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
    return sorted(Link(abs(minus_alpha), node, n) for minus_alpha, node, n in below.get(0, []))


def pruning_path(nodes: Nodes, cost: str) -> pd.DataFrame:
    """As `Tree.pruning_path`."""
    links = weakest_links(nodes, cost)
    alpha, node, added = map(np.array, zip(Link(0.0, -1, 0), *links, strict=True))
    n, counts_errors = nodes.summary.n[0], cost == "errors" and not nodes.data.regression
    at_root = nodes.errors[0] / n if counts_errors else nodes.summary.impurity[0]
    path = pd.DataFrame(
        {
            "alpha": alpha,
            "impurity": np.maximum(
                at_root - savings(nodes, cost).sum() + (alpha * added).cumsum(), 0
            ),
            "n_leaves": 1 + added.sum() - added.cumsum(),
            "node": node,
        }
    )
    if cost == "impurity":
        return path
    errors = path["impurity"] * n
    if counts_errors and not (nodes.summary.n % 1).any() and not (nodes.errors % 1).any():
        errors = errors.round()
    return path.assign(errors=errors)[ends_of_ties(alpha)].reset_index(drop=True)


def ends_of_ties(alpha: Floats) -> Bools:
    """Links that tie go together, so only the last of them leaves a tree that a price gives."""
    return np.append(alpha[1:] > alpha[:-1] * (1 + 1e-9), True)


def pruned(nodes: Nodes, keep: Bools, alpha: float, cost: str) -> Bools:
    """The splits in `keep` that pay for themselves at a price of `alpha` a leaf."""
    profit = savings(nodes, cost) - alpha * (1 + 1e-9) * nodes.leaves_added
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
    if settings.prices_leaves:
        keep = pruned(nodes, keep, settings.ccp_alpha, settings.ccp_cost) | fixed
    return keep


def cut_back(nodes: Nodes, settings: Settings, fixed: Bools | None = None) -> Nodes:
    """What `trimmed` leaves of a grown tree. `fixed` covers the nodes that it was grown from."""
    if not settings.looks_ahead:
        return nodes
    fixed = np.zeros(1, dtype=bool) if fixed is None else fixed
    fixed = np.pad(fixed, (0, len(nodes) - len(fixed)))
    return nodes.keeping(trimmed(nodes, settings, nodes.is_split, fixed))
