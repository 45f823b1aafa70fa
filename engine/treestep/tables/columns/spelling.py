"""How people write one number, date or level.

Whole columns are read by these rules, and exported code carries a copy of those that it needs. So
this file uses nothing but the standard library.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from numbers import Integral, Real
from typing import Any, NamedTuple


def is_blank(value: object) -> bool:
    return not isinstance(value, str) and str(value) in ("None", "nan", "NaN", "NaT", "<NA>")


def label(value: object) -> str:
    """A value as text that loses nothing: 1 and 1.0 are "1", a midnight is its date."""
    if type(value) is str:
        return value
    if isinstance(value, Real) and not isinstance(value, Integral):
        return repr(float(value) + 0.0).removesuffix(".0")
    return str(value).removesuffix(" 00:00:00" if isinstance(value, datetime) else "")


def folded(text: str) -> str:
    """The text without regard to case, spaces and a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split()).removesuffix(".")


def name_key(name: object) -> str:
    """A column's name without regard to case, spaces and underscores."""
    return re.sub(r"[ _]", "", folded(str(name)))


def find(row: Any, name: str, others: Collection[str] = ()) -> Any:
    """A column of a row or table, by its name or else by the one name that is like it.

    `others` are the names of columns that it must not be taken for.
    """
    if name in row:
        return row[name]
    names = row.keys()
    alike = [key for key in names if name_key(key) == name_key(name) and key not in others]
    return row[alike[0] if len(alike) == 1 else name]


def plain_digits(text: str) -> str:
    """With 0 to 9 for the digits of any script, and narrow signs for full-width ones."""
    if text.isascii():
        return text
    narrow = (chr(ord(c) - 0xFEE0) if "！" <= c <= "～" else "." if c == "٫" else c for c in text)
    return "".join(str(unicodedata.decimal(c, c)) for c in narrow)


def shape_of(text: str) -> str:
    """The text with 9 for every digit."""
    return re.sub("[0-8]", "9", plain_digits(text))


def is_code(key: str, keys: Collection[str]) -> bool:
    """Whether case may tell levels apart, as in AA, Aa and aa. `keys` are the folded levels."""
    initials = len(keys) < 3 and any(set(keys) <= set(pair) for pair in ("yn", "mf", "tf"))
    if initials or key.isdigit() or key in ("no", "ok", "ja", "si", "sí"):
        return False
    return key.isascii() and (len(key) <= 2 or bool(re.fullmatch(r"(([a-z])\2)+", key)))


DURATION = re.compile(
    r"(?P<minus>-)?(?:(?P<days>[0-9]{1,6}) days?(?P<apart>, | \+| |$))?"
    r"(?:(?P<hours>[0-9]{1,6}):(?P<minutes>[0-5][0-9])(?::(?P<seconds>[0-5][0-9](?:\.[0-9]+)?))?)?"
)


def seconds(text: str) -> float | None:
    """Of a time of day or a duration, such as 8:30, 26:30:00 or "1 days 02:30:00"."""
    match = DURATION.fullmatch(plain_digits(text.strip()))
    if not (match and (match["days"] or match["hours"])):
        return None
    days = timedelta(int(match["days"] or 0))
    time = timedelta(**{k: float(match[k] or 0) for k in ("hours", "minutes", "seconds")})
    if match["minus"]:  # Python and pandas write minus one hour as "-1 day, 23:00:00"
        days, time = -days, time if match["apart"] in (", ", " +") else -time
    return (days + time).total_seconds()


def level_key(text: str) -> str:
    """What a level's spellings share. Programs write 007 as 7 or 7.0, and 8:00 as 08:00:00."""
    if ":" in text and (length := seconds(text)) is not None:
        return f"{length:.6f} seconds"
    key = re.sub(r"(?<=\d)\.0(?![\d.])", "", folded(text))
    return key.lstrip("0") or "0" if key.isdigit() else key


def level_keys(levels: Sequence[str]) -> dict[str, str]:
    """The level that each key stands for, where it can stand for only one."""
    keys = {level: level_key(level) for level in levels}
    uses = Counter(keys.values())
    found = {key: level for level, key in keys.items() if uses[key] == 1 and not is_code(key, uses)}
    numbers = defaultdict(list)
    for level, key in keys.items():
        if re.fullmatch(r"-?[0-9]+\.[0-9]+", key):  # 1.50 may come as the number 1.5
            numbers[label(float(key))].append(level)
    found |= {key: alike[0] for key, alike in numbers.items() if len(alike) == 1 and not uses[key]}
    truths = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0")
    sides = [[level for level, key in keys.items() if key in words] for words in truths]
    if len(levels) == 2 and all(sides):
        found |= {
            word: side[0] for words, side in zip(truths, sides, strict=True) for word in words
        }
    return found


def level_reader(
    levels: Sequence[str],
    merged: Mapping[str, str] | None = None,
    missing: Collection[str] = (),
    times: Sequence[float] = (),
) -> Callable[[Any], str | None]:
    """Reads a value as the level that it spells. Any other is a new level.

    If the levels are `times` in order, another time answers `≤` as the next level does.
    """
    known = dict.fromkeys(missing) | dict(merged or {}) | {level: level for level in levels}
    keys = cache(lambda: level_keys(levels))

    def read(value: Any) -> str | None:
        if is_blank(value):
            return None
        for text in label(value), label(value).strip():
            if text in known:
                return known[text]
        if times and (time := seconds(text)) is not None:
            return levels[min(bisect_left(times, time), len(levels) - 1)]
        return keys().get(level_key(text), text)

    return read


CURRENCY = r"(?:US|[ACR]|AU|CA|NZ|HK)?\$|[€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs\.?|kr\.?|zł"
UNIT = r"[%‰]|°[CF]?|[mµ]g|mm|(?i:kgs?|[kc]m|ml|lbs?|km/h|mph)"
WORD_UNIT = r"g|m|l|s|h|in|ft|oz|min|ms|sec|kcal|kW|hp|cc|m²|(?:year|yr|month|week|day|hour)s?"
NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])?(?:(?P<before>{CURRENCY})\s?)?(?P<inner>[-−(])?"
    r"(?P<number>(?P<digits>[.,]?9(?:[9.,'’\s]*9)?\.?)(?P<exponent>[eE][-+]?9+)?)"
    r"(?P<scale>[kKmM])??"
    rf"(?:\s?(?P<after>{CURRENCY}|{UNIT}|(?<=\s)(?:{WORD_UNIT})))?(?P<close>[-)])?"
)
DIGITS = {
    ".": re.compile(r"(9*|9{1,3}([,'’\s]999)+|9{1,2}(,99)+,999)(\.9*)?"),
    ",": re.compile(r"(9*|9{1,3}([.'’\s]999)+)(,9+)?"),
}
SCALES = {"k": 3, "K": 3, "M": 6}
SAME_UNITS = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "sec": "s", "yr": "year"}


class Form(NamedTuple):
    """What the shape of a number says about it."""

    marks: str  # the decimal marks under which it is a number: ".", "," or both
    place: slice  # of its digits
    doubtful: bool = False  # 1.200 is one number with a decimal point, another without
    negative: bool = False
    unit: str = ""
    scale: str = ""  # the K of 125K
    scientific: bool = False
    infinite: bool = False


@lru_cache(maxsize=4096)
def number_form(shape: str) -> Form | None:
    if infinity := re.fullmatch(r"[-+]?(inf|infinity)", shape, re.IGNORECASE):
        return Form(".,", slice(*infinity.span(1)), negative=shape[0] == "-", infinite=True)
    if len(shape) >= 400 or not (match := NUMBER.fullmatch(shape)):
        return None
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "close"))
    marks = "".join(mark for mark, digits in DIGITS.items() if digits.fullmatch(match["digits"]))
    if not marks or (signs != "()" and (len(signs) > 1 or signs in ("(", ")"))):
        return None
    return Form(
        marks,
        slice(*match.span("number")),
        doubtful=len(marks) == 2 and any(mark in match["digits"] for mark in marks),
        negative=signs not in ("", "+"),
        unit=match["before"] or match["after"] or "",
        scale=match["scale"] or "",
        scientific=bool(match["exponent"]),
    )


def unit_key(unit: str) -> str:
    unit = unit.removesuffix(".").lower()
    return SAME_UNITS.get(unit := unit.removesuffix("s" * (len(unit) > 2)), unit)


def power_of_ten(form: Form, units: Collection[str], fractions: bool) -> int | None:
    """What brings a number to a column with these units, or None if nothing does.

    A bare number is in the column's own unit. With `fractions`, the column holds 29% as 0.29.
    """
    own = [unit for unit in units if unit not in SCALES]
    money = not own and re.fullmatch(CURRENCY, form.unit)
    known = {"", *map(unit_key, own), "%" * fractions}
    if unit_key(form.unit) not in known and not money:
        return None
    if not form.scale or form.scale in units:
        power = -2 if fractions and form.unit == "%" else 0
    elif form.scale in SCALES and all(re.fullmatch(CURRENCY, unit) for unit in own):
        power = SCALES[form.scale] - max(SCALES.get(unit, 0) for unit in ("", *units))
    else:
        return None
    return None if power and form.scientific else power


def is_bare(value: object) -> bool:
    form = number_form(shape_of(label(value).strip()))
    return not (form and (form.scale or form.unit == "%"))


def number_reader(
    decimal: str = ".",
    units: Collection[str] = (),
    fractions: bool = False,
    missing: Collection[str] = (),
    codes: Collection[float] = (),
    bare: Sequence[float] = (),
) -> Callable[[Any], float | None]:
    """Reads a number. `missing` are the words for a blank, and `codes` the numbers for one.

    One without its K or % must be of a size within `bare`, or it is on another scale.
    """

    def from_text(text: str) -> float:
        form = number_form(shape_of(text))
        if form is None:
            raise ValueError(f"{text!r} is not a number")
        if (power := power_of_ten(form, units, fractions)) is None:
            raise ValueError(f"{text!r} has another unit than {' '.join(units) or 'none'}")
        thousands = "," if (decimal == "." and "." in form.marks) or form.marks == "." else "."
        digits = re.sub(rf"[{thousands}'’\s]", "", plain_digits(text)[form.place])
        return float("-" * form.negative + digits.replace(",", ".") + f"e{power}" * bool(power))

    def read(value: Any) -> float | None:
        if is_blank(value) or (isinstance(value, str) and value.strip() in missing):
            return None
        if isinstance(value, str) and value.strip().lower() in ("true", "false") and not units:
            value = value.strip().lower() == "true"
        number = from_text(value.strip()) if isinstance(value, str) else float(value)
        if number in codes:
            return None
        if bare and number and not bare[0] <= abs(number) <= bare[1] and is_bare(value):
            raise ValueError(
                f"{value!r} has no unit, and is on another scale than {' '.join(units)}"
            )
        return number

    return read


def duration_reader(missing: Collection[str] = ()) -> Callable[[Any], float | None]:
    """Reads a duration as its seconds. A bare number is seconds already."""
    number = number_reader(units=["s"], missing=missing)

    def read(value: Any) -> float | None:
        if getattr(getattr(value, "dtype", None), "kind", "") == "m":  # one of NumPy's
            value = value.astype("timedelta64[us]").item()
        if isinstance(value, timedelta):
            return value // timedelta(microseconds=1) / 1e6
        length = seconds(value) if isinstance(value, str) and value.strip() not in missing else None
        return number(value) if length is None else length

    return read


SHORT_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
LONG_MONTH = "january|february|march|april|june|july|august|september|october|november|december"
MONTH = rf"(?:{LONG_MONTH}|{SHORT_MONTH})\.?"
DAY = "99?(?:st|nd|rd|th)?"
DATES = {  # each spelling, with the meaning of its numbers; "?" is the day or the month
    r"9999([-/.])99?\1(?:99?)": "Ymd",
    r"9999年99?月99?日": "Ymd",
    r"9999-99": "Ym",
    r"99?([-/]|\. ?)99?\1(?:9999)": "??Y",
    r"99?([-/])99?\1(?:99)|99\.99\.99": "??y",
    rf"{DAY}\.?[-/ ]?{MONTH},?[-/ ]?9999|{MONTH}[-/ ]{DAY},?[-/ ]9999": "dY",
    rf"99?[-/ ]{MONTH}[-/ ]99|{MONTH} 99?, 99": "dy",
    rf"9999[-/ ]{MONTH}[-/ ]99?": "Yd",
    rf"{MONTH}[-/ ]9999": "Y",
}
MOMENT = re.compile(
    r"(?P<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<date>.+?)"
    r"(?:(?P<gap>T|,? )(?P<time>99?:99(?::99(?:\.9+)?)?)(?P<half> ?[ap]m)?"
    r"(?P<zone> ?(?:Z|UTC|GMT|[-+]99(?::?99)?))?)?",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def date_format(shape: str) -> str | None:
    """The strptime format for this shape, with %? for day and month where either may lead."""
    if len(shape) >= 60 or "99" not in shape or not (parts := MOMENT.fullmatch(shape)):
        return None
    for spelling, fields in DATES.items():
        if re.fullmatch(spelling, parts["date"], re.IGNORECASE):
            text = re.sub(LONG_MONTH, "%B", parts["date"], flags=re.IGNORECASE)
            text = re.sub(SHORT_MONTH, "%b", text, flags=re.IGNORECASE)
            if weekday := parts["weekday"]:
                text = re.sub(r"\w+", "%A" if "day" in weekday.lower() else "%a", weekday) + text
            if parts["time"]:
                text += parts["gap"] + parts["time"] + re.sub(r"\w+", "%p", parts["half"] or "")
                text += re.sub(r"[-+Z].*", "%z", parts["zone"] or "")
                fields += "IMSf" if parts["half"] else "HMSf"
            for field in fields:
                text = re.sub("9+", f"%{field}", text, count=1)
            return text
    return None


def in_order(pattern: str, day_first: bool) -> str:
    first, second = ("%d", "%m") if day_first else ("%m", "%d")
    return pattern.replace("%?", first, 1).replace("%?", second, 1)


def date_reader(
    day_first: bool | None = None, pattern: str | None = None, missing: Collection[str] = ()
) -> Callable[[Any], datetime | None]:
    """Reads a date or time, in UTC if it has a zone. `pattern` is the format that a file declared.

    Without `day_first`, a date that could be either of two days is refused.
    """

    def from_text(text: str) -> datetime:
        if pattern:
            with suppress(ValueError):
                return datetime.strptime(text, pattern)
        with suppress(ValueError):
            return datetime.fromisoformat(text + "-01-01" * (shape_of(text) == "9999"))
        found, spelling = set(), date_format(shape_of(text)) or ""
        for order in (True, False) if day_first is None else (day_first,):
            with suppress(ValueError):
                found.add(datetime.strptime(text, in_order(spelling, order)))
        if len(found) > 1:
            raise ValueError(f"{text!r} could have the day or the month first")
        if not (found and spelling):
            raise ValueError(f"{text!r} is not a date as the training table wrote them")
        return found.pop()

    def read(value: Any) -> datetime | None:
        if is_blank(value) or label(value).strip() in missing:
            return None
        if isinstance(value, date):
            time = datetime.fromisoformat(value.isoformat())
        else:
            time = from_text(plain_digits(label(value).strip()))
        return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time

    return read
