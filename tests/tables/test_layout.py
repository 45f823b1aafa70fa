"""Headers, titles, totals and the other rows that are not data."""

import pytest

from tables.helpers import LOANS, assert_loans, cells, noted, read
from treestep.base.errors import TableError

HEADER, BODY = LOANS.split("\n", 1)


@pytest.mark.parametrize(
    "above",
    [
        "Loans\n",
        "Loans, by town\n\n",
        "Loans,,,,\n,,,,\n",
        '"Source","The bank",\n\n"Updated","2024-06-28",\n\n',
        "Year,2024,,,\nBranch,7,,,\n",
        "Loans, by town, age, and income, 2024\n\n",
        "# made by hand, twice, on paper, in ink, slowly\n",
        "# a long preamble\n" * 150,
        "|1x3 Cross validator\n",
        "Person,,Money,,Outcome\n",
        "Person,Person,Money,Money,Outcome\n",
        "\n\n  \n",
    ],
)
def test_rows_above_the_table(above):
    table = read(above + LOANS)
    assert_loans(table)
    assert table.reading.header == above.count("\n") + 1


@pytest.mark.parametrize(
    "below",
    [
        "\nSource: the bank\n",
        "Source: the bank,,,,\n",
        "\n* provisional\n** revised, twice\n",
        "\nChecked by,Ann,,,\n",
        "(6 rows)\n",
        "\nname,meaning\nage,in years\ntown,of birth\n",
        "\nBy town\ntown,loans\nLyon,2\nZürich,2\n",
        "Total,267,119132.5,,\n",
        "Total,,119132.5,,\nAverage,44.5,,,\n\nNote: in euros\n",
        ",267,119132.5,,\n",
        LOANS[: len(HEADER) + 1],
    ],
)
def test_rows_below_the_table(below):
    table = read(LOANS + below)
    assert_loans(table)
    assert noted(table, "Left out line")


@pytest.mark.parametrize(
    "row", ["# checked", "# checked,,,,", ",,,,", "---,---,---,---,---", HEADER, "Subtotal,70,,,"]
)
def test_rows_among_the_data(row):
    assert_loans(read(LOANS.replace("Zürich,63", f"{row}\nZürich,63")))


@pytest.mark.parametrize("units", [",years,EUR,,", ",(years),,,", ",-,-,,"])
def test_a_row_of_units(units):
    assert_loans(read(f"{HEADER}\n{units}\n{BODY}"))


@pytest.mark.parametrize(
    "text",
    [
        "rating,n\nPoor,1\nGood,2\nAverage,7\n",
        "firm,land,n\nShell,UK,1\nEni,Italy,2\nTotal,France,7\n",
        "sex,n\nTotal,1\nmale,2\nTotal,3\n",
        "town,age,n\nLyon,1,2\nNice,3,4\nNew York,,\n",
        "x,y\n1,a\n2,b\n3,\n",
        "x,y\n1,a\n2,b\n,b\n",
        "x,y\n,a\n2,b\n3,b\n",
        "colour,n\n#ff0000,1\n#00ff00,2\n#0000ff,\n",
        "a,b\n+,-\n-,-\n+,+\n",
    ],
)
def test_data_that_only_looks_like_something_else_stays(text):
    assert len(read(text).frame) == 3


def test_left_out_rows_can_be_kept():
    assert cells(read(LOANS + "Total,267,,,\n", keep_rows=True).frame["town"])[-1] == "Total"


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "1,2,3\n4,5,6\n7,8,9\n",
        "0,1,2\n1,0,2\n2,2,0\n",
        "?,1.5,a\n2,2.5,b\n3,3.5,a\n",
        "5,,,\n1,2,3,4\n5,6,7,8\n",
        "low,red,no\nlow,blue,yes\nhigh,red,yes\nhigh,blue,no\n",
        "overcast,hot,yes\nsunny,mild,no\nsunny,cool,no\nrain,mild,yes\n",
        "2001,1.5\n2002,2.5\n2003,3.5\n",
        "ham\tSee you at six\nspam\tWin a prize now\nham\tThanks a lot\n",
    ],
)
def test_no_header(text):
    table = read(text)
    assert table.reading.header is False
    assert len(table.frame) == text.count("\n")
    assert table.frame.columns[0] == "column 1"


@pytest.mark.parametrize(
    "text",
    [
        "size,colour,buys\nlow,red,no\nlow,blue,yes\nhigh,red,yes\n",
        "x,y\n1,y\n",
        "x,y\na,y\nb,n\na,n\n",
        "land,2019,2020,2021\nChad,1,2,3\nPeru,4,5,7\n",
        "2019,2020,2021\n1,2,3\n4,5,7\n",
        "400,450,500,class\n0.1,0.2,0.3,a\n0.2,0.3,0.4,a\n",
        "smoker,married,ill\nsmoker,single,yes\nnever,married,no\nsmoker,married,yes\n",
        "0,1,2\n1.5,2,3\n4,5,7\n",
        "land,2024-01-01,2024-02-01\nChad,1,2\nPeru,4,5\n",
        "#,name,speed\n1,Ann,3\n2,Bo,4\n",
    ],
)
def test_a_header(text):
    assert list(read(text).frame.columns) == text.split("\n")[0].split(",")


def test_years_as_names_below_metadata():
    text = (
        '"Data Source","Indicators",\n\n"Last Updated Date","2024-06-28",\n\n'
        '"Country","Code","1990","1991","1992",\n'
        '"Chad","TCD","","1.5","2.5",\n"Peru","PER","3.5","","",\n"Fiji","FJI","","","",\n'
    )
    frame = read(text).frame
    assert list(frame.columns) == ["Country", "Code", "1990", "1991", "1992"]
    assert cells(frame["1990"]) == [None, 3.5, None]


@pytest.mark.parametrize("title", ["Tennis\n", "Tennis, by day\n", "Tennis, by day, 2020\n\n"])
def test_a_title_above_words_only(title):
    table = read(title + "sky,wind,play\nsun,weak,in\nrain,weak,out\nsun,strong,out\n")
    assert list(table.frame.columns) == ["sky", "wind", "play"]


def test_the_header_can_be_chosen():
    assert len(read(LOANS, header=False).frame) == 7
    assert list(read("1,2\n3,4\n5,6\n", header=2).frame.columns) == ["3", "4"]
    for header in (0, -1, 99):
        with pytest.raises(TableError):
            read(LOANS, header=header)


def test_names_are_trimmed_and_made_unique():
    table = read(' a ,a,,"b\nc",a (2),,\n1,2,3,4,5,,\n6,7,8,9,1,,\n')
    assert list(table.frame.columns) == ["a", "a (3)", "column 3", "b c", "a (2)"]


def test_a_commented_header():
    assert list(read("# x y\n1.5 2\n2.5 3\n").frame.columns) == ["x", "y"]


@pytest.mark.parametrize("corner", ['"",', ""])
@pytest.mark.parametrize("names", [("1", "2", "3"), ("Fiat", "Audi", "Saab")])
def test_row_names_are_no_feature(corner, names):
    rows = "".join(f'"{name}",{row},{row % 2}\n' for row, name in enumerate(names))
    table = read(f'{corner}"x","y"\n{rows}')
    assert cells(table.frame["x"]) == [0, 1, 2]
    assert table.features == ["x"]


def test_a_separator_at_the_end_of_each_row_shifts_nothing():
    assert_loans(read(HEADER + "\n" + BODY.replace("\n", ",\n")))
