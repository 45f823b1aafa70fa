"""What a step of a lesson shows: a `Work`, the place to look at, and the names of its pictures."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import pandas as pd

from treestep.session.steps import GrowFully, Split
from treestep.session.work import Recipe, Work
from treestep.tables import Table
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.settings import with_algorithm


@dataclass(frozen=True, eq=False)
class Scene:
    """The fields are the keys of a scene in a lesson's file. A node is "root" or its path."""

    example: str
    pictures: list[str]
    size: int | None = None
    noise: float | None = None
    row_names: str = ""  # a first column of this name, with a level for each row
    features: list[str] | None = None
    held_out: float = 0.0
    settings: dict[str, Any] = field(default_factory=dict)
    split: dict[str, str] = field(default_factory=dict)  # node = a feature, or "best"
    grow: bool = False  # after those splits, as far as the settings allow
    prune: bool = True  # whether growth ends with C4.5's pruning
    pruned_to: str = ""  # "best" or "simplest": the size that cross-validation chooses
    node: str = "root"  # the selected one
    feature: str | None = None  # asked about at that node; by default the best
    cut: int | None = None  # which of the feature's thresholds, from 0; by default the best
    row: int = 0  # the one that walks down the tree

    def work(self) -> Work:
        work = _example(Recipe(self.example, self.size, self.noise), self.row_names)
        features = tuple(self.features or work.setup.features)
        setup = replace(work.setup, features=features, held_out=self.held_out)
        work = work.with_setup(setup.with_settings(**with_algorithm(self.settings)))
        if self.pruned_to:
            curve = work.tree.cross_validate_pruning()
            alpha = float(curve.alphas[getattr(curve, self.pruned_to)])
            work = work.with_setup(work.setup.with_settings(ccp_alpha=alpha))
        for name, feature in self.split.items():
            node = work.tree.node(path_of(name))
            work = work.do(Split(node.path, None if feature == "best" else best_of(node, feature)))
        return (work.do(GrowFully(self.prune)) if self.grow else work).select(path_of(self.node))


def path_of(name: str) -> str:
    return name.removeprefix("root")


def best_of(node: Node, feature: str) -> Question:
    return next(c.question for c in node.ranking() if c.question.feature == feature)


@cache  # bounded: only the lessons' files name recipes
def _example(recipe: Recipe, row_names: str) -> Work:
    work = Work.example(recipe)
    if not row_names:
        return work
    frame, setup = work.table.frame.copy(), work.setup
    names = [f"{row_names[0].upper()}{row + 1}" for row in range(len(frame))]
    frame.insert(0, row_names, pd.Series(pd.Categorical(names, names, ordered=True)))
    setup = replace(setup, features=(row_names, *setup.features))
    return Work.start(Table.from_frame(frame, work.table.name, setup.target), setup)
