"""A branch for each level, and C4.5's final: against brute force, and alike by every route."""

import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
from routes import assert_one_answer, sklearn_script
from treestep import Question, Stop, TableError, Tree, TreestepError
from treestep.explain import narration
from treestep.trees.arrays import frontier
from treestep.trees.regions import regions
from treestep.trees.structure import lay, structure_of
from treestep.trees.survey import each_level

FEATURES = ["flag", "whole", "colour", "real", "day", "size"]
LEVELS = {"flag", "colour", "size"}
CRITERIA = ["gini", "entropy", "gain_ratio", "misclassification", "squared_error"]
CASES = list(product(CRITERIA, ["best_side", "skip"], [None, "w"]))


def rooted(seed, criterion, missing, weight, n=60, **options):
    frame = reference.mixed_table(
        seed, n, classes=0 if criterion == "squared_error" else 2 + seed % 3
    )
    frame["w"] = np.random.default_rng(seed).choice([0.5, 1, 2.25], n)
    options = {"multiway": True} | options
    return Tree(
        frame, "y", FEATURES, criterion=criterion, missing=missing, weight=weight, **options
    ), frame


@pytest.mark.parametrize(("seed", "case"), list(enumerate(CASES)))
def test_scores_against_brute_force(seed, case):
    criterion, missing, weight = case
    root, frame = rooted(seed, *case)
    for node in root.restart(max_depth=2).grow().walk():
        rows, ranked = frame.iloc[node.rows], {c.question.feature: c for c in node.ranking()}
        for name in FEATURES if node.summary.impurity else ():
            if name in LEVELS:
                ways = reference.fans(rows, name, criterion, missing, weight)
            else:
                ways = reference.splits(rows, name, criterion, missing, weight=weight)
            assert (name in ranked) == bool(ways)
            if ways:
                best, own = max(removed for removed, _ in ways), ranked[name]
                assert own.improve == approx(best, abs=1e-9)
                assert node.trial(own.question).improve == approx(best, abs=1e-9)
                assert own.sizes == approx([child.n for child in own.children])
            if ways and name in LEVELS:
                tied = [sorted(sizes) for removed, sizes in ways if removed > best - 1e-9]
                assert any(sorted(filter(None, own.sizes)) == approx(sizes) for sizes in tied)


@pytest.mark.parametrize(
    ("seed", "case"), list(enumerate(c for c in CASES if c[0] == "gain_ratio"))
)
def test_the_highest_ratio_wins_among_those_with_the_average_gain(seed, case):
    tree = rooted(seed, *case, n=120)[0].grow()
    for node in tree.walk():
        if node.question:
            n, scores = node.summary.n, {}
            for c in node.ranking():
                sizes = [s for s in (*c.sizes, n - sum(c.sizes)) if s > 1e-9]
                information = -sum(s / n * math.log2(s / n) for s in sizes)
                assert c.split_information == approx(information)
                scores[c.question] = c.improve / n, c.improve / n / information
            average = np.mean([gain for gain, _ in scores.values()])
            best = max(ratio for gain, ratio in scores.values() if gain >= average - 0.001)
            assert scores[node.question][1] == approx(best)


RULES = [
    {},
    {"min_samples_leaf": 3},
    {"min_cases": 2, "threshold_penalty": True},
    {"min_cases": 2, "threshold_penalty": True, "multiway": False},
    {"min_impurity_decrease": 0.01, "max_leaf_nodes": 12},
]


@pytest.mark.parametrize(("seed", "case"), list(enumerate(CASES)))
@pytest.mark.parametrize("turn", [0, 2])
def test_growth_the_ranking_and_a_laid_tree_agree(seed, case, turn):
    root, _ = rooted(seed + turn, *case, n=70, **RULES[(seed + turn) % len(RULES)])
    tree = root.grow()
    for node in tree.walk():
        if node.question:
            best = node.ranking()[0]
            assert (best.question, best.forbidden_by) == (node.question, None)
            assert node.trial(node.question).forbidden_by is None
            assert narration.tell_split(node, node).count("the best candidate:") == 1
            every = node.ranking(every=True)
            assert every[0].improve == approx(best.improve)
            assert len({c.question for c in every}) == len(every)
        else:
            assert node.stop not in (None, Stop.BELOW_AVERAGE, Stop.OUTGAINED)
            assert narration.verdict(node)
        assert tree.explain(node.path)
    laid, misfits = lay(root, structure_of(tree))
    assert (laid.to_rules(), misfits) == (tree.to_rules(), [])
    assert laid.importances().to_numpy() == approx(tree.importances().to_numpy())
    for _ in range(tree.depth):
        root = root.grow_level()
    assert structure_of(root) == structure_of(tree)


@pytest.mark.parametrize("case", CASES[::3])
def test_every_route_gives_one_answer(case):
    root, frame = rooted(5, *case, n=150)
    tree, rng = root.grow(), np.random.default_rng(0)
    new = frame.apply(lambda column: column.sample(frac=1, random_state=rng).array)
    assert_one_answer(tree, new, tree.predict(new).tolist())
    assert sklearn_script(tree, frame)["model"].criterion in ("gini", "entropy", "squared_error")


@pytest.fixture(params=["entropy", "squared_error"])
def gap(request):
    """No row under x = b has the level c."""
    frame = pd.DataFrame(
        {"x": [*"aaaaaabbbbb"], "z": [*"aabbccaaabb"], "y": [0] * 6 + [1, 1, 1, 2, 2]}
    )
    return Tree(frame, "y", multiway=True, criterion=request.param).grow()


def test_a_branch_without_rows_predicts_as_its_parent(gap):
    leaf, row = gap.node("R(3)"), {"x": "b", "z": "c"}
    says = 1.4 if gap.data.regression else 1
    assert (leaf.summary.n, leaf.stop, leaf.prediction) == (0, Stop.EMPTY, approx(says))
    assert_one_answer(gap, [row], [leaf.prediction])
    assert "5 training rows in the node above, as none came this way" in str(gap.follow(row))
    assert "z = c THEN y = 1" in gap.to_rules().splitlines()[3]
    assert "c: no rows" in gap.explain("R")
    assert "as its parent does" in narration.verdict(leaf)
    assert gap.to_svg().count('class="node"') == 6
    pieces = regions(gap, 0, 1, {}, 2)
    assert [r.prediction for r in pieces if r.node == leaf.id] == [approx(says)]
    if not gap.data.regression:
        assert gap.predict_proba(pd.DataFrame([row])).iloc[0].tolist() == [0, 0.6, 0.4]


def test_a_leaf_without_rows_has_nothing_to_split(gap):
    leaf = gap.node("R(3)")
    assert (leaf.ranking(), leaf.trials("z", 9), len(leaf.table())) == ([], [], 0)
    assert gap.candidates(leaf.path).empty
    for question in None, each_level(gap, "z"):
        with pytest.raises(TreestepError, match="no rows"):
            gap.split(leaf.path, question)


def test_a_rule_that_no_row_can_meet_is_left_out():
    frame = pd.DataFrame({"x": [*"aabbcc"], "y": [*"ppqqrr"]})
    tree = Tree(frame, "y", multiway=True).split("", Question("x", among=("a",))).grow()
    assert tree.n_leaves == 4
    assert tree.to_rules().count("IF") == 3


def test_blanks_join_a_level_that_has_rows():
    frame = pd.DataFrame({"x": [*"aabb", None], "y": [*"ppqqr"]})
    frame["x"] = pd.Categorical(frame["x"], ["a", "b", "c"], ordered=True)
    root = Tree(frame, "y", multiway=True)
    assert root.node().trial(each_level(root, "x")).sizes == (2, 3, 0)


def test_many_classes_on_a_large_table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(list("abcdefgh"), 20_000) for name in "uvw"})
    frame = frame[(frame.u != "a") | (frame.v != "a")].assign(y=lambda f: f.u + f.v)
    tree = Tree(frame, "y", algorithm="c4.5").grow()
    assert (tree.n_leaves, tree.train_score) == (64, 1)


def test_too_many_empty_leaves_are_refused(monkeypatch):
    monkeypatch.setattr(frontier, "MOST_EMPTY", 100)
    frame = pd.DataFrame({"x": [*"ab"] * 2, "y": [*"pq"] * 2})
    frame["x"] = pd.Categorical(frame["x"], [*"ab", *map(str, range(200))], ordered=True)
    with pytest.raises(TableError, match="202 levels of “x”"):
        Tree(frame, "y", algorithm="id3").grow()
