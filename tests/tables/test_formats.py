"""Workbooks, ARFF and Parquet, and that any way of saving a table reads back the same."""

import csv
from datetime import date
from decimal import Decimal

import arff
import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from tables.helpers import cells, noted, read, saved, workbook
from treestep.base.errors import TableError
from treestep.tables import from_grid, kind_of, read_table, to_grid

ROWS = [["x", "y"], [1.234, "a"], [2.345, "b"], [3.456, "a"]]


def test_the_sheet_with_the_table_is_opened_and_the_others_offered():
    data = workbook(Cover=[["Loans"]], Notes=[["name", "meaning"]] * 20, Loans=ROWS, Old=ROWS[:2])
    table = read_table(data)
    assert table.reading.sheet == "Loans"
    assert table.reading.sheets == ("Cover", "Notes", "Loans", "Old")
    assert len(read_table(data, sheet="Old").frame) == 1
    with pytest.raises(TableError, match="no sheet “New”"):
        read_table(data, sheet="New")


def test_a_table_in_the_middle_of_a_sheet():
    rows = [
        [],
        [None, "Weights"],
        [],
        *([None, *row] for row in ROWS),
        [],
        [None, "Source: a scale"],
    ]
    table = read_table(workbook(Sheet=rows))
    assert table.frame.to_numpy().tolist() == ROWS[1:]
    assert table.reading.header == 4


def test_stored_numbers_are_never_in_doubt():
    data = workbook(Sheet=[["x", "z", "y"], [1.234, "1,5", True], [2.345, "2,5", False]])
    for decimal in (None, ","):
        table = read_table(data, decimal=decimal)
        assert table.frame.iloc[0].tolist() == [1.234, 1.5, "TRUE"]
        assert not noted(table, "is read as")


ARFF = """\
% A comment
@RELATION 'two words'
@attribute 'the size' {high, low, medium}
@attribute\tn\tinteger
@attribute weight REAL [0, 9]
@attribute day date "yyyy-MM-dd"
@attribute class {0, 1, 2}
@data
low, 1.5, ?, 2024-01-31, 0
high, 2, 3.5, 2024-02-01, 1
medium, 3, 4, ?, ?
"""


def test_arff_keeps_its_declared_kinds():
    frame = read(ARFF).frame
    kinds = [kind_of(frame[name]) for name in frame]
    assert kinds == ["ranked", "number", "number", "date", "category"]
    assert cells(frame.iloc[0]) == ["low", 1.5, None, pd.Timestamp(2024, 1, 31), "0"]
    with pytest.raises(TableError, match="Line 10"):
        read(ARFF.replace("high, 2", "huge, 2"))


def test_parquet_types():
    frame = pd.DataFrame(
        {"price": [Decimal("1.250"), None], "day": [date(2024, 1, 2), None], "list": [[1], []]}
    )
    table = read_table(saved(frame.to_parquet))
    assert cells(table.frame.iloc[0]) == [1.25, pd.Timestamp(2024, 1, 2)]
    assert noted(table, "Left out “list”")


def as_xls(frame):
    book = xlwt.Workbook()
    sheet, day = book.add_sheet("Sheet"), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for row, values in enumerate([frame.columns, *frame.itertuples(index=False)]):
        for column, value in enumerate(values):
            if not pd.isna(value):
                sheet.write(row, column, value, *[day] * isinstance(value, pd.Timestamp))
    return saved(book.save)


def as_arff(frame):
    kinds = {"f": "REAL", "i": "REAL"}
    attributes = [(name, kinds.get(frame[name].dtype.kind, "STRING")) for name in frame]
    rows = [[cell or None for cell in row] for row in to_grid(frame).to_numpy()]
    text = arff.dumps({"relation": "r", "attributes": attributes, "data": rows})
    return text.replace("day STRING", "day DATE yyyy-MM-dd").encode()


def as_text(encoding="utf-8", **options):
    return lambda frame: frame.to_csv(index=False, **options).encode(encoding)


WAYS = {
    "csv": as_text(),
    "quoted": as_text("utf-8-sig", quoting=csv.QUOTE_ALL, na_rep="NA"),
    "german": as_text(
        "cp1252", sep=";", decimal=",", date_format="%d.%m.%Y", lineterminator="\r\n"
    ),
    "unicode": as_text("utf-16", sep="\t", date_format="%m/%d/%Y"),
    "pipes": as_text(sep="|", na_rep="?", date_format="%d %b %Y", lineterminator="\r"),
    "spaces": as_text(sep=" ", na_rep="NA"),
    "titled": lambda frame: b"A title, short\n\n" + as_text()(frame) + b"\nSource: nobody\n",
    "xlsx": lambda frame: saved(frame.to_excel, index=False, engine="openpyxl"),
    "ods": lambda frame: saved(frame.to_excel, index=False, engine="odf"),
    "xls": as_xls,
    "arff": as_arff,
    "parquet": lambda frame: saved(frame.to_parquet),
}
WORDS = ["red", "deep blue", "Zürich", "a,b", "c;d", 'say "hi"', "<=50K", "R&D", "it's", "None"]


@st.composite
def frames(draw):
    rows = draw(st.integers(1, 12))

    def column(first, values):
        """The first value settles the decimal mark or the order of day and month."""
        return [first, *draw(st.lists(st.none() | values, min_size=rows, max_size=rows))]

    dates = column(date(2024, 12, 25), st.dates(date(1950, 1, 1), date(2050, 1, 1)))
    columns = {
        "count": draw(st.lists(st.integers(-(10**9), 10**9), min_size=rows + 1, max_size=rows + 1)),
        "size (cm)": column(0.5, st.integers(-(10**9), 10**9).map(lambda n: n / 1000)),
        "day": pd.to_datetime(dates).as_unit("us"),
        "wörd": pd.Categorical(column("red", st.sampled_from(WORDS))),
    }
    return pd.DataFrame({name: columns[name] for name in draw(st.permutations(list(columns)))})


@pytest.mark.parametrize("way", WAYS)
@settings(derandomize=True, deadline=None, max_examples=12)
@given(frames())
def test_a_saved_table_reads_back_the_same(way, frame):
    found = read_table(WAYS[way](frame)).frame
    pd.testing.assert_frame_equal(found, frame, check_exact=True, check_dtype=way != "arff")


@settings(derandomize=True, deadline=None, max_examples=20)
@given(frames())
def test_a_table_passes_through_the_editor_unchanged(frame):
    pd.testing.assert_frame_equal(from_grid(to_grid(frame)).frame, frame, check_exact=True)
