"""The same trees as scikit-learn, up to ties."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.datasets import make_classification
from sklearn.model_selection import KFold, StratifiedKFold, validation_curve
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treestep
from treestep import Stop, Tree

CRITERIA = ["gini", "entropy", "squared_error"]


def table(seed, criterion, n=600):
    X, y = make_classification(n, 6, n_informative=4, n_classes=3, flip_y=0.1, random_state=seed)
    X = X.astype(np.float32).astype(float)  # as scikit-learn holds it
    if criterion == "squared_error":
        y = y + X[:, 0] * X[:, 1] + np.random.default_rng(seed).normal(size=n)
    return pd.DataFrame(X, columns=list("abcdef")), y


def peer(criterion, **options):
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    return kind(
        criterion=criterion, **{"min_impurity_decrease": 1e-12, "random_state": 0, **options}
    )


def assert_same_up_to_ties(tree, X, y, w, **options):
    """Every node is compared. Where the two part the rows differently, the splits must score the
    same, and scikit-learn starts afresh below ours, under the same limits."""
    limits = peer(**options).get_params()
    for name in "min_samples_leaf", "min_samples_split":
        if isinstance(limits[name], float):
            limits[name] = math.ceil(limits[name] * len(y))

    def fit_below(node):
        """Its tree on the node's rows, and the rows of each of its nodes."""
        rows, own = node.rows, dict(limits)
        for name in "min_weight_fraction_leaf", "min_impurity_decrease", "ccp_alpha":
            own[name] *= w.sum() / w[rows].sum()
        if own["min_weight_fraction_leaf"] > 0.5 or node.depth == own["max_depth"]:
            own |= {"min_weight_fraction_leaf": 0, "min_samples_split": len(y) + 1}
        elif own["max_depth"]:
            own["max_depth"] -= node.depth
        if node.depth and own["max_leaf_nodes"]:  # as much of the budget as this branch got
            own |= (
                {"min_samples_split": len(y) + 1}
                if node.is_leaf
                else {"max_leaf_nodes": node.n_leaves}
            )
        fitted = peer(**own).fit(X.iloc[rows], y[rows], w[rows])
        paths = fitted.decision_path(X.iloc[rows]).tocsc()
        return fitted.tree_, lambda i: set(rows[paths[:, i].indices])

    waiting, compared = [(tree.node(), fit_below(tree.node()), 0)], 0
    while waiting:
        node, (theirs, rows_of), i = waiting.pop()
        compared += 1
        left, right = theirs.children_left[i], theirs.children_right[i]
        assert node.summary.impurity == approx(theirs.impurity[i], abs=1e-9)
        assert node.is_leaf == (left < 0)
        if left < 0:
            continue
        mass = theirs.impurity * theirs.weighted_n_node_samples
        assert node.trial(node.question).improve == approx(mass[i] - mass[left] - mass[right])
        for child in node.children:
            same = [
                (child, (theirs, rows_of), j)
                for j in (left, right)
                if rows_of(j) == set(child.rows)
            ]
            waiting += same or [(child, fit_below(child), 0)]
    assert compared == 2 * tree.n_leaves - 1 > 6


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_depth": 4},
        {"min_samples_split": 40},
        {"min_samples_leaf": 9},
        {"min_samples_leaf": 0.03, "min_samples_split": 0.1},
        {"min_weight_fraction_leaf": 0.04},
        {"min_impurity_decrease": 0.006},
        {"max_leaf_nodes": 11},
        {"ccp_alpha": 0.01, "min_samples_leaf": 8},
    ],
    ids=str,
)
def test_same_tree(criterion, weighted, options):
    X, y = table(1, criterion)
    w = np.random.default_rng(0).uniform(0.2, 3, len(y)) if weighted else np.ones(len(y))
    tree = Tree(X.assign(y=y, w=w), "y", weight="w", criterion=criterion, **options).grow()
    assert_same_up_to_ties(tree, X, y, w, criterion=criterion, **options)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_same_tree_with_blanks(criterion):
    X, y = table(2, criterion)
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.2)
    tree = Tree(X.assign(y=y), "y", criterion=criterion, max_depth=4).grow()
    fitted = peer(criterion, max_depth=4).fit(X, y)
    assert tree.predict(X) == approx(fitted.predict(X))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_predictions_scores_importances_and_pruning_path(criterion):
    X, y = table(3, criterion)
    new = table(4, criterion)[0]
    w = np.random.default_rng(1).uniform(0.5, 2, len(y))  # which also breaks ties
    options = {"max_depth": 5, "min_samples_leaf": 15}
    tree = Tree(X.assign(y=y, w=w), "y", weight="w", criterion=criterion, **options).grow()
    fitted = peer(criterion, **options).fit(X, y, w)

    assert tree.predict(new) == approx(fitted.predict(new))
    if criterion != "squared_error":
        assert tree.predict_proba(new).to_numpy() == approx(fitted.predict_proba(new))
    assert tree.train_score == approx(fitted.score(X, y, w))
    assert tree.importances().to_numpy() == approx(fitted.feature_importances_)

    ours, theirs = tree.pruning_path(), fitted.cost_complexity_pruning_path(X, y, w)
    assert ours.alpha.to_numpy() == approx(theirs.ccp_alphas)
    assert ours.impurity.to_numpy() == approx(theirs.impurities)
    assert [tree.prune(alpha).n_leaves for alpha in ours.alpha] == ours.n_leaves.tolist()


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("options", [{}, {"max_leaf_nodes": 7}, {"ccp_alpha": 0.015}], ids=str)
def test_depth_curve_on_the_same_folds(criterion, options):
    X, y = table(5, criterion)
    w = np.random.default_rng(2).uniform(0.5, 2, len(y))
    splitter = KFold if criterion == "squared_error" else StratifiedKFold
    folds = list(splitter(4, shuffle=True, random_state=0).split(X, y))
    options = {"min_samples_leaf": 25, **options}
    ours = treestep.depth_curve(
        X.assign(y=y, w=w), "y", range(1, 6), folds, criterion=criterion, weight="w", **options
    )
    scores = np.array(
        [
            [[fit.score(X.iloc[part], y[part], w[part]) for part in fold] for fit in fits]
            for fold in folds
            for train in fold[:1]
            for fits in [
                [
                    peer(criterion, max_depth=d, **options).fit(X.iloc[train], y[train], w[train])
                    for d in range(1, 6)
                ]
            ]
        ]
    )
    assert list(ours.columns) == ["depth", "train_score", "cv_score", "cv_std"]
    assert ours.train_score.to_numpy() == approx(scores[:, :, 0].mean(axis=0))
    assert ours.cv_score.to_numpy() == approx(scores[:, :, 1].mean(axis=0))
    assert ours.cv_std.to_numpy() == approx(scores[:, :, 1].std(axis=0))


def test_depth_curve_matches_validation_curve():
    X, y = table(6, "gini")
    folds = list(StratifiedKFold(5, shuffle=True, random_state=1).split(X, y))
    ours = treestep.depth_curve(X.assign(y=y), "y", [1, 2, 3], folds)
    grid = {"param_name": "max_depth", "param_range": [1, 2, 3]}
    train, test = validation_curve(peer("gini"), X, y, cv=folds, **grid)
    assert ours.train_score.to_numpy() == approx(train.mean(axis=1))
    assert ours.cv_score.to_numpy() == approx(test.mean(axis=1))


@pytest.mark.parametrize(
    ("options", "stop"),
    [({"max_leaf_nodes": 9}, Stop.MAX_LEAF_NODES), ({"ccp_alpha": 0.01}, Stop.CCP_ALPHA)],
)
def test_level_by_level_reaches_the_trimmed_tree(options, stop):
    X, y = table(7, "gini")
    tree = Tree(X.assign(y=y), "y", **options)
    whole = tree.grow()
    for depth in range(1, whole.depth + 1):
        tree = tree.grow_level()
        assert tree.depth == depth
    assert [n.question for n in tree.walk()] == [n.question for n in whole.walk()]
    assert {leaf.stop for leaf in tree.leaves()} - {Stop.PURE} == {stop}


def test_same_tree_where_squared_counts_outgrow_32_bits():
    X, y = table(8, "gini", 150_000)
    tree = Tree(X.assign(y=y), "y", max_depth=4).grow()
    assert (tree.predict(X) == peer("gini", max_depth=4).fit(X, y).predict(X)).all()
