"""The student's question and record, and the teacher's choices for homework."""

from dataclasses import dataclass, field

from pages.shared.state import Part, visit
from treestep.teach.practice.exercise import Exercise, Skill
from treestep.teach.practice.progress import Attempt
from treestep.trees.criterion import CRITERIA, SQUARED_ERROR

INVENTED = {
    f"Invented tables: {'regression' if c is SQUARED_ERROR else c.name}": key
    for key, c in CRITERIA.items()
}
LAST = 999_999  # question


@dataclass
class Homework:
    source: str = next(iter(INVENTED))
    skills: list[Skill] = field(default_factory=lambda: list(Skill))
    count: int = 3
    seed: int = 1


@dataclass
class PracticeState(Part):
    tab: str = ""
    source: str = next(iter(INVENTED))
    skill: Skill = Skill.IMPURITY
    numbers: dict[tuple[str, Skill], int] = field(default_factory=dict)
    attempts: dict[int, Attempt] = field(default_factory=dict)  # by the hash of their exercise
    homework: Homework = field(default_factory=Homework)

    @property
    def number(self) -> int:
        return self.numbers.get((self.source, self.skill), 1)

    def go_to(self, number: int | None) -> None:
        self.numbers[self.source, self.skill] = min(number or 1, LAST)

    def attempt(self, exercise: Exercise) -> Attempt:
        return self.attempts.get(hash(exercise), Attempt(exercise.skill))


def own() -> PracticeState:
    return visit().of(PracticeState)
