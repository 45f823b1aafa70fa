"""What a visitor has chosen on Build."""

from dataclasses import dataclass
from typing import Any

from pages.shared.kept import Kept
from pages.shared.state import Part, visit
from treestep.session.work import Work
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.tree import Tree


@dataclass
class BuildState(Part):
    tab: Kept[str] = ""
    take_home: Kept[str] = ""  # the tab of "Save and export"
    export_as: Kept[str] = "Rules"
    all_candidates: Kept[bool] = False
    guess_first: Kept[bool] = False
    picked: Question | None = None
    picked_at: tuple[Tree, int] | None = None  # a tree, and a node of it
    revealed_at: tuple[Tree, int] | None = None

    def follow(self, work: Work) -> None:
        """A ranking is hidden again when Back or Redo returns to its tree."""
        if self.revealed_at and self.revealed_at[0] is not work.tree:
            self.revealed_at = None

    def kept(self) -> dict[str, Any]:
        if not self.revealed_at:
            return super().kept()
        return super().kept() | {"revealed": Node(*self.revealed_at).path}

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        super().restore(plain, work)
        if plain.get("revealed") == work.selected:
            self.revealed_at = work.tree, work.tree.node(work.selected).id


def own() -> BuildState:
    return visit().of(BuildState)
