"""Averaging as a random forest: columns drawn at each node, and the out-of-bag score."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import accuracy_score, r2_score

import reference
from screens import Screen
from treestep import Tree, TreestepError
from treestep.session.work import Recipe, Work
from treestep.teach.experiments.averaging import grow_forest
from treestep.trees.structure import structure_of


def graded(n=300):
    """Each column says less than the one before it."""
    x = np.random.RandomState(0).normal(size=(n, 6))
    return pd.DataFrame(x[:, :5], columns=list("abcde")).assign(y=x @ [27, 9, 3, 1, 0, 1])


def test_each_node_draws_its_own_columns():
    """The best of 2 columns in 5 is the first in 4 draws of 10, and the second in 3."""
    trees = grow_forest(Tree(graded(), "y", max_depth=2), 100, n_columns=2).trees
    roots = Counter(tree.node().question.feature for tree in trees)
    assert [roots["a"], roots["b"]] == approx([40, 30], abs=12)
    assert max(len(tree.used_features) for tree in trees) == 3


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c4.5"])
def test_a_node_draws_on_until_a_column_helps(algorithm):
    frame = pd.DataFrame({"a": 0, "b": "same", "c": np.arange(60) % 2, "y": ["p", "q"] * 30})
    forest = grow_forest(Tree(frame, "y", list("abc"), algorithm=algorithm), 8, n_columns=1)
    assert {tree.node().question.feature for tree in forest.trees} == {"c"}


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "c4.5"}, {"max_leaf_nodes": 4}, {"missing": "skip"}], ids=str
)
def test_drawing_every_column_that_can_help_is_bagging(options):
    frame = reference.mixed_table(0, 80, classes=3).assign(idle=1)
    for features in [[name, "idle"] for name in frame if name not in ("y", "idle")]:
        tree = Tree(frame, "y", features, **options)
        drawn, bagged = (grow_forest(tree, 2, n_columns=n).trees for n in (1, None))
        assert [*map(structure_of, drawn)] == [*map(structure_of, bagged)]


@pytest.mark.parametrize("n_columns", [1, 3])
def test_scores_and_importances_are_near_scikit_learns(n_columns):
    forest = grow_forest(Tree(graded(), "y", max_depth=4), 100, n_columns=n_columns)
    data = forest.single.data
    x, held = data.values.T, data.held > 0
    theirs = RandomForestRegressor(
        200, max_depth=4, max_features=n_columns, oob_score=True, random_state=0
    ).fit(x[~held], data.y[~held])
    near = {1: 0.08, 3: 0.02}[n_columns]  # the two differ by over 0.2
    assert forest.scores[-1] == approx(theirs.score(x[held], data.y[held]), abs=near)
    assert forest.out_of_bag[-1].score == approx(theirs.oob_score_, abs=near)
    share = np.mean([tree.importances()["a"] for tree in forest.trees])
    assert share == approx(theirs.feature_importances_[0], abs=near)


@pytest.mark.parametrize("classes", [0, 3])
def test_out_of_bag_by_hand(classes):
    frame = reference.mixed_table(1, 60, classes=classes)
    tree = Tree(frame, "y", criterion="gini" if classes else "squared_error")
    forest = grow_forest(tree, 6, n_columns=2)
    trained = forest.single.data.weight > 0
    each = pd.DataFrame(
        [pd.Series(t.predict(frame)).where(trained & (t.data.weight == 0)) for t in forest.trees]
    )
    for n, found in enumerate(forest.out_of_bag, 1):
        asked = each[:n].dropna(axis=1, how="all")
        said = asked.mode().iloc[0].tolist() if classes else asked.mean()
        score = (accuracy_score if classes else r2_score)(frame["y"][asked.columns], said)
        assert found == approx((score, asked.shape[1]))


def test_in_a_table_of_counts_each_patient_is_in_or_out_of_the_bag():
    forest = grow_forest(Work.example(Recipe("heart_counts")).tree, 30)
    patients = forest.single.data.weight.sum()
    assert forest.out_of_bag[0].rows == approx(patients / np.e, rel=0.2)
    assert forest.out_of_bag[-1].rows == patients


def test_a_bag_may_leave_nothing_out():
    forest = grow_forest(Tree(pd.DataFrame({"x": [1, 2], "y": ["p", "p"]}), "y", ["x"]), 3)
    assert forest.out_of_bag_verdict(3) == "No row is out of bag."


def test_a_node_needs_a_column():
    with pytest.raises(TreestepError, match="at least one column"):
        grow_forest(Tree(graded(), "y"), 1, n_columns=0)


def test_the_page_grows_the_forest_that_is_chosen():
    work = Work.example(Recipe("iris"))
    screen = Screen(work)
    screen.go_to("Experiments")
    screen.open_tab("Averaging")
    box = screen.all("selectbox", "Columns at each node")[0]
    assert box.options == ["All 4: bagging", "1", "2 (usual)", "3"]
    screen._send(id=box.id, string_value="1")
    shown = "".join(html.proto.body for html in screen.app.get("html"))
    assert grow_forest(work.tree, n_columns=1).out_of_bag_verdict(25) in shown
    assert "A random forest of 25 trees" in shown
