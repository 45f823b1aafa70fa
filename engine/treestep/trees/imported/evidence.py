"""Whether X, y and the weights are those that a model was fitted on. Its nodes keep the counts."""

from typing import Any, NamedTuple

import numpy as np

from treestep.base.arrays import Ints
from treestep.base.wording import apart, counted
from treestep.trees.imported.weights import Weights

_SAME = "Give the X and y that the model was fitted on"


class Mismatch(NamedTuple):
    passed: int  # the checks before the one that failed
    cause: str


def mismatch(model: Any, leaves: Ints, y: Any, weights: Weights) -> Mismatch | None:
    """`leaves` are where the model sends the rows; `y` has numbers, or the places of classes."""
    fitted, weight = model.tree_, weights.of_rows
    if weights.of_classes is not None:
        weight = weight * weights.of_classes[y]
    is_leaf, size = fitted.children_left < 0, fitted.node_count

    rows, their_rows = np.bincount(leaves[weight > 0], None, size), fitted.n_node_samples
    if rows.sum() != their_rows[0]:
        weighed = " with a weight above 0" * (not weight.all())
        return Mismatch(
            0,
            f"X has {counted(rows.sum(), 'row')}{weighed}, and the model was fitted on "
            f"{their_rows[0]:,}. {_SAME}, with any sample_weight. For a tree of an ensemble, "
            "give the ensemble and the tree's number, as in tree=0.",
        )
    if (off := is_leaf & (rows != their_rows)).any():
        leaf = off.argmax()
        return Mismatch(
            1,
            f"X has other values than the model saw: a leaf that had "
            f"{counted(their_rows[leaf], 'row')} gets {rows[leaf]:,}. {_SAME}, with the columns in "
            "the same order and prepared in the same way.",
        )
    n, their_n = np.bincount(leaves, weight, size), fitted.weighted_n_node_samples
    # The model subtracts a child's sums from its parent's, so its rounding is that of the root.
    slack = 1e-9 * their_n[0]
    if (off := is_leaf & (np.abs(n - their_n) > slack)).any():
        own, its = apart(n[off.argmax()], their_n[off.argmax()])
        also = ", and the same y" * (weights.of_classes is not None)
        return Mismatch(
            2,
            f"The rows have other weights than the model saw: a leaf that weighed {its} weighs "
            f"{own}. Give the sample_weight that the model was fitted with{also}.",
        )
    if hasattr(model, "classes_"):
        k = len(model.classes_)
        sums = np.bincount(leaves * k + y, weight, size * k).reshape(size, k)
    else:
        sums, slack = np.bincount(leaves, weight * y, size)[:, None], 1e-9 * weight @ np.abs(y)
    gap = np.abs(sums - fitted.value[:, 0] * their_n[:, None]).max(axis=1)
    if (is_leaf & (gap > slack)).any():
        what = "classes" if hasattr(model, "classes_") else "means"
        return Mismatch(
            3,
            f"y is not what the model saw: its leaves had other {what}. {_SAME}, with their rows "
            "in the same order.",
        )
    return None
