"""One tree at many sizes: a depth, a limit on its leaves or a pruned branch at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from itertools import pairwise

import numpy as np

from treestep.base import wording
from treestep.base.progress import Progress, counting
from treestep.draw.plane import MOST_LEAVES, deepest_drawn
from treestep.trees.node import Node
from treestep.trees.settings import in_rows
from treestep.trees.tree import Tree

DEEPEST = 20
_MOST_PRUNINGS = 24
_ROUND = (*range(1, 11), 12, 15, 20, 30, *(n * 10**e for e in range(1, 7) for n in (5, 10, 20)))


@dataclass(frozen=True, eq=False)
class Stage:
    """A tree, and the value of one setting that gives it."""

    value: float
    tree: Tree
    going: tuple[str, ...] = ()  # the paths of the branches that pruning removes next
    skipped: int = 0  # steps of pruning between that one and the next stage

    @property
    def next_cut(self) -> str:
        """A sentence on the branch that pruning removes next."""
        if not self.going:
            return "Only the root is left."
        first = self.tree.node(self.going[0])
        leaves = wording.counted(first.n_leaves, "leaf", "leaves")
        ties = len(self.going) - 1
        tied = f", and {wording.counted(ties, 'tied branch', 'tied branches')}" if ties else ""
        asked = wording.quoted(wording.clipped(str(first.question), 50))
        more = f" The slider then skips {wording.counted(self.skipped, 'step')}."
        return f"Next to go: {asked} with its {leaves}{tied}.{more * bool(self.skipped)}"


def depth_stages(tree: Tree) -> list[Stage]:
    """The tree as it stands, cut off at each depth from 1."""
    deepest = min(deepest_drawn(tree), DEEPEST)
    # A root that stays a leaf does so for a reason of its own, not for a max_depth of 0.
    return [Stage(depth, tree.top(depth)) for depth in range(1, max(deepest, 1) + 1)]


def grown_stages(tree: Tree, progress: Progress | None = None) -> list[Stage]:
    """The tree that these settings grow under each `max_depth`."""
    deepest = tree.restart(max_depth=DEEPEST).grow(progress)
    if not tree.settings.trims:
        return depth_stages(deepest)
    # Which splits survive pruning or a budget of leaves depends on how deep the tree may go.
    return [
        Stage(stage.value, tree.restart(max_depth=int(stage.value)).grow(progress))
        for stage in depth_stages(deepest)
    ]


def leaf_size_stages(
    tree: Tree, make: Callable[[Tree], Tree], progress: Progress | None = None
) -> list[Stage]:
    """What `make` makes of a root at each round `min_samples_leaf`, and at the tree's own."""
    n_rows = len(tree.data.rows)
    own = in_rows(tree.settings.min_samples_leaf, n_rows)
    sizes = sorted({own, *(size for size in _ROUND if size <= max(n_rows // 2, 1))})
    stages: list[Stage] = []
    for done in counting(len(sizes), progress):  # from the smallest tree, until one is too large
        size = sizes[-1 - done]
        made = make(tree.restart(min_samples_leaf=size))
        if made.n_leaves > MOST_LEAVES:
            break
        stages.append(Stage(size, made))
    return stages[::-1]


def leaf_count_stages(
    tree: Tree, make: Callable[[Tree], Tree], progress: Progress | None = None
) -> list[Stage]:
    """The same for `max_leaf_nodes`, as far as that is a limit."""
    most = max(make(tree.restart(max_leaf_nodes=None, ccp_alpha=0.0)).n_leaves, 2)
    counts = {most, tree.settings.max_leaf_nodes or most, *_ROUND}
    limits = sorted(count for count in counts if 2 <= count <= min(most, MOST_LEAVES))
    return [
        Stage(limits[i], make(tree.restart(max_leaf_nodes=limits[i])))
        for i in counting(len(limits), progress)
    ]


def pruning_stages(tree: Tree) -> list[Stage]:
    """From the tree down to its root. A long path is thinned where the trees are large."""
    path = tree.pruning_path()
    alpha, nodes = path["alpha"].to_numpy(), path["node"].to_numpy()
    # Links that tie go together, so a stage begins at the last of them.
    begins = np.flatnonzero(np.append(alpha[1:] > alpha[:-1] * (1 + 1e-9), True))
    begins = begins[path["n_leaves"].to_numpy()[begins] <= MOST_LEAVES]
    stages, places = [], _thinned(len(begins))
    for i, after in pairwise([*places, len(begins)]):
        tied = slice(begins[i] + 1, begins[min(i + 1, len(begins) - 1)] + 1)
        low, high, own = alpha[begins[i]], min(alpha[tied], default=np.inf), tree.settings.ccp_alpha
        value = own if low <= own < high / (1 + 1e-9) else round_up(low, high)
        going = tuple(sorted((Node(tree, i).path for i in nodes[tied].tolist()), key=len))
        stages.append(Stage(value, tree.prune(value), going, after - i - 1))
    return stages


def _thinned(count: int) -> Sequence[int]:
    """Places from 0 to `count` − 1: all of the last ones, and ever fewer before them."""
    if count <= _MOST_PRUNINGS:
        return range(count)
    from_end = np.maximum(np.geomspace(1, count, _MOST_PRUNINGS), np.arange(_MOST_PRUNINGS) + 1)
    return [count - round(place) for place in from_end[::-1]]


def round_up(low: float, high: float) -> float:
    """A short number from `low` up that stays clear of `high`."""
    for digits in range(2, 12):
        short = float(Context(digits, ROUND_CEILING).create_decimal(f"{low:.12g}"))
        if short * (1 + 1e-9) < high:
            return short
    return float(low)
