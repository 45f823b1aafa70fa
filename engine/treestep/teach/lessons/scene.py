"""What a step of a lesson shows: a `Work`, the place to look at, and the names of its pictures."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from treestep.session.steps import GrowFully, Split
from treestep.session.work import Recipe, Work
from treestep.trees.node import Node
from treestep.trees.question import Question


@dataclass(frozen=True, eq=False)
class Scene:
    """The fields are the keys of a scene in a lesson's file. A node is "root" or its path."""

    example: str
    pictures: list[str]
    size: int | None = None
    noise: float | None = None
    features: list[str] | None = None
    held_out: float = 0.0
    settings: dict[str, Any] = field(default_factory=dict)
    split: dict[str, str] = field(default_factory=dict)  # node = a feature, or "best"
    grow: bool = False  # after those splits, as far as the settings allow
    node: str = "root"  # the selected one
    feature: str | None = None  # asked about at that node; by default the best
    cut: int | None = None  # which of the feature's thresholds, from 0; by default the best
    row: int = 0  # the one that walks down the tree

    def work(self) -> Work:
        work = _example(Recipe(self.example, self.size, self.noise))
        features = tuple(self.features or work.setup.features)
        setup = replace(work.setup, features=features, held_out=self.held_out)
        work = work.with_setup(setup.with_settings(**self.settings))
        for name, feature in self.split.items():
            node = work.tree.node(path_of(name))
            work = work.do(Split(node.path, None if feature == "best" else best_of(node, feature)))
        return (work.do(GrowFully()) if self.grow else work).select(path_of(self.node))


def path_of(name: str) -> str:
    return name.removeprefix("root")


def best_of(node: Node, feature: str) -> Question:
    return next(c.question for c in node.ranking() if c.question.feature == feature)


@cache  # bounded: only the lessons' files name recipes
def _example(recipe: Recipe) -> Work:
    return Work.example(recipe)
