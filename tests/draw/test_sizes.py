"""Stages, the depth curve and the reports, against scikit-learn."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.tree import DecisionTreeRegressor

from treestep import Tree
from treestep.draw import curves, report
from treestep.draw.axes import step_along
from treestep.draw.plane import MOST_LEAVES
from treestep.draw.stages import (
    DEEPEST,
    grown_stages,
    leaf_count_stages,
    leaf_size_stages,
    pruning_stages,
)
from treestep.trees.assessment import assess
from treestep.trees.scores import Sample


def table(n=200, classes=3):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.integers(0, 10_000, (n, 2)) / 8, columns=["a", "b"])
    amount = (frame["a"] - frame["b"]) / 500 + rng.normal(size=n)
    return frame.assign(amount=amount, y=pd.qcut(amount, classes, labels=False))


def on(tree, held_out=False):
    return assess(tree, Sample(tree.data.y, tree.data.held if held_out else tree.data.weight))


def regressor(frame, **options):
    return Tree(frame, "amount", ["a", "b"], criterion="squared_error", **options)


def assert_same_as_sklearn(tree, frame, **options):
    theirs = DecisionTreeRegressor(random_state=0, **options).fit(
        frame[["a", "b"]], frame["amount"]
    )
    assert tree.n_leaves == theirs.get_n_leaves()
    assert tree.predict(frame) == pytest.approx(theirs.predict(frame[["a", "b"]]))


@pytest.mark.parametrize("options", [{}, {"ccp_alpha": 0.02}, {"max_leaf_nodes": 9}], ids=str)
def test_each_depth_is_the_tree_that_the_settings_grow(options):
    frame = table()
    stages = grown_stages(regressor(frame, max_depth=2, **options))
    assert len(stages) > 3
    for stage in stages:
        assert_same_as_sklearn(stage.tree, frame, max_depth=stage.value, **options)


@pytest.mark.parametrize("options", [{}, {"ccp_alpha": 0.02}, {"max_depth": 4}], ids=str)
def test_each_limit_on_leaves_gives_the_tree_that_the_settings_grow(options):
    frame = table()
    root = regressor(frame, **options)
    sizes, counts = leaf_size_stages(root, Tree.grow), leaf_count_stages(root, Tree.grow)
    assert (sizes[0].value, sizes[-1].value, counts[0].value) == (1, 100, 2)
    assert counts[-1].tree.n_leaves == root.grow().n_leaves
    for name, stages in ("min_samples_leaf", sizes), ("max_leaf_nodes", counts):
        for stage in stages:
            assert_same_as_sklearn(stage.tree, frame, **options | {name: stage.value})


def test_the_limit_that_the_user_set_is_among_the_stages():
    root = regressor(table(), min_samples_leaf=0.065, max_leaf_nodes=11)
    assert 13 in [stage.value for stage in leaf_size_stages(root, Tree.grow)]
    assert 11 in [stage.value for stage in leaf_count_stages(root, Tree.grow)]


def test_leaves_that_are_too_many_to_draw_get_no_stage():
    stages = leaf_size_stages(regressor(table(6000)), Tree.grow)
    assert stages[0].value == 3 and stages[0].tree.n_leaves <= MOST_LEAVES


@pytest.mark.parametrize(
    ("values", "step"),
    [([29, 77, None], 1), ([2700, 6300], 1), ([0, 6.2], 0.1), ([1e-5, 4e-5], 1e-6), ([0.5], 0.01)],
)
def test_a_slice_moves_by_a_step_that_suits_its_column(values, step):
    frame = pd.DataFrame({"x": values * 2, "y": [*"ab"] * len(values)})
    assert step_along(Tree(frame, "y", ["x"]).data, "x") == step


def test_each_alpha_shown_gives_the_tree_shown():
    frame = table()
    stages = pruning_stages(regressor(frame).grow())
    assert (len(stages), stages[0].tree.n_leaves, stages[-1].tree.n_leaves) == (24, 200, 1)
    assert len({stage.tree.n_leaves for stage in stages}) == 24
    for stage in stages:
        assert_same_as_sklearn(stage.tree, frame, ccp_alpha=float(f"{stage.value:.12g}"))


def test_the_branches_said_to_go_next_do_go_next():
    stages = pruning_stages(Tree(table(150), "y", ["a", "b"]).grow())
    assert any(len(stage.going) > 1 for stage in stages)
    for stage, after in pairwise(stages):
        tree = stage.tree
        assert str(tree.node(stage.going[0]).question) in stage.next_cut
        for path in reversed(stage.going):
            tree = tree.collapse(path)
        left, shown = ([leaf.path for leaf in t.leaves()] for t in (tree, after.tree))
        assert (left == shown) != ("skips" in stage.next_cut)
    assert stages[-1].next_cut == "Only the root is left."


def test_a_very_deep_tree_has_few_stages():
    tree = Tree(pd.DataFrame({"x": range(300), "y": [0, 1] * 150}), "y")
    assert [stage.value for stage in grown_stages(tree)] == list(range(1, DEEPEST + 1))


def test_the_curve_shows_the_folds_scores():
    tree = Tree(table(), "y", ["a", "b"])
    curve = tree.cross_validate()
    figure = curves.curve_figure(tree, curve)
    go.Figure(figure.to_dict())
    traces = {trace.name: trace for trace in figure.data}
    assert traces["training"].y == pytest.approx(curve.train.mean(axis=0))
    assert traces["cross-validated"].y == pytest.approx(curve.test.mean(axis=0))
    assert list(traces["best"].x) == [curve.test.mean(axis=0).argmax() + 1]
    assert list(traces["guessing the majority"].y) == [curve.baseline] * 2
    assert curves.curve_verdict(tree, curve)[0].startswith(f"Depth {curve.best_depth} does best")


def test_a_tiny_table_says_what_the_folds_could_not_do():
    tree = Tree(pd.DataFrame({"x": [1, 1, 1, 1], "y": list("aaab")}), "y")
    curve = tree.cross_validate()
    notes = " ".join(curves.fold_notes(tree, curve.n_folds, 5))
    assert "too small for 5 folds" in notes
    assert "2 classes have too few rows" in notes
    assert curves.curve_verdict(tree, curve)[-1].endswith("no depth beats it.")


@pytest.mark.parametrize("held_out", [False, True])
def test_the_confusion_matrix_has_true_classes_down(held_out):
    frame = table()
    tree = Tree(frame, "y", ["a", "b"], max_depth=2, held_out=0.3).grow()
    part = frame[(tree.data.held > 0) == held_out]
    cells = re.findall(r'">(\d+)</td>', report.confusion_html(on(tree, held_out), "some"))
    assert list(map(int, cells)) == confusion_matrix(part["y"], tree.predict(part)).ravel().tolist()


def test_many_classes_get_their_worst_mistakes_listed():
    frame = table(classes=19)
    tree = Tree(frame, "y", ["a", "b"], criterion="gini", max_depth=2).grow()
    counts = confusion_matrix(frame["y"], tree.predict(frame))
    wrong = sorted(counts[~np.eye(19, dtype=bool)], reverse=True)
    html = report.confusion_html(on(tree), "training")
    assert list(map(int, re.findall(r"<td>(\d+)</td>", html))) == wrong[:15]


def test_importances_are_in_order_and_escaped():
    frame = table().rename(columns={"a": "<b>"}).assign(constant=1)
    tree = Tree(frame, "y", ["constant", "<b>"]).grow()
    shown = re.findall(r"<td>([^<]+)</td><td[^>]*><span>([\d.]+%)", report.importances_html(tree))
    assert shown == [("&lt;b&gt;", "100%"), ("constant", "0%")]


def test_many_unused_columns_take_one_line():
    frame = table()[["a", "y"]].assign(**{f"constant {i}": 1 for i in range(12)})
    html = report.importances_html(Tree(frame, "y", frame.columns.drop("y")).grow())
    assert "12 unused columns" in html and "constant" not in html


def test_residuals_are_actual_less_predicted():
    frame = table()
    tree = regressor(frame, max_depth=3).grow()
    (drawn,) = report.residual_figure(on(tree)).data
    rows = frame.iloc[np.array(drawn.customdata) - 1]
    assert len(rows) == len(frame)
    assert drawn.x == pytest.approx(tree.predict(rows))
    assert drawn.y == pytest.approx(rows["amount"].to_numpy() - tree.predict(rows))
