"""A table for prediction has one row for every row of its file."""

import pytest

from tables.helpers import cells, read, workbook
from treestep.tables import read_table

TRAINING = read("name,age,y\nAnn,30,a\nBo,40,b\nCy,50,a\n")


def ages(text):
    return cells(read(text, like=TRAINING).frame["age"])


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("Di,1,\n,,\nEd,2,\n", [1, None, 2]),
        (",,\nDi,1,\n,,\n,,\n", [None, 1, None, None]),
        ("Di,1,\n\nEd,2,\n\n\n", [1, 2]),
        ("Di,1,\n\n,,\n# checked by me\nEd,2,\n", [1, None, 2]),
        ("Di,1,a\nEd,2,b\nMary Ann Smith,,\n", [1, 2, None]),
        ("Di,1,a\nEd,2,b\nMary Ann Smith\n", [1, 2, None]),
        ("Di,1,a\nEd,2,b\n,,\nAna Maria de la Cruz,,\n", [1, 2, None, None]),
        ("Di,1,a\nEd,2,b\n,old,\n", [1, 2, None]),
        ("Di,1,a\n-,-,-\nEd,2,b\n", [1, None, 2]),
        ("Di,1,a\n,,\nEd,2,b\n,,\nSource: a survey,,\n", [1, None, 2]),
        ("Di,1,a\nname,age,y\n---,---,---\nEd,2,b\n", [1, 2]),
        ("Di,1,a\nEd,2,b\nSource Code,,\n", [1, 2, None]),
        ("Di,1,a\nEd,2,b\n,,\nFi,old,a\nGil,4,b\n", [1, 2, None, None, 4]),
        ("Di,1,a\nEd,2,b\n\nname,meaning\nage,in years\n", [1, 2]),
        (",,\n,,\n", [None, None]),
    ],
)
def test_only_what_is_plainly_no_data_goes(body, found, separator, end):
    text = f"name,age,y\n{body}".replace(",", separator).replace("\n", end)
    assert ages(text) == ages(f"New people{end}{end}{text}") == found


def test_an_empty_line_in_a_lone_column_is_a_row():
    assert ages('age\n1\n\n2\n""\n\n') == [1, None, 2, None]
    assert len(read("age\n1\n\n2\n").frame) == 2


def test_an_empty_row_in_a_sheet_is_a_row():
    data = workbook(Sheet=[["People"], [], ["name", "age"], ["Di", 1], [], ["Ed", 2], ["Mary Ann"]])
    assert cells(read_table(data, like=TRAINING).frame["age"]) == [1, None, 2, None]


def test_rows_stay_in_order_in_a_long_file():
    found = [None if n % 7 == 3 else n for n in range(20_000)]
    lines = [",\n" if n is None else f"Di,{n}\n" + "\n" * (n % 5 == 0) for n in found]
    assert ages("name,age\n" + "".join(lines)) == found
