"""What a visitor has chosen on Build."""

from dataclasses import dataclass

from pages.shared.state import Part, visit
from treestep.trees.question import Question
from treestep.trees.tree import Tree


@dataclass
class BuildState(Part):
    tab: str = ""
    take_home: str = ""  # the tab of "Save and export"
    export_as: str = "Rules"
    all_candidates: bool = False
    guess_first: bool = False
    picked: Question | None = None
    picked_at: tuple[Tree, int] | None = None  # a tree, and a node of it
    revealed_at: tuple[Tree, int] | None = None


def own() -> BuildState:
    return visit().of(BuildState)
