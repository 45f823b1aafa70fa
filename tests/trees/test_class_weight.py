"""`class_weight`, beside scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from routes import sklearn_script
from treestep import Tree, TreestepError, depth_curve

WEIGHTS = ["balanced", {2: 7.5}, {0: 0.3, 1: 2, 2: 1}, {1: 0}]
LIMITS = {"max_depth": 3, "min_weight_fraction_leaf": 0.08, "min_impurity_decrease": 1e-3}


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(600, 3)).astype("float32"), columns=[*"abc"], dtype=float)
    return frame.assign(y=np.digitize(frame.a + frame.b + rng.normal(size=600), [1.2, 2.8]))


def theirs(rows, weights):
    model = DecisionTreeClassifier(class_weight=weights, random_state=0, **LIMITS)
    return model.fit(rows[[*"abc"]], rows.y)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_the_tree_and_its_score_are_scikit_learns(frame, weights):
    tree, model = Tree(frame, "y", class_weight=weights, **LIMITS).grow(), theirs(frame, weights)
    X = frame[[*"abc"]]
    assert tree.predict_proba(frame).to_numpy() == approx(model.predict_proba(X))
    assert tree.train_score == approx(model.score(X, frame.y))
    assert tree.importances().to_numpy() == approx(model.feature_importances_)
    assert tree.confusion().sum(axis=1).tolist() == np.bincount(frame.y).tolist()
    script = sklearn_script(tree, frame)
    assert script["model"].predict_proba(script["X"]) == approx(model.predict_proba(X))


def test_each_fold_is_balanced_by_its_own_rows_and_scored_without_weights(frame):
    train, test = np.arange(200), np.arange(200, 600)
    curve = depth_curve(frame, "y", [3], [(train, test)], class_weight="balanced", **LIMITS)
    model = theirs(frame.iloc[train], "balanced")
    assert curve.cv_score[0] == approx(model.score(frame[[*"abc"]].iloc[test], frame.y[test]))


def test_balance_counts_weights_and_not_the_held_out_rows(frame):
    frame["n"] = 1 + frame.y * 3
    plain = Tree(frame, "y", weight="n", held_out=0.3)
    root = plain.restart(class_weight="balanced")
    assert root.node().summary.value == approx([plain.node().summary.n / 3] * 3)
    assert root.restart(class_weight=None).node().summary == plain.node().summary
    assert sklearn_script(root, frame)["model"].tree_.value[0, 0] == approx([1 / 3] * 3)
    assert "Each row counts with the weight of its class" in root.explain()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"class_weight": "even"}, "class_weight must be"),
        ({"class_weight": [1, 2]}, "class_weight must be"),
        ({"class_weight": {0: -1}}, "class_weight must be"),
        ({"class_weight": {0: float("nan")}}, "class_weight must be"),
        ({"class_weight": {3: 1}}, "“3”, no class of “y”"),
        ({"class_weight": {0: 0, 1: 0, 2: 0}}, "no training row"),
        ({"class_weight": "balanced", "criterion": "squared_error"}, "None for a regression tree"),
    ],
)
def test_bad_weights_are_refused(frame, options, cause):
    with pytest.raises(TreestepError, match=cause):
        Tree(frame, "y", **options)
