"""What a placeholder comes to by hand, so that a lesson allows the rounding that Practice does."""

from collections.abc import Callable
from functools import partial
from numbers import Integral
from string import Formatter
from typing import Any

from treestep.teach.judge import Result
from treestep.teach.lessons.facts import Asked, Facts, Group
from treestep.teach.lessons.prose import value_of
from treestep.teach.practice import by_hand


def result_of(text: str, facts: Facts) -> Result:
    value, work = float(value_of(text, facts)), _working(*_source(text, facts))
    return by_hand.result(work, value) if work else Result(value)


def is_exact(text: str, facts: Facts) -> bool:
    """Whether it is a count, or a threshold or other value that is written out in full."""
    owner, name = _source(text, facts)
    return isinstance(getattr(owner, name, None), Integral | str)


def _source(text: str, facts: Facts) -> tuple[Any, str]:
    """For "{split.yes.n}", `facts.split.yes` and "n"."""
    path = next(iter(Formatter().parse(text)))[1]
    owner, _, name = f"0.{path or ''}".rpartition(".")
    return (None, "") if "]" in name else (Formatter().get_field(owner, [facts], {})[0], name)


def _working(owner: Any, name: str) -> Callable[[by_hand.Habit], float] | None:
    if isinstance(owner, Group) and name == "impurity":
        return partial(by_hand.impurity, owner.measure, owner.summary, None)
    if isinstance(owner, Asked) and name in ("weighted", "gain"):
        measure, trial = owner.known.measure, owner.trial
        if name == "gain":
            return partial(by_hand.gain, measure, trial, None)
        return partial(by_hand.weighted, measure, trial.children, trial.known.n, None)
    return None
