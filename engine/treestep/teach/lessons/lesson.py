"""The lessons, read from texts/NN-key.toml in the order of their numbers."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from treestep.base.caching import cached_property
from treestep.teach.judge import Finding, Scale, Verdict
from treestep.teach.lessons.facts import Facts
from treestep.teach.lessons.prose import fill, holds
from treestep.teach.lessons.results import is_exact, result_of
from treestep.teach.lessons.scene import Scene
from treestep.teach.lessons.tasks import Task, task

TEXTS = Path(__file__).with_name("texts")


@dataclass(frozen=True)
class Choice:
    """An answer to pick, or a wrong number to recognise, with what to reply if it is wrong."""

    say: str
    when: str = ""  # the claim that makes it right; by default, that it is the step's `answer`
    reply: str = ""


class Response(NamedTuple):
    right: bool
    text: str


class Option(NamedTuple):
    say: str
    response: Response


@dataclass(frozen=True, eq=False)
class Step:
    """The fields are the keys of a step in a lesson's file."""

    title: str
    text: str
    ask: str
    reveal: str
    before: Scene
    after: Scene
    answer: str = ""
    choices: list[Choice] = field(default_factory=list)
    stage: str = ""  # the name of a task, in place of choices
    slips: list[Choice] = field(default_factory=list)
    hint: str = ""  # the reply to any other wrong number, and to a wrong cut or node
    correction: str = ""  # of a common mistake
    faq: str = ""  # the question under which the index lists this step
    claims: list[str] = field(default_factory=list)  # what the prose takes for granted
    quoted: list[str] = field(
        default_factory=list
    )  # numbers in the text that are not computed here

    @cached_property
    def facts(self) -> Facts:
        """What placeholders name: the scene after the answer. It is the same for all visitors."""
        return Facts(self.after, Facts(self.before))

    def showing(self, revealed: bool) -> Facts:
        return self.facts if revealed else self.facts.before

    def fill(self, text: str) -> str:
        return fill(text, self.facts)

    def is_right(self, choice: Choice) -> bool:
        if choice.when:
            return holds(choice.when, self.facts)
        return bool(self.answer) and self.fill(choice.say) == self.fill(self.answer)

    @property
    def guess(self) -> Literal["stage", "choice", "number"]:
        return "stage" if self.stage else "choice" if self.choices else "number"

    @cached_property
    def task(self) -> Task:
        return task(self.stage, self.facts.before)

    @property
    def solution(self) -> str:
        if self.stage:
            return " or ".join(pick.say for pick in self.task.picks if pick.right)
        right = [self.fill(choice.say) for choice in self.choices if self.is_right(choice)]
        return " or ".join(right) if self.choices else self.fill(self.answer)

    @cached_property
    def options(self) -> list[Option]:
        """The choices, or the cuts or nodes on the stage."""
        if not self.stage:
            return [Option(self.fill(choice.say), self.respond(choice)) for choice in self.choices]
        hint = self.fill(self.hint)
        return [
            Option(say, _correct(say) if right else _wrong("Not yet.", reply, hint))
            for say, right, reply in self.task.picks
        ]

    def respond(self, guess: Choice | str | None) -> Response:
        """To a choice, a typed number, or no guess. Text that is no number is refused."""
        answer = f"Answer: {self.solution}."
        if guess is None:
            return _wrong(answer)
        if isinstance(guess, str):
            verdict = self.marking.mark(guess)
            return Response(verdict.right, verdict.text)
        if self.is_right(guess):
            return _correct(self.solution)
        return _wrong(f"You chose “{self.fill(guess.say)}”.", self.fill(guess.reply), answer)

    @cached_property
    def marking(self) -> Scale:
        """Of a typed guess."""
        answer, *slips = (
            result_of(text, self.facts) for text in (self.answer, *(c.say for c in self.slips))
        )
        return Scale.of(answer, slips, self._say, is_exact(self.answer, self.facts))

    def _say(self, found: Finding) -> Verdict:
        if found.right:
            return Verdict(*_correct(self.solution))
        reply = self.slips[found.slips[0]].reply if found.slips else self.hint
        return Verdict(False, f"Not yet. {self.fill(reply)}")


def _correct(solution: str) -> Response:
    """Not "Right", which is also a way to go."""
    return Response(True, f"Correct: {solution}.")


def _wrong(*sentences: str) -> Response:
    return Response(False, " ".join(filter(None, map(str.strip, sentences))))


@dataclass(frozen=True, eq=False)
class Lesson:
    key: str
    title: str
    steps: list[Step]


def read_lesson(path: Path) -> Lesson:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    steps = [_step(step, data.get("scene", {})) for step in data["step"]]
    return Lesson(path.stem.partition("-")[2], data["title"], steps)


def _step(data: dict[str, Any], scene: dict[str, Any]) -> Step:
    """`before` changes the lesson's scene, and `after` changes that."""
    before = scene | data.get("before", {})
    after = before | data.get("after", {})
    parts: dict[str, Any] = {
        name: [Choice(c) if isinstance(c, str) else Choice(**c) for c in data.get(name, [])]
        for name in ("choices", "slips")
    }
    parts |= {"before": Scene(**before), "after": Scene(**after)}
    return Step(**data | parts)


@cache
def lessons() -> dict[str, Lesson]:
    return {lesson.key: lesson for lesson in map(read_lesson, sorted(TEXTS.glob("*.toml")))}
