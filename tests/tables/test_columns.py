"""Numbers, dates, missing words and levels."""

import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tables.helpers import cells, column_of, noted, read
from treestep.base.errors import TableError
from treestep.tables import kind_of


def values(*texts, **options):
    return cells(column_of(*texts, **options).frame.iloc[:, 0])


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1,5", "2", "-0,25"], [1.5, 2, -0.25]),
        (["1.234,5", "1.200"], [1234.5, 1200]),
        (["1,234.5", "1,200"], [1234.5, 1200]),
        (["1.234.567", "1.200"], [1234567, 1200]),
        (["0,125", "1,200"], [0.125, 1.2]),
        (["1 234,5", "12\u202f000", "1'000"], [1234.5, 12000, 1000]),
        (["12,34,567", "5"], [1234567, 5]),
        (["$1,200.50", "-$3", "($4.25)", "$ (5)"], [1200.5, -3, -4.25, -5]),
        (["3,50 €", "12 €"], [3.5, 12]),
        (["Rs. 12.5", "Rs. 3"], [12.5, 3]),
        (["12%", "3.5 %"], [12, 3.5]),
        (["12 kg", "3.5kg"], [12, 3.5]),
        (["−1.5", "2.5-", "+3", "1e-7", ".5", "5."], [-1.5, -2.5, 3, 1e-7, 0.5, 5]),
        (["20240103", "20240104"], [20240103, 20240104]),
        (["1", "inf", "-Inf"], [1, math.inf, -math.inf]),
        (["9007199254740993", "99999999999999999999"], [9007199254740992.0, 1e20]),
    ],
)
def test_numbers(texts, numbers):
    assert values(*texts) == numbers


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.floats(allow_nan=False), min_size=1, max_size=8),
    st.sampled_from(["{!r}", "{:.25e}", "{:.4f}"]),
    st.sampled_from([[], ["NA"]]),
    st.sampled_from(".,"),
)
def test_numbers_are_exactly_those_of_float(numbers, style, blanks, mark):
    texts = [style.format(number) for number in [0.5, *numbers]]
    written = [text.replace(".", mark) for text in texts]
    assert values(*written, *blanks)[: len(texts)] == [float(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x\ty\n1.200\t1\n3.400\t2\n", 1.2),
        ("x\ty\n1,200\t1\n3,400\t2\n", 1200),
        ("x;y\n1,200;1\n3,400;2\n", 1.2),
        ("x;y\n1.200;1,5\n3.400;2\n", 1200),
        ("x;y\n1.200;1.5\n3.400;2\n", 1.2),
        ("x;y\n1.234;1\n3.456;2\n", 1.234),
        ("x;y\n1.200;1\n950;2\n", 1200),
    ],
)
def test_an_undecided_mark_follows_the_table_and_is_noted(text, first):
    table = read(text)
    assert table.frame["x"][0] == first
    assert noted(table, "“x”", f"is read as {first}.")


def test_the_decimal_mark_can_be_chosen():
    assert values("1.200", "3.400", decimal=",") == [1200, 3400]
    assert values("1,200", "3,400", decimal=",") == [1.2, 3.4]


def test_late_evidence_decides_a_long_column():
    assert values(*["1.200"] * 100, "1,5")[0] == 1200
    assert values(*["12"] * 100, "007")[-1] == "007"
    assert values(*["12"] * 100, "2.5")[-1] == 2.5


@pytest.mark.parametrize(
    "texts",
    [
        ["007", "070", "700"],
        ["2", "5more", "3"],
        ["$5", "€5", "$7"],
        ["1.2.3", "1.10.2", "2.0.1"],
        ["0x10", "12", "1_0"],
        ["0", "1", "2", "1"] * 10 + ["3+"],
    ],
)
def test_what_is_not_a_number_stays_as_typed(texts):
    assert values(*texts) == texts


def test_stray_words_are_named_with_their_rows():
    table = column_of(*range(10), "ten", *range(11, 20), "2O", 21)
    assert table.frame["x"].isna().sum() == 2
    assert noted(table, "“ten” and “2O”", "rows 11 and 21")


@pytest.mark.parametrize(
    "texts",
    [
        ["2024-03-05", "2024-12-25"],
        ["2024/3/5", "2024/12/25"],
        ["05/03/2024", "25/12/2024"],
        ["3/5/24", "12/25/24"],
        ["05.03.2024", "25.12.2024"],
        ["5 March 2024", "25-Dec-24"],
        ["Mar 5, 2024", "December 25th, 2024"],
        ["Tuesday, March 5, 2024", "Wed, 25 Dec 2024"],
        ["05MAR2024", "25DEC2024"],
        ["2024-03-05T01:00:00+01:00", "2024-12-25T00:00:00.000Z"],
        ["3/5/2024 12:00 AM", "12/25/2024 0:00"],
    ],
)
def test_dates(texts):
    assert values(*texts, "NA") == [pd.Timestamp(2024, 3, 5), pd.Timestamp(2024, 12, 25), None]


def test_an_undecided_date_is_noted_and_can_be_overridden():
    assert noted(column_of("01/02/2024", "03/04/2024"), "guess", "1 February 2024")
    assert values("01/02/2024", "03/04/2024", day_first=False)[0].month == 1
    assert read("a,b\n01/02/2024,12/25/2024\n").frame["a"][0].month == 1
    assert values("1/1/2023", "2/1/2023", "1/1/2024")[1].month == 2


def test_dates_in_both_orders_are_not_guessed():
    table = column_of("13/01/2024", "01/13/2024", "01/02/2024")
    assert kind_of(table.frame["x"]) == "category"
    assert noted(table, "day first", "month first")


@pytest.mark.parametrize("word", ["", "?", "NA", "N/A", "n/a", "NaN", "null", "#DIV/0!", "-"])
@pytest.mark.parametrize("others", [["1.5", "2"], ["MALE", "FEMALE"], ["M", "F"]])
def test_missing_words(word, others):
    assert values(others[0], word, others[1])[1] is None


@pytest.mark.parametrize(
    "texts",
    [["EU", "NA", "APAC"], ["US", "NA", "DE"], ["None", "Daily"], ["Na", "Fe"], ["+", "-"]],
)
def test_levels_that_look_missing(texts):
    assert values(*texts) == texts


def test_na_among_codes_is_missing_where_the_table_uses_it_so():
    assert cells(read("a,b\nNY,1\nNA,NA\nCA,3\n").frame["a"]) == ["NY", None, "CA"]


def test_missing_words_can_be_chosen():
    assert values("a", "NA", "b", missing=["b"]) == ["a", "NA", None]
    assert values("1,5", "-200", "-200,0", missing={"x": [-200]}) == [1.5, None, None]


@pytest.mark.parametrize(
    ("texts", "levels"),
    [
        (["no", "No ", "NO", "yes", "yes", "Yes"], ["no", "yes"]),
        (["New York", "new  york", "New York"], ["New York"]),
        (["M", "m", "M", "F"], ["F", "M"]),
        ([">50K", ">50K.", "<=50K"], ["<=50K", ">50K"]),
        (["Café", "Cafe\u0301", "Café"], ["Café"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["AaBb", "AABB", "aabb"], ["AABB", "AaBb", "aabb"]),
    ],
)
def test_spellings(texts, levels):
    assert list(column_of(*texts).frame["x"].cat.categories) == levels


def test_spellings_are_merged_among_many_levels():
    assert len(set(values(*(f"town {n}" for n in range(500)), "TOWN  7"))) == 500


def test_a_very_long_list_of_names_keeps_every_row():
    names = [f"name {n * 7919 % 30_000}" for n in range(30_000)]
    assert values(*names, "", *names[:5]) == [*names, None, *names[:5]]


def test_merging_can_be_chosen():
    assert values("Yes", "yes", merge_spellings=False) == ["Yes", "yes"]
    assert values("AA", "aa", "aa", merge_spellings=True) == ["aa"] * 3


@pytest.mark.parametrize(
    "order",
    [
        ["Low", "Medium", "High"],
        ["low", "med", "high", "vhigh"],
        ["S", "M", "L", "XL"],
        ["Strongly disagree", "Neutral", "Agree"],
        ["2", "10", "more"],
        ["<18", "18-24", "25-64", "65+"],
        ["9:00", "10:30", "18:00"],
    ],
)
def test_ranked_levels(order):
    column = column_of(*sorted(order), *order).frame["x"]
    assert kind_of(column) == "ranked"
    assert list(column.cat.categories) == order


def test_kinds_and_orders_can_be_chosen():
    assert values("007", "070", kinds={"x": "number"}) == [7, 70]
    assert values("1", "10", kinds={"x": "category"}) == ["1", "10"]
    assert values("20240103", kinds={"x": "date"}) == [pd.Timestamp(2024, 1, 3)]
    plain = column_of("low", "high", "medium", kinds={"x": "category"})
    assert kind_of(plain.frame["x"]) == "category"
    column = column_of("hot", "Cool", orders={"x": ["cool", "mild", "hot"]}).frame["x"]
    assert column.cat.ordered
    assert list(column.cat.codes) == [2, 0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kinds": {"z": "number"}}, "no column “z”"),
        ({"kinds": {"x": "text"}}, "no kind"),
        ({"kinds": {"x": "number"}}, "holds none"),
        ({"orders": {"x": ["hot"]}}, "lacks “cool”"),
        ({"decimal": ";"}, "decimal mark"),
        ({"encoding": "klingon"}, "encoding"),
        ({"target": "z"}, "no column “z”"),
    ],
)
def test_wrong_options_are_refused(options, cause):
    with pytest.raises(TableError, match=cause):
        column_of("hot", "cool", **options)


def test_a_letter_after_every_number_is_a_unit():
    table = column_of("125K", "?", "70K", "95.5K")
    assert cells(table.frame["x"]) == [125, None, 70, 95.5]
    assert noted(table, "without “K”")
    for mixed in (("125K", "950", "70K"), ("125K", "2M", "70K")):
        assert kind_of(column_of(*mixed).frame["x"]) == "category"


@pytest.mark.parametrize(
    "order",
    [
        ["Less than 1 hour", "1-2 hours", "10-12 hours", "More than 12 hours"],
        ["0-39g/day", "40-79", "120+"],
        ["9-24", "55-59", "80 or older"],
        ["<=30", "31...40", ">40"],
    ],
)
def test_bands_with_words(order):
    column = column_of(*reversed(order)).frame["x"]
    assert (kind_of(column), list(column.cat.categories)) == ("ranked", order)


@pytest.mark.parametrize(
    "levels", [("1-2 weeks", "3-4 days", "5+ days"), ("1a", "2a", "3a"), ("<500", "1-2k", "3k+")]
)
def test_bands_that_do_not_compare(levels):
    assert kind_of(column_of(*levels).frame["x"]) == "category"


def test_three_question_marks_are_missing():
    assert cells(column_of("Yes", "???", "No").frame["x"]) == ["Yes", None, "No"]
