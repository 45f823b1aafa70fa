"""A table's points and a tree's exact regions, on the plane of two columns or along one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from treestep.base import wording
from treestep.base.errors import TreestepError
from treestep.base.kinds import Kind
from treestep.draw import palette
from treestep.draw.axes import Trace, column_values, figure
from treestep.draw.marks import Box, Plane
from treestep.tables.columns.spelling import label
from treestep.trees.features import Value
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.regions import Region, borders, regions, typical
from treestep.trees.survey import fitted, leaves_by_depth, reaches
from treestep.trees.tree import Tree

Held = Mapping[str, Value | None]  # None is a blank

MOST_LEAVES = 2048  # more rectangles than this are specks, and slow to draw
_MOST_CELLS = 4000  # pairs of levels, each of which can be a rectangle of its own
_MOST_NAMED = 6
_SAMPLE, _FEW_VALUES = 1000, 10


def default_axes(tree: Tree, first: str | None = None) -> tuple[str, str | None]:
    """The two columns that show most of a tree, or the best to go with `first`.

    Those that it asks about come first. Then those that spread the points out, by their best split
    at the root.
    """
    if not tree.features:
        raise TreestepError("There is no feature to draw. Choose some on the Data page.")
    used = tree.importances()[tree.used_features].sort_values(ascending=False, kind="stable")
    names = dict.fromkeys([*([] if first is None else [first]), *used.index])
    if len(names) < 2:
        ranked = [candidate.question.feature for candidate in tree.node().ranking()]
        ranked.sort(key=lambda name: (tree.data.feature(name).has_levels, _piles_up(tree, name)))
        names |= dict.fromkeys([*ranked, *tree.features])
    x, *others = names
    y = next((name for name in others if not too_many_cells(tree, x, name)), None)
    if first is None and y is not None and tree.data.column(y) < tree.data.column(x):
        return y, x  # in the table's order, so that the picture does not turn as the tree grows
    return x, y


def _piles_up(tree: Tree, name: str) -> bool:
    """Whether many rows share a few values, so that their points would hide each other."""
    values = column_values(tree.data, name)
    sample = values[:: len(values) // _SAMPLE + 1]
    return len(np.unique(sample)) <= min(_FEW_VALUES, len(sample) / 5)


def too_many_cells(tree: Tree, x: str, y: str) -> bool:
    a, b = tree.data.feature(x), tree.data.feature(y)
    return a.kind is b.kind is Kind.CATEGORY and len(a.levels) * len(b.levels) > _MOST_CELLS


def held_throughout(
    trees: Sequence[Tree], x: str, y: str | None, held: Held | None = None, selected: str = ""
) -> Held:
    """The value at which each column is held that the trees ask about and the axes don't show.

    Unless `held` gives it, it is typical of the first tree's `selected` node, to meet that node.
    """
    data, node, given = trees[0].data, trees[0].node(selected), held or {}
    asked = {name for tree in trees for name in tree.used_features} - {x, y}

    def usual(name: str) -> Value | None:
        value = typical(data, node.rows, data.column(name))
        return None if np.isnan(value) else data.feature(name).decode(value)

    names = (name for name in trees[0].features if name in asked)
    return {name: given[name] if name in given else usual(name) for name in names}


def slice_leaves(tree: Tree, x: str, y: str | None, values: Held) -> list[Region]:
    """The rectangles of the leaves, with other columns at `values`."""
    asked = {name: values[name] for name in tree.used_features if name in values}
    return [piece for piece in slice_regions(tree, x, y, asked) if piece.is_leaf]


def slice_regions(
    tree: Tree,
    x: str,
    y: str | None,
    values: Held,
    depth: int | None = None,
    towards: Node | None = None,
) -> list[Region]:
    """The rectangles of every node down to `depth`, with other columns at `values`.

    With `towards`, only the nodes on the way to that one are opened.
    """
    data = tree.data
    if x == y:
        raise TreestepError("Choose two different columns for the axes.")
    if y is not None and too_many_cells(tree, x, y):
        raise TreestepError(
            f"{wording.quoted(x)} and {wording.quoted(y)} make more than {_MOST_CELLS:,} pairs of "
            "levels, too many to draw. Put another column on one axis."
        )
    held = {
        data.column(name): float(replace(data.feature(name), bare=()).encode(pd.Series([value]))[0])
        for name, value in values.items()
    }
    up = None if y is None else data.column(y)
    deepest = tree.depth if depth is None else depth
    return regions(tree, data.column(x), up, held, deepest, towards)


def deepest_drawn(tree: Tree) -> int:
    """The greatest depth at which the tree has no more than `MOST_LEAVES` leaves."""
    return sum(leaves <= MOST_LEAVES for leaves in leaves_by_depth(tree)) - 1


def regions_figure(
    tree: Tree,
    x: str,
    y: str | None = None,
    *,
    selected: str | None = None,
    cut: Question | None = None,
    held: Held | None = None,
    depth: int | None = None,
    bounds: Box | None = None,
    height: int = 420,
) -> go.Figure:
    """Points and regions. With no `y` the target goes up: a step function, or a strip a class.

    The node at the path `selected` is outlined, with `cut` as a dashed line inside it. `bounds`
    are ((left, right), (bottom, top)), as `Plane.bounds` gives them. `caption(figure)` says which
    values are held and which rows are not drawn.
    """
    plane, depth = Plane.of(tree, x, y, bounds), tree.depth if depth is None else depth
    values = held_throughout([tree], x, y, held, selected or "")
    drawn = min(depth, deepest_drawn(tree))
    found = slice_regions(tree, x, y, values, drawn)
    node = tree.node(selected or "")
    inside = reaches(node, plane.rows) if node.id else None
    traces = [
        *plane.rectangles([r for r in found if r.shows_at(drawn)]),
        *plane.points(inside),
        *plane.rings(fitted(tree, drawn)),
    ]
    notes = [*held_note(values), *plane.notes]
    if drawn < min(depth, tree.depth):
        notes.append(f"Regions and rings are those of depth {drawn}; deeper ones are too many.")
    boxes = _boxes(node, x, y, values)
    if selected is not None:
        line = {"color": palette.ACCENT, "width": 3}
        traces.append(plane.outline(boxes, name="selected", line=line))
        notes += [] if boxes else ["The selected node lies outside this slice."]
    if cut and cut.feature in (x, y) and not cut.asks_if_missing:
        traces.append(_cut(plane, boxes, cut))
    elif cut:
        notes.append(f"The cut {wording.quoted(str(cut))} does not show on these axes.")
    return figure(traces, height, meta={"caption": " ".join(notes)}, **plane.layout())


def caption(drawn: go.Figure) -> str:
    """What a reader of one of these figures must be told. It may be nothing."""
    return str(drawn.layout.meta["caption"])


def describe(tree: Tree, x: str, y: str | None = None) -> str:
    """A text equivalent of `regions_figure`."""
    leaves = wording.counted(tree.n_leaves, "leaf", "leaves")
    up = tree.data.target if y is None else y
    return f"Rows plotted by {x} across and {up} up, with the regions of a tree of {leaves}."


def held_note(values: Held) -> list[str]:
    """The sentence that labels a slice, if it is one."""
    named = [
        f"{wording.clipped(name, 40)} = {wording.clipped('blank' if v is None else label(v), 40)}"
        for name, v in list(values.items())[:_MOST_NAMED]
    ]
    more = f" and {len(values) - len(named)} more" if len(values) > len(named) else ""
    return [f"A slice with {', '.join(named)}{more} held fixed."] if values else []


def _boxes(node: Node, x: str, y: str | None, values: Held) -> list[Box]:
    """A node's own rectangles. Only the questions on the way to it matter."""
    found = slice_regions(node.tree, x, y, values, towards=node)
    return [(region.x, region.y) for region in found if region.node == node.id]


def _cut(plane: Plane, boxes: Sequence[Box], question: Question) -> Trace:
    """A dashed line wherever the answer changes inside the node's boxes."""
    upright = question.feature == plane.x.feature.name
    places = borders(plane.data, question)
    along: list[float] = []
    across: list[float] = []
    for box in boxes:
        (low, high), ends = box if upright else box[::-1]
        for place in (p for p in places if low < p < high):
            along += [place, place, np.nan]
            across += [*np.clip(ends, *(plane.y if upright else plane.x).span), np.nan]
    line = {"color": palette.ACCENT, "width": 3, "dash": "dash"}
    x, y = (along, across) if upright else (across, along)
    return plane.trace(x, y, "lines", name="cut", line=line)
