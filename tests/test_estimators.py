"""The scikit-learn wrappers keep its conventions, and grow the library's own trees."""

import pickle
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import estimator_checks

from treestep import Tree, TreestepError, from_sklearn
from treestep.examples import load_example
from treestep.sklearn import TreeClassifier, TreeRegressor
from treestep.trees.settings import Settings
from treestep.trees.structure import structure_of

X = load_example("penguins")
Y = X.pop("species")


@pytest.mark.parametrize("estimator", [TreeClassifier(), TreeRegressor()])
def test_scikit_learns_own_checks(estimator):
    estimator_checks.check_estimator(estimator, on_skip=None)
    estimator_checks.check_dataframe_column_names_consistency("tree", estimator)


@pytest.mark.parametrize("options", [{}, {"algorithm": "c4.5"}, {"missing": "skip"}])
@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pd.DataFrame.to_numpy])
def test_categories_and_blanks_are_taken_as_they_are(options, convert):
    model = TreeClassifier(**options).fit(convert(X), Y)
    tree = Tree(X, Y, list(X), **options).grow()
    assert model.predict(convert(X)).tolist() == tree.predict(X).tolist()
    assert (model.predict_proba(convert(X)) == tree.predict_proba(X)[model.classes_]).all(axis=None)
    assert (model.get_n_leaves(), model.score(convert(X), Y)) == (tree.n_leaves, tree.train_score)


def test_the_tree_is_exposed_with_its_names_and_survives_pickling():
    model = pickle.loads(pickle.dumps(TreeClassifier(max_depth=3).fit(X, Y)))
    assert structure_of(model.tree_) == structure_of(Tree(X, Y, max_depth=3).grow())
    assert "THEN species = Gentoo" in model.tree_.to_rules()
    assert model.tree_.restart(max_depth=1).grow().n_leaves == 2
    assert from_sklearn(model, X, Y) is model.tree_


def test_every_setting_is_an_option():
    assert {*TreeClassifier().get_params()} == {"algorithm", *(f.name for f in fields(Settings))}


def test_every_column_is_a_feature_and_any_labels_are_classes():
    rows, y = pd.DataFrame({"id": range(40), "y": 0}), np.arange(40) // 2 * 100
    model = TreeClassifier().fit(rows, y)
    assert (model.tree_.features, model.predict(rows).tolist()) == (["id", "y"], y.tolist())
    mixed = [[1, "a"], [2, "a"], [10, "a"], [11, "b"]]
    assert TreeClassifier().fit(mixed, [0, 0, 1, 1]).predict([[7, "a"], [3, "b"]]).tolist() == [
        1,
        0,
    ]


def test_in_pipelines_searches_and_ensembles():
    pipeline = make_pipeline(OneHotEncoder(handle_unknown="ignore"), TreeClassifier())
    grid = {"treeclassifier__max_depth": np.array([0, 2])}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="neg_log_loss").fit(X[["island"]], Y)
    assert search.best_estimator_[-1].get_depth() == 2

    rng = np.random.default_rng(0)
    x, y = rng.integers(0, 50, (200, 1)), rng.normal(size=200)
    ours, theirs = (
        BaggingRegressor(kind(max_depth=3), 3, random_state=0).fit(x, y).predict(x)
        for kind in (TreeRegressor, DecisionTreeRegressor)
    )
    assert ours == pytest.approx(theirs)
    band = (x[:, 0] > 10) & (x[:, 0] < 35)
    assert (
        AdaBoostClassifier(TreeClassifier(max_depth=1), n_estimators=5).fit(x, band).score(x, band)
        == 1
    )


def test_bad_options_are_refused():
    with pytest.raises(TreestepError, match="is for a TreeRegressor"):
        TreeClassifier(criterion="squared_error").fit([[0], [1]], [0, 1])
    with pytest.raises(TreestepError, match="is for a TreeClassifier"):
        TreeRegressor(criterion="gini").fit([[0], [1]], [0, 1])
    with pytest.raises(TreestepError, match=r"no option “random_state”.* max_depth"):
        TreeClassifier(random_state=0)


def test_without_scikit_learn_the_rest_works_and_these_say_what_to_install():
    program = """
import sys
sys.modules["sklearn"] = None
from treestep import *
print(Tree([[0], [1]], ["a", "b"]).grow().predict([[1]]))
import treestep.sklearn
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "['b']"
    assert done.stderr.strip().endswith("pip install --upgrade scikit-learn")
