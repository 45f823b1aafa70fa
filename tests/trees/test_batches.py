"""Trees that grow together are those that grow alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
from treestep import Tree
from treestep.base.progress import counting
from treestep.teach.experiments.variants import resamples
from treestep.trees import batches
from treestep.trees.structure import structure_of
from treestep.trees.survey import fitted
from treestep.trees.tree import grown_on_each


def assert_as_alone(tables, root):
    for table, tree in zip(tables, grown_on_each(tables, root.settings), strict=True):
        alone = root._with(replace(root._nodes, data=table)).restart().grow()
        assert structure_of(tree) == structure_of(alone)
        assert [(n.id, n.summary) for n in tree.walk()] == [(n.id, n.summary) for n in alone.walk()]
        assert fitted(tree).tolist() == fitted(alone).tolist()
        assert tree.importances().tolist() == approx(alone.importances().tolist())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"criterion": "squared_error"},
        {"criterion": "squared_error", "multiway": True},
        {"algorithm": "id3", "missing": "skip"},
        {"algorithm": "c4.5"},
        {"class_weight": "balanced", "min_samples_leaf": 3},
        {"ccp_alpha": 0.02, "max_depth": 3},
        {"max_depth": 0},
        {"max_leaf_nodes": 5},
        {"min_samples_leaf": 0.1},
        {"min_samples_split": 0.3},
        {"min_weight_fraction_leaf": 0.1},
        {"min_impurity_decrease": 0.02},
    ],
    ids=str,
)
def test_resamples(options):
    frame = reference.mixed_table(3, 70, classes=0 if "criterion" in options else 3)
    root = Tree(frame, "y", held_out=0.2, **options)
    assert_as_alone([root.data, *resamples(root.data, 0, range(3))], root)


def test_tables_with_other_values():
    """One has no equal values, one has many, and one has blanks. The last has no split."""
    x = np.random.RandomState(0).normal(size=(2, 50))
    root = Tree(x.T, x.sum(axis=0) > 0)
    values = x, x.round(), np.where(x > 1, np.nan, x), x * 0
    assert_as_alone([root.data.with_values(each) for each in values], root)


def test_progress_is_told_a_batch_at_a_time(monkeypatch):
    root, heard = Tree(pd.DataFrame({"x": range(20), "y": ["p", "q"] * 10}), "y", ["x"]), []
    monkeypatch.setattr(batches, "BATCH_CELLS", 2 * root.data.values.size * 3)
    trees = grown_on_each(resamples(root.data, 0, counting(5, heard.append)), root.settings)
    assert [len(heard) for _ in trees] == [2, 2, 4, 4, 5]
