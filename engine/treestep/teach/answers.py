"""Numbers as students type them: 0.36, 0,36, .36, 36% or 9/25."""

import math
import re
from typing import Any
from unicodedata import decimal

from treestep.base.errors import TreestepError

LONGEST = 200  # characters
_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?)(?:[eE][+-]?\d+)?"

# Plain data, since judge.js reads by it too.
GRAMMAR: dict[str, Any] = {
    "longest": LONGEST,
    "signs": dict(zip("−–－＋⁄÷／％．，٫", "---+///%.,.", strict=True)),
    "number": rf"[=≈~]?\s*({_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?",
    "thousands": r"[1-9]\d{0,2},\d{3}",
    "brackets": r"^[\[\]{}() ]+|[\[\]{}() ]+$",
    "between": r"[;\s]+|,(?=\s|$)",
    "refusals": {
        "number": "Type one number, such as 0.36, 0,36, 36% or 9/25.",
        "zero": "A fraction cannot have zero below the line.",
        "large": "That number is too large.",
        "list": "Type numbers with spaces between them, such as 1.5 4 6.5.",
    },
}
_SIGNS, _REFUSALS = str.maketrans(GRAMMAR["signs"]), GRAMMAR["refusals"]


def parse_number(text: str) -> float:
    """A lone comma is a decimal mark."""
    short = len(text) <= LONGEST
    if not (found := short and re.fullmatch(GRAMMAR["number"], text.translate(_SIGNS).strip())):
        raise TreestepError(_REFUSALS["number"])
    above, percent, below = found.groups()
    divisor = 100.0 if percent else _decimal(below or "1")
    if not divisor:
        raise TreestepError(_REFUSALS["zero"])
    number = _decimal(above) / divisor
    if not (math.isfinite(number) and math.isfinite(divisor)):
        raise TreestepError(_REFUSALS["large"])
    return number


def parse_numbers(text: str) -> list[float]:
    """Numbers with spaces, semicolons or commas between them: "1.5, 2.5" or "1,5 2,5"."""
    try:
        words = re.split(GRAMMAR["between"], re.sub(GRAMMAR["brackets"], "", text[: LONGEST + 1]))
        words = [word for word in words if word not in ("", "and")]
        # A comma is a decimal mark unless the word has points too, or other commas.
        parts = [p for w in words for p in (w.split(",") if _has_two_marks(w) else [w])]
        if parts and len(text) <= LONGEST:
            return [parse_number(part) for part in parts]
    except TreestepError:
        pass
    raise TreestepError(_REFUSALS["list"])


def readings(text: str) -> list[float]:
    """The number typed. "1,234" has two readings."""
    number, in_ascii = parse_number(text), "".join(str(decimal(c, c)) for c in text.strip())
    grouped = re.fullmatch(GRAMMAR["thousands"], in_ascii)
    return [number, round(number * 1000)] if grouped else [number]


def list_readings(text: str) -> list[list[float]]:
    """The numbers typed. "15,25" may be one number or two."""
    return [parse_numbers(text), parse_numbers(text.replace(",", ";"))]


def last_place(value: float) -> float:
    """The coarsest rounding that is still an answer: two decimals, for most impurities.

    From 10 up it is three significant digits, and under 0.01 it is two.
    """
    power = math.floor(math.log10(abs(value))) if abs(value) > 1e-300 else 0
    return 10.0 ** (power - 1 if power < -2 else max(power - 2, -2))


def _decimal(text: str) -> float:
    return float(text.replace(",", "" if _has_two_marks(text) else "."))


def _has_two_marks(text: str) -> bool:
    return text.count(",") + text.count(".") > 1
