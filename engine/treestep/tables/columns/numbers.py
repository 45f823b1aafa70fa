"""Numbers as people write them: decimal commas, thousands marks, currency, percent and units."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treestep.tables.columns.cells import Distinct, mask, shape_of

_CURRENCY = (
    r"(?:US|[ACR]|AU|CA|NZ|HK)?\$|[€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs\.?|kr\.?|zł"
)
_UNIT = r"[%‰]|°[CF]?|[kmµ]g|[kcm]m|ml|lbs?|km/h|mph"
_WORD_UNIT = r"g|m|l|s|h|in|ft|oz|min|ms|sec|kcal|kW|hp|cc|m²|(?:year|yr|month|week|day|hour)s?"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])?(?:(?P<before>{_CURRENCY})\s?)?(?P<inner>[-−(])?"
    r"(?P<digits>[.,]?9(?:[9.,'’\s]*9)?\.?)(?:[eE][-+]?9+)?"
    rf"(?:\s?(?P<after>{_CURRENCY}|{_UNIT}|(?<=\s)(?:{_WORD_UNIT})))?(?P<close>[-)])?"
)
_DIGITS = {
    ".": re.compile(r"(9*|9{1,3}([,'’\s]999)+|9{1,2}(,99)+,999)(\.9*)?"),
    ",": re.compile(r"(9*|9{1,3}([.'’\s]999)+)(,9+)?"),
}
_INFINITY = re.compile(r"[-+]?(inf|infinity)", re.IGNORECASE)
_PLAIN = re.compile(r"[-+]?(\d+|\d*[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_ONE = pa.scalar(1, pa.int32())
_SHOWS_MARK = re.compile(r"(^-?0?|\d{4})[.,]\d|[.,](\d\d?|\d{4,})$")


@dataclass(frozen=True)
class Form:
    """What the shape of a number says about it."""

    marks: str  # the decimal marks under which it is a number: ".", "," or both
    doubtful: bool = False  # 1.200 is one number with a decimal point, another without
    negative: bool = False
    unit: str = ""
    infinite: bool = False


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN for what is no number
    decimal: str | None = None
    doubt: str | None = None  # a value whose reading the column could not decide
    units: tuple[str, ...] = ()
    mixed_marks: bool = False


@lru_cache(maxsize=4096)
def _form(shape: str) -> Form | None:
    if _INFINITY.fullmatch(shape):
        return Form(".,", negative=shape[0] == "-", infinite=True)
    if not (match := _NUMBER.fullmatch(shape)):
        return None
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "close"))
    marks = "".join(mark for mark, digits in _DIGITS.items() if digits.fullmatch(match["digits"]))
    if not marks or (signs != "()" and (len(signs) > 1 or signs in ("(", ")"))):
        return None
    doubtful = len(marks) == 2 and any(mark in match["digits"] for mark in marks)
    return Form(marks, doubtful, signs not in ("", "+"), match["before"] or match["after"] or "")


def _form_if_short(shape: str) -> Form | None:
    return _form(shape) if len(shape) < 400 else None


def is_number(text: str) -> bool:
    return _form_if_short(shape_of(text)) is not None


def plain_numbers(cells: pa.ChunkedArray, decimal: str | None, habit: str | None) -> Numbers | None:
    """The quick way, for a column of bare numbers whose first cells leave no doubt."""
    sample = [cell for cell in cells[:50].to_pylist() if cell]
    if not sample or not all(map(_PLAIN.fullmatch, sample)):
        return None
    shown = next(filter(_SHOWS_MARK.search, sample), None)
    mark = None if shown is None else "," if "," in shown else "."
    doubt = None
    if mark is None and not "".join(sample).replace("-", "").isdigit():
        # Only 12.345 and its like so far. A long column is not searched for more evidence.
        doubt = next((cell for cell in sample if "." in cell), None)
        if doubt is None or habit == "," or len(cells) < 10_000:
            return None
        mark = "."
    if (mark and decimal and mark != decimal) or (mark is None and _has_leading_zeros(cells)):
        return None
    if mark == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    if pc.min(pc.binary_length(cells)).as_py() == 0:
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
    try:
        values = cells.cast(pa.float64() if mark else pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    if mark is None and max(int(np.nanmax(values)), -int(np.nanmin(values))) > 2**53:
        values = values.astype(float)
    if doubt and (decimal or ((values > 0) & (values < 1)).any()):
        doubt = None
    return Numbers(np.require(values, requirements="W"), mark, doubt)


def _has_leading_zeros(cells: pa.ChunkedArray) -> bool:
    zeros = pc.starts_with(cells, "0")
    return pc.any(pc.and_(zeros, pc.greater(pc.binary_length(cells), _ONE))).as_py()


def suggest_decimal_comma(column: Distinct, doubt: str) -> bool:
    """In a file with semicolons: 1,200 has a decimal comma, and 1.200 beside 950 has thousands."""
    points = column.values.filter(pc.match_substring(column.values, "."))
    round_numbers = pc.all(pc.match_substring_regex(points, r"0\D*$")).as_py()
    return "," in doubt or round_numbers or "999" in column.shapes.values.to_pylist()


def are_codes(values: pa.StringArray) -> bool:
    """Whether these are labels such as 007, which would not survive as numbers."""
    digits = values.filter(pc.ascii_is_decimal(values))
    return (
        bool(_has_leading_zeros(digits))
        and not pc.any(pc.match_substring_regex(values, r"\d[.,]\d")).as_py()
    )


def read_numbers(
    column: Distinct, decimal: str | None = None, habit: str | None = None, stored: bool = False
) -> Numbers:
    """Each distinct value as a number.

    `decimal` forces the mark. Otherwise the column shows it, or failing that `habit` does.
    `stored` says that a program wrote the bare numbers, so that 1.234 is not in doubt.
    """
    shapes = column.shapes
    spellings = shapes.values.to_pylist()
    forms = [_form_if_short(shape) for shape in spellings]
    if (
        stored
        and decimal is None
        and not any(".999," in shape or ".999." in shape for shape in spellings)
    ):
        forms = [
            replace(form, marks=".", doubtful=False)
            if form and form.doubtful and "." in shape
            else form
            for form, shape in zip(forms, spellings, strict=True)
        ]

    def spread(flags: list[bool]) -> np.ndarray:
        return np.array(flags, dtype=bool)[shapes.codes]

    shown = Counter(form.marks for form in forms if form and len(form.marks) == 1)
    mark = decimal or max(shown, key=shown.__getitem__, default=None)
    doubt = None
    doubtful = np.flatnonzero(spread([bool(form and form.doubtful) for form in forms]))
    if mark is None and len(doubtful):
        candidates = column.values.take(doubtful)
        fractions = candidates.filter(pc.match_substring_regex(candidates, r"^\D*0[.,]"))
        if len(fractions):  # nobody writes 0,125 for 125
            mark = "," if "0," in fractions[0].as_py() else "."
        else:
            mark, doubt = habit or ".", candidates[0].as_py()

    values = np.full(len(column.values), np.nan)
    usual = mark or "."
    marks = [
        form and not form.infinite and (usual if usual in form.marks else form.marks)
        for form in forms
    ]
    for each in decimal or ".,":
        if (chosen := spread([own == each for own in marks])).any():
            values[chosen] = _magnitudes(column.values.filter(chosen), each)
    values[spread([bool(form and form.infinite) for form in forms])] = np.inf
    values[spread([bool(form and form.negative) for form in forms])] *= -1
    units = sorted({form.unit for form in forms if form and form.unit})
    return Numbers(values, mark, doubt, tuple(units), decimal is None and len(shown) > 1)


def _magnitudes(values: pa.StringArray, mark: str) -> np.ndarray:
    """The numbers without their signs, exactly as `float` would read their digits."""
    bare = pc.replace_substring(values, "," if mark == "." else ".", "")
    if mark == ",":
        bare = pc.replace_substring(bare, ",", ".")
    if not mask(pc.match_substring_regex(bare, r"^[\d.]+$")).all():
        bare = pc.replace_substring_regex(
            bare, r"^(Rs\.|kr\.|[^\d.])+|\D+$|[\s\p{Z}\x1c-\x1f\x0b\x85'’]", ""
        )
    return bare.cast(pa.float64()).to_numpy()
