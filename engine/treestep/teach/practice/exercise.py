"""One question with its key, and the marking of an answer to it."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from treestep.base.errors import TreestepError
from treestep.base.wording import counted, number
from treestep.tables.columns.spelling import label
from treestep.teach.answers import is_rounding, last_place, matches, parse_numbers, readings
from treestep.teach.practice.mistakes import Mistake, diagnosis

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Skill(StrEnum):
    IMPURITY = "Leaf impurity"
    WEIGHTED = "Weighted impurity"
    THRESHOLDS = "Thresholds"
    BEST = "Best split"
    STOP = "Split or stop"
    CLASSIFY = "Classify a row"
    GAIN = "Information gain"
    RATIO = "Gain ratio"
    LINK = "Weakest link"


BASICS = tuple(Skill)[:6]  # what every course asks


class UnfitError(TreestepError):
    """A skill that cannot be practised on this node or table. The message says why."""


@dataclass(frozen=True)
class Verdict:
    right: bool
    text: str
    mistakes: tuple[Mistake, ...] = ()


@dataclass(frozen=True)
class Result:
    """Where one way of working ends: exactly, and with numbers rounded on the way."""

    value: float
    rounded: tuple[float, ...] = ()

    def is_typed(self, text: str) -> bool:
        if matches(text, self.value):
            return True
        near = any(abs(x - self.value) <= self.leeway for x in readings(text))
        return near and any(is_rounding(text, value) for value in self.rounded)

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


@dataclass(frozen=True)
class NumberKey:
    right: Result
    slips: tuple[tuple[Mistake, Result], ...]
    whole: bool = False  # a count, which no rounding excuses

    def __str__(self) -> str:
        return label(self.right.value) if self.whole else number(self.right.value)

    def mark(self, text: str) -> Verdict:
        typed = readings(text)
        found = [(m, result) for m, result in self.slips if self._gives(text, result)]
        mistakes = list(dict.fromkeys(mistake for mistake, _ in found))

        def distance(result: Result) -> float:
            return min(abs(x - result.value) for x in typed)

        # Where a mistake lands next to the key, the digits typed decide between them.
        nearer = any(distance(r) < distance(self.right) * (1 - 1e-6) - 1e-12 for _, r in found)
        if self._gives(text, self.right) and (not nearer or is_rounding(text, self.right.value)):
            return _right(f"It is {self}.", mistakes)
        close = distance(self.right) <= 0.12 * self.right.value and not self.whole
        return _wrong(
            mistakes, close * "It is near: check your sums, and keep three digits in each."
        )

    def _gives(self, text: str, result: Result) -> bool:
        return result.value in readings(text) if self.whole else result.is_typed(text)

    @property
    def apart(self) -> bool:
        """Whether no typed number can pass for two different ways of working."""
        spans = [(mistake, r.span) for mistake, r in ((None, self.right), *self.slips)]
        return all(
            one is other or a[1] + 1e-9 < b[0] or b[1] + 1e-9 < a[0]
            for (one, a), (other, b) in combinations(spans, 2)
        )


@dataclass(frozen=True)
class ListKey:
    """Numbers in any order."""

    right: tuple[float, ...]
    slips: tuple[tuple[Mistake, tuple[float, ...]], ...]
    tolerance: float

    def __str__(self) -> str:
        return _series(self.right)

    def mark(self, text: str) -> Verdict:
        typed = parse_numbers(text)
        # "15,25" may be two whole numbers.
        ways = [typed, parse_numbers(text.replace(",", ";"))]
        if any(self._same(way, self.right) for way in ways):
            return _right(f"They are {self}.", [])
        mistakes = [m for m, values in self.slips if any(self._same(way, values) for way in ways)]
        found = sum(self._among(x, tuple(typed)) for x in self.right)
        spare = sum(not self._among(x, self.right) for x in typed)
        return _wrong(
            list(dict.fromkeys(mistakes)),
            f"You have {counted(found, 'right threshold')}"
            + (f" and {counted(spare, 'wrong one')}." if spare else ", but there are more."),
        )

    def _among(self, x: float, values: tuple[float, ...]) -> bool:
        return any(abs(x - value) <= self.tolerance for value in values)

    def _same(self, typed: list[float], values: tuple[float, ...]) -> bool:
        complete = all(self._among(value, tuple(typed)) for value in values)
        return complete and all(self._among(x, values) for x in typed)

    @property
    def apart(self) -> bool:
        lists = [(None, self.right), *self.slips]
        return all(m is n or a != b for (m, a), (n, b) in combinations(lists, 2))

    def as_choice(self) -> "ChoiceKey":
        """For where a list cannot be typed."""
        return choice_of(str(self), [(m, _series(values)) for m, values in self.slips])


@dataclass(frozen=True)
class Option:
    text: str
    right: bool = False
    mistakes: tuple[Mistake, ...] = ()  # that lead here, even if it is right
    remark: str = ""


@dataclass(frozen=True)
class ChoiceKey:
    """Answered with an option's letter."""

    options: tuple[Option, ...]
    close: bool = False  # a call that rounding could turn

    def __str__(self) -> str:
        lettered = zip(LETTERS, self.options, strict=False)
        return " or ".join(f"({letter}) {o.text}" for letter, o in lettered if o.right)

    def mark(self, text: str) -> Verdict:
        option = dict(zip(LETTERS, self.options, strict=False)).get(text.strip().upper())
        if option is None:
            raise TreestepError("Choose one of the answers.")
        if option.right:
            return _right(option.remark, list(option.mistakes))
        return _wrong(list(option.mistakes), option.remark)

    @property
    def apart(self) -> bool:
        return not self.close and all(len(o.mistakes) <= (not o.right) for o in self.options)


Key = NumberKey | ListKey | ChoiceKey


@dataclass(frozen=True)
class Exercise:
    """`given` and `solution` are escaped HTML. The rest is plain text."""

    skill: Skill
    given: str
    ask: str
    key: Key
    hint: str
    solution: str
    story: str = ""


def choice_of(right: str, slips: list[tuple[Mistake, str]]) -> ChoiceKey:
    """The options are in sorted order, so that their places give nothing away."""
    texts = sorted({right, *(text for _, text in slips)})
    return ChoiceKey(
        tuple(
            Option(text, text == right, tuple(dict.fromkeys(m for m, t in slips if t == text)))
            for text in texts
        )
    )


def _series(values: tuple[float, ...]) -> str:
    return ", ".join(map(label, values))


def _right(remark: str, lucky: list[Mistake]) -> Verdict:
    if lucky:
        ways = " or ".join(mistake.did for mistake in lucky)
        remark += f" Check your method too: here you also get that if you {ways}."
    return Verdict(True, f"Right. {remark.strip()}".strip(), tuple(lucky))


def _wrong(mistakes: list[Mistake], otherwise: str) -> Verdict:
    why = diagnosis(mistakes) if mistakes else otherwise or "It matches no common mistake."
    return Verdict(False, f"Not right. {why}", tuple(mistakes))
