"""How a tree's scores and predictions are written, the same on every page and in every picture."""

import re
from bisect import bisect_left, bisect_right
from decimal import Decimal

from treestep.base.wording import isolated, number, percent
from treestep.trees.criterion import TIE
from treestep.trees.node import Node
from treestep.trees.summary import Summary
from treestep.trees.survey import end_means, root_impurity
from treestep.trees.tree import Tree

_ANSWER = re.compile(r"yes|no|true|false|ja|nein|oui|non|s[ií]|.|[\W\d]+", re.IGNORECASE)


def score(tree: Tree, value: float) -> str:
    """An accuracy, or an R² for a regression tree."""
    if not tree.data.regression:
        return percent(value)
    return f"R² {value:z.3f}" if value > -1e3 else f"R² {number(value)}"


def row(tree: Tree, noun: str = "row") -> str:
    """What a node's `n` counts. Class weights make it no number of the table's rows."""
    return f"weighted {noun}" if tree.settings.class_weight else noun


def prediction(node: Node) -> str:
    """A class's label, or a mean."""
    data = node.tree.data
    return mean(node.tree, node.summary) if data.regression else data.labels[node.predicted]


def leaf_title(node: Node) -> str:
    prefix = leaf_prefix(node.tree)
    return f"{prefix} {isolated(prediction(node))}" if prefix else prediction(node)


def leaf_prefix(tree: Tree) -> str:
    """The target's name, where a prediction alone could pass for an answer or a count."""
    unclear = tree.data.regression or any(map(_ANSWER.fullmatch, tree.data.labels))
    return f"{isolated(tree.data.target)}:" if unclear else ""


def is_tied(node: Node) -> bool:
    """Whether its most common class is one of several."""
    counts = node.speaker.summary.value
    return not node.tree.data.regression and sum(n >= max(counts) * (1 - TIE) for n in counts) > 1


def tie_rule(node: Node) -> str:
    """What settled a tie between its classes."""
    if node.predicted == node.tree.data.majority(node.speaker.summary.value):
        return "a tie goes to the first class in sorted order"
    return "the model's rounding broke the tie"


def mean(tree: Tree, group: Summary) -> str:
    """With the digits that the target's spread calls for, and any more that it needs."""
    x = group.value[0]
    decimals = 2 - _magnitude(root_impurity(tree) ** 0.5 or abs(x) or 1)
    digits = min(max(_magnitude(x) + decimals + 1, 6), 17)
    scientific = decimals > 12 or abs(x) >= 1e15
    decimals = digits - 1 - _magnitude(x) if scientific else max(decimals, 0)
    usual = f"{x:z.{digits}g}" if scientific else f"{x:z,.{decimals}f}"
    return finer_mean(tree, group, decimals) or usual


def finer_mean(tree: Tree, group: Summary, decimals: int) -> str:
    """A mean with more digits, if at `decimals` it would pass for 0 or for another leaf's."""
    x, means = group.value[0], end_means(tree).data  # quicker to read one at a time
    # Means that are closer than this are equal but for the rounding of their sums.
    noise = 1e-14 * (group.impurity**0.5 + abs(x)) if group.impurity else 0.0
    low, high = bisect_left(means, x - noise), bisect_right(means, x + noise)
    rivals = [0.0] * (abs(x) > noise)
    if low < high:  # it is a leaf's
        rivals += [*means[max(low - 1, 0) : low], *means[high : high + 1]]
    if all(round(rival, decimals) != round(x, decimals) for rival in rivals):
        return ""
    return _to(x, 1 - _magnitude(min(abs(x - rival) for rival in rivals)))


def _to(x: float, decimals: int) -> str:
    """Without trailing zeros."""
    rounded = Decimal(repr(round(x, decimals))).normalize()
    return f"{rounded:z,f}" if not rounded or 1e-6 <= abs(rounded) < 1e15 else repr(float(rounded))


def _magnitude(x: float) -> int:
    return int(f"{x:e}".partition("e")[2])
