"""A tree's structure, read off it and laid on its own table or on another."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
from treestep import Question, Stop, Tree, TreestepError
from treestep.examples import load_example
from treestep.trees.structure import lay, structure_of

LIMITS = {
    "missing": "skip",
    "max_depth": 5,
    "min_samples_leaf": 3,
    "min_weight_fraction_leaf": 0.02,
    "max_leaf_nodes": 12,
    "held_out": 0.25,
    "weight": "w",
}


def facts(tree):
    return [(n.path, n.question, n.summary, n.rows.tolist()) for n in tree.walk()]


def by_hand(root, structure):
    """One split at a time. Gives the tree, and the paths that refused their question."""
    tree, refused, paths = root, [], [""]
    for question in structure:
        path = paths.pop()
        if question and path is not None:
            try:
                tree = tree.split(path, question)
            except TreestepError:
                refused.append(path)
                path = None
        if question:
            paths += [None, None] if path is None else [path + "R", path + "L"]
    return tree, refused


@pytest.mark.parametrize("seed", range(30))
def test_its_own_structure_gives_the_identical_tree(seed):
    rng = np.random.default_rng(seed)
    criterion = ("gini", "entropy", "squared_error")[seed % 3]
    frame = reference.mixed_table(seed, 120, classes=0 if criterion == "squared_error" else 3)
    features, frame["w"] = list(frame.columns[:-1]), rng.uniform(0.1, 3, 120)
    options = {name: value for name, value in LIMITS.items() if rng.random() < 0.3}
    root = Tree(frame, "y", features, criterion=criterion, **options)
    tree = root.split("", Question("flag", among=("True",))).grow()
    laid, misfits = lay(root, structure_of(tree))
    assert (facts(laid), misfits) == (facts(tree), [])
    assert laid.predict(frame).tolist() == tree.predict(frame).tolist()
    assert laid.importances().tolist() == approx(tree.importances().tolist(), rel=1e-12)
    assert laid.held_out_score == tree.held_out_score


@pytest.mark.parametrize("seed", range(10))
def test_on_other_rows_it_is_taken_as_splits_by_hand_are(seed):
    frame = reference.mixed_table(seed, 300, classes=3).drop(columns="colour")
    features = list(frame.columns[:-1])
    structure = structure_of(Tree(frame[:150], "y", features).grow())
    root = Tree(
        frame[150:], "y", features, min_samples_leaf=2, missing=["skip", "best_side"][seed % 2]
    )
    laid, misfits = lay(root, structure)
    expected, refused = by_hand(root, structure)
    assert facts(laid) == facts(expected)
    assert [misfit.path for misfit in misfits] == refused != []


def test_what_no_longer_fits_is_reported_with_its_reason():
    frame = load_example("penguins")
    island, wings = Question("island", among=("Dream", "Atlantis")), Question("wings", 2)
    heavy, light = Question("body mass", 9000), Question("body mass", 2800)
    structure = [island, heavy, wings, None, None, None, light, None, None]
    tree, misfits = lay(Tree(frame, "species", min_samples_leaf=5), structure)
    assert [str(node.question) for node in tree.walk()] == ["island = Dream", "None", "None"]
    assert [(m.path, m.question) for m in misfits] == [("L", heavy), ("R", light)]
    assert "splits nothing" in str(misfits[0].reason)

    _, [misfit] = lay(Tree(frame, "species"), [wings, None, None])
    assert "“wings” is not one of the tree's features" in str(misfit.reason)
    _, [misfit] = lay(Tree(frame, "species", max_depth=0), [island, None, None])
    assert misfit.reason.stop is Stop.MAX_DEPTH


def test_a_branch_can_be_moved_and_the_rest_of_the_tree_stays():
    tree = Tree(load_example("penguins"), "species").grow()
    again, misfits = lay(tree.collapse("L"), structure_of(tree, "L"), "L")
    assert (facts(again), misfits) == (facts(tree), [])
    assert lay(tree, [None], "R")[0].n_leaves == tree.collapse("R").n_leaves


@pytest.mark.parametrize("structure", [[], [None, None], [Question("x", 1), None]], ids=str)
def test_a_structure_that_is_no_tree_is_refused(structure):
    with pytest.raises(TreestepError, match="The structure"):
        lay(Tree(pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}), "y"), structure)


@pytest.mark.parametrize(
    ("y", "nodes", "depth"), [(np.arange(2001) % 2, 4001, 2000), (np.arange(2**16), 2**17 - 1, 16)]
)
def test_very_deep_and_very_large_trees(y, nodes, depth):
    frame = pd.DataFrame({"x": np.arange(len(y)), "y": y})
    root = Tree(frame, "y", ["x"], criterion="squared_error")
    structure = structure_of(root.grow())
    laid, misfits = lay(root, structure)
    assert (len(structure), laid.depth, misfits) == (nodes, depth, [])
    assert (laid.predict(frame) == y).all()
