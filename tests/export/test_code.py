"""Exported Python, and SQL run in SQLite, predict exactly as the tree does."""

import re
import sqlite3

import numpy as np
import pandas as pd
import pytest

from routes import by_python, by_sql
from treestep import Question, Tree

AWKWARD = ["<=50K", "R&D", 'a"b', "c\\", "it's", "$x$", "=1+1", "東京", "two\nlines", '"""', "--;"]
NAMES = ["if", "row", "None", "select", "a b", "a_b", "1st", 'q"\\', "new\nline", "ﬁ", "fi", "%s"]


def assert_exports_agree(tree, frame):
    expected = tree.predict(frame).tolist()
    assert by_python(tree, frame) == expected
    assert by_sql(tree, frame) == expected


def mixed_table(rng, n, blanks, n_levels):
    start = pd.Timestamp("1969-11-01")
    sizes = ["low", "mid", "high", "top", "beyond"]
    columns = [
        rng.normal(size=n),
        rng.integers(0, 30, n) / 10,
        pd.array(rng.integers(-5, 5, n), dtype="Int64"),
        rng.choice(AWKWARD[:n_levels], n),
        pd.Categorical(rng.choice(sizes[: n_levels // 2], n), sizes[: n_levels // 2], True),
        start + pd.to_timedelta(rng.integers(0, 120, n), unit="D"),
        start + pd.to_timedelta(rng.integers(0, 50, n) * 250, unit="ms"),
        pd.array(rng.random(n) < 0.5, dtype="boolean"),
        pd.Categorical(rng.integers(0, n_levels, n)),
        rng.choice(["nan", "None", "", "x"], n),
        rng.normal(size=n).astype(np.float32),
        rng.normal(size=n) * 10.0 ** rng.integers(-300, 300, n),
    ]
    frame = pd.DataFrame(dict(zip(NAMES, columns, strict=True)))
    return frame.mask(rng.random(frame.shape) < blanks)


@pytest.mark.parametrize("missing", ["best_side", "skip"])
@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
@pytest.mark.parametrize("seed", range(6))
def test_mixed_tables_with_blanks_unseen_levels_and_awkward_names(seed, criterion, missing):
    rng = np.random.default_rng(seed)
    n = [40, 400][seed % 2]
    frame = mixed_table(rng, n, [0, 0.05, 0.3][seed % 3], 8)
    frame['the "y"'] = rng.choice(AWKWARD, n) if criterion == "gini" else rng.normal(size=n)
    tree = Tree(frame, 'the "y"', criterion=criterion, missing=missing).grow()
    assert tree.n_leaves > 5
    assert_exports_agree(tree, frame)
    assert_exports_agree(tree, mixed_table(rng, 600, 0.1, 11))


def test_thresholds_hold_to_the_last_bit():
    rng = np.random.default_rng(0)
    wide = rng.normal(size=600) * 10.0 ** rng.integers(-320, 308, 600)
    x = np.unique([*wide, *rng.normal(size=600), *rng.random(3000).round(6), 0.2, 0.4, 5e-324])
    tree = Tree(
        pd.DataFrame({"x": x, "y": rng.normal(size=len(x))}), "y", criterion="squared_error"
    )
    tree = tree.grow()
    t = np.array([node.question.at_most for node in tree.walk() if node.question])
    near = [*t, *np.nextafter(t, np.inf), *np.nextafter(t, -np.inf), np.inf, -np.inf]
    assert_exports_agree(tree, pd.DataFrame({"x": near}))


def test_a_threshold_is_written_as_it_is_shown():
    tree = Tree(pd.DataFrame({"x": [0.2, 0.4], "y": [0, 1]}), "y").grow()
    assert "x <= 0.3:\n        return 0\n    return 1\n" in tree.to_python()
    assert 't."x" <= 0.3 ' in tree.to_sql()
    assert tree.to_rules().startswith("IF x ≤ 0.3 THEN y = 0")


def test_whole_numbers_past_float64_round_as_in_the_tree():
    tree = Tree(pd.DataFrame({"x": [2**53, 2**53 + 2], "y": [True, False]}), "y").grow()
    assert_exports_agree(tree, pd.DataFrame({"x": 2**53 + np.arange(-2, 5)}))


def test_dates_as_text_and_with_a_zone():
    days = pd.to_datetime(["2024-01-01", "2024-01-02"])
    tree = Tree(pd.DataFrame({"day": days, "y": ["a", "b"]}), "y").grow()
    for texts in ["2024-01-01", "2024-01-02"], ["2024-01-01 00:00:00", "2024-01-01 00:00:01"]:
        assert_exports_agree(tree, pd.DataFrame({"day": texts}))
    zoned = pd.DataFrame(
        {"day": pd.to_datetime(["2024-01-01 01:00+01:00", "2024-01-01 01:01+01:00"])}
    )
    assert by_python(tree, zoned) == ["a", "b"]


def test_levels_that_are_numbers_match_whatever_their_type():
    tree = Tree(pd.DataFrame({"k": pd.Categorical([1, 2, 3]), "y": [*"aba"]}), "y").grow()
    assert_exports_agree(tree, pd.DataFrame({"k": [1.0, 2.0, np.nan, 7.5]}))


@pytest.mark.parametrize("missing", ["best_side", "skip"])
@pytest.mark.parametrize("turn", ["L", "R"])
def test_a_tree_2000_levels_deep_runs_and_stays_small(turn, missing):
    x = np.arange(2001.0)
    # The heaviest row is peeled off first: the lowest, or the highest.
    weight = 1 + (x if turn == "L" else -x) / 1e4
    frame = pd.DataFrame({"x": x, "y": x % 2, "w": weight})
    tree = Tree(frame, "y", weight="w", missing=missing).grow()
    assert tree.depth == 2000
    assert_exports_agree(tree, pd.DataFrame({"x": [*x[::7], 2000, np.nan]}))
    assert max(map(len, [tree.to_python(), tree.to_sql(), tree.to_rules()])) < 300_000


@pytest.mark.parametrize("missing", ["best_side", "skip"])
def test_a_balanced_tree_nests_no_deeper_than_sqlite_can_parse(missing):
    x = np.arange(2.0**12)
    frame = pd.DataFrame({"x": x, "y": x})
    tree = Tree(frame, "y", criterion="squared_error", missing=missing).grow()
    assert_exports_agree(tree, pd.DataFrame({"x": [*x, np.nan]}))
    steps = [1 if word == "CASE" else -1 for word in re.findall(r"CASE$|END", tree.to_sql(), re.M)]
    assert np.cumsum(steps).max() == 9


def test_a_root_and_splits_by_hand():
    frame = pd.DataFrame({"a": [0, 0, 1, 1, None], "b": [*"pqpq", None], "y": [*"nyyny"]})
    root = Tree(frame, "y")
    assert root.to_rules() == "ALWAYS y = y  [3 of 5 training rows]\n"
    new = pd.DataFrame({"a": [0, 1, None, 0], "b": ["p", "new", "q", None]})
    for tree in root, root.split("", Question("b")), root.split("", Question("b", among=("q",))):
        assert_exports_agree(tree, new)
        assert_exports_agree(tree.grow(), new)


def test_sql_refuses_a_table_that_lacks_a_column():
    tree = Tree(pd.DataFrame({"x": [1, 2], "y": [0, 1]}), "y").grow()
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        by_sql(tree, pd.DataFrame({"z": [1]}))


def meets(row, condition):
    """An independent reading of one condition of a plain rule."""
    name = re.search("[abk]", condition)[0]
    value = row[name]
    if pd.isna(value):
        return condition.endswith(("or missing)", "is missing"))
    condition = condition.removeprefix("(").removesuffix(" or missing)")
    if condition.endswith("missing"):
        return "not" in condition
    if name == "k":
        return value in re.findall("[P-T]", condition)
    return eval(condition.replace("≤", "<="), {name: value})


@pytest.mark.parametrize("missing", ["best_side", "skip"])
@pytest.mark.parametrize("seed", range(4))
def test_each_training_row_meets_exactly_its_own_rule(seed, missing):
    rng = np.random.default_rng(seed)
    columns = {"a": rng.integers(0, 9, 80), "b": rng.random(80), "k": rng.choice([*"PQRST"], 80)}
    frame = pd.DataFrame(columns).mask(rng.random((80, 3)) < 0.15)
    frame["y"] = rng.choice(["u", "v", "w"], 80)
    tree = Tree(frame, "y", missing=missing).grow()
    rules = re.findall(r"^IF (.*) THEN y = (\w)", tree.to_rules(), re.MULTILINE)
    for row, predicted in zip(frame.to_dict("records"), tree.predict(frame), strict=True):
        met = [y for tests, y in rules if all(meets(row, test) for test in tests.split(" AND "))]
        assert met == [predicted]
