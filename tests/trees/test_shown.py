"""What users see of a tree: its methods, the order of its classes and the digits of its means."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reference
from treestep import Tree
from treestep.draw import palette
from treestep.explain import narration, phrases
from treestep.teach.experiments.averaging import grow_forest
from treestep.trees.structure import structure_of

ORDER = ["low", "medium", "high"]


def test_the_public_tree_shows_only_what_the_manual_names():
    manual = (Path(__file__).resolve().parents[2] / "docs" / "library.md").read_text("utf-8")
    public = [name for name in dir(Tree) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", manual)] == []


@pytest.mark.parametrize("ordered", [True, False])
def test_classes_are_shown_in_the_order_of_their_categories(ordered):
    y = pd.Categorical(["high"] * 3 + ["low"] + ["medium"] * 2, ["none", *ORDER], ordered)
    frame = pd.DataFrame({"x": [3, 3, 3, 1, 2, 2], "y": y})
    tree = Tree(frame, "y").grow()
    assert tree.classes == list(tree.predict_proba(frame)) == list(tree.confusion()) == ORDER
    assert tree.node().summary.value == (1, 2, 3)
    assert tree.predict_proba(frame).idxmax(axis=1).tolist() == tree.predict(frame).tolist() == [*y]
    assert "3 rows (1 low, 2 medium)" in tree.explain()
    assert (
        f'"{palette.colour(0)}">{palette.glyph(0)}</font><font point-size="14"><b> low'
        in tree.to_dot()
    )


def test_a_tied_majority_still_goes_to_the_first_class_in_sorted_order():
    tree = Tree(pd.DataFrame({"x": [1] * 3, "y": pd.Categorical(ORDER, ORDER, True)}), "y")
    assert tree.node().prediction == "high"
    assert "sorted order" in narration.verdict(tree.node())
    assert "sorted order" in str(tree.follow({}))


def test_a_narrow_majority_is_not_called_a_tie():
    frame = pd.DataFrame({"x": [1, 1], "y": ["a", "b"], "n": [1e10, 1e10 + 1]})
    tree = Tree(frame, "y", ["x"], weight="n")
    assert tree.node().prediction == "b"
    assert "tie" not in narration.verdict(tree.node()) + str(tree.follow({}))


@pytest.mark.parametrize("seed", range(10))
def test_the_order_changes_no_tree_held_out_row_fold_or_vote(seed):
    frame = reference.mixed_table(seed, 90, classes=2 + seed % 2)
    frame["many"] = np.random.default_rng(seed).choice([f"k{i}" for i in range(20)], 90)
    words = np.array(ORDER)[frame.pop("y")]

    def outcome(y):
        tree = Tree(frame.assign(y=y), "y", list(frame), held_out=0.3, max_depth=4).grow()
        seen = structure_of(tree), tree.predict(frame).tolist(), tree.node().rows.tolist()
        return *seen, tree.cross_validate().test.tolist(), grow_forest(tree, 4).scores

    assert outcome(pd.Categorical(words, ORDER[1::-1] + ORDER[2:])) == outcome(words)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_changes_no_step_of_pruning(seed):
    frame = reference.mixed_table(seed, 90, classes=3)
    words = np.array(ORDER)[frame.pop("y")]

    def path(y):
        tree = Tree(frame.assign(y=y), "y", list(frame), criterion="entropy")
        return tree.grow().pruning_path()

    assert path(pd.Categorical(words, ORDER)).equals(path(words))


def regression(y):
    frame = pd.DataFrame({"x": range(len(y)), "y": y})
    return Tree(frame, "y", ["x"], criterion="squared_error").grow()


def test_small_means_beside_large_ones_keep_their_digits():
    tree = regression([0.005, 0.02, 0.3, 62, 6654])
    means = ["0.005", "0.02", "0.3", "62", "6,654"]
    assert re.findall(r"y = (\S+)", tree.to_rules()) == means
    assert all(f"<b>y: {mean}</b>" in tree.to_dot() for mean in means)
    assert "y = 0.005." in str(tree.follow({"x": 0}))
    assert "value = 0.0002<" in regression([0.0002, 0.0004, 5]).to_dot(sklearn=True)


@pytest.mark.parametrize("seed", range(40))
def test_means_that_differ_are_shown_to_differ_in_their_order(seed):
    rng = np.random.default_rng(seed)
    y = rng.normal(size=12) * 10.0 ** rng.integers(-[3, 9, 40][seed % 3], [4, 20][seed % 2], 12)
    tree = regression(np.concatenate([y, y[:4] * (1 + 1e-6), np.nextafter(y[:2], 0), [0]]))
    leaves = sorted({leaf.prediction: leaf for leaf in tree.leaves()}.items())
    shown = [float(phrases.prediction(leaf).replace(",", "")) for _, leaf in leaves]
    assert (np.diff(shown) > 0).all()
    assert np.sign(shown).tolist() == np.sign([mean for mean, _ in leaves]).tolist()


def test_the_rounding_of_a_sum_is_not_shown_as_a_mean():
    tree = Tree(pd.DataFrame({"y": [0.1, 0.2, -0.3]}), "y", criterion="squared_error")
    assert phrases.prediction(tree.node()) == "0.000"
