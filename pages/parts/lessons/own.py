"""The visitor's place in the lessons."""

from dataclasses import dataclass, field, replace
from typing import Any

from pages.shared.kept import Kept
from pages.shared.state import Part, visit
from treestep.session.work import Work
from treestep.teach.lessons.lesson import Response
from treestep.teach.lessons.place import Place


@dataclass
class LessonsState(Part):
    place: Kept[Place] = field(default_factory=Place.named)
    response: Kept[Response | None] = None  # to the guess made at this place
    moved: bool = False  # by a button, so that the address is behind

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        super().restore(plain, work)
        found = Place.named(self.place.key, str(self.place.number))
        self.place = replace(found, revealed=self.place.revealed)


def own() -> LessonsState:
    return visit().of(LessonsState)
