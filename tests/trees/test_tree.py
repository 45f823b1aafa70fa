"""Steps, held-out rows, regions and refusals."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
import treestep
from treestep import Question, Stop, TableError, Tree, TreestepError
from treestep.examples import load_example
from treestep.trees.regions import regions, typical
from treestep.trees.sampling import deal_folds


@pytest.fixture
def penguins():
    return Tree(load_example("penguins"), "species")


def questions(tree):
    return [node.question for node in tree.walk()]


def test_steps_leave_the_old_tree_as_it_was(penguins):
    two = penguins.grow_level().grow_level()
    before = questions(two)
    assert two.collapse("L").n_leaves == 3
    assert two.split("", Question("island", among=("Dream",))).n_leaves == 2
    assert two.grow().top(2).n_leaves == 4
    assert (penguins.n_leaves, questions(two)) == (1, before)


def test_a_tree_that_has_been_looked_at_can_be_pickled(penguins):
    tree = penguins.grow()
    ranking = tree.node().ranking()
    again = pickle.loads(pickle.dumps(tree))
    assert (questions(again), again.node().ranking()) == (questions(tree), ranking)


def test_later_changes_to_the_frame_do_not_reach_the_tree():
    frame = pd.DataFrame({"x": [1.0, 2.0], "y": [0.0, 1.0]})
    tree = Tree(frame, "y", criterion="squared_error")
    frame.loc[0, ["x", "y"]] = 5.0
    assert tree.grow().node().question.at_most == 1.5
    assert tree.data.frame.y.tolist() == [0, 1]


def test_a_question_by_hand_gets_the_better_side_for_blanks():
    tree = Tree(pd.DataFrame({"x": [1, 2, 8, None], "y": [0, 0, 1, 0]}), "y")
    assert str(tree.split("", Question("x", 3)).node().question) == "x ≤ 3 or missing"
    assert str(tree.split("", Question("x", 3, blanks="no")).node().question) == "x ≤ 3"


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (Question("body mass", 0), "splits nothing"),
        (Question("body mass", "heavy"), "must be a number"),
        (Question("body mass", float("nan")), "must be a number"),
        (Question("body mass", among=("a",)), "needs a threshold"),
        (Question("island", 3), "needs a set of levels"),
        (Question("island", among=("Atlantis",)), "no level “Atlantis”"),
        (Question("island"), "splits nothing"),
        (Question("wings", 1), "not one of the tree's features"),
    ],
)
def test_a_bad_question_is_refused(penguins, question, cause):
    with pytest.raises(TreestepError, match=cause):
        penguins.collapse().split("", Question("sex")).split("R", question)


def test_limits_on_size_hold_by_hand_too(penguins):
    with pytest.raises(TreestepError, match=Stop.MIN_SAMPLES_LEAF):
        penguins.restart(min_samples_leaf=20).split("", Question("sex"))


@pytest.mark.parametrize(
    "options",
    [
        {"criterion": "luck"},
        {"missing": "drop"},
        {"max_depth": -1},
        {"max_depth": 2.5},
        {"min_samples_leaf": 0},
        {"min_samples_split": "2"},
        {"min_weight_fraction_leaf": 0.6},
        {"min_impurity_decrease": float("nan")},
        {"max_leaf_nodes": 1},
        {"ccp_alpha": -1},
        {"held_out": 1},
    ],
    ids=str,
)
def test_a_bad_option_is_named(options):
    with pytest.raises(TreestepError, match=next(iter(options))):
        Tree(load_example("iris"), "species", **options)


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"x": [1]}, {}, "no column “y”"),
        ({"x": [], "y": []}, {}, "No row has a value"),
        ({"y": range(101)}, {"criterion": "gini"}, "101 classes"),
        ({"y": ["a"]}, {"criterion": "squared_error"}, "must hold numbers"),
        ({"y": [1, 1e200]}, {"criterion": "squared_error"}, "row 2"),
        ({"y": [1, 2], "w": [1, -1]}, {"weight": "w"}, "“w”, row 2: -1"),
        ({"y": [1, 2], "w": [None, 1]}, {"weight": "w"}, "row 1: a blank"),
        ({"y": [1]}, {"features": ["y"]}, "used twice"),
        ({"x": [[1], [2]], "y": [1, 2]}, {}, "one plain value"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(columns, options, cause):
    with pytest.raises(TableError, match=cause):
        Tree(pd.DataFrame(columns), "y", **options)


def test_prediction_matches_columns_by_name_and_names_missing_ones(penguins):
    tree, frame = penguins.grow(), load_example("penguins")
    assert (tree.predict(frame[frame.columns[::-1]]) == frame.species).all()
    assert len(tree.predict(frame.head(0))) == 0
    with pytest.raises(TableError, match="“bill length”"):
        tree.predict(frame.drop(columns="bill length"))


@pytest.mark.parametrize(
    "dtype", ["Int64", "Float64", "float32", "uint8", "int64[pyarrow]", object]
)
def test_any_kind_of_number(dtype):
    frame = pd.DataFrame({0: pd.Series([1, 2, 4], dtype=dtype), 1: ["a", "a", "b"]})
    tree = Tree(frame, 1).grow()
    assert str(tree.node().question) == "0 ≤ 3"
    assert tree.predict(frame).tolist() == ["a", "a", "b"]


@pytest.mark.parametrize("seed", range(6))
def test_counts_stand_for_their_rows(seed):
    frame = reference.mixed_table(seed, 30, classes=seed % 2 * 3)
    counts = np.random.default_rng(seed).integers(0, 5, 30)
    criterion = "gini" if seed % 2 else "squared_error"
    counted = Tree(frame.assign(w=counts), "y", weight="w", criterion=criterion).grow()
    written_out = Tree(frame.loc[frame.index.repeat(counts)], "y", criterion=criterion).grow()
    assert questions(counted) == questions(written_out)
    assert counted.cross_validate().test == approx(written_out.cross_validate().test)


def test_held_out_rows_never_influence_a_split():
    frame = load_example("penguins")
    tree = Tree(frame, "species", held_out=0.25, seed=3).grow()
    held = tree.data.held > 0
    assert held.sum() == 86
    assert frame[held].species.value_counts().tolist() == approx([38, 31, 17], abs=1)
    assert questions(tree) == questions(Tree(frame[~held], "species").grow())
    assert tree.held_out_score == approx((tree.predict(frame) == frame.species)[held].mean())
    confusion = pd.crosstab(frame.species[held], tree.predict(frame[held]))
    assert tree.confusion(held_out=True).to_numpy().tolist() == confusion.to_numpy().tolist()


def test_folds_are_stratified_and_cover_each_row_once(penguins):
    folds = np.array(deal_folds(penguins.data, 5, 0))
    assert (folds.sum(axis=0) == 1).all()
    counts = np.array([np.bincount(penguins.data.y, fold) for fold in folds])
    assert np.ptp(counts, axis=0).max() <= 1


def test_rare_classes_and_tiny_tables_get_a_curve_or_a_reason():
    frame = pd.DataFrame({"x": range(4), "y": list("aaab")})
    assert treestep.depth_curve(frame, "y").cv_score.between(0, 1).all()
    with pytest.raises(TreestepError, match="at least 4 rows"):
        treestep.depth_curve(frame.head(3), "y")


@pytest.mark.parametrize("seed", range(20))
def test_the_region_that_contains_a_point_predicts_what_the_tree_does(seed):
    frame = reference.mixed_table(seed, 80)
    tree = Tree(frame, "y", frame.columns.drop("y"), missing=("best_side", "skip")[seed % 2]).grow()
    data = tree.data
    x, y = np.random.default_rng(seed).choice(6, 2, replace=False).tolist()
    held = {column: typical(data, data.rows, column) for column in range(6)}
    points = frame.copy()
    for column, feature in enumerate(data.features):
        if column not in (x, y):
            points[feature.name] = feature.decode(held[column])
    for depth in 1, 3, tree.depth:
        pieces = [r for r in regions(tree, x, y, held, depth) if r.shows_at(depth)]
        predicted = tree.top(depth).predict(points)
        for a, b, expected in zip(data.values[x], data.values[y], predicted, strict=True):
            inside = [r for r in pieces if r.x[0] < a <= r.x[1] and r.y[0] < b <= r.y[1]]
            found = [tree.classes[r.prediction] for r in inside]
            assert found == ([] if np.isnan(a + b) else [expected])
