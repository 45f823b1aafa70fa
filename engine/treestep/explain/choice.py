"""How the question that a fitted model chose stands among those that it could have asked."""

import numpy as np

from treestep.base.wording import apart, clipped, counted, listed
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.origin import Search
from treestep.trees.settings import Stop

_LOOKED_AT = 100  # candidates, from the best down
_TOO_SMALL = Stop.MIN_SAMPLES_LEAF, Stop.MIN_WEIGHT_FRACTION_LEAF


def of_the_model(node: Node) -> str:
    """Whether it was the best, tied or beaten, and why. Nothing, unless a model chose it."""
    if not (origin := node.tree.origin) or not node.question or not node.is_models_choice:
        return ""
    own = node.trial(node.question)
    listing = node.ranking(every=True, limit=_LOOKED_AT)
    rivals = [
        c for c in listing if c.question != node.question and c.forbidden_by not in _TOO_SMALL
    ]
    tie = 2 * own.tie * own.node.n
    if not own.node.impurity:
        return "The model split this node by a rounding error: it is already pure."
    if rivals and rivals[0].improve > own.improve + tie:
        best = rivals[0]
        why = _why(origin.search, node, best)
        its, least = apart(own.weighted_impurity, best.weighted_impurity)
        return (
            f"The model's choice is not the best: {_named(best)} has weighted "
            f"{node.tree.settings.measure.name} {least}, against {its}. {why}"
        )
    tied = [_named(c) for c in rivals if c.improve >= own.improve - tie]
    if not own.gain:
        return "No question gains anything here. scikit-learn splits anyway; Treestep would stop."
    if not tied:
        return "The model's choice is the best here, and no other ties with it."
    others = listed(tied) if len(tied) < _LOOKED_AT - 1 else f"{tied[0]} and many more"
    text = f"The model's choice is tied for the best with {others}. "
    if any(c.question.feature != own.question.feature for c in rivals[: len(tied)]):
        return text + "scikit-learn tries the columns in random order, so random_state decides."
    return text + "Within a column, scikit-learn keeps the first that it finds."


def _named(candidate: Candidate) -> str:
    return f"“{clipped(str(candidate.question), 80)}”"


def _why(search: Search, node: Node, best: Candidate) -> str:
    assert node.question is not None
    reasons = []
    if search.max_features and best.question.feature != node.question.feature:
        drawn = f"{search.max_features:,} of the {counted(len(node.tree.features), 'column')}"
        reasons.append(f"It draws only {drawn} at each node (max_features).")
    if search.random_thresholds:
        reasons.append("It tries one random threshold for each column.")
    if not reasons and _is_merged(node, best):
        reasons.append("It works in float32, and cannot tell the values at that threshold apart.")
    return " ".join(reasons) or "Its sums are rounded more coarsely, which can hide a difference."


def _is_merged(node: Node, candidate: Candidate) -> bool:
    """Whether scikit-learn takes the values on either side of a threshold as equal."""
    data, question = node.tree.data, candidate.question
    if not isinstance(question.at_most, float):
        return False
    x = data.values[data.column(question.feature), node.rows]
    low, high = x[x <= question.at_most].max(), x[x > question.at_most].min()
    return bool(np.float32(high) <= np.float32(low) + np.float32(1e-7))
