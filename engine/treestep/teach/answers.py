"""Numbers as students type them: 0.36, 0,36, .36, 36% or 9/25."""

import math
import re

from treestep.base.errors import TreestepError

LONGEST = 200  # characters
_HOW = "Type one number, such as 0.36, 0,36, 36% or 9/25."
_SIGNS = str.maketrans("−–－＋⁄÷／％．，٫", "---+///%.,.")
_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?)(?:[eE][+-]?\d+)?"
_NUMBER = re.compile(rf"[=≈~]?\s*({_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_NOISE = 1e-9


def parse_number(text: str) -> float:
    """A lone comma is a decimal mark."""
    if len(text) > LONGEST or not (found := _NUMBER.fullmatch(text.translate(_SIGNS).strip())):
        raise TreestepError(_HOW)
    above, percent, below = found.groups()
    divisor = 100.0 if percent else _decimal(below or "1")
    if not divisor:
        raise TreestepError("A fraction cannot have zero below the line.")
    number = _decimal(above) / divisor
    if not (math.isfinite(number) and math.isfinite(divisor)):
        raise TreestepError("That number is too large.")
    return number


def parse_numbers(text: str) -> list[float]:
    """Numbers with spaces, semicolons or commas between them: "1.5, 2.5" or "1,5 2,5"."""
    try:
        words = re.split(r"[;\s]+|,(?=\s|$)", text[: LONGEST + 1].strip("[]{}() "))
        words = [word for word in words if word not in ("", "and")]
        # A comma is a decimal mark unless the word has points too, or other commas.
        parts = [p for w in words for p in (w.split(",") if _has_two_marks(w) else [w])]
        if parts and len(text) <= LONGEST:
            return [parse_number(part) for part in parts]
    except TreestepError:
        pass
    raise TreestepError("Type numbers with spaces between them, such as 1.5 4 6.5.")


def matches(text: str, value: float) -> bool:
    """Whether `text` is `value`, rounded or cut off no earlier than at `last_place(value)`.

    The digit after that place may be off by one, as rounding on the way makes it.
    Text that is no number raises TreestepError.
    """
    return any(_rounds_to(value, typed) for typed in readings(text))


def is_rounding(text: str, value: float) -> bool:
    """Stricter: whether `text` is `value` rounded properly, at `last_place(value)` or later."""
    places = [last_place(value) / 10**more for more in range(5)]
    return any(_is_rounded_at(place, value, x) for x in readings(text) for place in places)


def readings(text: str) -> list[float]:
    """The number typed. "1,234" has two readings."""
    number = parse_number(text)
    return [number, round(number * 1000)] if _THOUSANDS.fullmatch(text.strip()) else [number]


def last_place(value: float) -> float:
    """The coarsest rounding that is still an answer: two decimals, for most impurities.

    From 10 up it is three significant digits, and under 0.01 it is two.
    """
    power = math.floor(math.log10(abs(value))) if abs(value) > 1e-300 else 0
    return 10.0 ** (power - 1 if power < -2 else max(power - 2, -2))


def _rounds_to(value: float, typed: float) -> bool:
    if not value:
        return not typed
    place, error = last_place(value), abs(typed - value)
    if error > place:
        return False
    if error <= place * (0.1 + _NOISE):
        return True
    cut_off = abs(typed) < abs(value) and error < place * (1 - _NOISE)
    return (cut_off and _stops_at(place, typed)) or _is_rounded_at(place, value, typed)


def _is_rounded_at(place: float, value: float, typed: float) -> bool:
    return abs(typed - value) <= place * 0.500001 and _stops_at(place, typed)


def _stops_at(place: float, typed: float) -> bool:
    return abs(typed / place - round(typed / place)) < 1e-6


def _decimal(text: str) -> float:
    return float(text.replace(",", "" if _has_two_marks(text) else "."))


def _has_two_marks(text: str) -> bool:
    return text.count(",") + text.count(".") > 1
