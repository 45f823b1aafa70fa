"""What a visitor has chosen on Build."""

from dataclasses import dataclass, field
from typing import Any

from pages.shared.kept import Kept
from pages.shared.state import Part, visit
from treestep.session.work import Work
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.tree import Tree


@dataclass
class BuildState(Part):
    take_home: Kept[str] = ""  # the tab of "Save and export"
    export_as: Kept[str] = "Rules"
    all_candidates: Kept[bool] = False
    gains: Kept[bool] = False
    estimates: Kept[bool] = False  # those of C4.5's pruning, in place of the arithmetic
    up: Kept[list[str | None]] = field(default_factory=list)  # the column chosen, if one was
    guess_first: Kept[bool] = False
    asks_target: Kept[bool] = False  # after an upload
    shows_rows: bool = False
    acts: int = 0  # how often the stage has spoken

    # These hold for one node of one tree. `token` tells the stage that it is another.
    at: tuple[Tree, str] | None = None
    token: int = 0
    picked: Question | None = None
    refused: tuple[str, str] | None = None  # what was typed, and why it is no question
    revealed_at: tuple[Tree, int] | None = None

    def follow(self, work: Work) -> None:
        """A ranking is hidden again when Back or Redo returns to its tree."""
        if self.revealed_at and self.revealed_at[0] is not work.tree:
            self.revealed_at = None
        if self.at != (work.tree, work.selected):
            self.at, self.picked, self.refused = (work.tree, work.selected), None, None
            self.token += 1
        if work.steps or work.recipe:
            self.asks_target = False

    def leave(self) -> None:
        self.asks_target = self.shows_rows = False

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
