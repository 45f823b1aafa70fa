"""The levels of a column of words: which spellings are one level, and whether they are ranked."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base.wording import quoted
from treestep.tables.columns.cells import Distinct
from treestep.tables.columns.spelling import folded, is_code

# Lowest first. Words joined by "/" share a rank.
_SCALES = (
    "none/no/zero, very low/vlow, low/lo, below average,"
    " medium/med/mid/middle/moderate/normal/average,"
    " above average, high/hi, very high/vhigh, extreme/critical",
    "tiny/very small, small/little, medium/med/mid/average, large/big, "
    "very large/extra large, huge",
    "xxs, xs, s, m, l, xl, xxl, xxxl",
    "very bad/very poor/terrible, bad/poor, below average, fair, average/ok/okay/medium/neutral,"
    " above average, good, very good/vgood/great, excellent, outstanding",
    "unacc/unacceptable, acc/acceptable, good, vgood/very good",
    "strongly disagree, disagree, somewhat disagree, neutral/neither agree nor disagree/undecided,"
    " somewhat agree, agree, strongly agree",
    "very dissatisfied/very unsatisfied, dissatisfied/unsatisfied, neutral, satisfied,"
    " very satisfied",
    "very unlikely, unlikely, neutral, likely, very likely",
    "never, rarely/seldom, occasionally, sometimes, often/frequently, usually/very often, always",
    "never, yearly, monthly, weekly, daily",
    "none/absent, slight, mild, moderate, severe, very severe/critical",
    "very weak, weak, medium/moderate, strong, very strong",
    "very short, short, medium/average, long/tall, very long/very tall",
    "very slow, slow, medium/average, fast, very fast",
    "very easy, easy, medium/moderate, hard/difficult, very hard/very difficult",
    "light, medium/moderate, heavy",
    "underweight, normal/healthy, overweight, obese",
    "child, teen/teenager, young/youth, adult, middle/middle aged, old/senior/elderly",
    "beginner/novice, intermediate, advanced, expert",
    "negative, neutral, positive",
    "lower, middle, upper",
    "first/1st, second/2nd, third/3rd, fourth/4th, fifth/5th",
    "bronze, silver, gold, platinum",
)
_RANKS = [
    {word: rank for rank, words in enumerate(scale.split(", ")) for word in words.split("/")}
    for scale in _SCALES
]
_AMOUNT = r"[$€£]?(\d+(?:\.\d+)?)"
_BAND = re.compile(
    rf"(?P<below><=?|≤|under|below|less than|up to)?"
    rf"(?P<above>>=?|≥|over|above|more than)? ?{_AMOUNT}"
    rf"(?P<rest> ?(?:-|–|to|\.\.\.?|…) ?{_AMOUNT}| ?(?:\+|more|plus))?"
    r"(?P<unit> ?(?!or |and )[a-z/%]+(?: old)?)?(?P<open> (?:or|and) (?:more|over|older|above))?"
)
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?|\d\d\.\d\d\.\d\d")
_MOST_RANKS = 200


def respellings(
    words: pa.StringArray, counts: Callable[[], np.ndarray], codes_too: bool
) -> dict[str, str]:
    """For each word that differs from a commoner one only in case or spaces, that one."""
    suspects = np.arange(len(words))
    if len(words) > _MOST_RANKS:  # rule out most of a long list at pyarrow's speed
        rough = pc.utf8_lower(pc.utf8_normalize(words, "NFKD"))
        alike = Distinct.of(pc.replace_substring(pc.utf8_rtrim(rough, "."), " ", ""))
        suspects = np.flatnonzero(alike.counts[alike.codes] > 1)
    groups = defaultdict(list)
    for position, word in zip(suspects, words.take(suspects).to_pylist(), strict=True):
        groups[folded(word)].append((word, position))
    keys = set(groups)
    repeated = [
        group
        for key, group in groups.items()
        if len(group) > 1 and (codes_too or not is_code(key, keys))
    ]
    tally = counts() if repeated else np.empty(0)
    merged: dict[str, str] = {}
    for group in repeated:
        usual, _ = max(group, key=lambda pair: (tally[pair[1]], -len(pair[0]), pair[0]))
        merged |= {word: usual for word, _ in group if word != usual}
    return merged


def ranking(levels: Sequence[str]) -> list[str] | None:
    """The levels from lowest to highest, if their words, bands or times have an order."""
    if not 2 <= len(levels) <= _MOST_RANKS:
        return None
    words = [re.sub(r"[-_ ]+", " ", folded(level)) for level in levels]
    ranks: Sequence[object]
    for scale in _RANKS:
        if all(word in scale for word in words):
            ranks = [scale[word] for word in words]
            break
    else:
        if all(map(_CLOCK.fullmatch, levels)):
            ranks = [tuple(map(int, re.findall(r"\d+", level))) for level in levels]
        elif all(map(str.isdigit, levels)):  # codes
            return None
        else:
            ranks = _bands([folded(level) for level in levels])
    if None in ranks or len(set(ranks)) < len(ranks):
        return None
    return [level for _, level in sorted(zip(ranks, levels, strict=True))]


def _bands(levels: list[str]) -> list[tuple[float, int] | None]:
    """Where levels such as "<18", "18-25 years", "4" or "5more" begin."""
    ranks: list[tuple[float, int] | None] = []
    units = set()
    for level in levels:
        if band := _BAND.fullmatch(level):
            spans = bool(band["rest"] or band["open"])
            ranks.append((float(band[3]), -1 if band["below"] else 2 if band["above"] else spans))
            units.add((band["unit"] or "").strip().removesuffix("s"))
        else:
            ranks.append((np.inf, 0) if level == "more" else None)
    units.discard("")
    # Days and weeks do not compare, nor 500 and 1k, and 1a, 2a, 3a are codes.
    scaled = units & {"k", "m"} and not all(re.search(r"\d ?[km]", level) for level in levels)
    if len(units) > 1 or scaled or (units and not any(rank and rank[1] for rank in ranks)):
        return [None]
    return ranks


def sorted_levels(words: pa.StringArray) -> pa.StringArray:
    """In alphabetical order, or by value if all are numbers."""
    words = words.sort()
    if pc.all(pc.match_substring_regex(words, r"^-?\d+(\.\d+)?$")).as_py():
        return words.take(pc.sort_indices(words.cast(pa.float64())))
    return words


def ranked_note(name: str, order: Sequence[str]) -> str:
    shown = order if len(order) <= 8 else [*order[:3], "…", order[-1]]
    return f"{quoted(name)} is ranked: {' < '.join(shown)}."
