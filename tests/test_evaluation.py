"""Evaluate's numbers, against scikit-learn, and the trees that it hands to Build."""

from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treestep import Tree
from treestep.draw import report
from treestep.examples import load_example
from treestep.export import link, saved
from treestep.session import evaluation
from treestep.session.steps import GrowFully
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import Table
from treestep.trees.assessment import assess, assess_folds
from treestep.trees.scores import Sample
from treestep.trees.settings import with_algorithm
from treestep.trees.structure import structure_of
from treestep.trees.validation import parts_of

X = ["a", "b"]


def table(seed, n=300):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 10**6, (n, 2)) / 8 + seed / 64, columns=X)
    amount = (frame["a"] - frame["b"]) / 50_000 + rng.normal(size=n)
    return frame.assign(amount=amount, y=np.digitize(amount, [-0.5, 1]), w=rng.integers(1, 5, n))


def quiet(share):
    assert 0 <= share <= 1


@pytest.mark.parametrize("options", [{}, {"algorithm": "c4.5"}, {"class_weight": "balanced"}])
def test_precision_recall_and_roc_on_a_weighted_test_table(options):
    tree, test = Tree(table(0), "y", X, weight="w", max_depth=4, **options).grow(), table(1)
    test.loc[:4, "y"] = 7  # a class that the tree never saw
    found, weighted = assess(tree, Sample.of(tree.data, test)), {"sample_weight": test["w"]}
    pair, shares = (test["y"], tree.predict(test)), tree.predict_proba(test).round(12)
    precision, recall, *_ = metrics.precision_recall_fscore_support(
        *pair, labels=[0, 1, 2], **weighted
    )
    assert found.by_class[["precision", "recall"]].T.to_numpy() == pytest.approx(
        np.array([precision, recall])
    )
    assert (found.confusion == metrics.confusion_matrix(*pair, **weighted)[:, :3]).all()
    assert "a new class" in report.confusion_html(found, "test")
    for place in range(3):
        ranked = test["y"] == place, shares[place]
        rates = metrics.roc_curve(*ranked, drop_intermediate=False, **weighted)[:2]
        assert np.array(found.roc(place)) == pytest.approx(np.array(rates))
        assert found.auc(place) == pytest.approx(metrics.roc_auc_score(*ranked, **weighted))


def test_folds_are_pooled_as_by_cross_val_predict():
    frame = table(0)
    tree = Tree(frame, "y", ["a"], max_depth=2).grow()
    folds = [(*map(np.flatnonzero, pair),) for pair in parts_of(tree.data, 5, 0)]
    peer, found = DecisionTreeClassifier(max_depth=2), assess_folds(tree, 5, 0, quiet)
    shares = cross_val_predict(peer, frame[["a"]], frame["y"], cv=folds, method="predict_proba")
    assert (found.confusion == metrics.confusion_matrix(frame["y"], shares.argmax(axis=1))).all()
    assert found.auc(1) == pytest.approx(metrics.roc_auc_score(frame["y"] == 1, shares[:, 1]))


def test_mse_rmse_and_r2():
    tree, test = Tree(table(0), "amount", X, max_depth=3).grow(), table(1)
    pair = test["amount"], tree.predict(test)
    html = report.fit_html({"test": assess(tree, Sample.of(tree.data, test))})
    each = metrics.mean_squared_error, metrics.root_mean_squared_error, metrics.r2_score
    assert "".join(f"<td>{score(*pair):.3f}</td>" for score in each) in html


@pytest.mark.parametrize("target", ["y", "amount"])
def test_the_three_curves_by_depth(target):
    frame, test = table(0), table(1)
    root = Tree(frame, target, ["a"], min_samples_leaf=15 if target == "amount" else 1)
    found = evaluation.by_depth(root, Sample.of(root.data, test), 5, 0, quiet)
    kind = DecisionTreeRegressor if target == "amount" else DecisionTreeClassifier
    loss = metrics.mean_squared_error if target == "amount" else metrics.zero_one_loss

    def error(depth, train, scored):
        peer = kind(max_depth=depth, min_samples_leaf=root.settings.min_samples_leaf)
        return loss(scored[target], peer.fit(train[["a"]], train[target]).predict(scored[["a"]]))

    for depth in 1, 2, 3:
        folds = [error(depth, frame[a > 0], frame[b > 0]) for a, b in parts_of(root.data, 5, 0)]
        theirs = error(depth, frame, frame), np.mean(folds), error(depth, frame, test)
        ours = [errors[found.step_of(depth)] for errors in found.errors.values()]
        assert ours == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("cost", "options"),
    [
        ("impurity", {"ccp_alpha": 0.01}),
        ("errors", {"algorithm": "c4.5"}),
        ("errors", {"algorithm": "id3", "class_weight": "balanced", "max_leaf_nodes": 9}),
    ],
)
def test_build_gets_the_very_tree_of_each_point(cost, options):
    work = Work.example(Recipe("penguins"))
    setup = replace(work.setup.with_settings(**with_algorithm(options)), held_out=0.3)
    work = work.with_setup(setup)
    depths = evaluation.by_depth(work.tree, None, 5, 0, quiet)
    for found in depths, evaluation.by_pruning(work.tree, cost, None, 5, 0, quiet):
        for step, leaves in enumerate(found.curve.n_leaves):
            tree = work.holding(evaluation.tree_at(found, step, work.tree, cost)).tree
            shown = leaves, found.errors["training"][step], found.errors["held-out"][step]
            data = tree.data
            wrong = tree.predict(data.frame) != data.frame[data.target].to_numpy()
            weights = (part * data.class_factors[data.y] for part in (data.weight, data.held))
            errors = (np.average(wrong, weights=weight) for weight in weights)
            assert shown == pytest.approx((tree.n_leaves, *errors))


def test_the_books_hitters_tree():
    work = Work.example(Recipe("hitters"))
    root = work.with_setup(replace(work.setup, features=("Years", "Hits"))).tree
    found = evaluation.by_pruning(root, "impurity", None, 5, 0, quiet)
    assert found.alphas[-3:].round(4).tolist() == [0.0392, 0.0902, 0.3502]
    tree = evaluation.tree_at(found, found.step_of(3), root, "impurity")
    assert [round(leaf.prediction, 3) for leaf in tree.leaves()] == [5.107, 5.998, 6.740]


def test_a_rare_class_stays_in_training_but_an_old_file_keeps_its_rows():
    frame = pd.DataFrame({"x": range(21), "y": [*"a" * 10, *"b" * 10, "c"]})
    setup = Setup("y", ("x",), held_out=0.5)
    new = Work.start(Table.from_frame(frame, "rare", "y"), setup).do(GrowFully())
    assert (new.tree.data.held[-1], new.tree.n_leaves) == (0, 3)
    assert structure_of(saved.load(saved.dump(new)).tree) == structure_of(new.tree)

    old = new.with_setup(replace(setup, rare_held_at=0.5))
    assert b"rare_stay" not in saved.dump(old)
    opened = saved.load(saved.dump(old))
    assert (opened.tree.data.held[-1], opened.tree.n_leaves) == (1, 2)
    assert opened.with_setup(replace(opened.setup, held_out=0.7)).tree.n_leaves == 3


def test_so_does_an_old_link():
    query = "v=1&example=penguins&target=bill+depth&features=island&held_out=0.5"
    old = link.load(dict(parse_qsl(query)))
    new = old.with_setup(replace(old.setup, rare_held_at=0.0))
    for work, unlearnt in (old, True), (new, False):
        data = link.load(dict(parse_qsl(link.dump(work)))).tree.data
        assert bool({*data.y[data.held > 0]} - {*data.y[data.weight > 0]}) == unlearnt


def test_rows_count_alike_in_folds_of_any_size():
    tree = Tree(load_example("tennis"), "play", algorithm="id3")
    assert evaluation.by_pruning(
        tree, "errors", None, 10, 0, quiet
    ).curve.guessing == pytest.approx(5 / 14)


@pytest.mark.parametrize("rare", ["a", "z"])
def test_balanced_classes_choose_a_size_by_balanced_error(rare):
    frame = table(0, 1500)
    frame["y"] = np.where(frame["amount"] > 2.2, rare, "m")
    tree = Tree(frame, "y", X, class_weight="balanced")
    pruned = evaluation.by_pruning(tree, "impurity", None, 5, 0, quiet)
    deep = evaluation.by_depth(tree, None, 5, 0, quiet)
    for found in pruned, deep:
        assert found.curve.guessing == pytest.approx(0.5)
        step = found.curve.simplest
        chosen = evaluation.tree_at(found, step, tree, "impurity")
        assert 1 < chosen.n_leaves < 10
        right = metrics.balanced_accuracy_score(frame["y"], chosen.predict(frame))
        assert found.curve.train_error[step] == pytest.approx(1 - right)
    unseen = assess_folds(chosen, 5, 0, quiet).by_class["recall"].mean()
    assert deep.curve.cv_error[step] == pytest.approx(1 - unseen)
    assert "weighted training rows" in chosen.to_rules()


def test_a_tree_by_gain_ratio_is_said_to_be():
    tree = Tree(table(0), "y", X, criterion="gain_ratio", ccp_alpha=1 / 30)
    assert evaluation.grown_how(tree).endswith("by gain ratio, with ccp_alpha = 0.0333333")
