"""A student's way through one question, and their record by skill."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

from treestep.base.errors import TreestepError
from treestep.teach.practice.exercise import Exercise, Skill


class Help(IntEnum):
    NONE = 0
    HINT = 1
    SOLUTION = 2


@dataclass(frozen=True)
class Attempt:
    """A wrong answer gets its diagnosis, a second the hint too, and a third the solution."""

    skill: Skill
    wrong: tuple[str, ...] = ()
    help: Help = Help.NONE
    right: bool = False
    typed: str = ""
    said: str = ""

    @property
    def over(self) -> bool:
        return self.right or self.help is Help.SOLUTION

    def answer(self, exercise: Exercise, text: str) -> "Attempt":
        """Text that is no answer costs nothing, nor does the same wrong answer again."""
        if self.over:
            return self
        try:
            verdict = exercise.key.mark(text)
        except TreestepError as error:
            return replace(self, said=str(error))
        told = replace(self, right=verdict.right, typed=text, said=verdict.text)
        if verdict.right or verdict.free or text in self.wrong:
            return told
        return replace(told, wrong=(*self.wrong, text)).helped(Help(len(self.wrong)))

    def helped(self, help: Help) -> "Attempt":
        return self if self.over else replace(self, help=max(self.help, help))


@dataclass(frozen=True)
class Score:
    unaided: int  # right at the first try, with no hint
    aided: int
    missed: int  # not right yet, or the solution was shown

    @property
    def tried(self) -> int:
        return self.unaided + self.aided + self.missed


def score(attempts: Iterable[Attempt], skill: Skill) -> Score:
    tried = [a for a in attempts if a.skill is skill and (a.right or a.wrong or a.over)]
    right = [a for a in tried if a.right]
    unaided = sum(not a.wrong and not a.help for a in right)
    return Score(unaided, len(right) - unaided, len(tried) - len(right))
