"""The best tree of depth 2, against a brute force that shares no code with it."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
from treestep import Tree, TreestepError
from treestep.examples import load_example
from treestep.trees import optimal
from treestep.trees.optimal import best_depth_two, depth_two_root, impurity_left


def brute_force(frame, criterion, missing, least_rows, least_split, least_weight):
    """The least impurity that any two levels of questions leave."""
    pairs = list(zip(frame["y"], frame["w"], strict=True))
    columns = {name: frame[name].tolist() for name in frame.columns.drop(["y", "w"])}
    sets = {name: reference.yes_sets(frame[name]) for name in columns}

    def weight(rows):
        return sum(pairs[i][1] for i in rows)

    def cost(rows):
        return weight(rows) * reference.impurity([pairs[i] for i in rows], criterion)

    def partitions(rows):
        for name, x in columns.items():
            blank = [i for i in rows if pd.isna(x[i])]
            known = [i for i in rows if i not in blank]
            for values in sets[name]:
                yes, no = ([i for i in known if (x[i] in values) is side] for side in (True, False))
                yield from (
                    [(yes, no)] if missing == "skip" else [(yes + blank, no), (yes, no + blank)]
                )
            if missing != "skip":
                yield blank, known

    def most_removed(rows, levels):
        if not levels or len(rows) < least_split:
            return 0
        allowed = {
            (tuple(sorted(yes)), tuple(sorted(no)))
            for yes, no in partitions(rows)
            if min(len(yes), len(no)) >= least_rows and min(weight(yes), weight(no)) >= least_weight
        }
        removed = (
            cost(yes + no) - sum(cost(side) - most_removed(side, levels - 1) for side in (yes, no))
            for yes, no in allowed
        )
        return max(removed, default=0)

    rows = range(len(frame))
    return (cost(rows) - most_removed(rows, 2)) / weight(rows)


@pytest.mark.parametrize("seed", range(60))
def test_no_tree_of_two_levels_is_better(seed, monkeypatch):
    monkeypatch.setattr(optimal, "_BATCH_CELLS", [1, 1500, 200_000][seed // 3 % 3])
    rng = np.random.default_rng([seed, 2])
    criterion = ("gini", "entropy", "squared_error")[seed % 3]
    n = int(rng.integers(8, 22))
    frame = reference.mixed_table(seed, n, classes=0 if criterion == "squared_error" else None)
    frame["w"] = rng.uniform(0.2, 3, n) if rng.random() < 0.4 else 1.0
    options = {
        "criterion": criterion,
        "missing": str(rng.choice(["best_side", "best_side", "skip"])),
        "min_samples_leaf": [1, 1, 3, 0.15][rng.integers(4)],
        "min_samples_split": [2, 2, 7][rng.integers(3)],
        "min_weight_fraction_leaf": [0.0, 0.0, 0.17][rng.integers(3)],
    }
    tree = Tree(frame, "y", weight="w", held_out=[0, 0.25][seed % 2], **options)
    training, leaf = frame.iloc[tree.data.rows], options["min_samples_leaf"]
    expected = brute_force(
        training,
        criterion,
        options["missing"],
        leaf if leaf >= 1 else math.ceil(leaf * len(training)),
        options["min_samples_split"],
        options["min_weight_fraction_leaf"] * training["w"].sum(),
    )
    best = best_depth_two(tree)
    assert best.depth <= 2
    assert impurity_left(best) == approx(expected, abs=1e-9)
    if options["missing"] != "skip":
        by_leaf = sum(leaf.summary.n * leaf.summary.impurity for leaf in best.leaves())
        assert by_leaf / training["w"].sum() == approx(expected, abs=1e-9)


def test_a_root_with_no_gain_solves_xor():
    tree = Tree(load_example("xor4"), "class", min_impurity_decrease=0.1, max_depth=1)
    assert depth_two_root(tree).grow().n_leaves == 1
    best = best_depth_two(tree)
    assert (best.n_leaves, impurity_left(best), best.train_score) == (4, 0, 1)


def test_a_tie_goes_to_the_greedy_tree():
    assert best_depth_two(Tree(load_example("blocks"), "class")).n_leaves == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"y": [0, 1]},
        {"x": [1], "y": [0]},
        {"x": [1, 1], "y": [0, 1]},
        {"x": [None] * 2, "y": [0, 1]},
    ],
)
def test_a_table_that_nothing_splits_gives_a_root(columns):
    assert best_depth_two(Tree(pd.DataFrame(columns), "y")).n_leaves == 1


def test_too_large_a_search_is_refused_before_it_starts():
    with pytest.raises(TreestepError, match="the limit is 500 million"):
        best_depth_two(Tree(load_example("moons", 100_000), "class"), progress=pytest.fail)
    levels = pd.DataFrame({"town": list("abcdefghijklm"), "y": np.arange(13) % 2})
    with pytest.raises(TreestepError, match="“town” has 13"):
        best_depth_two(Tree(levels, "y", ["town"]))
    assert best_depth_two(Tree(levels[:12], "y", ["town"])).train_score == 1
