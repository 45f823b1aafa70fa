"""A table's points and a tree's exact regions, on the plane of two columns or along one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from treestep.base import wording
from treestep.base.errors import TreestepError
from treestep.base.kinds import Kind
from treestep.draw.axes import column_values, figure
from treestep.draw.marks import Box, Plane
from treestep.tables.columns.spelling import label
from treestep.trees.features import Value
from treestep.trees.regions import Region, regions, typical
from treestep.trees.survey import fitted, leaves_by_depth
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
        ranked.sort(key=lambda name: (tree.data.feature(name).has_levels, piles_up(tree, name)))
        names |= dict.fromkeys([*ranked, *tree.features])
    x, *others = names
    y = next((name for name in others if not too_many_cells(tree, x, name)), None)
    if first is None and y is not None and tree.data.column(y) < tree.data.column(x):
        return y, x  # in the table's order, so that the picture does not turn as the tree grows
    return x, y


def piles_up(tree: Tree, name: str) -> bool:
    """Whether many rows share a few values, so that their points would hide each other."""
    values = column_values(tree.data, name)
    sample = values[:: len(values) // _SAMPLE + 1]
    return len(np.unique(sample)) <= min(_FEW_VALUES, len(sample) / 5)


def too_many_cells(tree: Tree, x: str, y: str) -> bool:
    a, b = tree.data.feature(x), tree.data.feature(y)
    return a.kind is b.kind is Kind.CATEGORY and len(a.levels) * len(b.levels) > _MOST_CELLS


def held_throughout(trees: Sequence[Tree], x: str, y: str | None, held: Held | None = None) -> Held:
    """The value at which each column is held that the trees ask about and the axes don't show.

    Unless `held` gives it, it is typical of the table.
    """
    data, given = trees[0].data, held or {}
    asked = {name for tree in trees for name in tree.used_features} - {x, y}

    def usual(name: str) -> Value | None:
        value = typical(data, data.rows, data.column(name))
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
) -> list[Region]:
    """The rectangles of every node down to `depth`, with other columns at `values`."""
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
    return regions(tree, data.column(x), up, held, deepest)


def deepest_drawn(tree: Tree, most: int = MOST_LEAVES) -> int:
    """The greatest depth at which the tree has no more than `most` leaves."""
    return sum(leaves <= most for leaves in leaves_by_depth(tree)) - 1


def regions_figure(
    tree: Tree,
    x: str,
    y: str | None = None,
    *,
    held: Held | None = None,
    depth: int | None = None,
    bounds: Box | None = None,
    height: int = 420,
) -> go.Figure:
    """Points and regions. With no `y` the target goes up: a step function, or a strip a class.

    `bounds` are ((left, right), (bottom, top)), as `Plane.bounds` gives them. `caption(figure)`
    says which values are held and which rows are not drawn.
    """
    plane, depth = Plane.of(tree, x, y, bounds), tree.depth if depth is None else depth
    values = held_throughout([tree], x, y, held)
    drawn = min(depth, deepest_drawn(tree))
    found = slice_regions(tree, x, y, values, drawn)
    traces = [
        *plane.rectangles([r for r in found if r.shows_at(drawn)]),
        *plane.points(),
        *plane.rings(fitted(tree, drawn)),
    ]
    notes = [*held_note(values), *plane.notes]
    if drawn < min(depth, tree.depth):
        notes.append(f"Regions and rings are those of depth {drawn}; deeper ones are too many.")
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
