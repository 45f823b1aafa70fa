"""Targets, features, frames, editing, and a second table for prediction."""

import numpy as np
import pandas as pd
import pytest

from tables.helpers import LOANS, assert_loans, cells, column_of, noted, read, saved
from treestep.base.errors import TableError
from treestep.tables import Table, from_grid, kind_of, propose_task, read_table, to_grid

ROWS = np.arange(120)
COLUMNS = {
    "amount": ROWS * 1.37,
    "flag": ROWS % 2,
    "word": np.array(["north", "south", "east"])[ROWS % 3],
    "unique": [f"thing {row}" for row in ROWS],
}


def table_of(**kinds):
    return Table.from_frame(pd.DataFrame({name: COLUMNS[kind] for name, kind in kinds.items()}))


@pytest.mark.parametrize(
    ("kinds", "target"),
    [
        ({"a": "amount", "b": "word"}, "b"),
        ({"a": "amount", "b": "word", "c": "unique"}, "b"),
        ({"species": "word", "mass": "amount", "year": "flag"}, "species"),
        ({"Survived": "flag", "class": "word", "alone": "flag"}, "Survived"),
        ({"default": "flag", "age": "amount", "y": "flag"}, "y"),
        ({"Hits": "amount", "Salary": "amount", "League": "word"}, "Salary"),
        ({"age": "amount", "salary": "amount", "left": "flag"}, "left"),
        ({"x": "amount", "y": "amount", "colour": "word"}, "colour"),
    ],
)
def test_the_proposed_target(kinds, target):
    table = table_of(**kinds)
    assert table.target == target
    assert target not in table.features


def test_a_remark_beside_the_table_is_no_target():
    assert read("a,b,\n1,x,check this\n2,z,\n3,x,\n").target == "b"


def test_classes_first_in_a_file_without_names():
    text = "".join(f"{row // 40},{row * 1.5},{row * 7}\n" for row in ROWS)
    assert read(text).target == "column 1"


@pytest.mark.parametrize(
    ("values", "task"),
    [
        ([0, 1], "classification"),
        ([1, 2, 3], "classification"),
        ([3, 4, 5, 6, 7, 8] * 5, "classification"),
        ([0.0, 1.0, np.nan], "classification"),
        (["a", "b"], "classification"),
        ([True, False], "classification"),
        ([3, 5, 6, 9, 12], "regression"),
        ([100, 200, 300] * 5, "regression"),
        ([0.5, 1.5] * 5, "regression"),
        (range(30), "regression"),
    ],
)
def test_the_task(values, task):
    assert propose_task(pd.Series(values)) == task


def test_poor_features_are_left_out_with_reasons():
    frame = pd.DataFrame(
        {
            "PassengerId": ROWS,
            "Unnamed: 0": ROWS,
            "who": COLUMNS["unique"],
            "cabin": [f"C{row // 2}" for row in ROWS],
            "remark": [f"a remark on the case numbered {row % 20}" for row in ROWS],
            "ship": "Argo",
            "nothing": np.nan,
            "day": ROWS,
            "paid": ROWS,
            "known": np.where(ROWS % 2, 0, np.nan),
            "y": ROWS % 2,
        }
    )
    table = Table.from_frame(frame)
    assert table.features == ["day", "paid", "known"]
    reasons = [
        "identifier",
        "numbers the rows",
        "identifier",
        "too many levels",
        "free text",
        "same value",
        "empty",
    ]
    for (name, reason), expected in zip(table.left_out.items(), reasons, strict=True):
        assert expected in reason
        assert noted(table, name, reason)


@pytest.mark.parametrize(
    "text", ["x,y\n1,a\n2,a\n3,b\n4,b\n", "x,y\n0,a\n0,b\n", "x,y\n1,a\n", "x,y\n1,a\n2,a\n"]
)
def test_a_whiteboard_table_keeps_its_feature(text):
    table = read(text)
    assert (table.features, table.target) == (["x"], "y")


def test_too_many_classes():
    table = table_of(a="amount", b="unique")
    assert table.target == "a"
    with pytest.raises(TableError, match="120 classes, and the limit is 100"):
        table.with_target("b")


def test_rows_without_a_target_stay_and_are_counted():
    table = read("x,y\n1,a\n2,\n3,b\n")
    assert len(table.frame) == 3
    assert noted(table, "1 row with no “y”")
    other = table.with_target("x")
    assert (other.target, other.features) == ("x", ["y"])
    assert not noted(other, "1 row")


def test_a_typed_frame_is_not_retyped():
    frame = pd.DataFrame(
        {
            "code": pd.Categorical(["NA", "1", "low"]),
            "rank": pd.Categorical(["b", "a", "b"], ["b", "a"], ordered=True),
            "whole": [1.0, 2.0, 3.0],
            "flag": [True, False, True],
            "when": pd.to_datetime(["2024-01-01", None, "2024-01-03"]),
        }
    )
    pd.testing.assert_frame_equal(Table.from_frame(frame.set_axis([7, 8, 9])).frame, frame)


def test_other_types_become_a_tables_own():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None], dtype="Int64"),
            1: pd.array([True, None], dtype="boolean"),
            2: pd.to_datetime(["2024-01-01", None], utc=True),
            3: [2, "5more"],
        },
        index=pd.Index(["a", "b"], name="key"),
    )
    typed = Table.from_frame(frame).frame
    assert list(typed.columns) == ["key", "0", "1", "2", "3"]
    assert [str(dtype) for dtype in typed.dtypes[1:4]] == ["float64", "category", "datetime64[us]"]


def test_kinds_and_orders_can_be_changed_afterwards():
    table = read(LOANS)
    order = ["Lyon", "Zürich", "Córdoba"]
    changed = table.with_kinds({"age": "category"}, {"town": order})
    assert cells(changed.frame["age"])[0] == "41"
    assert list(changed.frame["town"].cat.categories) == order
    assert kind_of(changed.frame["town"]) == "ranked"
    assert cells(changed.with_kinds({"age": "number"}).frame["age"]) == cells(table.frame["age"])
    assert_loans(table)
    with pytest.raises(TableError, match="holds none"):
        table.with_kinds({"town": "number"})


@pytest.mark.parametrize(
    "values",
    [
        [*range(100), np.nan],
        [-1.7e308, 1.7e308, np.inf, *range(20)],
        pd.date_range("2024-01-01", periods=40),
        [f"level {n % 30}" for n in range(90)],
        pd.Categorical(range(30), ordered=True),
        [np.nan, np.nan],
    ],
)
def test_a_summary_accounts_for_every_row(values):
    summary = Table.from_frame(pd.DataFrame({"x": values})).summaries["x"]
    assert sum(summary.counts) + summary.blanks == len(values)
    assert len(summary.labels) == len(summary.counts) <= 12


def test_a_summary_of_levels():
    summary = column_of("b", "a", "b", "").summaries["x"]
    assert (summary.kind, summary.blanks) == ("category", 1)
    assert (summary.labels, summary.counts) == (["b", "a"], [2, 1])


def test_editing_a_grid():
    grid = to_grid(read(LOANS).frame)
    assert grid.iloc[3].tolist() == ["Córdoba", "35", "24100", "2023-01-09", "no"]
    assert_loans(from_grid(grid))
    grid.loc[6] = ["lyon", "1,5", "1.234", None, "YES"]
    grid.loc[7] = [None] * 5
    assert cells(from_grid(grid).frame.iloc[-1]) == ["Lyon", 1.5, 1.234, None, "yes"]


TRAINING = (
    "Size;Region;Code;Cost;Day;y\nlow;EU;007;1,5;25/12/2024;a\n"
    "high;NA;12;2;01/01/2024;b\nmedium;EU;12;3;02/01/2024;a\n"
)


def test_a_second_table_is_read_like_the_first():
    training = read(TRAINING)
    table = read(
        " day ,COST,code,region,size,extra\n03/04/2024,1.200,12,NA,HIGH,1\n", like=training
    )
    assert list(table.frame.columns) == ["Day", "Cost", "Code", "Region", "Size", "extra"]
    assert cells(table.frame.iloc[0]) == [pd.Timestamp(2024, 4, 3), 1200, "12", "NA", "high", 1]
    assert table.frame["Size"].dtype == training.frame["Size"].dtype
    assert table.target is None


def test_unseen_levels_and_all_rows_are_kept():
    table = read("town,age\nOslo,1\n,2\nLyon,\nTotal,3\n", like=read(LOANS))
    assert cells(table.frame["town"]) == ["Oslo", None, "Lyon", "Total"]
    assert noted(table, "training table lacks", "Oslo")
    assert noted(table, "This table lacks", "income")


def test_tables_without_names_match_by_position():
    training = read("a,low,1\nb,high,2\na,high,3\n", target="column 1")
    assert list(read("high,5\n", like=training).frame.columns) == ["column 2", "column 3"]
    words = read("a,low,p\nb,high,q\na,high,p\nb,low,p\n")
    assert len(read("b,low\n", like=words).frame) == 1


def test_a_second_table_takes_a_frames_types():
    frame = pd.DataFrame(
        {"on": [True, False], "n": pd.Categorical([1, 2]), "x": np.float32([0.1, 0.2])}
    )
    training = Table.from_frame(frame)
    assert cells(read("on,n,x\nTRUE,2.0,1\n", like=training).frame.iloc[0]) == [True, 2, 1]
    pd.testing.assert_frame_equal(read_table(saved(frame.to_parquet), like=training).frame, frame)


@pytest.mark.parametrize("name", ["Year", "longitude", "Any other comments?", "group ID"])
def test_a_circumstance_is_not_proposed_as_target(name):
    assert table_of(a="amount", b="word", **{name: "flag"}).target == "b"


def test_answers_first_and_measurements_after():
    assert read("ill,a,b\n" + "absent,1,2.5\npresent,2,3.5\n" * 20).target == "ill"


def test_classes_before_a_run_of_like_columns():
    text = "".join(f"{'LRB'[n % 3]},{n % 5},{n // 5 % 5},{n // 25}\n" for n in range(125))
    assert read(text).target == "column 1"


def test_long_serial_numbers_in_a_file_without_names():
    table = read("".join(f"{842302 + 37 * n},{'MB'[n % 2]},{n}.5,{n}.25\n" for n in ROWS))
    assert (table.target, list(table.left_out)) == ("column 2", ["column 1"])
    for first in (ROWS + 1, 100_000 + 500 * ROWS):
        assert not read("".join(f"{n},{'ab'[row % 2]}\n" for row, n in enumerate(first))).left_out


def test_the_counts_of_a_cross_table_are_no_feature():
    assert table_of(a="word", b="word", Freq="flag").features == ["a"]
    assert "Freq" in table_of(Freq="flag", a="word", b="amount").features


@pytest.mark.parametrize("rows", ["Day D1 D2 D3 D4", "Tid 1 2 3 4"])
def test_the_row_labels_of_a_textbook_table(rows):
    lines = zip(rows.split(), ["x y", "1 a", "1 b", "2 a", "2 b"], strict=True)
    assert read("\n".join(map(" ".join, lines))).features == ["x"]


def test_a_lone_no_above_yeses_is_no_column_name():
    assert len(read("sunny,hot,no\nrain,mild,yes\novercast,cool,yes").frame) == 3
