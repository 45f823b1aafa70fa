"""Unusual but legitimate DataFrames and options, as a library user may bring them."""

import datetime as dt
import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from treestep import Question, Stop, TableError, Tree, TreestepError
from treestep.trees.arrays import splits
from treestep.trees.survey import fitted

pytestmark = pytest.mark.filterwarnings("error")

DAYS = [dt.date(2024, 1, day) for day in (1, 2, 6)]
DURATIONS = [dt.timedelta(seconds=s) for s in (9, 10, 100)]


def grown(x, y="aab", **options):
    return Tree(pd.DataFrame({"x": x, "y": list(y)}), "y", **options).grow()


def predict(tree, x):
    return "".join(tree.predict(pd.DataFrame({"x": x})))


@pytest.mark.parametrize(
    ("cells", "dtype", "question"),
    [
        ([1, 2, 3], "Int64", "x ≤ 2.5"),
        ([1, 2, None], "int8[pyarrow]", "x is missing"),
        ([True, True, False], "boolean", "x = True"),
        (["p", "p", "q"], "string[pyarrow]", "x = p"),
        ([1, "1", 2.5], object, "x = 1"),
        ([1, 2, 3], pd.CategoricalDtype([9, 1, 2, 3], ordered=True), "x ≤ 2"),
        (DAYS, "date32[pyarrow]", "x ≤ 2024-01-04"),
        (DAYS, "datetime64[s, Asia/Tokyo]", "x ≤ 2024-01-03 15:00:00"),
        (["1000-01-01", "9999-12-01", "9999-12-31"], "datetime64[s]", "x ≤ 9999-12-16"),
        (DURATIONS, "timedelta64[ns]", "x ≤ 55"),
        (DURATIONS, object, "x ≤ 55"),
    ],
)
def test_dtypes(cells, dtype, question):
    x = pd.Series(cells, [5, 5, "odd"], dtype)
    tree = grown(x)
    assert (str(tree.node().question), predict(tree, x)) == (question, "aab")


def test_another_table_may_spell_truth_and_dates_differently():
    truth = grown([False, False, True])
    assert predict(truth, [1, 0]) == predict(truth, ["TRUE", "false"]) == "ba"
    assert predict(grown(DAYS), ["2024-01-05 10:00", "2024-01-02", 20240301]) == "bab"


@pytest.mark.parametrize(
    ("trained", "given"), [(DAYS, [5]), (DAYS, ["01/02/2024"]), ([1, 2, 3], pd.to_datetime(DAYS))]
)
def test_a_column_of_another_kind_is_refused_and_not_guessed_at(trained, given):
    with pytest.raises(TableError, match="“x” must hold"):
        predict(grown(trained), given)


def test_numpy_options_become_plain_numbers():
    tree = grown([1, 2, 3], max_depth=np.int64(2), min_samples_leaf=np.float32(0.25))
    assert json.loads(json.dumps(tree.options))["min_samples_leaf"] == 0.25


def test_a_tiny_weight_on_a_far_target_is_scored_as_by_hand():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [0, 0, 1e12], "w": [1, 1, 1e-24]})
    tree = Tree(frame, "y", weight="w", criterion="squared_error")
    best = tree.node().ranking()[0]
    assert str(best.question) == "x ≤ 2.5"
    assert best.gain == approx(tree.node().trial(best.question).gain) == approx(0.5)


def test_empty_parts_are_refused():
    tree = grown([1, 2, 3])
    for folds in [], [([0, 1, 2], np.array([], dtype=int))]:
        with pytest.raises(TreestepError, match="fold"):
            tree.cross_validate(folds=folds)
    with pytest.raises(TableError, match="weight"):
        tree.data.reweighted(np.zeros(3))


def test_an_identifier_cannot_use_up_the_memory(monkeypatch):
    monkeypatch.setattr(splits, "MOST_ANSWERS", 5000)
    frame = pd.DataFrame({"id": [f"i{i}" for i in range(100)], "y": np.arange(100.0)})
    tree = Tree(frame, "y", ["id"], criterion="squared_error")
    assert tree.restart(max_depth=5).grow().n_leaves == 32
    for too_much in tree.grow, lambda: tree.candidates(every=True):
        with pytest.raises(TableError, match="“id” has 100 levels"):
            too_much()


def test_a_ranked_column_of_very_many_levels_can_be_scanned():
    frame = pd.DataFrame({"x": pd.Categorical(range(20_000), ordered=True), "y": [0, 1] * 10_000})
    assert Tree(frame, "y").node().scan("x").threshold.tolist() == list(range(19_999))


def test_a_leaf_names_the_rule_that_made_it_when_two_trim():
    tree = grown(range(16), "aaaabbbbccccdddd", max_leaf_nodes=3, ccp_alpha=1e-6)
    assert {leaf.stop for leaf in tree.leaves()} == {Stop.PURE, Stop.MAX_LEAF_NODES}
    tree = tree.restart(ccp_alpha=0.3).grow()
    assert tree.node().stop is Stop.CCP_ALPHA


def test_a_step_on_a_deep_tree_does_not_walk_the_rows_down_again(monkeypatch):
    frame = pd.DataFrame({"x": np.arange(300), "y": ["a", "b"] * 150})
    tree = Tree(frame, "y").split("", Question("x", 0.5))
    with monkeypatch.context() as patch:
        patch.delattr("treestep.trees.arrays.nodes.Nodes.descend")
        for depth in range(1, 200):
            tree = tree.split("R" * depth, Question("x", depth + 0.5))
        tree = tree.grow_level()
        predicted = np.array(tree.classes)[fitted(tree)]
    assert (predicted == tree.predict(frame)).all()
    assert tree.node("R" * 129).rows.tolist() == list(range(129, 300))
