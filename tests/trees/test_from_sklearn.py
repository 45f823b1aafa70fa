"""A fitted scikit-learn tree is copied node for node. The model itself is the reference."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

from treestep import Question, Table, Tree, TreestepError, from_sklearn
from treestep.explain.narration import tell_split
from treestep.export import saved
from treestep.session.work import Setup, Work
from treestep.sklearn import TreeClassifier
from treestep.trees.structure import structure_of

IRIS = load_iris(as_frame=True)
FLOWERS, SPECIES = IRIS.data, pd.Series(IRIS.target_names[IRIS.target], name="species")


def awkward(seed, n=120, blanks=0.15):
    """Columns on which float32 and float64 disagree, some with blanks."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "tenths": rng.integers(0, 80, n) / 10,
            "real": rng.normal(size=n),
            "day": 20240100 + rng.integers(0, 30, n),
            "close": 1 + rng.integers(0, 60, n) * 2e-8,
            "single": rng.integers(-40, 40, n).astype(np.float32) / np.float32(10),
            "huge": rng.normal(size=n) * 1e30,
            "flag": rng.random(n) < 0.5,
        }
    )
    for name in "tenths", "real", "close":
        X[name] = X[name].mask(rng.random(n) < blanks)
    return X, rng.choice(["a", "b", "c"], n, p=[0.5, 0.3, 0.2]), rng


def assert_copy(tree, model, X, classes=None):
    fitted, waiting = model.tree_, [(tree.node(), 0)]
    while waiting:
        node, own = waiting.pop()
        assert node.summary.n_rows == fitted.n_node_samples[own]
        assert node.summary.n == pytest.approx(fitted.weighted_n_node_samples[own])
        assert node.is_leaf == (fitted.children_left[own] < 0)
        if question := node.question:
            sides = [fitted.children_left[own], fitted.children_right[own]]
            assert question.feature == tree.features[fitted.feature[own]]
            if not question.asks_if_missing:
                assert question.at_most == pytest.approx(fitted.threshold[own], rel=1e-6, abs=1e-6)
            waiting += zip(node.children, sides[:: 1 - 2 * question.asks_if_missing], strict=True)
    given = X if hasattr(model, "feature_names_in_") else np.asarray(X, dtype=float)
    expected = model.predict(given)
    if not tree.classes:
        assert tree.predict(X) == pytest.approx(expected)
        return
    expected = expected if classes is None else classes[expected.astype(int)]
    assert tree.predict(X).tolist() == expected.tolist()
    np.testing.assert_allclose(tree.predict_proba(X), model.predict_proba(given), atol=1e-12)


OPTIONS = [
    {},
    {"criterion": "log_loss", "max_leaf_nodes": 12},
    {"class_weight": "balanced", "max_depth": 4, "min_samples_leaf": 0.03},
    {"class_weight": {"a": 0.1, "b": 0.3}, "min_weight_fraction_leaf": 0.02},
    {"class_weight": {"a": 0}, "min_samples_split": 0.1},
    {"splitter": "random", "max_features": 2, "ccp_alpha": 0.005},
]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("seed", "options"), list(enumerate(OPTIONS)))
def test_a_classifier_is_copied(seed, options, weighted):
    X, y, rng = awkward(seed)
    weight = rng.integers(0, 4, len(X)) / 10 if weighted else None
    model = DecisionTreeClassifier(random_state=seed, **options).fit(X, y, weight)
    tree = from_sklearn(model, X, y, weight)
    assert_copy(tree, model, X)
    for node in list(tree.walk())[:12]:
        assert tree.candidates(node.path).chosen.sum() == (not node.is_leaf)
        assert (
            node.is_leaf or "model" in tree.explain(node.path) or not node.trial(node.question).gain
        )


@pytest.mark.parametrize("seed", range(3))
def test_a_regressor_is_copied_with_the_splits_that_rounding_made(seed):
    X, _, rng = awkward(seed)
    y = 1000.1 + (X.single > 0) * rng.integers(0, 3, len(X)) * 0.7
    model = DecisionTreeRegressor(random_state=seed).fit(X, y)
    tree = from_sklearn(model, X, y)
    assert_copy(tree, model, X)
    pure = next(node for node in tree.walk() if node.question and not node.summary.impurity)
    assert "by a rounding error" in tree.explain(pure.path)
    assert tree.prune(1e-9).predict(X) == pytest.approx(y.to_numpy())


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_new_rows_that_fall_on_a_threshold_go_the_models_way(dtype):
    rng = np.random.default_rng(0)
    X, new = ((rng.integers(-60, 60, (n, 2)) / 10).astype(dtype) for n in (80, 5000))
    y = rng.integers(0, 2, 80)
    X[:5], new[:500, 0], new[400:900, 1] = np.nan, np.nan, np.nan
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    assert (from_sklearn(model, X, y).predict(new) == model.predict(new)).all()


def test_a_tie_between_classes_falls_as_the_models_rounding_had_it():
    X, y, weight = np.array([[0], [0], [0], [1]]), list("abba"), [0.3, 0.1, 0.2, 1]
    model = DecisionTreeClassifier().fit(X, y, weight)
    tree = from_sklearn(model, X, y, weight)
    assert tree.predict(X).tolist() == model.predict(X).tolist() == list("bbba")
    assert tree.top(1).grow().predict(X).tolist() == list("bbba")
    assert "rounding broke the tie" in str(tree.follow({"x0": 0}))


FORESTS = [
    ensemble.RandomForestClassifier(2),
    ensemble.RandomForestClassifier(2, class_weight="balanced", max_samples=0.7),
    ensemble.RandomForestClassifier(2, class_weight="balanced_subsample", min_samples_leaf=0.03),
    ensemble.ExtraTreesClassifier(2, class_weight={"a": 3}),
    ensemble.RandomForestRegressor(2, max_depth=5),
]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("forest", FORESTS)
def test_one_tree_of_a_forest_is_copied_with_its_sample(forest, weighted):
    X, y, rng = awkward(1)
    y = rng.normal(size=len(X)) if "Regressor" in str(forest) else y
    weight = rng.random(len(X)) if weighted else None
    forest.set_params(random_state=0).fit(X, y, weight)
    model, classes = forest.estimators_[1], getattr(forest, "classes_", None)
    assert_copy(from_sklearn(forest, X, y, weight, tree=1), model, X, classes)
    assert_copy(from_sklearn(model, X, y, weight), model, X, classes)


def test_bagging_also_draws_columns():
    bag = ensemble.BaggingClassifier(n_estimators=2, bootstrap_features=True, random_state=0)
    bag.fit(FLOWERS, SPECIES)
    X = FLOWERS.to_numpy()[:, bag.estimators_features_[0]]
    assert_copy(from_sklearn(bag, FLOWERS, SPECIES, tree=0), bag.estimators_[0], X, bag.classes_)


def test_a_search_over_a_pipeline_brings_its_column_names():
    X = FLOWERS.assign(site=np.resize(["north", "south", "east"], 150))
    columns = make_column_transformer((OneHotEncoder(), ["site"]), remainder="passthrough")
    pipeline = make_pipeline(columns, "passthrough", StandardScaler(), DecisionTreeClassifier())
    grid = {
        "decisiontreeclassifier__max_depth": [1, 4],
        "decisiontreeclassifier__random_state": [0],
    }
    search = GridSearchCV(pipeline, grid, cv=2).fit(X, SPECIES)
    tree, best = from_sklearn(search, X[X.columns[::-1]], SPECIES), search.best_estimator_
    assert tree.features == best[:-1].get_feature_names_out().tolist()
    assert tree.options["max_depth"] == 4
    assert_copy(tree, best[-1], best[:-1].transform(X))


@pytest.mark.parametrize("X", [FLOWERS, FLOWERS.to_numpy()])
@pytest.mark.parametrize("last", [DecisionTreeClassifier, TreeClassifier])
def test_new_rows_go_through_the_pipelines_steps(X, last):
    train, test = X[::2], X[1::2]
    pipeline = make_pipeline(StandardScaler(), last(max_depth=2)).fit(train, SPECIES[::2])
    tree, theirs = from_sklearn(pipeline, train, SPECIES[::2]), pipeline.predict(test)
    assert tree.features == pipeline[:-1].get_feature_names_out().tolist()
    for rows in test, pipeline[:-1].transform(test):
        assert (tree.predict(rows) == theirs).all()
    assert (tree.restart().grow().predict(test) == theirs).mean() > 0.9
    pipeline.fit(100 * test, SPECIES[1::2])
    assert [tree.follow(row).end.prediction for row in np.asarray(test)] == list(theirs)


def test_a_pipelines_tree_takes_words_and_rows_that_look_scaled():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(0.4, size=200), "site": np.resize([*"nse"], 200)})
    y = X["a"] + (X["site"] == "n") > 0.5
    columns = make_column_transformer((OneHotEncoder(), ["site"]), remainder=StandardScaler())
    for front, rows in (columns, X), (StandardScaler(), X[["a"]]):
        pipeline = make_pipeline(front, DecisionTreeClassifier()).fit(rows[:100], y[:100])
        tree = from_sklearn(pipeline, rows[:100], y[:100])
        assert (tree.predict(rows[100:]) == pipeline.predict(rows[100:])).all()
        assert tree.follow(rows.iloc[150]).end.prediction == pipeline.predict(rows[150:151])[0]


def test_a_target_that_is_also_a_column_is_no_feature():
    frame = FLOWERS.assign(kind=SPECIES)
    assert Tree(frame, frame["kind"]).features == list(FLOWERS)


def test_sparse_columns_and_steps_without_names():
    X = FLOWERS.round().astype(int)
    for step, first in (
        (OneHotEncoder(), "sepal length (cm)_4"),
        (FunctionTransformer(np.array), "x0"),
    ):
        pipeline = make_pipeline(step, DecisionTreeClassifier(random_state=0)).fit(X, SPECIES)
        tree = from_sklearn(pipeline, X, SPECIES)
        assert tree.features[0] == first
        assert (tree.predict(step.transform(X)) == pipeline.predict(X)).all()


def iris_tree(kind=DecisionTreeClassifier, **options):
    model = kind(**{"random_state": 0} | options).fit(FLOWERS, SPECIES)
    return from_sklearn(model, FLOWERS, SPECIES)


def test_it_says_whether_the_choice_was_the_best_or_a_tie():
    tree = iris_tree()
    top = tree.candidates().head(3)
    assert top.question[:2].tolist() == ["petal length (cm) ≤ 2.45", "petal width (cm) ≤ 0.8"]
    assert (top.chosen.tolist(), top.tied.tolist()) == ([False, True, False], [True, True, False])
    assert "tied for the best with “petal length (cm) ≤ 2.45”. " in tree.explain()
    assert tree.explain("R").endswith("is the best here, and no other ties with it.")
    assert tree.top(2).explain("R") == tree.explain("R")


def test_it_says_why_the_choice_was_not_the_best():
    assert "draws only 1 of the 4 columns" in iris_tree(max_features=1, random_state=2).explain()
    random = iris_tree(ExtraTreeClassifier, max_features=None, random_state=1)
    assert "one random threshold" in random.explain("R")
    told = tell_split(random.node("R"), random.collapse("R").node("R"))
    assert "The model's choice is not the best" in told
    assert "by hand" not in told + random.to_sklearn()
    ranking = random.candidates("R")
    assert len(ranking) == 5 and ranking.weighted_impurity.round(9).is_monotonic_increasing

    X, y = (
        pd.DataFrame({"day": [20240103, 20240103, 20240104, 20240104], "z": [0, 0, 0, 1]}),
        [0, 0, 1, 1],
    )
    assert "float32" in from_sklearn(DecisionTreeClassifier().fit(X, y), X, y).explain()
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert "splits anyway" in from_sklearn(DecisionTreeClassifier().fit(X, y), X, y).explain()


def test_a_question_of_ones_own_is_not_put_down_to_the_model():
    tree = iris_tree()
    changed = tree.split("", Question("petal length (cm)", 2.45)).grow()
    assert changed.node("R").question == tree.node("R").question
    for other in changed, tree.restart().grow(), tree.collapse("R"):
        assert "model" not in other.explain("R")


def test_a_copy_can_be_exported_drawn_and_saved():
    X, y, _ = awkward(2)
    forest = ensemble.RandomForestClassifier(1, random_state=0).fit(X, y)
    tree, expected = from_sklearn(forest, X, y, tree=0), forest.predict(X).tolist()
    rows = tree.data.frame[tree.features]

    exec(tree.to_python(), code := {})
    assert [code["predict"](row) for row in rows.to_dict("records")] == expected
    assert [tree.follow(row).prediction for _, row in rows[:30].iterrows()] == expected[:30]
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("data", database, index=False)
        assert [row[-1] for row in database.execute(tree.to_sql())] == expected
    exec(tree.to_sklearn(), script := {"frame": tree.data.frame})
    assert script["model"].tree_.n_node_samples[0] == tree.node().summary.n_rows
    assert tree.to_rules().count("THEN") == tree.n_leaves
    assert tree.importances().to_numpy() == pytest.approx(forest.feature_importances_)
    assert str(tree.node().question.feature) in tree.to_svg()
    assert tree.plot_regions().data and tree.plot_scan().data

    setup = Setup("y", tuple(tree.features), "weight", settings=tree.settings)
    work = Work.start(Table.from_frame(tree.data.frame, "rows", "y"), setup).holding(tree)
    kept = saved.load_parts(saved.dump_steps(work), saved.dump_table(work.table))
    for again in saved.load(saved.dump(work)).tree, kept.tree:
        assert structure_of(again) == structure_of(tree)
        assert again.predict(X).tolist() == expected


@pytest.mark.parametrize(
    ("X", "y", "weight", "cause"),
    [
        (FLOWERS.iloc[:, :3], SPECIES, None, "no column “petal width"),
        (FLOWERS.to_numpy()[:, :3], SPECIES, None, "3 columns, and the model was fitted on 4"),
        (FLOWERS[::2], SPECIES[::2], None, "75 rows, and the model was fitted on 150"),
        (FLOWERS[:0], SPECIES[:0], None, "X is empty"),
        (FLOWERS, SPECIES[:100], None, "150 rows, but y has 100"),
        (FLOWERS * 10, SPECIES, None, "other values"),
        (FLOWERS.to_numpy()[:, ::-1], SPECIES, None, "same order"),
        (FLOWERS.astype(str) + "cm", SPECIES, None, "does not hold numbers"),
        (FLOWERS * np.inf, SPECIES, None, "too large"),
        (FLOWERS, SPECIES[::-1], None, "y is not what the model saw"),
        (FLOWERS, SPECIES.str.upper(), None, "y has the classes 'SETOSA'"),
        (FLOWERS, SPECIES.mask(SPECIES.index == 4), None, "blank in row 5"),
        (FLOWERS, "species", None, "y must have a value for each row"),
        (FLOWERS, SPECIES, np.arange(1, 151), "other weights"),
        (FLOWERS, SPECIES, -np.ones(150), "0 or more"),
    ],
)
def test_data_that_does_not_fit_is_refused_with_the_cause(X, y, weight, cause):
    model = DecisionTreeClassifier(random_state=0).fit(FLOWERS, SPECIES)
    with pytest.raises(TreestepError, match=cause):
        from_sklearn(model, X, y, weight)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (DecisionTreeRegressor(criterion="absolute_error"), "no criterion .* squared_error"),
        (DecisionTreeRegressor(monotonic_cst=[1, 0, 0, 0]), "no monotonic_cst"),
        (ensemble.RandomForestClassifier(2), "2 trees. Pick one"),
        (ensemble.GradientBoostingRegressor(n_estimators=1), "fit errors"),
        (LogisticRegression(C=1e-3), "not a LogisticRegression"),
        (GridSearchCV(DecisionTreeClassifier(), {}, refit=False, cv=2), "refit=True"),
    ],
)
def test_a_model_that_cannot_be_copied_is_refused(model, cause):
    with pytest.raises(TreestepError, match="not fitted yet"):
        from_sklearn(model, FLOWERS, IRIS.target)
    with pytest.raises(TreestepError, match=cause):
        from_sklearn(model.fit(FLOWERS, IRIS.target), FLOWERS, IRIS.target)
