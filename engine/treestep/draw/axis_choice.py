"""Which two columns a picture of the plane shows. None, on the upright axis, is the target."""

from collections.abc import Sequence

import pandas as pd

from treestep.draw.plane import default_axes, too_many_cells
from treestep.trees.tree import Tree

Axes = tuple[str, str | None]


def usual_axes(tree: Tree, own: Axes | None) -> Axes:
    """An example's `own`, or else the best at the root, so that they stay as the tree grows."""
    if own and {*tree.features, None}.issuperset(own):
        return own
    return default_axes(tree.restart())


def asked_axes(trees: Sequence[Tree], usual: Axes) -> Axes:
    """The columns that these trees ask about most, and failing those the `usual`.

    Their roots' come first: a slice through a tree may miss any other question.
    """
    roots = [question.feature for tree in trees if (question := tree.node().question)]
    shares = pd.concat([tree.importances()[tree.used_features] for tree in trees], axis=1)
    ranked = shares.sum(axis=1).sort_values(ascending=False, kind="stable").index
    x = [*roots, usual[0]][0]
    others = [name for name in (*roots, *ranked, *usual) if name != x]
    y = next((y for y in others if y is None or not too_many_cells(trees[0], x, y)), None)
    if {x, y} == {*usual}:
        return usual
    data = trees[0].data

    def order(name: str) -> tuple[int, int]:
        """Names of levels lie flat only on the upright axis. Otherwise as in the table."""
        return sum(map(len, data.feature(name).levels)), data.column(name)

    return (y, x) if y is not None and order(y) < order(x) else (x, y)


def fitting_axes(liked: Sequence[str | None], offered: Sequence[str | None]) -> Axes:
    """The first two of `liked` that are offered, and failing those the first on offer."""
    usable = set(offered)
    names = [name for name in dict.fromkeys([*liked, *offered]) if name in usable]
    x = next(name for name in names if name is not None)
    return x, next((name for name in names if name != x), None)


def with_axis(axes: Axes, upright: bool, name: str | None, offered: Sequence[str | None]) -> Axes:
    """A column on the other axis changes places with this one."""
    x, y = axes
    if not upright:
        return str(name), x if name == y else y
    if name == x:  # the target cannot go across, so there another column does
        return y or next(other for other in offered if other and other != x), x
    return x, name
