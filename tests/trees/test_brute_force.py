"""The engine against a brute-force splitter, on tables of every column kind with blanks."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
from treestep import Stop, Tree
from treestep.trees.arrays import nodes, sorting, subsets, threads, thresholds
from treestep.trees.survey import heuristic_features


def case(seed, n=None):
    rng = np.random.default_rng([seed, 1])
    criterion = ("gini", "entropy", "squared_error")[seed % 3]
    frame = reference.mixed_table(seed, n, classes=0 if criterion == "squared_error" else None)
    options = {
        "criterion": criterion,
        "missing": str(rng.choice(["best_side", "skip"])),
        "min_samples_leaf": int(rng.choice([1, 1, 3])),
    }
    if rng.random() < 0.4:
        whole = rng.random() < 0.5
        frame["w"] = rng.integers(1, 5, len(frame)) if whole else rng.uniform(0.1, 3, len(frame))
        options["weight"] = "w"
    return frame, options


def shape(tree):
    return [(node.path, node.question) for node in tree.walk()]


@pytest.mark.parametrize("seed", range(60))
def test_every_node_takes_the_best_split_or_has_none(seed):
    frame, options = case(seed)
    tree = Tree(frame, "y", **options).grow()
    for node in tree.walk():
        rows = frame.iloc[node.rows]
        assert len(rows) == node.summary.n_rows
        found = [s for name in tree.features for s in reference.splits(rows, name, **options)]
        best = max((improve for improve, _ in found), default=0)
        if node.is_leaf:
            assert best < 1e-9
            assert node.stop is not None
        else:
            assert node.trial(node.question).improve == approx(best)
            assert node.ranking()[0].question == node.question
            assert node.ranking(every=True)[0].question == node.question


@pytest.mark.parametrize("seed", range(60, 100))
def test_the_ranking_has_each_features_best_and_agrees_with_the_arithmetic(seed):
    frame, options = case(seed)
    root = Tree(frame, "y", **options).node()
    allowed = [c for c in root.ranking() if c.forbidden_by is not Stop.MIN_SAMPLES_LEAF]
    expected = {
        name: max(found)[0]
        for name in root.tree.features
        if (found := reference.splits(frame, name, **options))
    }
    if root.summary.impurity:
        assert {c.question.feature: c.improve for c in allowed} == approx(expected, abs=1e-9)
    for candidate in root.ranking(every=True):
        trial = root.trial(candidate.question)
        assert trial.question == candidate.question
        assert trial.sizes == approx(candidate.sizes)
        assert trial.children == candidate.children
        assert trial.weighted_impurity == approx(candidate.weighted_impurity, abs=1e-9)
        assert trial.gain == approx(candidate.gain, abs=1e-9)
        assert trial.forbidden_by == candidate.forbidden_by


@pytest.mark.parametrize("seed", range(100, 125))
def test_row_order_and_the_way_of_growing_do_not_change_the_tree(seed):
    frame, options = case(seed, 80)
    whole = Tree(frame, "y", **options).grow()
    assert shape(Tree(frame.sample(frac=1, random_state=0), "y", **options).grow()) == shape(whole)

    by_level = by_node = whole.restart()
    for _ in range(whole.depth + 1):
        by_level = by_level.grow_level()
    for node in whole.walk():
        by_node = by_node if node.is_leaf else by_node.split(node.path)
    assert shape(by_level) == shape(by_node) == shape(whole)
    assert by_node.predict(frame) == approx(whole.predict(frame))


@pytest.mark.parametrize("seed", range(125, 137))
def test_small_tiles_blocks_and_threads_give_the_same_tree(seed, monkeypatch):
    frame, options = case(seed, 900)
    whole = Tree(frame, "y", max_depth=7, **options).grow()
    for module in nodes, sorting, subsets, thresholds:
        monkeypatch.setattr(module, "CACHE_CELLS", 50)
    for module in threads, sorting:
        monkeypatch.setattr(module, "THREAD_CELLS", 1)
    pieced = Tree(frame, "y", max_depth=7, **options).grow()
    assert shape(pieced) == shape(whole)
    pd.testing.assert_frame_equal(pieced.candidates(), whole.candidates())
    top, every = pieced.node().ranking(True, 25), whole.node().ranking(True)
    assert [(c.question, c.rank, c.tied) for c in top] == [
        (c.question, c.rank, c.tied) for c in every[:25]
    ]


def many_levels(seed, classes, levels):
    rng = np.random.default_rng(seed)
    level = rng.integers(0, levels, 300)
    leaning = rng.dirichlet(np.ones(classes or 2), levels)
    y = [rng.choice(classes, p=leaning[i]) for i in level] if classes else leaning[level, 0]
    return pd.DataFrame({"x": pd.Categorical(level), "y": y})


@pytest.mark.parametrize(("classes", "levels"), [(2, 13), (0, 13), (4, 12)])
def test_the_best_set_of_many_levels_is_exact(classes, levels):
    frame, criterion = many_levels(0, classes, levels), "gini" if classes else "squared_error"
    root = Tree(frame, "y", criterion=criterion).node()
    assert root.ranking()[0].improve == approx(max(reference.splits(frame, "x", criterion))[0])
    assert heuristic_features(root) == []


@pytest.mark.parametrize("seed", range(3))
def test_past_twelve_levels_with_many_classes_the_heuristic_is_close_and_declared(seed):
    frame = many_levels(seed, 4, 13)
    root = Tree(frame, "y").node()
    assert root.ranking()[0].improve > 0.95 * max(reference.splits(frame, "x"))[0]
    assert heuristic_features(root) == ["x"]
