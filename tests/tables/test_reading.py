"""A column is read at once, and exported code reads a value at a time. They must agree."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from treestep.base.kinds import Kind
from treestep.tables.columns.reading import ColumnReading

DIGITS = st.from_regex(r"[0-9]{1,4}([.,' ][0-9]{3})?([.,][0-9]{0,4})?(e-?[0-9])?", fullmatch=True)
NUMBERS = st.tuples(
    st.sampled_from(["", "", "", "-", "$", "€ ", "(", "Rs. ", "−"]),
    DIGITS | st.sampled_from(["inf", "NA", "１２", ".5"]),
    st.sampled_from(["", "", "", "%", "K", "M", " kg", "m", " m", "km", ")", " EUR", "K €"]),
).map("".join)
DATES = st.builds(
    lambda time, pattern: time.strftime(pattern),
    st.datetimes(pd.Timestamp(1700, 1, 1), pd.Timestamp(2200, 1, 1)),
    st.sampled_from(
        [
            *("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%b %d, %Y", "%Y%m%d", "%Y-%m"),
            *("%Y-%m-%dT%H:%M:%S.%f+02:00", "%a, %d %B %Y %I:%M %p", "%Y-%m-%d %H:%M:%S UTC"),
        ]
    ),
)
QUICK = settings(derandomize=True, deadline=None, max_examples=60)


def assert_agree(reading, texts):
    make, arguments = reading.rule
    read_one, expected, unread = make(**arguments), [], []
    for row, text in enumerate(texts):
        try:
            expected.append(read_one(text))
        except ValueError:
            expected.append(None)
            unread.append(row)
    found = reading.read(pd.Series(texts))
    np.testing.assert_array_equal(found.values, np.array(expected, found.values.dtype))
    assert found.unread.tolist() == unread


@QUICK
@given(
    st.lists(NUMBERS, min_size=40, max_size=40, unique=True),
    st.sampled_from(".,"),
    st.sampled_from([(), ("kg",), ("$",), ("$", "K"), ("%",), ("m",)]),
    st.booleans(),
)
def test_numbers(texts, decimal, units, fractions):
    written = {"units": units, "fractions": fractions and units == ("%",), "decimal": decimal}
    assert_agree(ColumnReading("x", Kind.NUMBER, **written), texts)


@QUICK
@given(st.lists(DATES, min_size=40, max_size=40, unique=True), st.sampled_from([True, False, None]))
def test_dates(texts, day_first):
    assert_agree(ColumnReading("x", Kind.DATE, day_first=day_first), texts)
