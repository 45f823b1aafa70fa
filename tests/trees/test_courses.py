"""The numbers that textbooks give for ID3 and C4.5."""

import pandas as pd
import pytest
from pytest import approx

from treestep import Question, Stop, Tree, TreestepError, depth_curve
from treestep.examples import load_example
from treestep.trees.estimates import estimated_errors
from treestep.trees.reviews import next_to_go
from treestep.trees.structure import structure_of

# Russell and Norvig, Artificial Intelligence: A Modern Approach.
RESTAURANT = """
Alt Bar Fri Hun Pat  Price Rain Res Type    Est   Wait
yes no  no  yes some $$$   no   yes French  0-10  yes
yes no  no  yes full $     no   no  Thai    30-60 no
no  yes no  no  some $     no   no  burger  0-10  yes
yes no  yes yes full $     no   no  Thai    10-30 yes
yes no  yes no  full $$$   no   yes French  >60   no
no  yes no  yes some $$    yes  yes Italian 0-10  yes
no  yes no  no  none $     yes  no  burger  0-10  no
no  no  no  yes some $$    yes  yes Thai    0-10  yes
no  yes yes no  full $     yes  no  burger  >60   no
yes yes yes yes full $$$   no   yes Italian 10-30 no
no  no  no  no  none $     no   no  Thai    0-10  no
yes yes yes yes full $     no   no  burger  30-60 yes
"""


def tennis(**options):
    return Tree(load_example("tennis"), "play", **options)


def iris(**options):
    return Tree(load_example("iris"), "species", **{"algorithm": "c4.5"} | options)


def under(node, *answers):
    for answer in answers:
        node = node.children[node.question.answers.index(answer)]
    return node


@pytest.mark.parametrize(
    ("criterion", "column", "expected"),
    [
        ("entropy", "gain", [0.2467, 0.1518, 0.0481, 0.0292]),
        ("gain_ratio", "gain", [0.2467, 0.1518, 0.0481, 0.0292]),
        ("gain_ratio", "split_information", [1.5774, 1.0000, 0.9852, 1.5567]),
        ("gain_ratio", "gain_ratio", [0.1564, 0.1518, 0.0488, 0.0188]),
        ("gini", "weighted_impurity", [0.3429, 0.3673, 0.4286, 0.4405]),
        ("misclassification", "weighted_impurity", [0.2857, 0.2857, 0.3571, 0.3571]),
    ],
)
def test_play_tennis_at_the_root(criterion, column, expected):
    ranking = tennis(multiway=True, criterion=criterion).candidates().set_index("feature")
    shown = ranking.loc[["outlook", "humidity", "windy", "temperature"], column]
    assert shown.tolist() == approx(expected, abs=5e-5)
    assert ranking.index[0] == "outlook"


@pytest.mark.parametrize("algorithm", ["id3", "c4.5"])
def test_the_tennis_tree(algorithm):
    tree = tennis(algorithm=algorithm).grow()
    assert (tree.depth, tree.n_leaves, tree.train_score) == (2, 5, 1)
    sunny = tree.candidates(under(tree.node(), "sunny").path)
    assert sunny.feature.tolist() == ["humidity", "temperature", "windy"]
    assert sunny.gain.tolist() == approx([0.971, 0.571, 0.020], abs=5e-4)


def test_the_ratio_lessens_the_bias_to_many_levels_but_does_not_cure_it():
    frame = load_example("tennis").assign(day=[f"D{i}" for i in range(14)])
    root = Tree(frame, "play", frame.columns.drop("play"), multiway=True, criterion="gain_ratio")
    day = root.candidates().iloc[0]
    assert (day.feature, day.gain, day.gain_ratio) == (
        "day",
        approx(0.940, abs=5e-4),
        approx(0.247, abs=5e-4),
    )
    c45 = root.restart(algorithm="c4.5")
    assert c45.candidates().forbidden_by.iloc[-1] == Stop.MIN_CASES
    assert c45.explain().endswith(
        "0.247 against 0.156, but at least two branches need 2 rows or more."
    )


def test_the_restaurant():
    names, *rows = map(str.split, RESTAURANT.strip().splitlines())
    tree = Tree(pd.DataFrame(rows, columns=names), "Wait", algorithm="id3").grow()
    gains = tree.candidates().set_index("feature").gain
    assert (gains["Pat"], gains["Type"]) == (approx(0.541, abs=5e-4), 0)
    full = under(tree.node(), "full")
    tied = [c for c in full.ranking() if c.rank == 1]
    assert [c.gain for c in tied] == approx([0.252] * 5, abs=5e-4)
    assert (full.question.feature, under(full, "yes").question.feature) == ("Hun", "Type")
    french = under(full, "yes", "French")
    assert (french.summary.n, french.prediction) == (0, under(full, "yes").prediction)


def test_the_arithmetic_of_a_ratio():
    assert tennis(algorithm="c4.5").explain().splitlines()[-2:] == [
        "Split information = −(4/14) log₂(4/14) − (5/14) log₂(5/14) − (5/14) log₂(5/14) = 1.5774",
        "Gain ratio = 0.2467 / 1.5774 = 0.1564",
    ]
    assert "Net gain = 0.6902 − log₂(14)/100 = 0.6521" in iris().split().explain("R")
    assert (
        "error rate = 1 − max(2/5, 3/5) = 0.400"
        in tennis(algorithm="id3", criterion="misclassification").explain()
    )


def test_a_higher_ratio_is_passed_over_for_its_low_gain():
    frame = pd.DataFrame(
        {"rare": [*"aaabbbbbbbbb"], "many": [*"ccddeeffgghh"], "y": [*"ppppqqqqqqqq"]}
    )
    root = Tree(frame, "y", algorithm="c4.5")
    many, rare = root.node().ranking()
    assert (rare.forbidden_by, many.forbidden_by) == (Stop.BELOW_AVERAGE, None)
    assert root.explain().endswith(
        "“rare = a | b” has a higher gain ratio, 0.667 against 0.355, but its gain, 0.541, is "
        "below the candidates' average, 0.730."
    )
    assert root.split("", rare.question).n_leaves == 2  # by hand it may still be asked


@pytest.mark.parametrize(
    ("threshold", "stop", "words"),
    [
        (4.45, Stop.MIN_CASES, "must leave each side 5 rows or more"),
        (5.05, Stop.OUTGAINED, "only with its highest gain"),
    ],
)
def test_why_a_threshold_does_not_compete(threshold, stop, words):
    question = Question("sepal length", threshold)
    assert iris().node().trial(question).forbidden_by is stop
    assert words in iris().explain("", question)
    among = {c.question.at_most: c for c in iris().node().trials("sepal length", 100)}
    assert among[threshold].forbidden_by is stop


def test_the_penalty_stops_growth_on_noise():
    frame = pd.DataFrame({"x": range(12), "y": [*"abbaabbaabba"]})
    root = Tree(frame, "y", ["x"], algorithm="c4.5")
    assert root.node().stop is Stop.THRESHOLD_PENALTY
    assert root.restart(threshold_penalty=False).node().stop is None


def test_estimated_errors():
    assert estimated_errors([6, 9, 1], 0, 0.25) == approx([6 * 0.206, 9 * 0.143, 0.75], abs=3e-3)
    assert estimated_errors([16, 1, 0], [1, 0.5, 0], 0.25) == approx([2.476, 1, 0], abs=1e-3)


def test_iris_is_grown_and_then_pruned():
    tree, grown = iris().grow(), iris().grow(prune=False)
    assert (grown.n_leaves, tree.n_leaves, round(150 * tree.train_score)) == (7, 5, 147)
    assert [leaf.path for leaf in tree.leaves() if leaf.stop is Stop.CONFIDENCE] == ["RLL", "RR"]
    for again in tree.grow(), tree.grow_level(), iris().grow_level().grow():
        assert structure_of(again) == structure_of(tree)
    assert tree.split("RR", Question("sepal width", 3)).collapse("RR").node("RR").stop is None
    assert grown.explain_pruning("RLR").splitlines()[1:] == [
        "petal width ≤ 1.55? At node RLR:",
        "  Yes (3 rows, 0 errors) = 3 × (1 − 0.25^(1/3)) = 1.110",
        "  No (3 rows, 1 error) = 3 × U(1.5/3) = 3 × 0.6814 = 2.044",
        "  As a branch = 1.110 + 2.044 = 3.154",
        "  As a leaf (6 rows, 2 errors) = 6 × U(2.5/6) = 6 × 0.55355 = 3.321",
        "  It stands: a leaf's estimated errors, 3.321, are over the branch's 3.154 plus 0.1.",
    ]


@pytest.mark.parametrize("missing", ["best_side", "skip"])
def test_pruning_one_split_at_a_time_gives_the_same_tree(missing):
    root = Tree(
        load_example("penguins"), "sex", algorithm="c4.5", missing=missing, threshold_penalty=False
    )
    tree, turns = root.grow(prune=False), 0
    while node := next_to_go(tree):
        assert tree.explain_pruning(node.path).count("It becomes a leaf") == 1
        tree, turns = tree.prune_by_estimates(node.path), turns + 1
    assert turns > 2
    assert structure_of(tree) == structure_of(root.grow())


def test_counts_grow_the_tree_of_their_rows():
    counts = load_example("heart_counts")
    *_, weight = counts.select_dtypes("number")
    rows = counts.loc[counts.index.repeat(counts[weight])].drop(columns=weight)
    target = rows.columns[-1]
    trees = (
        Tree(counts, target, weight=weight, algorithm="c4.5"),
        Tree(rows, target, algorithm="c4.5"),
    )
    assert trees[0].grow().to_rules() == trees[1].grow().to_rules()


def test_each_depth_is_pruned_in_cross_validation():
    frame, rows = load_example("iris"), range(150)
    curve = depth_curve(
        frame, "species", range(1, 6), [(rows, rows)], algorithm="c4.5", confidence=0.01
    )
    grown = [iris(max_depth=depth, confidence=0.01).grow().train_score for depth in range(1, 6)]
    assert curve.cv_score.tolist() == approx(grown)


def test_an_algorithm_only_chooses_defaults():
    assert tennis(algorithm="cart").options == tennis().options
    assert tennis(algorithm="id3").options == tennis(criterion="entropy", multiway=True).options
    assert tennis(algorithm="id3", multiway=False, criterion="gini").options == tennis().options
    assert tennis(algorithm="c4.5").restart(algorithm="cart").options == tennis().options
    assert tennis(**tennis(algorithm="c4.5").options).settings.algorithm == "c4.5"
    assert tennis(algorithm="c4.5", confidence=None).settings.algorithm is None
    frame = load_example("iris")
    assert Tree(frame, "petal width", algorithm="cart").data.regression
    assert Tree(frame, "petal width", algorithm="c4.5", criterion="squared_error").grow().depth


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "c5"},
        {"algorithm": ["id3"]},
        {"multiway": "yes"},
        {"min_cases": -1},
        {"confidence": 0.9},
        {"confidence": 0},
        {"ccp_cost": "rows"},
    ],
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(TreestepError, match=f"{next(iter(options))} must be"):
        tennis(**options)
