"""Greedy: the split that looks best now need not lead to the best tree."""

import math
from dataclasses import dataclass

from treestep.base import wording
from treestep.base.progress import Progress
from treestep.explain import phrases
from treestep.session.work import Recipe
from treestep.trees.optimal import best_depth_two, depth_two_root, impurity_left
from treestep.trees.tree import Tree

EXAMPLE = Recipe("greedy")


@dataclass(frozen=True, eq=False)
class Contest:
    """Two trees of at most two levels, under the same limits on a node's size."""

    greedy: Tree
    best: Tree

    @property
    def greedy_loses(self) -> bool:
        return impurity_left(self.best) < impurity_left(self.greedy) * (1 - 1e-9)

    @property
    def notes(self) -> list[str]:
        notes = ["Your limits on a node's size hold here; other stopping rules do not."]
        settings = self.best.settings
        notes *= settings.limits_leaves or settings.min_samples_split != 2
        if settings.missing == "skip":
            notes.append("With blanks skipped, impurity is the root's less what the splits remove.")
        return notes

    @property
    def verdict(self) -> str:
        name = self.best.settings.measure.name
        if not self.greedy_loses:
            return f"Here greed loses nothing: no tree of two levels leaves a lower {name}."
        starts = impurity_left(self.best.top(1)), impurity_left(self.greedy.top(1))
        ends = impurity_left(self.best), impurity_left(self.greedy)
        return (
            f"Here greed loses: the best tree's first question looks "
            f"{'no better' if math.isclose(*starts) else 'worse'} ({name} {_against(*starts)}), "
            f"yet it ends lower ({_against(*ends)})."
        )


def _against(a: float, b: float) -> str:
    """With more decimals, if that tells them apart."""
    decimals = next((d for d in range(3, 9) if wording.number(a, d) != wording.number(b, d)), 3)
    return f"{wording.number(a, decimals)} against {wording.number(b, decimals)}"


def contest(tree: Tree, progress: Progress | None = None) -> Contest:
    """Refuses a table that is too large for the exact search."""
    best = best_depth_two(tree, progress)
    return Contest(depth_two_root(tree).grow(), best)


def standing(tree: Tree) -> str:
    """What the trees are compared by."""
    left = f"{tree.settings.measure.name} {wording.number(impurity_left(tree))}"
    return f"{left} · training score {phrases.score(tree, tree.train_score)}"
