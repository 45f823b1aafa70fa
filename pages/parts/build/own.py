"""What a visitor has chosen on Build."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pages.shared.kept import Kept
from pages.shared.state import Part, visit
from treestep.base.errors import TreestepError
from treestep.session.asking import carried
from treestep.session.format_steps import read_step, write_step
from treestep.session.steps import Split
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
    work: Work | None = None
    token: int = 0
    picked: Question | None = None
    looking: str | None = None  # the column across, where no question is highlighted
    refused: tuple[str, str] | None = None  # what was typed, and why it is no question
    revealed_at: tuple[Tree, int] | None = None

    def follow(self, work: Work) -> None:
        """A ranking is hidden again when Back or Redo returns to its tree."""
        if self.revealed_at and self.revealed_at[0] is not work.tree:
            self.revealed_at = None
        before, self.work = self.work, work
        if not before or (before.tree, before.selected) != (work.tree, work.selected):
            self.picked = carried(self.picked, before, work) if self.picked and before else None
            self.refused = self.looking = None
            self.token += 1
        if work.steps or work.recipe:
            self.asks_target = False

    def leave(self) -> None:
        self.asks_target = self.shows_rows = False

    def kept(self) -> dict[str, Any]:
        plain = super().kept()
        if self.revealed_at:
            plain["revealed"] = Node(*self.revealed_at).path
        if self.picked and self.work:
            plain["picked"] = write_step(Split(self.work.selected, self.picked))
        return plain

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        super().restore(plain, work)
        self.follow(work)
        node = work.tree.node(work.selected)
        if plain.get("revealed") == work.selected:
            self.revealed_at = work.tree, node.id
        with suppress(TreestepError):
            step = read_step(str(plain.get("picked", "")))
            if isinstance(step, Split) and step.question and step.path == node.path:
                self.picked = node.trial(step.question).question


def own() -> BuildState:
    return visit().of(BuildState)
