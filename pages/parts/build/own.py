"""What a visitor has chosen on Build."""

from dataclasses import dataclass

from pages.shared.state import Part, visit
from treestep.trees.model import Model
from treestep.trees.question import Question


@dataclass
class BuildState(Part):
    tab: str = ""
    take_home: str = ""  # the tab of "Save and export"
    export_as: str = "Rules"
    all_candidates: bool = False
    guess_first: bool = False
    picked: Question | None = None
    picked_at: tuple[Model, int] | None = None  # a tree, and a node of it
    revealed_at: tuple[Model, int] | None = None


def own() -> BuildState:
    return visit().of(BuildState)
