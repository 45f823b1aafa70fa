"""The weakest link's arithmetic, against scikit-learn's path and a calculator."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from treestep import Tree
from treestep.examples import load_example
from treestep.explain import weakest_link
from treestep.trees.branch_costs import branches


def test_cutting_the_weakest_link_again_and_again_gives_scikit_learns_alphas():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=[*"aby"])
    tree, alphas = Tree(frame, "y", ["a", "b"]).grow(), [0.0]
    while found := branches(tree):
        alphas.append(found[0].alpha)
        tree = tree.collapse(found[0].node.path)
    path = DecisionTreeRegressor().cost_complexity_pruning_path(frame[["a", "b"]], frame["y"])
    assert alphas == pytest.approx(path.ccp_alphas)


@pytest.mark.parametrize("cost", ["impurity", "errors"])
@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "id3"}, {"class_weight": "balanced"}, {"missing": "skip"}]
)
def test_a_calculator_gets_each_result(cost, options):
    tree = Tree(load_example("penguins"), "species", **options).grow()
    for branch in branches(tree, cost):
        for line in filter(lambda line: line.working, weakest_link.lines(branch)):
            typed = line.working.replace("×", "*").replace("−", "-")
            assert eval(typed) == pytest.approx(float(line.result), abs=1e-4), line


def test_iris_by_errors():
    tree = Tree(load_example("iris"), "species", max_depth=2).grow()
    assert weakest_link.as_text(tree, "errors").splitlines()[1:] == [
        "  As a leaf = 50/150 = 0.3333",
        "  With its 2 leaves = 6/150 = 0.0400",
        "  α = (50/150 − 6/150) / (2 − 1) = 0.2933",
    ]
