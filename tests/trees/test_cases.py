"""Small inputs that break other tree tools."""

import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from treestep import Question, Stop, TableError, Tree, TreestepError
from treestep.draw import diagram

_ = np.nan
BIGGEST = sys.float_info.max


def grown(x, y, **options):
    return Tree(
        pd.DataFrame({"x": x, "y": y}), "y", ["x"], **{"criterion": "gini"} | options
    ).grow()


def predict(tree, *x):
    return tree.predict(pd.DataFrame({"x": list(x)})).tolist()


@pytest.mark.parametrize(
    ("x", "question"),
    [
        ([20240103, 20240104], "x ≤ 20240103.5"),
        ([0, 1e-7], "x ≤ 5e-08"),
        ([0.2, 0.4], "x ≤ 0.3"),
        ([0.001, 0.002], "x ≤ 0.0015"),
        ([-0.1, 0.1], "x ≤ 0"),
        ([27777.7, 33063.95], "x ≤ 30420.825"),
        ([1 / 3, 2**0.5], "x ≤ 0.87377"),
        (pd.to_datetime(["2024-01-01", "2024-01-02"]), "x ≤ 2024-01-01"),
        (pd.to_datetime(["2024-01-01", "2024-01-11"]), "x ≤ 2024-01-06"),
        (pd.to_datetime(["2024-01-01 09:00", "2024-01-01 10:00"]), "x ≤ 2024-01-01 09:30:00"),
        ([False, True], "x = True"),
    ],
)
def test_a_clean_threshold_makes_one_perfect_split(x, question):
    tree = grown(x, [0, 1])
    assert str(tree.node().question) == question
    assert predict(tree, *x) == [0, 1]


def test_a_value_on_the_threshold_goes_left():
    assert predict(grown([0.2, 0.4], [0, 1]), 0.3, np.nextafter(0.3, 1)) == [0, 1]


finite = st.floats(allow_nan=False, allow_infinity=False)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(finite, finite | st.integers(1, 3))
def test_the_threshold_shown_separates_any_two_values(a, b):
    for _step in range(b if isinstance(b, int) else 0):
        b = float(np.nextafter(a if _step == 0 else b, 0))
    low, high = sorted((a, b))
    if low < high:
        shown = float(str(grown([low, high], [0, 1]).node().question).removeprefix("x ≤ "))
        assert low <= shown < high


def test_values_near_the_largest_float():
    for x in [BIGGEST / 1.01, BIGGEST], [-BIGGEST, BIGGEST]:
        assert predict(grown(x, [0, 1]), *x) == [0, 1]


def test_infinity_is_refused_with_column_and_row():
    with pytest.raises(TableError, match="“x”, row 3: inf"):
        grown([1, 2, np.inf], [0, 1, 0])


@pytest.mark.parametrize(
    ("x", "y"), [([1, 2, _, _], [0, 0, 1, 1]), ([0, 0, 0, _, _], [0, 0, 0, 1, 1])]
)
@pytest.mark.parametrize("dtype", [float, "category", pd.CategoricalDtype([0, 1, 2], ordered=True)])
def test_being_missing_is_a_question(x, y, dtype):
    tree = grown(pd.Series(x).astype(dtype), y)
    best = tree.candidates().iloc[0]
    assert (best.question, best.n_left, best.weighted_impurity) == ("x is missing", 2, 0)
    assert best.gain == approx(tree.node().summary.impurity)
    assert predict(tree, _, 1, 99, -np.inf) == [1, 0, 0, 0]


def test_the_first_of_two_identical_columns_wins_and_the_tie_shows():
    frame = pd.DataFrame({"b": [1, 2, 3, 4], "a": [1, 2, 3, 4], "y": [0, 0, 1, 1]})
    tree = Tree(frame, "y").grow()
    assert tree.node().question.feature == "b"
    assert [(c.rank, c.tied) for c in tree.node().ranking()] == [(1, True), (1, True)]


def test_a_tie_goes_to_the_lower_threshold_and_a_tied_majority_to_the_first_class():
    assert grown([1, 2, 3], ["a", "b", "a"]).node().question.at_most == 1.5
    assert predict(grown([1, 1], ["yes", "no"]), 1) == ["no"]


@pytest.mark.parametrize(
    "labels", [["yes", "no"], [1, 2, 3], list(range(19, 0, -1)), [True, False]]
)
def test_each_label_stays_with_its_own_counts(labels):
    y = [label for i, label in enumerate(labels) for _copy in range(i + 1)]
    tree = grown([labels.index(label) for label in y], y)
    assert tree.classes == sorted(labels)
    assert dict(zip(tree.classes, tree.node().summary.value, strict=True)) == {
        label: y.count(label) for label in labels
    }
    assert predict(tree, *range(len(labels))) == labels
    assert tree.predict_proba(tree.data.frame).idxmax(axis=1).tolist() == y


@pytest.mark.parametrize(
    ("x", "y", "stop"),
    [
        ([1, 2], [0, 0], Stop.PURE),
        ([1], [0], Stop.PURE),
        ([1, 1], [0, 1], Stop.NO_CANDIDATES),
        (["a", "a"], [0, 1], Stop.NO_CANDIDATES),
        ([_, _], [0, 1], Stop.NO_CANDIDATES),
        ([None, None], [0, 1], Stop.NO_CANDIDATES),
    ],
)
def test_one_leaf_that_says_why(x, y, stop):
    tree = grown(x, y)
    assert (tree.n_leaves, tree.node().stop) == (1, stop)


def test_a_table_with_no_features_is_one_leaf():
    tree = Tree(pd.DataFrame({"y": [0, 1, 1]}), "y").grow()
    assert (tree.node().stop, len(tree.candidates())) == (Stop.NO_CANDIDATES, 0)
    assert predict(tree, 5) == [1]


@pytest.mark.parametrize(
    ("options", "stop"),
    [
        ({"max_depth": 0}, Stop.MAX_DEPTH),
        ({"min_samples_split": 7}, Stop.MIN_SAMPLES_SPLIT),
        ({"min_samples_leaf": 4}, Stop.MIN_SAMPLES_LEAF),
        ({"min_samples_leaf": 3}, Stop.MIN_SAMPLES_LEAF),
        ({"min_weight_fraction_leaf": 0.5}, Stop.MIN_WEIGHT_FRACTION_LEAF),
        ({"min_impurity_decrease": 0.4}, Stop.MIN_IMPURITY_DECREASE),
    ],
)
def test_a_leaf_and_its_candidates_name_the_rule(options, stop):
    tree = grown(range(6), [1, 0, 0, 0, 0, 1], **options)
    assert (tree.n_leaves, tree.node().stop) == (1, stop)
    assert stop in {c.forbidden_by for c in tree.node().ranking(every=True)}
    with pytest.raises(TreestepError, match=stop):
        tree.split()


def test_fifty_levels_in_fifty_rows():
    x, y = [f"id{i}" for i in range(50)], [i % 3 for i in range(50)]
    assert predict(grown(x, y), *x) == y


def test_unseen_levels_and_blanks_go_to_the_larger_child():
    assert predict(grown(list("ABB"), [0, 1, 1]), "A", "B", "C", None) == [0, 1, 1, 1]
    assert predict(grown(list("AAB"), [0, 0, 1]), "C", None) == [0, 0]
    assert predict(grown([1, 2, 3], [0, 1, 1], missing="skip"), _) == [1]
    ranked = pd.Categorical(list("SSL"), list("SML"), ordered=True)
    assert predict(grown(ranked, [0, 0, 1]), "M", "XL") == [1, 0]


def test_skipped_rows_stay_at_their_node():
    tree = grown([1, 2, 2, _, _, _], list("abbccc"), missing="skip")
    assert [leaf.summary.n for leaf in tree.leaves()] == [1, 2]
    assert predict(tree, 1, 2, _) == ["a", "b", "c"]


def test_under_skip_two_known_rows_do_not_win():
    frame = pd.DataFrame({"rare": [1] + [_] * 8 + [2], "x": range(10), "y": list("aaaababbbb")})
    assert Tree(frame, "y", missing="skip").candidates().feature.tolist() == ["x", "rare"]


def test_min_weight_fraction_leaf_is_a_share():
    rng = np.random.default_rng(0)
    x, y = rng.random(50), rng.integers(0, 2, 50)
    once, twice = (
        grown(np.tile(x, k), np.tile(y, k), min_weight_fraction_leaf=0.2) for k in (1, 2)
    )
    assert min(leaf.summary.n for leaf in once.leaves()) >= 10
    assert [n.question for n in once.walk()] == [n.question for n in twice.walk()]


def test_xor_stops_until_a_split_by_hand():
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]})
    tree = Tree(frame, "y").grow()
    assert (tree.n_leaves, tree.node().stop) == (1, Stop.NO_GAIN)
    assert tree.split("", Question("a", 0.5)).grow().train_score == 1


def test_rows_without_a_target_are_left_out_and_a_mixed_target_is_classes():
    tree = grown([1, 2, 3], ["a", None, "b"])
    assert (tree.data.n_without_target, tree.node().summary.n) == (1, 2)
    assert tree.node().question.at_most == 2
    assert predict(grown([1, 2, 3], [2, "5more", 3]), 1, 2, 3) == [2, "5more", 3]


def test_purity_can_rise_while_the_prediction_stays():
    tree = grown([1, 1, 1, 2, 2, 2], [0, 0, 0, 0, 0, 1])
    assert [leaf.prediction for leaf in tree.leaves()] == [0, 0]
    assert "Purity rises although the prediction does not change" in tree.explain()


def test_a_tree_two_thousand_levels_deep():
    x, y = np.arange(1, 2001), np.arange(2000) % 2
    tree = grown(x, y)
    assert tree.depth == 1999
    assert predict(tree, *x) == y.tolist()
    assert "levels above" in diagram.to_svg(diagram.to_dot(tree, "R" * 1999))
    assert tree.pruning_path().n_leaves.iloc[-1] == 1


@pytest.mark.parametrize("mean", [1e9, 1e12])
def test_regression_is_exact_beside_a_large_mean(mean):
    rng = np.random.default_rng(0)
    x, y = rng.random(200), rng.integers(0, 64, 200) / 64
    near, far = (grown(x, y + shift, criterion="squared_error") for shift in (0, mean))
    assert [n.question for n in far.walk()] == [n.question for n in near.walk()]
    assert [n.summary.impurity for n in far.walk()] == approx(
        [n.summary.impurity for n in near.walk()], rel=1e-12
    )
    assert far.candidates().gain[0] == approx(near.candidates().gain[0], rel=1e-9)


def test_a_quiet_branch_beside_a_loud_one_is_still_split():
    tree = grown(range(6), [0, 1e-9, 2e-9, 1e9, 3e9, 9e9], criterion="squared_error")
    assert tree.n_leaves == 6
