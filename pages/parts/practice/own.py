"""The student's question and record, and the teacher's choices for homework."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from pages.shared.kept import Kept, one_of
from pages.shared.state import Part, visit
from treestep.teach.practice.exercise import BASICS, Exercise, Skill
from treestep.teach.practice.form import Attempt, digest
from treestep.teach.practice.sources import MEASURES, MOST_VARIANTS

INVENTED = {f"Invented tables: {name}": key for key, name in MEASURES.items()}
OWN_NODE = "A node of my tree"
LAST = 999_999  # question

_FIRST = next(iter(INVENTED))
_Number = Annotated[int, Meta(ge=1, le=LAST)]


@dataclass
class Homework:
    source: str = _FIRST
    skills: list[Skill] = field(default_factory=lambda: list(BASICS))
    count: Annotated[int, Meta(ge=1, le=MOST_VARIANTS)] = 3
    seed: Annotated[int, Meta(ge=0, le=LAST)] = 1


@dataclass
class PracticeState(Part):
    lasting = True
    tab: Kept[str] = ""
    source: Kept[Annotated[str, one_of([*INVENTED, OWN_NODE])]] = _FIRST
    skill: Kept[Skill] = Skill.IMPURITY
    numbers: Kept[dict[str, _Number]] = field(default_factory=dict)  # by source and skill
    attempts: Kept[dict[str, Attempt]] = field(default_factory=dict)  # by their exercise's digest
    homework: Kept[Homework] = field(default_factory=Homework)

    @property
    def number(self) -> int:
        return self.numbers.get(f"{self.source} {self.skill}", 1)

    def go_to(self, number: int | None) -> None:
        self.numbers[f"{self.source} {self.skill}"] = min(number or 1, LAST)

    def attempt(self, exercise: Exercise) -> Attempt:
        return self.attempts.get(digest(exercise), Attempt(exercise.skill))

    def record(self, exercise: Exercise, attempt: Attempt) -> None:
        self.attempts[digest(exercise)] = attempt


def own() -> PracticeState:
    return visit().of(PracticeState)
