"""`Tree` and `predict` take whatever holds rows, and refuse options that they lack."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from treestep import TableError, Tree, TreestepError, depth_curve, read_table
from treestep.examples import load_example
from treestep.trees.structure import structure_of

IRIS = load_example("iris")
X, Y = IRIS.drop(columns="species").to_numpy(), IRIS.species.to_numpy(str)
GROWN = Tree(IRIS, "species").grow()


@pytest.mark.parametrize(
    "convert", [pl.from_pandas, pa.table, dict, lambda frame: frame.to_dict("records")]
)
def test_other_tables_with_names_give_the_same_tree(convert):
    frame = load_example("penguins")
    expected, tree = Tree(frame, "species").grow(), Tree(convert(frame), "species").grow()
    assert structure_of(tree) == structure_of(expected)
    assert tree.predict_proba(convert(frame))[expected.classes].equals(
        expected.predict_proba(frame)
    )


@pytest.mark.parametrize("convert", [np.array, np.ndarray.tolist, sparse.csr_matrix, np.ma.array])
@pytest.mark.parametrize("column", [np.array, tuple, pl.Series, pd.Categorical, np.vstack])
def test_arrays_go_by_place(convert, column):
    tree = Tree(convert(X), column(Y)).grow()
    assert (tree.features, tree.data.target) == (["x0", "x1", "x2", "x3"], "y")
    assert str(tree.node().question) == "x2 ≤ 2.45"
    assert tree.predict(convert(X)).tolist() == GROWN.predict(convert(X)).tolist() == Y.tolist()
    assert str(GROWN.follow(X[70])) == str(GROWN.follow(IRIS.iloc[70]))


@pytest.mark.parametrize("target", [4, -1, "4", "x4"])
def test_the_target_may_be_a_column_of_the_array(target):
    whole = IRIS.to_numpy()
    tree = Tree(whole, target, features=[2, 3]).grow()
    expected = Tree(IRIS, "species", ["petal length", "petal width"]).grow().predict(IRIS)
    for rows in whole, X, X[:, 2:]:
        assert tree.predict(rows).tolist() == expected.tolist()


def test_values_are_matched_by_place_and_not_by_index():
    shuffled = IRIS.sample(frac=1, random_state=0)
    tree = Tree(shuffled.iloc[:, :4], shuffled.species.reset_index(drop=True), weight=[2] * 150)
    assert (tree.data.target, tree.node().summary.n) == ("species", 300)
    assert tree.grow().n_leaves == GROWN.n_leaves
    assert depth_curve(X, Y, range(1, 3)).equals(depth_curve(IRIS, "species", range(1, 3)))


def test_an_array_is_read_as_the_table_was():
    table = read_table(b"x,y\n1,a\n2,a\n3,a\n9,b\n-200,b\n", missing=["-200"])
    assert Tree(table, "y").grow().predict(np.array([[-200], [-100]])).tolist() == ["b", "a"]


def test_a_tree_does_not_change_with_its_array():
    values = X.copy()
    root = Tree(values, Y)
    values[:] = 0
    assert root.grow().predict(root.data.frame).tolist() == Y.tolist()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: GROWN.predict(X[:, :3]), "3 columns, and the tree has 4 features"),
        (lambda: GROWN.predict(X[0]), "one dimension"),
        (lambda: GROWN.predict([1, 2, 3, 4]), "one dimension"),
        (lambda: GROWN.predict(X[None]), "convert to one"),
        (lambda: GROWN.predict(None), "convert to one"),
        (lambda: Tree("iris.csv", "species"), "this str does not"),
        (lambda: Tree(X, Y[:10]), "150 rows, but y has 10"),
        (lambda: Tree(X, X), "one column, not 4"),
        (lambda: Tree(X, 9), "no column “9”"),
        (lambda: Tree(X, Y, [3, 2]).predict(X[:, :2]), "another order"),
    ],
)
def test_what_cannot_be_matched_is_refused(call, cause):
    with pytest.raises(TableError, match=cause):
        call()


def test_log_loss_is_entropy():
    assert Tree(X, Y, criterion="log_loss").options == Tree(X, Y, criterion="entropy").options
    assert GROWN.restart(criterion="log_loss").options["criterion"] == "entropy"


def test_an_option_that_we_lack_is_refused_with_those_that_we_have():
    with pytest.raises(TreestepError, match=r"no option “max_features”.* max_depth, .* held_out"):
        Tree(X, Y, max_features=2)
    with pytest.raises(TreestepError, match="Did you mean max_depth"):
        GROWN.restart(maxdepth=2)
    with pytest.raises(TreestepError, match="Growth is not random"):
        depth_curve(X, Y, random_state=0)
    with pytest.raises(TreestepError, match=r"one of gini, .* not 'poisson'"):
        Tree(X, Y, criterion="poisson")
