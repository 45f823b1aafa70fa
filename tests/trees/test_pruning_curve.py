"""Pruning by errors, and its cross-validation: against plain refitting, and beside rpart."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import peers
import reference
from treestep import Stop, Tree, TreestepError, pruning_curve
from treestep.examples import EXAMPLES, load_example
from treestep.trees.structure import structure_of

RPART = {"min_samples_split": 20, "min_samples_leaf": 7}


def pairs(fold):
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in np.unique(fold)]


@pytest.mark.parametrize("seed", range(6))
def test_each_row_of_the_path_is_the_tree_at_that_price(seed):
    frame = reference.mixed_table(seed, 150).assign(w=[0.5, 1, 1.7] * 50)
    options = {"missing": ("best_side", "skip")[seed % 2], "multiway": seed > 2, "max_depth": 4}
    root = Tree(frame, "y", weight="w" if seed % 3 == 0 else None, **options)
    tree = root.grow()
    path = tree.pruning_path(cost="errors")
    assert path.n_leaves.iloc[-1] == 1
    for row in path.itertuples():
        pruned = tree.prune(row.alpha, cost="errors")
        assert (pruned.n_leaves, 1 - pruned.train_score) == (row.n_leaves, approx(row.impurity))
        assert row.errors == approx(row.impurity * root.node().summary.n)
        assert structure_of(root.restart(**pruned.options).grow()) == structure_of(pruned)
        costs = path.impurity + row.alpha * path.n_leaves
        assert costs[row.Index] == approx(costs.min())


def test_a_split_that_mends_no_error_goes_at_any_price():
    frame = pd.DataFrame({"x": [1, 1, 1, 2, 2, 2], "y": [0, 0, 0, 0, 0, 1]})
    assert Tree(frame, "y").grow().pruning_path("errors").n_leaves.tolist() == [1]
    assert Tree(frame, "y", ccp_cost="errors").node().stop is Stop.CCP_ALPHA
    with pytest.raises(TreestepError, match="impurity or errors"):
        Tree(frame, "y").pruning_path("rows")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ccp_cost": "errors", "missing": "skip"},
        {"criterion": "squared_error", "multiway": True},
        {"class_weight": "balanced", "max_leaf_nodes": 9},
    ],
)
def test_the_curve_against_a_tree_for_each_alpha_and_fold(options):
    frame = reference.mixed_table(1, 90, classes=0 if "criterion" in options else 3)
    root, folds = Tree(frame, "y", max_depth=4, **options), pairs(np.arange(90) % 3)
    curve = pruning_curve(frame, "y", folds, max_depth=4, **options)
    assert list(curve.columns) == ["alpha", "n_leaves", "train_score", "cv_score", "cv_std"]
    pruned = [root.grow().prune(alpha) for alpha in curve.alpha]
    assert curve.n_leaves.tolist() == [tree.n_leaves for tree in pruned]
    assert curve.train_score.tolist() == approx([tree.train_score for tree in pruned])

    def score(tree, rows):
        said, y = tree.predict(rows), rows.y
        return (
            1 - ((said - y) ** 2).mean() / y.var(ddof=0)
            if "criterion" in options
            else (said == y).mean()
        )

    between = [*np.sqrt(curve.alpha[:-1].to_numpy() * curve.alpha[1:].to_numpy()), 1e9]
    scores = []
    for train, test in folds:
        weighted = frame.assign(w=np.bincount(train, minlength=90))
        tree = Tree(weighted, "y", root.features, weight="w", **root.options).grow()
        scores.append([score(tree.prune(alpha), frame.iloc[test]) for alpha in between])
    assert curve.cv_score.tolist() == approx(np.mean(scores, axis=0))
    assert curve.cv_std.tolist() == approx(np.std(scores, axis=0))


def test_the_best_size_and_the_simplest_within_a_standard_error():
    root = Tree(load_example("moons", noise=0.35), "class", held_out=0.25)
    curve = root.cross_validate_pruning()
    error = curve.cv_error
    assert error[curve.best] == error.min() < error[curve.best + 1 :].min()
    assert (
        error[curve.simplest]
        <= error.min() + curve.standard_error
        < error[curve.simplest + 1 :].min()
    )
    held = [1 - root.grow().prune(alpha).held_out_score for alpha in curve.alphas]
    assert curve.held_out_error == approx(held)


def test_a_root_has_a_curve_of_one_step():
    frame = pd.DataFrame({"x": [1, 2, 1, 2], "y": [*"aabb"]})
    assert pruning_curve(frame, "y", folds=2).n_leaves.tolist() == [1]


def generated(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(400, 3)), columns=[*"abc"])
    signal = frame.a * frame.b + frame.c + 0.5 * rng.normal(size=400)
    return frame.assign(
        y=pd.qcut(signal, 2 + seed % 2, labels=False).map("c{}".format) if seed else signal
    )


def example(key):
    return load_example(key).dropna().rename(columns={EXAMPLES[key].target: "y"})


@pytest.mark.skipif(not (peers.HAS_R or peers.IN_CI), reason="needs Debian's r-cran-rpart")
def test_the_path_and_the_curve_are_rparts(tmp_path):
    frames = [*map(example, ["iris", "penguins", "heart", "moons"]), *map(generated, range(4))]
    fold = [np.arange(len(frame)) % 5 + 1 for frame in frames]
    tables = peers.cp_tables(
        [f.assign(fold=k) for f, k in zip(frames, fold, strict=True)], tmp_path
    )
    for i, (frame, k, table) in enumerate(zip(frames, fold, tables, strict=True)):
        root, theirs = Tree(frame, "y", **RPART), table.set_index(table.nsplit + 1)[::-1]
        path = root.grow().pruning_path(cost="errors").set_index("n_leaves")
        curve, at_root = root.cross_validate_pruning(pairs(k), cost="errors"), path.impurity[1]
        xerror = curve.cv_error
        ours = (
            pd.DataFrame({"CP": path.alpha, "rel error": path.impurity, "xerror": xerror}) / at_root
        )
        # rpart finds its prices in one pass, which now and then misses the weakest link. Its tree
        # is then a little worse than ours, and its folds are pruned a little differently.
        same = np.isclose(ours.iloc[:, :2], theirs.reindex(ours.index)[["CP", "rel error"]]).all(
            axis=1
        )
        assert same.all() if i < 4 else (~same).sum() <= 2
        for leaves, (cp, error, _) in ours.iterrows():
            assert error + cp * leaves <= (theirs["rel error"] + cp * theirs.index).min() + 1e-9
        assert (ours.xerror - theirs.xerror).abs().max() < 0.02
        assert ours.xerror[1] == approx(theirs.xerror[1])
