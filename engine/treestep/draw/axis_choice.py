"""Which two columns a picture of the plane shows. None, on the upright axis, is the target."""

from collections.abc import Sequence

from treestep.draw.plane import default_axes
from treestep.trees.tree import Tree

Axes = tuple[str, str | None]


def usual_axes(tree: Tree, own: Axes | None) -> Axes:
    """An example's `own`, or else the best at the root, so that they stay as the tree grows."""
    if own and {*tree.features, None}.issuperset(own):
        return own
    return default_axes(tree.restart())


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
