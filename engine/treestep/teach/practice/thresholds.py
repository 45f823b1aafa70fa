"""Questions on where candidates come from: midpoints, ranked levels and sets of levels."""

from collections.abc import Iterable

import numpy as np

from treestep.base.arrays import Floats
from treestep.base.kinds import Kind
from treestep.base.wording import count, quoted
from treestep.tables.columns.spelling import label
from treestep.teach.judge import Result
from treestep.teach.practice import givens
from treestep.teach.practice.exercise import (
    Exercise,
    Key,
    ListKey,
    NumberKey,
    Skill,
    UnfitError,
    choice_of,
)
from treestep.teach.practice.mistakes import Mistake
from treestep.trees.features import Feature
from treestep.trees.midpoints import midpoint
from treestep.trees.node import Node

_MOST_VALUES = 7
_LONGEST_TYPED = 12  # characters in a threshold; longer ones are chosen from lists


def thresholds(node: Node, turn: int) -> Exercise:
    data = node.tree.data
    columns = sorted(range(len(data.features)), key=lambda i: data.features[i].has_levels)
    if multiway := node.tree.settings.multiway:
        columns = [i for i in columns if not data.features[i].has_levels]
    for step in range(len(columns)):
        column = columns[(turn + step) % len(columns)]
        feature, x = data.features[column], data.values[column, node.rows]
        x = x[~np.isnan(x)]
        distinct = np.unique(x)
        if feature.kind is not Kind.CATEGORY and len(distinct) > 1:
            return _cuts(node, feature, x, turn // len(columns))
        if feature.kind is Kind.CATEGORY and 3 <= len(distinct) <= _MOST_VALUES:
            return _sets(node, feature, x)
    if multiway:
        raise UnfitError(
            "Your tree gives each level a branch, so only numbers and dates have thresholds. "
            "None varies here."
        )
    raise UnfitError(
        "No column here has thresholds to list. That takes numbers, dates or ranked levels that "
        f"vary at the node, or 3 to {_MOST_VALUES} other levels."
    )


def _cuts(node: Node, feature: Feature, x: Floats, turn: int) -> Exercise:
    """Of a column with many values, a run of neighbours is given."""
    distinct, cuts = np.unique(x), node.scan(feature.name).threshold
    name = quoted(feature.name)
    ask = f"Which thresholds t does a tree try for the question “{feature.name} ≤ t”?"
    if len(distinct) > _MOST_VALUES:
        start = turn * _MOST_VALUES % (len(distinct) - _MOST_VALUES + 1)
        distinct = distinct[start : start + _MOST_VALUES]
        x = x[np.isin(x, distinct)]
        cuts = cuts[(distinct[0] <= cuts) & (cuts < distinct[-1])]
        whole = f"{name} has many values at this node. These are all that lie in one stretch."
        given, met = givens.paragraph(whole) + _tally(feature, x), _as_met(x)
        ask = ask.replace("try for", "try in this stretch for")
    elif givens.is_small(node):
        given, met = givens.rows_of(node, [feature.name]), x
    else:
        given, met = _tally(feature, x), _as_met(x)

    ask += _any_size(node)

    def text(values: Iterable[float]) -> str:
        return ", ".join(label(feature.decode(value)) for value in values)

    if feature.kind is Kind.RANKED:
        slips = [(Mistake.LAST_LEVEL, distinct), (Mistake.FIRST_LEVEL, distinct[1:])]
        given += givens.paragraph(givens.order_of(feature))
        hint = "Ask “≤ level” of each level in turn. Which of those questions splits the rows?"
        working = f"Every row is ≤ {text(distinct[-1:])}. Each of the other levels is a threshold"
    else:
        slips = _midpoint_slips(met, distinct, cuts, feature)
        hint = "Sort the distinct values. A threshold lies halfway between each two neighbours."
        working = f"The distinct values, sorted: {text(distinct)}. Halfway between neighbours"
    key: Key = choice_of(text(cuts), [(mistake, text(values)) for mistake, values in slips])
    if feature.kind is Kind.NUMBER and max(len(label(cut)) for cut in cuts) <= _LONGEST_TYPED:
        lists = tuple((mistake, tuple(values.tolist())) for mistake, values in slips)
        key = ListKey(tuple(cuts.tolist()), lists, float(np.diff(distinct / 100).min()))
    solution = givens.paragraph(f"{working}: {text(cuts)}.")
    return Exercise(Skill.THRESHOLDS, given, ask, key, hint, solution)


def _midpoint_slips(
    met: Floats, distinct: Floats, cuts: Floats, feature: Feature
) -> list[tuple[Mistake, Floats]]:
    slips = [(Mistake.THE_VALUES, distinct), (Mistake.THE_VALUES, distinct[:-1])]
    values, times = np.unique(met, return_counts=True)
    if (times > 1).any():
        slips.append((Mistake.REPEATS, np.union1d(cuts, values[times > 1])))
    low, high = np.minimum(met[:-1], met[1:]), np.maximum(met[:-1], met[1:])
    unsorted = np.unique(midpoint(low[low < high], high[low < high]))
    if feature.kind is Kind.NUMBER and not np.array_equal(unsorted, cuts):
        slips.append((Mistake.UNSORTED, unsorted))
    return slips


def _sets(node: Node, feature: Feature, x: Floats) -> Exercise:
    levels = len(np.unique(x))
    splits = 2 ** (levels - 1) - 1
    slips = [(Mistake.NAMED_TWICE, Result(2.0 * splits))]
    slips += [(Mistake.SINGLE_LEVELS, Result(float(levels)))] * (levels > 3)
    blanks = " Leave the blanks aside." * (len(x) < len(node.rows))
    return Exercise(
        Skill.THRESHOLDS,
        givens.rows_of(node, [feature.name]) if givens.is_small(node) else _tally(feature, x),
        f"The levels of {quoted(feature.name)} have no order, so a tree tries sets of them in "
        f"place of thresholds. How many different splits does it try here?{blanks}"
        + _any_size(node),
        NumberKey(Result(float(splits)), tuple(slips), whole=True),
        "Count the ways to share the levels between two groups, neither of them empty.",
        givens.paragraph(
            f"Each of the {levels} levels goes to yes or to no, which makes {2**levels} ways. Two "
            "of them leave a side empty, and the rest name each split twice: "
            f"({2**levels} − 2) / 2 = {splits}."
        ),
    )


def _any_size(node: Node) -> str:
    return " Include those that leave a child too few rows." * node.tree.settings.limits_leaves


def _as_met(x: Floats) -> Floats:
    """The distinct values, in the order of the table."""
    return x[np.sort(np.unique(x, return_index=True)[1])]


def _tally(feature: Feature, x: Floats) -> str:
    rows = ([label(feature.decode(v)), count(int((x == v).sum()))] for v in _as_met(x))
    return givens.grid([feature.name, "Rows"], rows)
