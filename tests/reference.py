"""A slow, plain CART to test the engine against, and tables to test it on. It shares no code."""

import math
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pandas as pd


def impurity(rows, criterion):
    """`rows` are (target, weight) pairs."""
    n = math.fsum(w for _, w in rows)
    if criterion == "squared_error":
        mean = math.fsum(y * w for y, w in rows) / n
        return math.fsum(w * (y - mean) ** 2 for y, w in rows) / n
    counts = Counter()
    for y, w in rows:
        counts[y] += w
    shares = [count / n for count in counts.values()]
    if criterion == "gini":
        return sum(p * (1 - p) for p in shares)
    if criterion == "misclassification":
        return 1 - max(shares)
    return -sum(p * math.log2(p) for p in shares)


def yes_sets(column):
    """The known values that answer yes, for every question about this column."""
    values = column.dropna().drop_duplicates().sort_values().tolist()
    if isinstance(column.dtype, pd.CategoricalDtype) and not column.dtype.ordered:
        others = values[1:]
        return [set(c) for size in range(1, len(values)) for c in combinations(others, size)]
    return [set(values[: i + 1]) for i, _ in enumerate(pairwise(values))]


def splits(frame, feature, criterion="gini", missing="best_side", min_samples_leaf=1, weight=None):
    """(rows scored × gain, weighted impurity) of every allowed split on one feature."""
    weights = frame[weight] if weight else [1] * len(frame)
    rows = list(zip(frame[feature], zip(frame["y"], weights, strict=True), strict=True))
    blank = [row for x, row in rows if pd.isna(x)]
    known = [(x, row) for x, row in rows if not pd.isna(x)]
    parts = []
    for values in yes_sets(frame[feature]):
        yes = [row for x, row in known if x in values]
        no = [row for x, row in known if x not in values]
        parts += [(yes, no)] if missing == "skip" else [(yes + blank, no), (yes, no + blank)]
    if missing != "skip":
        parts.append((blank, [row for _, row in known]))
    found = []
    for sides in parts:
        if min(map(len, sides)) >= min_samples_leaf:
            sizes = [sum(w for _, w in side) for side in sides]
            after = sum(n * impurity(s, criterion) for n, s in zip(sizes, sides, strict=True))
            before = sum(sizes) * impurity(sides[0] + sides[1], criterion)
            found.append((before - after, after / sum(sizes)))
    return found


def fans(frame, feature, criterion, missing, weight=None):
    """(rows scored × gain, sizes) of every way to ask for a branch for each level.

    Blanks may join any level that has rows, or be asked about themselves.
    """
    weights = frame[weight] if weight else [1] * len(frame)
    groups, blank = {}, []
    for x, row in zip(frame[feature], zip(frame["y"], weights, strict=True), strict=True):
        (blank if pd.isna(x) else groups.setdefault(x, [])).append(row)
    ways = [[*groups.values()]] * (len(groups) > 1)
    if blank and missing != "skip":
        ways = [[g + blank * (x == to) for x, g in groups.items()] for to in groups if ways]
        ways += [[blank, [row for g in groups.values() for row in g]]] * bool(groups)

    def cost(rows):
        return sum(w for _, w in rows) * impurity(rows, criterion)

    return [
        (
            cost([row for g in way for row in g]) - sum(map(cost, way)),
            [sum(w for _, w in g) for g in way],
        )
        for way in ways
    ]


def mixed_table(seed, n=None, classes=None):
    """Columns of every kind, with repeats and blanks. `classes=0` gives a numeric target."""
    rng = np.random.default_rng(seed)
    n = n or int(rng.integers(2, 50))
    classes = int(rng.integers(2, 5)) if classes is None else classes
    frame = pd.DataFrame(
        {
            "flag": rng.random(n) < 0.5,
            "whole": rng.integers(0, 6, n).astype(float),
            "colour": pd.Categorical(rng.choice(list("abcdef")[: rng.integers(1, 7)], n)),
            "real": rng.normal(size=n),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 20, n), "D"),
            "size": pd.Categorical.from_codes(rng.integers(0, 4, n), list("SMLX"), ordered=True),
        }
    )
    for name in frame.columns[1:]:
        frame[name] = frame[name].mask(rng.random(n) < rng.choice([0, 0.15, 0.6]))
    frame["y"] = rng.integers(0, classes, n) if classes else rng.normal(size=n).round(1)
    return frame
