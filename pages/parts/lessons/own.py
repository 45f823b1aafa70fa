"""The visitor's place in the lessons."""

from dataclasses import dataclass, field

from pages.shared.state import Part, visit
from treestep.teach.lessons.lesson import Response
from treestep.teach.lessons.place import Place


@dataclass
class LessonsState(Part):
    place: Place = field(default_factory=Place.named)
    response: Response | None = None  # to the guess made at this place
    moved: bool = False  # by a button, so that the address is behind


def own() -> LessonsState:
    return visit().of(LessonsState)
