"""Every worked number of the two lectures."""

import pytest
from pytest import approx

from treestep import Question, Stop, Tree
from treestep.examples import load_example


@pytest.fixture(params=["heart", "heart_counts"])
def heart(request):
    weight = "patients" if request.param == "heart_counts" else None
    return Tree(load_example(request.param), "heart disease", weight=weight, missing="skip")


@pytest.mark.parametrize(
    ("path", "feature", "yes", "no", "weighted"),
    [
        ("", "chest pain", (105, 39), (34, 125), 0.364),
        ("", "good circulation", (37, 127), (100, 33), 0.360),
        ("", "blocked arteries", (92, 31), (45, 129), 0.381),
        ("L", "chest pain", (24, 29), (13, 98), 0.300),
        ("L", "blocked arteries", (24, 25), (13, 102), 0.290),
        ("LL", "chest pain", (17, 3), (7, 22), 0.321),
        ("LR", "chest pain", (7, 26), (6, 76), 0.193),
    ],
)
def test_heart_splits(heart, path, feature, yes, no, weighted):
    tree = heart.grow()
    row = tree.candidates(path).set_index("feature").loc[feature]
    assert (row.question, row.n_left, row.n_right) == (f"{feature} = yes", sum(yes), sum(no))
    assert row.weighted_impurity == approx(weighted, abs=5e-4)
    trial = tree.node(path).trial(Question(feature, among=("yes",)))
    assert [child.value[::-1] for child in trial.children] == [yes, no]


def test_heart_root_is_ranked_as_rpart_ranks_it(heart):
    ranking = heart.candidates()
    assert ranking.feature.tolist() == ["good circulation", "chest pain", "blocked arteries"]
    assert ranking.improve.round(2).tolist() == [40.68, 40.13, 34.51]
    assert "rpart's improve = 297 × 0.13697 = 40.68" in heart.explain()


@pytest.mark.parametrize(
    ("target", "criterion", "printed"),
    [  # by rpart on the same table, with split = "information" and with method = "anova"
        ("species", "entropy", [95.47712524, 95.47712524, 57.93663997, 29.43719717]),
        ("sepal length", "squared_error", [0.61346237, 0.58031680, 0.51468524, 0.07284853]),
    ],
)
def test_improve_is_rparts_in_the_ranking_and_in_the_arithmetic(target, criterion, printed):
    tree = Tree(load_example("iris"), target, criterion=criterion)
    assert tree.candidates().improve.tolist() == approx(printed)
    line = next(line for line in tree.explain().splitlines() if "improve" in line)
    assert float(line.split(" = ")[-1]) == approx(printed[0], abs=5e-3)


def test_chest_pain_arithmetic(heart):
    text = heart.explain("", Question("chest pain", among=("yes",)))
    assert "Gini = 1 − (39/144)² − (105/144)² = 0.395" in text
    assert "Gini = 1 − (125/159)² − (34/159)² = 0.336" in text
    assert "Weighted Gini = (144/303) × 0.395 + (159/303) × 0.336 = 0.364" in text


def test_the_node_that_the_lecture_wrongly_leaves_alone(heart):
    node = heart.grow().node("LR")
    assert (node.summary.n, round(node.summary.impurity, 4)) == (115, 0.2005)
    assert [child.prediction for child in node.children] == ["no", "no"]
    assert heart.restart(min_impurity_decrease=0.005).grow().node("LR").stop is (
        Stop.MIN_IMPURITY_DECREASE
    )
    assert heart.restart(ccp_alpha=0.005).grow().node("LR").stop is Stop.CCP_ALPHA


def test_five_weights():
    ranking = Tree(load_example("weights"), "heart disease").candidates(every=True)
    assert list(zip(ranking.question, ranking.weighted_impurity.round(3), strict=True)) == [
        ("weight ≤ 205", 0.267),
        ("weight ≤ 167.5", 0.300),
        ("weight ≤ 222.5", 0.400),
        ("weight ≤ 185", 0.467),
    ]


def test_ranked_and_multiple_choice_candidates():
    questions = Tree(load_example("jokes"), "comes back").candidates(every=True).question
    assert sorted(questions) == [
        *("colour = blue", "colour = green", "colour = red"),
        *("rating ≤ 1", "rating ≤ 2", "rating ≤ 3"),
    ]


def test_two_blocks_take_one_cut():
    tree = Tree(load_example("blocks"), "class").grow()
    assert tree.node().question.feature == "x1"
    assert tree.node().question.at_most == approx(1, abs=0.1)
    assert [(leaf.summary.n, leaf.stop) for leaf in tree.leaves()] == [(100, Stop.PURE)] * 2


def test_the_diagonal_comes_to_overfit():
    curve = Tree(load_example("diagonal"), "class").cross_validate()
    assert curve.frame.train_score.is_monotonic_increasing
    assert curve.simplest_depth <= curve.best_depth < 11
    assert curve.frame.cv_score.iloc[-1] < curve.frame.cv_score.max() - 0.01
    assert curve.baseline == approx(0.5, abs=0.05)


def test_the_impurity_curve_has_many_local_minima():
    curve = Tree(load_example("diagonal"), "class").node().scan("x1").weighted_impurity
    assert ((curve[1:-1] < curve[:-2]) & (curve[1:-1] < curve[2:])).sum() > 10
