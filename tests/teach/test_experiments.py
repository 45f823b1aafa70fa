"""The experiments, each against a plain recomputation, and their pictures on odd tables."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import accuracy_score, r2_score
from sklearn.tree import DecisionTreeClassifier

import reference
from treestep import Tree, TreestepError
from treestep.examples import load_example
from treestep.session.work import Recipe, Work
from treestep.teach.experiments import averaging, greedy, rotation, sensitivity, variants
from treestep.teach.experiments.averaging_plot import forest_figure, score_figure
from treestep.teach.experiments.overlay import AGREEMENT, overlay
from treestep.teach.experiments.rotation_plot import rotation_figure
from treestep.teach.experiments.sensitivity import Add, Remove
from treestep.teach.experiments.sensitivity_plot import Click, Edited, wins_html
from treestep.teach.experiments.slices import Slice
from treestep.trees.optimal import impurity_left


def example(recipe):
    return Work.example(recipe).tree


def mixed(seed, n=60, **options):
    regression = seed % 2
    frame = reference.mixed_table(seed, n, classes=0 if regression else 3)
    return Tree(frame, "y", criterion="squared_error" if regression else "gini", **options)


def questions(tree):
    return [str(node.question) for node in Tree.walk(tree)]


def test_greed_loses_on_its_example_and_not_on_two_blocks():
    contest = greedy.contest(example(greedy.EXAMPLE))
    assert (impurity_left(contest.best), contest.best.train_score) == (0, 1)
    assert contest.greedy.train_score < 0.7
    assert "greed loses:" in contest.verdict
    assert "loses nothing" in greedy.contest(example(Recipe("blocks"))).verdict


def test_one_cut_does_best_on_the_diagonal_when_it_is_turned_straight():
    turned = rotation.rotate(example(Recipe("diagonal", noise=0.0)), "x1", "x2", (0, 20, 45))
    assert re.search(r"is (99\.\d|100)% at 45° and 7\d\.\d% at 0°", turned.first_cut)


def test_one_cut_becomes_a_staircase_as_in_scikit_learn():
    tree = example(rotation.EXAMPLE)
    turned = rotation.rotate(tree, "x1", "x2", (0, 45, 90))
    assert not turned.standardised
    z = tree.data.values[0] + 1j * tree.data.values[1]
    z = (z - z.mean()) * np.exp(1j * np.pi / 4)
    assert turned.trees[1].data.values == approx(np.array([z.real, z.imag]))
    peer = DecisionTreeClassifier(random_state=0).fit(np.c_[z.real, z.imag], tree.data.y)
    assert turned.leaves == [2, peer.get_n_leaves(), 2]
    assert turned.leaves[1] > 5


def test_columns_in_different_units_are_standardised_and_the_notes_say_so():
    tree = Tree(load_example("penguins"), "species", held_out=0.2)
    turned = rotation.rotate(tree, "body mass", "bill depth", (0,))
    values = turned.trees[0].data.values
    assert values.std(axis=1) == approx([1, 1])
    assert values.shape[1] <= len(tree.data.rows)
    assert "standardised" in turned.notes[0]


def test_a_numeric_target_gets_the_smallest_pruned_tree_that_explains_enough():
    tree = example(Recipe("mice"))
    (fitted,) = rotation.rotate(tree, "weight", "age", (0,)).trees
    whole = tree.grow()
    pruned = [whole.prune(alpha) for alpha in whole.pruning_path()["alpha"]]
    enough = [t.n_leaves for t in pruned if t.train_score >= 0.95 * whole.train_score]
    assert fitted.n_leaves == min(enough) < whole.n_leaves


def test_rotation_says_what_it_needs():
    with pytest.raises(TreestepError, match="this table has none"):
        rotation.numeric_columns(example(Recipe("tennis")))
    apart = pd.DataFrame({"a": [1, None], "b": [None, 1], "y": [0, 1]})
    with pytest.raises(TreestepError, match="value in both"):
        rotation.rotate(Tree(apart, "y"), "a", "b")


@pytest.mark.parametrize("seed", range(6))
def test_edits_give_the_tree_of_the_edited_table(seed):
    frame = mixed(seed).data.frame[["whole", "real", "y"]]
    tree = Tree(frame, "y", criterion=mixed(seed).settings.criterion)
    start = sensitivity.unchanged(tree, depth=4)
    change = start.then(Remove(3)).then(Add({"whole": 2, "real": 9.5}, 1)).then(Remove(7))
    edited = pd.concat([frame.drop([3, 7]), pd.DataFrame({"whole": [2], "real": [9.5], "y": [1]})])
    expected = Tree(edited, "y", **tree.options | {"max_depth": 4}).grow()
    assert questions(change.after) == questions(expected)
    old, new = start.before.predict(frame), expected.predict(frame)
    assert change.moved == approx(np.mean(np.abs(old - new) if seed % 2 else old != new))
    assert questions(change.undone().undone().undone().after) == questions(start.before)
    assert len(tree.data.y) == len(frame)


def test_a_point_is_one_of_those_that_a_row_counts_and_the_last_one_stays():
    counts = sensitivity.unchanged(example(Recipe("heart_counts")))
    assert counts.then(Remove(0)).after.data.total_weight == 302
    assert counts.resampled().after.data.total_weight == 303
    alone = sensitivity.unchanged(Tree(pd.DataFrame({"x": [1], "y": [0]}), "y"))
    with pytest.raises(TreestepError, match="last point"):
        alone.then(Remove(0))


def test_one_point_changes_the_root_of_the_example():
    start = sensitivity.unchanged(example(sensitivity.EXAMPLE))
    change = start.then(sensitivity.most_telling(start))
    assert change.moved == max(start.then(Remove(row)).moved for row in range(60))
    assert "has changed" in change.verdict
    with pytest.raises(TreestepError, match="no one alone"):
        sensitivity.most_telling(sensitivity.unchanged(example(Recipe("blocks", 40))))


def test_root_wins_are_those_of_tables_with_the_drawn_rows_written_out():
    tree, expected = mixed(0, held_out=0.2), Counter()
    for resample in variants.resamples(tree.data, 5, range(20)):
        times = resample.weight.astype(int)
        assert times.sum() == len(tree.data.rows)
        assert not times @ tree.data.held
        drawn = tree.data.frame.loc[np.arange(60).repeat(times)]
        expected[Tree(drawn, "y").candidates()["question"][0]] += 1
    wins = sensitivity.root_wins(tree, 20, seed=5)
    assert {f"{w.feature} {test}": n for w in wins for test, n in w.tests} == expected


def together(trees, frame):
    """The prediction of many trees, and the share that agree on it."""
    each = pd.DataFrame([tree.predict(frame) for tree in trees])
    if trees[0].data.regression:
        return each.mean().to_numpy(), np.zeros(len(frame))
    winner = each.mode().iloc[0]
    return winner.to_numpy(), (each == winner).mean().to_numpy()


@pytest.mark.parametrize("seed", range(4))
def test_forest_scores_are_those_of_the_vote_or_the_mean_on_held_out_rows(seed):
    forest = averaging.grow_forest(mixed(seed), 6)
    held = forest.single.data.frame[forest.single.data.held > 0]
    score = r2_score if seed % 2 else accuracy_score
    expected = [score(held["y"], together(forest.trees[:n], held)[0]) for n in range(1, 7)]
    assert forest.scores == approx(expected)
    assert forest.single_score == approx(score(held["y"], forest.single.predict(held)))


def test_held_out_rows_influence_no_tree():
    tree = mixed(1, held_out=0.3)
    frame = tree.data.frame.copy()
    frame.loc[tree.data.held > 0, ["real", "whole", "y"]] = 99
    spoiled = Tree(frame, "y", held_out=0.3, **tree.options)
    trees, others = (
        [f.single, *f.trees] for f in (averaging.grow_forest(t, 5) for t in (tree, spoiled))
    )
    assert list(map(questions, trees)) == list(map(questions, others))


@pytest.mark.parametrize("regression", [False, True])
def test_averaged_regions_are_exact_in_every_cell_of_the_grid_of_cuts(regression):
    frame = load_example("moons", 60, 0.4)
    frame["class"] = frame["class"].cat.codes + (frame["x1"] if regression else frame["x1"] > 1)
    tree = Tree(frame, "class", criterion="squared_error" if regression else "gini")
    trees = averaging.grow_forest(tree, 10).trees
    view = Slice.through(trees, "x1", "x2")
    patches = overlay(trees, [view.leaves(tree) for tree in trees])

    asked = [node.question for tree in trees for node in tree.walk() if node.question]
    cuts = [{q.at_most for q in asked if q.feature == name} for name in ("x1", "x2")]
    x, y = (grid.ravel() for grid in np.meshgrid(*([*some, 9] for some in cuts)))  # a corner a cell
    inside = np.array(
        [(p.x[0] < x) & (x <= p.x[1]) & (p.y[0] < y) & (y <= p.y[1]) for p in patches]
    )
    assert (inside.sum(axis=0) == 1).all()
    found = [patches[i] for i in inside.argmax(axis=0)]
    predicted, agreeing = together(trees, pd.DataFrame({"x1": x, "x2": y}))
    assert [patch.prediction for patch in found] == approx(predicted.tolist())
    bands = [sum(share >= least for least in AGREEMENT) - 1 for share in agreeing]
    assert [patch.agreement for patch in found] == bands


def test_crowded_cuts_move_to_lines_and_each_cell_shows_the_mean_at_its_middle():
    frame = load_example("moons", 200, 0.4).assign(**{"class": lambda f: f["x1"] * f["x2"]})
    trees = averaging.grow_forest(Tree(frame, "class", criterion="squared_error"), 5).trees
    view = Slice.through(trees, "x1", "x2")
    lines = [np.linspace(*span, 21) for span in view.plane.bounds]
    patches = overlay(trees, [view.leaves(tree) for tree in trees], finest=lines)
    x, y = (grid.ravel() for grid in np.meshgrid(*((a[1:] + a[:-1]) / 2 for a in lines)))
    shown = [
        p.prediction
        for a, b in zip(x, y, strict=True)
        for p in patches
        if p.x[0] < a <= p.x[1] and p.y[0] < b <= p.y[1]
    ]
    assert len(patches) <= 400
    assert shown == approx(together(trees, pd.DataFrame({"x1": x, "x2": y}))[0].tolist())


def test_averaging_beats_one_tree_on_its_example():
    forest = averaging.grow_forest(example(averaging.EXAMPLE))
    assert forest.scores[-1] > forest.single_score + 0.02


def test_large_tables_are_sampled_and_the_notes_say_so():
    tree = example(Recipe("blocks", 20_000))
    assert "1,000 training and 1,000 held-out rows" in averaging.grow_forest(tree, 2).notes[1]
    assert (
        "This uses a random 1,000 of 20,000 rows." in rotation.rotate(tree, "x1", "x2", (0,)).notes
    )


def test_a_click_removes_the_nearest_point_or_adds_one_where_it_falls():
    frame = pd.DataFrame({"a": [0, 10, 5], "b": [0, 10, 5], "y": list("pqp")})
    start = sensitivity.unchanged(Tree(frame, "y"))
    edited = Edited(start, Slice.through([start.before], "a", "b"))
    assert edited.removal(Click(385, 190, 400, 200)) == Remove(1)
    assert edited.addition(Click(200, 100, 400, 200), 1) == Add({"a": 5, "b": 5}, 1)
    with pytest.raises(TreestepError, match="no point there"):
        Edited(start.then(Remove(1)), edited.view).removal(Click(385, 190, 400, 200))


AXES = [("real", "whole"), ("day", "colour"), ("size", None), ("real", None), ("flag", "size")]
ODD = {
    "one class": {"a": [1, 2, 3, 4], "b": [4, 1, 2, 2], "y": [0] * 4},
    "constant": {"a": [1] * 4, "b": [0] * 4, "y": [0, 1] * 2},
    "huge": {"a": [-1e307, 1e307, 0, 1], "b": [1e307, 0, 2, 3], "y": [0, 1] * 2},
    "tiny": {"a": [0, 1e-300, 2e-300, 3e-300], "b": [3e-300, 0, 0, 1e-300], "y": [0, 1] * 2},
}


def draw_everything(tree, x, y):
    start = sensitivity.unchanged(tree)
    first = Edited(start, Slice.through([start.before], x, y))
    added = first.addition(Click(399, 1, 400, 200), first.targets[-1][1])
    change = start.resampled().then(added).then(Remove(int(tree.data.rows[0])))
    edited = Edited(change, Slice.through([change.before, change.after], x, y))
    assert edited.present[-1]
    forest = averaging.grow_forest(tree, 3)
    view = Slice.through([forest.single, *forest.trees], x, y)
    figures = [
        edited.figure(200),
        forest_figure(forest, 3, view, [view.leaves(t) for t in forest.trees]),
        score_figure(forest, 3),
        rotation_figure(rotation.rotate(tree, *rotation.numeric_columns(tree)[:2], (0, 45))),
    ]
    assert all(figure.to_json() and figure.data for figure in figures)
    assert greedy.contest(tree).verdict


@pytest.mark.parametrize("seed", range(10))
def test_every_kind_of_axis_draws(seed):
    options = {"missing": "skip", "held_out": 0.2} if seed % 3 == 0 else {}
    draw_everything(mixed(seed, **options), *AXES[seed // 2])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
@pytest.mark.parametrize("name", ODD)
def test_odd_tables_draw(name, criterion):
    draw_everything(Tree(pd.DataFrame(ODD[name]), "y", criterion=criterion), "a", "b")


def test_the_tally_keeps_users_text_as_text():
    html = wins_html(
        [sensitivity.Wins("<b>", 3, [("= R&D", 3)]), sensitivity.Wins(None, 1, [("", 1)])]
    )
    assert all(text in html for text in ("&lt;b&gt;", "= R&amp;D", "75.0%", "No split"))
