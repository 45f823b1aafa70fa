"""What each branch of a tree saves, for each leaf that it adds. Pruning cuts the weakest."""

from typing import NamedTuple

import numpy as np

from treestep.trees.node import Node
from treestep.trees.pruning import savings
from treestep.trees.tree import Tree


class Branch(NamedTuple):
    """A split and all below it. Its costs are shares of the whole table."""

    node: Node
    by_errors: bool  # the cost is misclassified rows, and not impurity
    as_leaf: float
    as_branch: float
    n_leaves: int
    alpha: float  # (as_leaf − as_branch) / (n_leaves − 1)


def branches(tree: Tree, cost: str | None = None, most: int | None = None) -> list[Branch]:
    """The weakest link first; of equals, the one nearest the root.

    The cost is "impurity" or "errors"; by default, the tree's `ccp_cost`.
    """
    nodes, settings = tree._nodes, tree._costing(cost)
    saved, added, n = savings(nodes, settings.ccp_cost), nodes.leaves_added.copy(), nodes.summary.n
    for level in reversed(nodes.levels[1:]):
        for total in saved, added:
            np.add.at(total, nodes.parent[level], total[level])
    by_errors = settings.prices_errors
    as_leaf = (nodes.errors if by_errors else n * nodes.summary.impurity) / n[0]
    as_branch = np.where(saved < as_leaf * (1 - 1e-9), as_leaf - saved, 0)
    split, alpha = np.flatnonzero(nodes.is_split), saved / np.maximum(added, 1)
    mantissa, exponent = np.frexp(alpha[split])
    order = np.lexsort((nodes.depth[split], np.ldexp(mantissa.round(10), exponent)))
    return [
        Branch(
            Node(tree, i),
            by_errors,
            as_leaf.item(i),
            as_branch.item(i),
            added.item(i) + 1,
            alpha.item(i),
        )
        for i in split[order[:most]].tolist()
    ]
