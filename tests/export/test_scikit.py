"""The scikit-learn script runs, and agrees with the tree where nothing that it names applies."""

import numpy as np
import pandas as pd
import pytest

from treestep import Tree, TreestepError
from treestep.examples import EXAMPLES
from treestep.export.scikit import to_parquet, to_sklearn
from treestep.session.work import Recipe, Work


def run(tree, frame):
    namespace = {"frame": frame}
    exec(tree.to_sklearn(), namespace)
    return namespace


def run_on_file(tree, folder):
    (folder / "table.parquet").write_bytes(to_parquet(tree))
    namespace = {}
    exec(to_sklearn(tree, str(folder / "table.parquet")), namespace)
    return namespace


@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": 3, "criterion": "entropy"},
        {"min_samples_leaf": 15, "held_out": 0.3},
        {"min_samples_leaf": 0.1, "held_out": 0.3},
        {"max_leaf_nodes": 6, "weight": "w"},
        {"max_depth": 3, "weight": "w", "held_out": 0.25},
        {"criterion": "squared_error", "ccp_alpha": 0.05, "min_samples_split": 30},
        {"max_depth": 0},
        {"min_samples_leaf": 1.0},
    ],
    ids=str,
)
def test_the_same_settings_give_the_same_tree(options, tmp_path):
    rng, n = np.random.default_rng(1), 400
    rank, day, x = rng.integers(0, 3, n), rng.integers(0, 300, n), rng.integers(0, 999, n) / 8
    signal = rank + day / 100 + x / 40 + rng.normal(size=n)
    frame = pd.DataFrame(
        {
            'x "1"\\': x,
            "size": pd.Categorical.from_codes(rank, ["small", "medium", "large"], ordered=True),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, unit="D"),
            "y": signal if options.get("criterion") == "squared_error" else (signal > 4) / 2,
            "w": rng.integers(0, 5, n),
        }
    )
    frame.loc[:9, "y"] = np.nan
    tree = Tree(frame, "y", frame.columns[:3], **{"criterion": "gini"} | options).grow()
    for ran in run(tree, frame), run_on_file(tree, tmp_path):
        train = ran["train"]
        assert np.flatnonzero(train).tolist() == tree.data.rows.tolist()
        assert ran["model"].get_n_leaves() == tree.n_leaves
        theirs = ran["model"].predict(ran["X"][train]).astype(float)
        assert theirs == pytest.approx(tree.predict(frame[train]))


@pytest.mark.parametrize("key", EXAMPLES)
def test_it_runs_on_every_example(key, tmp_path):
    tree = Work.example(Recipe(key)).tree
    ran = run_on_file(tree, tmp_path)
    assert ran["model"].tree_.weighted_n_node_samples[0] == tree.node().summary.n


def test_it_runs_on_awkward_columns_and_says_what_differs(tmp_path):
    frame = pd.DataFrame(
        {
            "huge\n": [1e300, -1e300, 0, np.nan],
            "k": ["a'", 'b"', None, "c\\"],
            "flag": [True, False, True, False],
            "grade": pd.Categorical([3, 1, None, 2], [3, 2, 1], ordered=True),
            "when": pd.to_datetime(["1500-01-01", None, "2024-01-01", "3000-01-01"]),
            "y": pd.Categorical([True, False, None, True]),
        }
    )
    tree = Tree(frame, "y", missing="skip")
    for ran in run(tree, frame), run_on_file(tree, tmp_path):
        assert ran["X"]["grade"].fillna(-1).tolist() == [0, 2, -1, 1]
        assert ran["model"].score(ran["X"][ran["train"]], ran["y"][ran["train"]]) == 1
    for reason in "Ties", "Categories", "float32", "Zero gain", "Blanks", "only a root":
        assert reason in tree.to_sklearn()
    assert "Categories" not in Tree(frame, "y", ["grade"]).to_sklearn()


def test_no_features_is_refused():
    with pytest.raises(TreestepError, match="at least one feature"):
        Tree(pd.DataFrame({"y": [0, 1]}), "y").to_sklearn()
