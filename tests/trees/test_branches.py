"""Questions with more than two branches, in every part of the engine."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
from routes import assert_one_answer
from screens import tour
from treestep import Question, Stop, Tree, TreestepError
from treestep.draw import diagram
from treestep.examples import load_example
from treestep.session.steps import GrowFully, Split
from treestep.session.work import Recipe, Work
from treestep.trees.regions import regions
from treestep.trees.structure import lay, structure_of

OUTLOOK = Question("outlook", branches=(("sunny",), ("overcast",), ("rain",)))
HUMIDITY, WINDY = Question("humidity", among=("high",)), Question("windy", among=("yes",))
ID3 = [OUTLOOK, HUMIDITY, None, None, None, WINDY, None, None]


@pytest.fixture
def tennis():
    tree, misfits = lay(Tree(load_example("tennis"), "play", criterion="entropy"), ID3)
    assert misfits == []
    return tree


def test_the_textbook_tree(tennis):
    assert [leaf.path for leaf in tennis.leaves()] == ["(1)L", "(1)R", "(2)", "(3)L", "(3)R"]
    assert [child.reached_by for child in tennis.node().children] == ["sunny", "overcast", "rain"]
    assert (tennis.depth, tennis.n_leaves, tennis.train_score) == (2, 5, 1)
    assert tennis.node().trial(OUTLOOK).gain == approx(0.2467, abs=5e-5)
    assert tennis.importances()["outlook"] == approx(0.2467 / 0.9403, abs=1e-4)
    assert "(5/14) × 0.971 + (4/14) × 0.000 + (5/14) × 0.971 = 0.694" in tennis.explain()
    assert structure_of(tennis.restart().split("", OUTLOOK).grow()) == structure_of(tennis)


@pytest.mark.parametrize("path", ["L", "(0)", "(4)", "(01)", "(1", "1", "(1)(1)", "(2)L", "(1)\n"])
def test_a_path_has_one_spelling(tennis, path):
    with pytest.raises(TreestepError, match="no node"):
        tennis.node(path)


def test_rules_picture_and_route(tennis):
    assert tennis.to_rules().splitlines()[1:3] == [
        "IF outlook = sunny AND humidity = normal THEN play = yes  [2 of 2 training rows]",
        "IF outlook = overcast THEN play = yes  [4 of 4 training rows]",
    ]
    svg = tennis.to_svg("(3)L")
    assert (svg.count('class="node"'), svg.count('class="edge"')) == (8, 7)
    assert re.findall("sunny|overcast|rain", svg) == ["sunny", "overcast", "rain"]
    route = tennis.follow({"outlook": "rain", "humidity": "high", "windy": "no"})
    assert ([turn.answer for turn in route.turns], route.path) == (["rain", "no"], "(3)R")
    route = tennis.follow({"outlook": "fog", "humidity": "high", "windy": "no"})
    assert "goes to sunny: the largest children are equal" in str(route.turns[0])


def test_pruning_pays_for_each_leaf(tennis):
    path = tennis.pruning_path()
    assert path.n_leaves.tolist() == [5, 1]
    assert path.alpha[1] == approx(0.9403 / 4, abs=1e-4)
    assert [tennis.prune(alpha).n_leaves for alpha in (0.23, 0.24)] == [5, 1]
    assert (tennis.top(1).n_leaves, tennis.collapse("(3)").n_leaves) == (3, 4)


def test_a_budget_counts_every_new_leaf(tennis):
    assert tennis.restart(max_leaf_nodes=4).split("", OUTLOOK).grow().n_leaves == 4
    with pytest.raises(TreestepError, match=Stop.MAX_LEAF_NODES):
        tennis.restart(max_leaf_nodes=2).split("", OUTLOOK)


@pytest.mark.parametrize(
    ("path", "branches", "cause"),
    [
        ("", [("sunny",), ("rain",)], "every level here needs a branch"),
        ("(1)", OUTLOOK.branches, "two branches need rows"),
        ("", [("sunny",), ("sunny", "rain"), ("overcast",)], "only one branch"),
        ("", [("sunny", "rain", "overcast")], "two or more sets"),
        ("", ["sunny", "rain", "overcast"], "two or more sets"),
        ("", [*OUTLOOK.branches, ("fog",)], "no level “fog”"),
    ],
)
def test_a_bad_question_is_refused(tennis, path, branches, cause):
    with pytest.raises(TreestepError, match=cause):
        tennis.split(path, Question("outlook", branches=tuple(branches)))


def branched(seed):
    """A tree in which most questions have a branch for each level, and its table."""
    frame = reference.mixed_table(seed, 200, classes=seed % 2 * 3)
    frame["shape"] = np.random.default_rng(seed).choice(["<b>", "it's", "c\\", 'd"', None], 200)
    criterion, missing = ("squared_error", "gini")[seed % 2], ("skip", "best_side")[seed // 2 % 2]
    features = ["shape", "size", "colour", "real"]
    tree = Tree(frame, "y", features, criterion=criterion, missing=missing, max_depth=4)
    for name in features[:3]:
        for leaf in tree.leaves():
            levels = frame[name].iloc[leaf.rows].dropna().unique()
            if len(levels) > 1 and leaf.summary.impurity:
                tree = tree.split(leaf.path, Question(name, branches=tuple((x,) for x in levels)))
    return tree.grow(), frame


def walked(tree, row):
    """The node at which a row ends, from the questions alone."""
    node = tree.node()
    while question := node.question:
        x, largest = row[question.feature], max(node.children, key=lambda child: child.summary.n)
        if pd.isna(x) and question.blanks == "stay":
            break
        if pd.isna(x):
            way = {"yes": 0, "no": 1}.get(question.blanks, question.blanks)
        elif question.sets:
            way = next((i for i, levels in enumerate(question.sets) if x in levels), None)
        else:
            way = int(question.asks_if_missing or x > question.at_most)
        node = largest if way is None else node.children[way]
    return node


@pytest.mark.parametrize("seed", range(8))
def test_every_route_gives_one_answer(seed):
    tree, frame = branched(seed)
    rng = np.random.default_rng(seed)
    new = frame.apply(lambda column: column.sample(frac=1, random_state=rng).array)
    new.loc[::9, "shape"] = "new"
    assert_one_answer(tree, new, [walked(tree, row).prediction for _, row in new.iterrows()])
    laid, misfits = lay(tree.restart(), structure_of(tree))
    assert (laid.to_rules(), misfits) == (tree.to_rules(), [])

    data = tree.data
    x, y = data.column("shape"), data.column("size")
    held = {data.column("real"): 0.1, data.column("colour"): 0}
    pieces = [piece for piece in regions(tree, x, y, held, tree.depth) if piece.is_leaf]
    points = frame.assign(real=0.1, colour=data.feature("colour").levels[0])
    for (_, row), a, b in zip(points.iterrows(), data.values[x], data.values[y], strict=True):
        inside = [r.node for r in pieces if r.x[0] < a <= r.x[1] and r.y[0] < b <= r.y[1]]
        assert inside == ([] if np.isnan(a + b) else [walked(tree, row).id])


@pytest.mark.parametrize("seed", range(8))
def test_scores_and_the_branch_for_blanks_against_brute_force(seed):
    tree, frame = branched(seed)
    options = tree.options

    def cost(rows):
        return len(rows) * reference.impurity([(y, 1) for y in rows.y], options["criterion"])

    for node in tree.walk():
        if node.question and node.question.branches:
            rows = frame.iloc[node.rows]
            x = rows[node.question.feature]
            ways = [None] if options["missing"] == "skip" else node.question.branches
            after = min(
                sum(cost(rows[x.isin(s) | (x.isna() & (s == way))]) for s in node.question.branches)
                for way in ways
            )
            before = cost(rows[x.notna()] if ways == [None] else rows)
            assert node.trial(node.question).improve == approx(before - after, abs=1e-9)

    path = tree.pruning_path()
    for (alpha, leaves), (following, _) in pairwise(zip(path.alpha, path.n_leaves, strict=True)):
        if following > alpha + 1e-9:
            assert tree.prune((alpha + following) / 2).n_leaves == leaves


def test_more_branches_than_a_byte_can_count():
    days = [f"day {i}" for i in range(300)]
    frame = pd.DataFrame({"day": [*days, *days, None], "x": [0] * 300 + [1] * 301})
    frame["y"] = [*range(300), *range(1, 301), 200.5]
    each_day = Question("day", branches=tuple((day,) for day in days))
    tree = Tree(frame, "y", ["day", "x"], criterion="squared_error").split("", each_day)
    assert (tree.node().question.blanks, tree.node("(300)").rows.tolist()) == (200, [299, 599])
    tree = tree.grow()
    assert_one_answer(tree, frame[:300], list(range(300)))
    assert "+ 2 below" in diagram.to_dot(tree, "(7)L")


def test_every_page_shows_it():
    tour(Work.example(Recipe("tennis")).do(Split("", OUTLOOK)).do(GrowFully()))
