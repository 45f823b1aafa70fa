"""Counts without their zeros, searched a few nodes at a time, give the trees that arrays give."""

import numpy as np
import pandas as pd
import pytest

from treestep import Tree
from treestep.trees.arrays import counts, level
from treestep.trees.structure import lay, structure_of


def facts(frame, **options):
    root = Tree(frame, "y", ["a", "b", "few", "many"], **options)
    tree = root.grow_level().grow()
    laid, _ = lay(root, structure_of(tree))
    cut = tree.collapse("L").prune(0.002)
    return [
        [
            [(node.path, node.question, node.summary) for node in t.walk()]
            for t in (tree, laid, cut)
        ],
        tree.predict(frame).tolist(),
        tree.predict_proba(frame).to_numpy().tolist(),
        tree.candidates("R").to_csv(),
    ]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_leaf_nodes": 150},
        {"criterion": "entropy", "missing": "skip"},
        {"weight": "w", "min_samples_leaf": 2},
    ],
)
def test_the_trees_are_the_same(options, monkeypatch):
    rng, n = np.random.default_rng(0), 400
    a = rng.normal(size=n)
    frame = pd.DataFrame(
        {
            "a": a,
            "b": np.where(rng.random(n) < 0.2, np.nan, rng.integers(9, size=n)),
            "few": pd.Categorical(rng.choice(["p", "q", "r", None], n)),
            "many": pd.Categorical(rng.choice(list("abcdefghijklmnopqrst"), n)),
            "w": rng.random(n) + 0.1,
            "y": pd.Categorical((5 * a + rng.normal(size=n)).round().astype(str)),
        }
    )
    expected = facts(frame, **options)
    monkeypatch.setattr(counts, "MOST_CELLS", 0)
    monkeypatch.setattr(counts, "CACHE_CELLS", 500)
    monkeypatch.setattr(level, "MOST_CELLS", 2000)
    assert isinstance(Tree(frame, "y")._nodes.summary.value, counts.Counts)
    assert facts(frame, **options) == expected


def test_splits_that_tie_for_the_last_leaves_go_as_they_do_with_arrays(monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(8, size=(200, 4)), columns=list("abcy"))
    frame = frame.astype({"c": "category", "y": "category"})

    def trees():
        return [structure_of(Tree(frame, "y", max_leaf_nodes=n).grow()) for n in range(90, 130, 3)]

    expected = trees()
    monkeypatch.setattr(counts, "MOST_CELLS", 0)
    monkeypatch.setattr(level, "MOST_CELLS", 100)
    assert trees() == expected
