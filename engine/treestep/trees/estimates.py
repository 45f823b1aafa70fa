"""C4.5's pruning: make a branch a leaf, unless it promises fewer errors on new rows.

Training errors flatter a leaf, and a small leaf most. So each is charged with the most errors that
its rows leave plausible: 6 rows with no error count as 1.24 errors, and 16 rows with one as 2.48.
"""

from dataclasses import replace
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from treestep.base.arrays import Bools, Floats
from treestep.trees.arrays.nodes import Nodes

MARGIN = 0.1  # a branch has to beat the leaf by more than this many estimated errors


def z_for(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def upper_bound(f: Any, n: Any, z: float) -> Any:
    """Wilson's, on a rate that came out as `f` in `n` rows."""
    spread = np.sqrt(f * (1 - f) / n + (z / n) ** 2 / 4)
    return (f + z**2 / (2 * n) + z * spread) / (1 + z**2 / n)


def estimated_errors(n: Any, errors: Any, confidence: float) -> Floats:
    """For a leaf of `n` rows that misclassifies `errors` of them. No rows, no errors."""
    n, errors = np.asarray(n, dtype=float), np.asarray(errors, dtype=float)
    with np.errstate(all="ignore"):
        if_none = 1 - confidence ** (1 / n)  # the rate at which n rows pass with that chance
        otherwise = upper_bound((errors + 0.5) / n, n, z_for(confidence))
    return n * np.select([errors == 0, errors + 0.5 >= n], [if_none, 1], otherwise)


class Estimates(NamedTuple):
    """An entry a node."""

    grown_errors: Floats  # the training errors of its branch, as that had grown
    as_leaf: Floats  # its estimated errors
    as_branch: Floats  # those of the leaves below it, once they are pruned
    mends: Bools  # its branch, as grown, makes fewer training errors than a leaf
    stands: Bools  # it keeps its split, if the nodes above keep theirs


def estimate(nodes: Nodes, keep: Bools, confidence: float) -> Estimates:
    """Judge the splits in `keep`, from the bottom up."""
    n, errors, keep = nodes.summary.n, nodes.errors, keep & nodes.is_split
    as_leaf = estimated_errors(n, errors, confidence)
    # Skipped blanks that stay at a node are as one more leaf of its branch.
    as_branch, grown = estimated_errors(*nodes.staying, confidence), nodes.staying[1].copy()
    as_grown = errors.copy()
    as_grown[list(nodes.pruned)] = list(nodes.pruned.values())
    mends, stands = np.zeros((2, len(nodes)), dtype=bool)
    for i in reversed(nodes.levels):
        grown[i] = np.where(keep[i], grown[i], as_grown[i])
        mends[i] = grown[i] < errors[i] - 1e-12 * n[i]
        stands[i] = keep[i] & mends[i] & (as_leaf[i] > as_branch[i] + MARGIN)
        if i[0]:
            np.add.at(grown, nodes.parent[i], grown[i])
            np.add.at(as_branch, nodes.parent[i], np.where(stands[i], as_branch[i], as_leaf[i]))
    return Estimates(grown, as_leaf, as_branch, mends, stands)


def pruned_by_estimates(nodes: Nodes, confidence: float, top: int = 0) -> Nodes:
    """The tree with the branch at `top` pruned."""
    found = estimate(nodes, nodes.is_split, confidence)
    going = nodes.is_split & ~found.stands & nodes.below(top)
    grown = zip(np.flatnonzero(going).tolist(), found.grown_errors[going].tolist(), strict=True)
    return replace(nodes, pruned={**nodes.pruned, **dict(grown)}).keeping(~going)
