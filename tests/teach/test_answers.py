"""Typed answers: what is read, what is refused, and which roundings pass."""

import math
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from treestep import TreestepError
from treestep.teach.answers import parse_number, parse_numbers
from treestep.teach.judge import Result
from treestep.teach.practice.exercise import NumberKey


def matches(text, value):
    return NumberKey(Result(value), ()).mark(text).right


WAYS = ["0.36", "0,36", ".36", ",36", "36%", "36 %", "9/25", " 9 / 25 ", "3.6e-1", "= 0.360"]


@pytest.mark.parametrize("text", [*WAYS, "3,6/10", "٠٫٣٦", "０．３６", "+0.36"])
def test_ways_to_write_a_number(text):
    assert parse_number(text) == pytest.approx(0.36)
    assert matches(text, 0.36)


def test_signs_and_thousands():
    assert parse_number("−0.5") == -0.5
    assert parse_number("12,345.5") == 12345.5
    assert matches("1,234", 1234.2) and matches("1,234", 1.2342)


@pytest.mark.parametrize(
    "text",
    [
        *["", " ", "nan", "inf", "1/0", "0/0", "1e999", "1e999999999999", "1/1e999", "1e308/1e-9"],
        *["1_0", "0x1", "1½", "3²", "1/2/3", "1..2", "5%%", "1 2", "\0", "9" * 1_000_000],
    ],
    ids=lambda text: repr(text[:16]),
)
def test_refusals(text):
    with pytest.raises(TreestepError):
        parse_number(text)


@pytest.mark.parametrize(
    ("value", "passing", "failing"),
    [
        (0.36, ["0.361", "0.359"], ["0.4", "0.35", "0.37", "0.364", "36", "-0.36", "4/11"]),
        (2 / 3, ["0.67", "0.66", "0.666", "0.667", "67%"], ["0.7", "0.6", "0.68", "0.661"]),
        (0.375, ["0.37", "0.38"], ["0.4", "0.36"]),
        (0.398, ["0.4"], ["0.41"]),
        (0.0, ["0", "0.000", "0/5"], ["0.001"]),
        (0.00437, ["0.0044"], ["0", "0.004"]),
        (1234.56, ["1234.6", "1235", "1230"], ["1200", "1240"]),
    ],
)
def test_sensible_rounding(value, passing, failing):
    assert [text for text in passing + failing if matches(text, value)] == passing


def test_any_share_passes_as_a_fraction_or_rounded():
    for share in {Fraction(a, b) for b in range(1, 41) for a in range(b + 1)}:
        value = float(share)
        for text in str(share), f"{value:.2f}", f"{value:.3f}", f"{value:.1%}":
            assert matches(text, value), (text, share)
        assert not matches(f"{value + 0.011:.3f}", value)


@pytest.mark.parametrize(
    "text",
    ["1.5 4 6.5", "1.5, 4, 6.5", "1.5,4,6.5", "1,5; 4; 6,5", "1,5 4 and 13/2", "[1.5 4 6.5]"],
)
def test_lists(text):
    assert parse_numbers(text) == [1.5, 4, 6.5]


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(
    st.text() | st.text("0123456789.,/%eE+-− ;٣９²", max_size=14),
    st.floats(allow_nan=False, allow_infinity=False),
)
@example("1e308", 1e-300)
@example("5e-324", 5e-324)
def test_any_text_gives_a_result_or_our_error(text, value):
    with suppress(TreestepError):
        assert math.isfinite(parse_number(text))
        assert matches(text, value) in (True, False)
    with suppress(TreestepError):
        assert all(map(math.isfinite, parse_numbers(text)))
