"""The one judge of lessons and Practice. It settles every verdict before an answer is typed.

A marking is plain data, in which the app and judge.js only look an answer up.
"""

import json
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.base.wording import counted
from treestep.teach.answers import GRAMMAR, last_place, list_readings, readings
from treestep.teach.practice.mistakes import Mistake

_DIGITS = 12  # numbers that agree this far are the same number
_NEAR = 0.12  # of the answer
_CHOOSE = "Choose one of the answers."


@dataclass(frozen=True)
class Verdict:
    right: bool
    text: str
    mistakes: tuple[Mistake, ...] = ()
    free: bool = False  # it costs no try

    def plain(self) -> dict[str, Any]:
        return {"right": self.right, "text": self.text, "free": self.free}


_NO_SIGN = Verdict(False, "Is that a percentage? Then add its sign, %.", free=True)


@dataclass(frozen=True)
class Result:
    """Where one way of working ends: exactly, and with numbers rounded on the way."""

    value: float
    rounded: tuple[float, ...] = ()

    @property
    def leeway(self) -> float:
        """How far rounding on the way may carry an answer: for a Gini, 0.012 at the most."""
        size = abs(self.value)
        return max(min(1.2 * last_place(size), 0.1 * size), 0.01 * size)

    @property
    def span(self) -> tuple[float, float]:
        """All that can pass for this result lies in here."""
        value, place = self.value, last_place(self.value)
        if not value:
            return 0.0, 0.0
        ends = [end for v in self.rounded for end in (v - place / 2, v + place / 2)]
        ends = [min(max(end, value - self.leeway), value + self.leeway) for end in ends]
        cut_off = int(value / place + 1e-9) * place
        ends += [value - place / 2, value + place / 2, cut_off]
        return min(ends), max(ends)


class _Passing(NamedTuple):
    """The numbers that pass for a result: those from `low` to `high`, and some more."""

    low: float
    high: float
    points: frozenset[float] = frozenset()

    @classmethod
    def of(cls, result: Result, exact: bool) -> "_Passing":
        """It may be rounded or cut off at `last_place`, and the next digit may be off by one."""
        value, place = result.value, last_place(result.value)
        if exact or not value:
            return cls(_tidy(value), _tidy(value))
        cut_off = int(value / place + math.copysign(1e-9, value)) * place
        on_the_way = {x for other in result.rounded for x in _roundings(other)}
        points = {x for x in on_the_way if abs(x - value) <= result.leeway}
        points |= {_tidy(cut_off), *_roundings(value)}
        return cls(_tidy(value - place / 10), _tidy(value + place / 10), frozenset(points))

    def holds(self, x: float) -> bool:
        return self.low <= x <= self.high or x in self.points

    @property
    def edges(self) -> set[float]:
        return {self.low, self.high, *self.points}


class Finding(NamedTuple):
    """What a number is taken for."""

    right: bool
    slips: tuple[int, ...]  # the places of the slips that give it too, the nearest first
    near: bool  # to the answer


@dataclass(frozen=True)
class Scale:
    """The number line, cut at `edges`.

    `places` has a verdict's place for what is below the first edge, then for that edge itself,
    then for what lies between it and the second, and so on.
    """

    edges: tuple[float, ...]
    places: tuple[int, ...]
    verdicts: tuple[Verdict, ...]  # a text with two readings gets the earlier one

    @classmethod
    def of(
        cls,
        answer: Result,
        slips: Sequence[Result],
        say: Callable[[Finding], Verdict],
        exact: bool = False,
    ) -> "Scale":
        """`exact` is for a count or a threshold, which no rounding excuses."""
        value, proper = answer.value, _roundings(answer.value)
        right, *wrong = (_Passing.of(result, exact) for result in (answer, *slips))
        halfway = [_tidy((value + slip.value) / 2) for slip in slips]
        near = [] if exact or value <= 0 else [_tidy(value * (1 + by)) for by in (-_NEAR, _NEAR)]
        is_share, say = 0 < value <= 1 and not exact, cache(say)

        def judged(x: float) -> tuple[int, Verdict]:
            found = [i for i, passing in enumerate(wrong) if passing.holds(x)]
            found.sort(key=lambda i: abs(x - slips[i].value))
            # Where a mistake lands next to the answer, the digits typed decide between them.
            beyond = any((x - halfway[i]) * (halfway[i] - _tidy(value)) > 0 for i in found)
            if right.holds(x) and (not beyond or x in proper):
                return 0, say(Finding(True, tuple(found), True))
            if is_share and not found and right.holds(_tidy(x / 100)):
                return 2, _NO_SIGN
            is_near = bool(near) and near[0] <= x <= near[1]
            return 1 if found else 4 - is_near, say(Finding(False, tuple(found), is_near))

        cuts = {*halfway, *near, *(x for passing in (right, *wrong) for x in passing.edges)}
        edges = sorted(cuts | {_tidy(100 * x) for x in right.edges if is_share})
        between = [*((a + b) / 2 for a, b in pairwise(edges)), math.inf]
        kept, line = [], [judged(-math.inf)]
        for edge, above in zip(edges, between, strict=True):
            if (both := [judged(edge), judged(above)]) != line[-1:] * 2:
                kept.append(edge)
                line += both
        verdicts = list(dict.fromkeys(v for _, v in sorted(line, key=lambda pair: pair[0])))
        return cls(tuple(kept), tuple(verdicts.index(v) for _, v in line), tuple(verdicts))

    def mark(self, text: str) -> Verdict:
        """Text that is no number raises TreestepError."""
        return self.verdicts[min(self._place(_tidy(x)) for x in readings(text))]

    def _place(self, x: float) -> int:
        i = bisect_left(self.edges, x)
        return self.places[2 * i + (self.edges[i : i + 1] == (x,))]

    @cached_property
    def accepted(self) -> list[tuple[float, float]]:
        """The ranges of right answers, in order. Many are single numbers."""
        ranges: list[tuple[float, float]] = []
        for i, place in enumerate(self.places):
            if self.verdicts[place].right:
                joins = self.verdicts[self.places[i - 1]].right
                low = ranges.pop()[0] if joins else self.edges[(i - 1) // 2]
                ranges.append((low, self.edges[i // 2]))
        return ranges

    def plain(self) -> dict[str, Any]:
        verdicts = [verdict.plain() for verdict in self.verdicts]
        return {"kind": "number", "edges": self.edges, "places": self.places, "verdicts": verdicts}


@dataclass(frozen=True)
class Lists:
    """Lists of numbers in any order, each with its verdict. The first is the right one."""

    known: tuple[tuple[tuple[float, ...], Verdict], ...]
    tolerance: float
    noun: str  # for one of the numbers

    def mark(self, text: str) -> Verdict:
        ways, right = list_readings(text), self.known[0][0]
        for values, verdict in self.known:
            if any(not self._strays(w, values) and not self._strays(values, w) for w in ways):
                return verdict
        found, spare = len(right) - self._strays(right, ways[0]), self._strays(ways[0], right)
        return Verdict(False, self._found[found] + self._spare[min(spare, 2)].format(spare))

    def _strays(self, these: Iterable[float], among: Sequence[float]) -> int:
        return sum(all(abs(x - other) > self.tolerance for other in among) for x in these)

    @property
    def _found(self) -> list[str]:
        counts = range(len(self.known[0][0]) + 1)
        return [f"Not right. You have {counted(n, f'right {self.noun}')}" for n in counts]

    _spare = ", but there are more.", " and 1 wrong one.", " and {} wrong ones."

    def plain(self) -> dict[str, Any]:
        known = [[values, verdict.plain()] for values, verdict in self.known]
        otherwise = {"found": self._found, "spare": self._spare}
        return {"kind": "list", "known": known, "tolerance": self.tolerance, **otherwise}


@dataclass(frozen=True)
class Letters:
    """A verdict for each option, by its letter."""

    verdicts: dict[str, Verdict]

    def mark(self, text: str) -> Verdict:
        if (verdict := self.verdicts.get(text.strip().upper())) is None:
            raise TreestepError(_CHOOSE)
        return verdict

    def plain(self) -> dict[str, Any]:
        verdicts = {letter: verdict.plain() for letter, verdict in self.verdicts.items()}
        return {"kind": "letter", "verdicts": verdicts, "refusal": _CHOOSE}


Marking = Scale | Lists | Letters


@cache
def script() -> str:
    """It defines `treestepMark(marking, text)`, which is `marking.mark(text)` for a browser."""
    source = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return f"{{\nconst GRAMMAR = {json.dumps(GRAMMAR | {'digits': _DIGITS})};\n{source}}}\n"


def _roundings(value: float) -> set[float]:
    """`value` rounded properly, at its last place or up to four later. A half goes either way."""
    places = (last_place(value) / 10**more for more in range(5))
    return {_tidy(round(value / p + nudge) * p) for p in places for nudge in (-1e-6, 1e-6)}


def _tidy(x: float) -> float:
    return float(f"{x:z.{_DIGITS}g}")
