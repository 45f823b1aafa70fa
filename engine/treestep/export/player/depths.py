"""The tree's regions over two columns, at each `max_depth`."""

from collections.abc import Iterator

from treestep.draw import plane
from treestep.draw.axis_choice import Axes
from treestep.draw.stage import tree as tree_part
from treestep.draw.stage.key import Plain
from treestep.draw.stage.rows import Rows
from treestep.draw.stages import DEEPEST
from treestep.explain.narration import status
from treestep.export.player.detail import shared_points
from treestep.export.player.store import Store
from treestep.trees.tree import Tree

MOST_REGIONS = 256


def depths_of(tree: Tree, axes: Axes | None, most_points: int, store: Store) -> Iterator[Plain]:
    """From depth 1. A tree of one level has nothing to slide."""
    if tree.depth < 2:
        return
    x, y = axes or plane.default_axes(tree)
    rows = Rows(tree.node(), [tree.node()], [y], most_points)
    view, places = rows.plane(x, y), store.places(rows.ids.tolist())
    points = store.add(shared_points(rows, store))
    for depth in range(1, min(plane.deepest_drawn(tree, MOST_REGIONS), DEEPEST) + 1):
        top = tree.top(depth)
        shown = tree_part.shown(top, "")
        here = rows.within(top.node(), shown, depth)
        fills = here.fills(view)
        pale = " Other columns split the pale regions further."
        yield {
            "said": f"The tree cut off at max_depth = {depth}."
            + pale * any(not fill["settled"] and "mean" not in fill for fill in fills),
            "status": status(top),
            "picture": tree_part.picture_of(shown, None, False, False),
            "view": view | {"fills": fills},
            "points": points,
            "reached": store.column(("depth", depth), places, here.reached()),
        }
