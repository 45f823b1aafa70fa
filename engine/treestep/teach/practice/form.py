"""A question as plain data, and the script that asks it, in the app and on a published site."""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from treestep.base.wording import clipped
from treestep.draw import stage
from treestep.teach import judge
from treestep.teach.answers import LONGEST
from treestep.teach.practice import givens
from treestep.teach.practice.exercise import LETTERS, ChoiceKey, Exercise, ListKey, Skill

STYLE = givens.STYLE + Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
_Typed = Annotated[str, Meta(max_length=LONGEST)]


@dataclass(frozen=True)
class Attempt:
    """A student's way through one question, as form.js reports it."""

    skill: Skill
    wrong: Annotated[tuple[_Typed, ...], Meta(max_length=3)] = ()
    help: Literal[0, 1, 2] = 0  # none, the hint, the solution
    right: bool = False
    typed: _Typed = ""
    said: Annotated[str, Meta(max_length=10_000)] = ""

    @property
    def over(self) -> bool:
        return self.right or self.help == 2


def digest(exercise: Exercise) -> str:
    """What an attempt is kept under. Unlike a hash, it is the same in every process."""
    words = exercise.given, exercise.ask, str(exercise.key), exercise.solution
    return sha256(ascii(words).encode()).hexdigest()[:16]


def plain(exercise: Exercise) -> dict[str, Any]:
    """For <ts-question>. Only the solution is HTML."""
    key = exercise.key
    options = [clipped(o.text, 300) for o in key.options] if isinstance(key, ChoiceKey) else []
    listed = isinstance(key, ListKey)
    return {
        "id": digest(exercise),
        "skill": exercise.skill,
        "ask": exercise.ask,
        "options": list(zip(LETTERS, options, strict=False)),
        "how": "Numbers, with spaces between them"
        if listed
        else "A number, a fraction or a percentage",
        "longest": LONGEST,
        "marking": key.marking.plain(),
        "hint": exercise.hint,
        "answer": str(key),
        "solution": exercise.solution,
    }


@cache
def script() -> str:
    """It defines the elements <ts-question> and <ts-record>."""
    return stage.joined([Path(__file__).with_suffix(".js")], "ts-question", judge.script())
