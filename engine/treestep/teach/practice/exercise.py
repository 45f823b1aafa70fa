"""One question with its key, and the marking of an answer to it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.base.wording import number
from treestep.tables.columns.spelling import label
from treestep.teach.judge import Finding, Letters, Lists, Marking, Result, Scale, Verdict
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

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(f"{reason} {advice}".strip())
        self.reason = reason


class _Marked(ABC):
    @property
    @abstractmethod
    def marking(self) -> Marking: ...

    def mark(self, text: str) -> Verdict:
        """Text that is no answer raises TreestepError."""
        return self.marking.mark(text)


@dataclass(frozen=True)
class NumberKey(_Marked):
    right: Result
    slips: tuple[tuple[Mistake, Result], ...]
    whole: bool = False  # a count, which no rounding excuses

    def __str__(self) -> str:
        return label(self.right.value) if self.whole else number(self.right.value)

    @cached_property
    def marking(self) -> Scale:
        return Scale.of(self.right, [result for _, result in self.slips], self._say, self.whole)

    def _say(self, found: Finding) -> Verdict:
        mistakes = list(dict.fromkeys(self.slips[i][0] for i in sorted(found.slips)))
        if found.right:
            return _right(f"It is {self}.", mistakes)
        return _wrong(
            mistakes, found.near * "It is near: check your sums, and keep three digits in each."
        )

    @property
    def apart(self) -> bool:
        """Whether no typed number can pass for two different ways of working."""
        spans = [(mistake, r.span) for mistake, r in ((None, self.right), *self.slips)]
        return all(
            one is other or a[1] + 1e-9 < b[0] or b[1] + 1e-9 < a[0]
            for (one, a), (other, b) in combinations(spans, 2)
        )


@dataclass(frozen=True)
class ListKey(_Marked):
    """Numbers in any order."""

    right: tuple[float, ...]
    slips: tuple[tuple[Mistake, tuple[float, ...]], ...]
    tolerance: float

    def __str__(self) -> str:
        return _series(self.right)

    @cached_property
    def marking(self) -> Lists:
        known = [(self.right, _right(f"They are {self}.", []))]
        for _, values in self.slips:
            alike = (m for m, other in self.slips if set(other) == set(values))
            known.append((values, _wrong(list(dict.fromkeys(alike)), "")))
        return Lists(tuple(known), self.tolerance, "threshold")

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
class ChoiceKey(_Marked):
    """Answered with an option's letter."""

    options: tuple[Option, ...]
    close: bool = False  # a call that rounding could turn

    def __str__(self) -> str:
        lettered = zip(LETTERS, self.options, strict=False)
        return " or ".join(f"({letter}) {o.text}" for letter, o in lettered if o.right)

    @cached_property
    def marking(self) -> Letters:
        verdicts = (
            _right(o.remark, list(o.mistakes)) if o.right else _wrong(list(o.mistakes), o.remark)
            for o in self.options
        )
        return Letters(dict(zip(LETTERS, verdicts, strict=False)))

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
