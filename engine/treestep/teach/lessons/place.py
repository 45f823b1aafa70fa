"""Where a reader is in the lessons, and the way forward and back."""

from dataclasses import dataclass, replace
from functools import cache

from treestep.teach.lessons.lesson import Lesson, Step, lessons


@dataclass(frozen=True)
class Place:
    key: str  # of the lesson
    number: int = 1  # of the step
    revealed: bool = False

    @classmethod
    def named(cls, key: str | None = None, number: str | None = None) -> "Place":
        """From an address. An unknown step is the lesson's first; an unknown lesson, the first."""
        if key not in lessons():
            return _course()[0]
        places = [place for place in _course() if place.key == key]
        return next((place for place in places if str(place.number) == number), places[0])

    @property
    def lesson(self) -> Lesson:
        return lessons()[self.key]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    def forward(self) -> "Place | None":
        """The answer, then the next step, then the next lesson."""
        return self._along(1)

    def back(self) -> "Place | None":
        return self._along(-1)

    def answered(self) -> "Place":
        return replace(self, revealed=True)

    def _along(self, by: int) -> "Place | None":
        at = _course().index(self) + by
        return _course()[at] if 0 <= at < len(_course()) else None


@cache
def _course() -> list[Place]:
    return [
        Place(key, number, revealed)
        for key, lesson in lessons().items()
        for number in range(1, len(lesson.steps) + 1)
        for revealed in (False, True)
    ]


def questions() -> dict[str, Place]:
    """Questions that students often ask, and where each is answered."""
    return {place.step.faq: place for place in _course() if place.revealed and place.step.faq}
