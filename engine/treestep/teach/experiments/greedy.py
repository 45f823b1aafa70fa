"""Greedy: the split that looks best now need not lead to the best tree."""

from dataclasses import dataclass

from treestep import wording
from treestep.cart.growth import Progress
from treestep.cart.model import Model
from treestep.cart.optimal import best_depth_two, depth_two_root, impurity_left
from treestep.cart.tree import Tree
from treestep.work import Recipe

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
    def verdict(self) -> str:
        name = wording.impurity_name(self.best)
        if not self.greedy_loses:
            return f"Here greed loses nothing: no tree of two levels leaves a lower {name}."
        first, greedy = (wording.number(impurity_left(t.top(1))) for t in (self.best, self.greedy))
        ends = " against ".join(wording.number(impurity_left(t)) for t in (self.best, self.greedy))
        start = "no better" if first == greedy else "worse"
        return (
            f"Here greed loses: the best tree's first question looks {start} ({name} {first} "
            f"against {greedy}), yet it ends lower ({ends})."
        )


def contest(tree: Tree, progress: Progress | None = None) -> Contest:
    """Refuses a table that is too large for the exact search."""
    best = best_depth_two(tree, progress)
    return Contest(depth_two_root(tree).grow(), best)


def standing(tree: Model) -> str:
    """What the trees are compared by."""
    left = f"{wording.impurity_name(tree)} {wording.number(impurity_left(tree))}"
    return f"{left} · training score {wording.score(tree, tree.train_score)}"
