"""The words that stand for a missing value."""

import re
from collections.abc import Sequence

_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV"}
_ALWAYS = {"", "?", "???", "N/A", "n/a", "N/a", "n.a.", "N.A.", "NaN", "nan", "NaT", "<NA>", "\\N"}
_NULLS = {"NULL", "null", "Null", "(null)", "NA", "na"}
_DASHES = frozenset({"-", "--", "---", "–", "—", ".", "..", "...", "…"})
_VAGUE = ("none", "missing", "unknown", "nil", "na", "nan", "nd", "n.d.", "k.a.", "not available")

IN_TEXT = frozenset(_ALWAYS | _ERRORS | _NULLS | _DASHES)
# Among numbers and dates these words can mean nothing else. Among words they may be levels.
IN_VALUES = (
    IN_TEXT | {"*", ":", "??"} | {case(w) for w in _VAGUE for case in (str, str.upper, str.title)}
)

_REGIONS = {"EU", "EMEA", "APAC", "LATAM", "APJ", "ANZ", "MEA", "MENA", "EUROPE", "ASIA", "AFRICA"}
_PLACE = re.compile(r"region|country|continent|market|territory|iso", re.IGNORECASE)


def missing_in_text(name: str, words: Sequence[str], na_is_missing: bool) -> frozenset[str]:
    """The missing words for a column of these words.

    `na_is_missing` says that other columns of the table write NA for a missing value.
    """
    others = [word for word in words[:300] if word not in IN_TEXT]
    missing = IN_TEXT
    if any(not any(map(str.isalnum, word)) for word in others):  # as in + and -
        missing -= _DASHES
    codes = bool(others) and all(re.fullmatch("[A-Z]{2,5}", word) for word in others)
    pairs = codes and len(others) > 1 and all(len(word) == 2 for word in others)
    if (
        _REGIONS.intersection(word.upper() for word in others)
        or (codes and _PLACE.search(name) and min(map(len, others)) <= 3)
        or (pairs and not na_is_missing and "state" not in name.lower())
    ):
        missing -= {"NA"}
    return missing
