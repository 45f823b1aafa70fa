"""Numbers as people write them: decimal commas, thousands marks, currency, percent and units."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treestep.tables.columns.cells import Distinct, mask
from treestep.tables.columns.spelling import Form, number_form, power_of_ten, shape_of

_PLAIN = re.compile(r"[-+]?(\d+|\d*[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_ONE = pa.scalar(1, pa.int32())
_SHOWS_MARK = re.compile(r"(^-?0?|\d{4})[.,]\d|[.,](\d\d?|\d{4,})$")


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN for what is no number
    decimal: str | None = None
    doubt: str | None = None  # a value whose reading the column could not decide
    units: tuple[str, ...] = ()
    mixed_marks: bool = False


def is_number(text: str) -> bool:
    """125K is one only in a column of such values, and 3M may be a name."""
    form = number_form(shape_of(text))
    return form is not None and not form.scale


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
    column: Distinct,
    decimal: str | None = None,
    habit: str | None = None,
    stored: bool = False,
    scale: str = "",
    fractions: bool = False,
) -> Numbers:
    """Each distinct value as a number, and what the column shows of how they are written.

    `decimal` forces the mark. Otherwise the column shows it, or failing that `habit` does.
    `scale` is the letter after every number. `stored` and `fractions` are as for `in_units`.
    """
    column = column.in_plain_digits
    forms = [
        form if form and form.scale == scale and (decimal or "") in form.marks else None
        for form in _forms(column, stored and decimal is None)
    ]
    shown = Counter(form.marks for form in forms if form and len(form.marks) == 1)
    mark = decimal or max(shown, key=shown.__getitem__, default=None)
    doubt = None
    doubtful = np.flatnonzero(_spread(column, [bool(form and form.doubtful) for form in forms]))
    if mark is None and len(doubtful):
        candidates = column.values.take(doubtful)
        small = candidates.filter(pc.match_substring_regex(candidates, r"^\D*0[.,]"))
        if len(small):  # nobody writes 0,125 for 125
            mark = "," if "0," in small[0].as_py() else "."
        else:
            mark, doubt = habit or ".", candidates[0].as_py()
    units = sorted({unit for form in forms if form for unit in (form.unit, form.scale) if unit})
    values = _values(column, forms, mark or ".", units, fractions)
    return Numbers(values, mark, doubt, tuple(units), decimal is None and len(shown) > 1)


def in_units(
    column: Distinct, decimal: str, units: Collection[str], fractions: bool, stored: bool
) -> np.ndarray:
    """Each distinct value as `spelling.number_reader` reads it, or NaN, a shape at a time.

    `stored` says that a program wrote the bare numbers, so that 1.234 is not in doubt.
    """
    column = column.in_plain_digits
    return _values(column, _forms(column, stored), decimal, units, fractions)


def _forms(column: Distinct, stored: bool) -> list[Form | None]:
    """The form of each of the column's shapes."""
    shapes = column.shapes.values.to_pylist()
    forms = [number_form(shape) for shape in shapes]
    if not stored or any(".999," in shape or ".999." in shape for shape in shapes):
        return forms
    return [
        form._replace(marks=".", doubtful=False)
        if form and form.doubtful and "." in shape
        else form
        for form, shape in zip(forms, shapes, strict=True)
    ]


def _spread(column: Distinct, of_shapes: list[bool]) -> np.ndarray:
    return np.array(of_shapes, dtype=bool)[column.shapes.codes]


def _values(
    column: Distinct,
    forms: Sequence[Form | None],
    decimal: str,
    units: Collection[str],
    fractions: bool,
) -> np.ndarray:
    def way(form: Form | None) -> tuple[str, int] | None:
        if not form or form.infinite or (power := power_of_ten(form, units, fractions)) is None:
            return None
        return decimal if decimal in form.marks else form.marks, power

    values, ways = np.full(len(column.values), np.nan), [*map(way, forms)]
    for each in filter(None, set(ways)):
        chosen = _spread(column, [own == each for own in ways])
        values[chosen] = _magnitudes(column.values.filter(chosen), *each)
    values[_spread(column, [bool(form and form.infinite) for form in forms])] = np.inf
    values[_spread(column, [bool(form and form.negative) for form in forms])] *= -1
    return values


def _magnitudes(values: pa.StringArray, mark: str, power: int) -> np.ndarray:
    """The numbers without their signs, exactly as `float` would read their digits."""
    bare = pc.replace_substring(values, "," if mark == "." else ".", "")
    if mark == ",":
        bare = pc.replace_substring(bare, ",", ".")
    if not mask(pc.match_substring_regex(bare, r"^[\d.]+$")).all():
        bare = pc.replace_substring_regex(
            bare, r"^(Rs\.|kr\.|[^\d.])+|\D+$|[\s\p{Z}\x1c-\x1f\x0b\x85'’]", ""
        )
    if power:
        bare = pc.binary_join_element_wise(bare, str(power), "e")
    return bare.cast(pa.float64()).to_numpy()
