"""The exact rectangles into which a tree cuts the plane of two columns."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from treestep.base.arrays import Ints
from treestep.base.kinds import Kind
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.arrays.splits import Splits
from treestep.trees.dataset import Dataset
from treestep.trees.question import Question
from treestep.trees.tree import Tree

Span = tuple[float, float]  # low < x ≤ high; a level reaches half a step either side of its place
Extent = Span | list[int]  # on an axis of levels, their places


class Region(NamedTuple):
    """A rectangle of a node. A set of levels that are not neighbours makes several."""

    node: int
    depth: int
    is_leaf: bool
    x: Span
    y: Span
    prediction: float  # a mean, or the place of a class

    def shows_at(self, depth: int) -> bool:
        """Whether it is a piece of the tree cut off at `depth`."""
        return self.depth == depth or (self.is_leaf and self.depth < depth)


def regions(
    tree: Tree, x: int, y: int | None, held: Mapping[int, float], max_depth: int
) -> list[Region]:
    """The rectangles of every node down to `max_depth`, with other columns as `held`."""
    nodes = tree._nodes

    def beyond(node: int, column: int) -> Ints:
        return _next(nodes, node, [held[column]])

    return _walk(tree, x, y, beyond, lambda child: nodes.depth[child] <= max_depth, False)


def shadows(tree: Tree, x: int, y: int | None, among: set[int], depth: int = -1) -> list[Region]:
    """The rectangles that hold these nodes' rows, whatever those have in other columns.

    Questions on the axes are also followed to other nodes, down to `depth`. A rectangle that is
    followed no further counts as a leaf's.
    """
    nodes = tree._nodes

    def beyond(node: int, _: int) -> list[int]:
        return [child for child in nodes.children(node) if child in among]

    return _walk(tree, x, y, beyond, lambda c: c in among or nodes.depth[c] <= depth, True)


def _walk(
    tree: Tree,
    x: int,
    y: int | None,
    beyond: Callable[[int, int], Iterable[int]],
    wanted: Callable[[int], bool],
    ends_are_leaves: bool,
) -> list[Region]:
    """`beyond` gives the children that get a node's rectangle, if it asks about neither axis."""
    nodes, axes = tree._nodes, [x] if y is None else [x, y]
    whole = [_whole_axis(tree.data, column) for column in axes] + [(-np.inf, np.inf)] * (y is None)
    found, waiting = [], [(0, whole)]
    while waiting:
        node, box = waiting.pop()
        depth, column = int(nodes.depth[node]), int(nodes.splits.column[node])
        parts: dict[int, list[Extent]] = {node: box}
        if column in axes:
            axis = axes.index(column)
            cut = _cut(nodes, node, box[axis]).items()
            parts = {child: [*box[:axis], part, *box[axis + 1 :]] for child, part in cut}
        elif column >= 0:
            parts = {int(child): box for child in beyond(node, column)}
        is_leaf = node in parts  # also where a held blank stays at its node
        onward = [] if is_leaf else [part for part in parts.items() if wanted(part[0])]
        is_leaf = not onward if ends_are_leaves else is_leaf
        says = nodes.predictions[node].item()
        found += [Region(node, depth, is_leaf, a, b, says) for a, b in product(*map(_spans, box))]
        waiting += onward
    return found


def borders(data: Dataset, question: Question) -> list[float]:
    """The places along its column's axis at which the question's answer changes."""
    splits = Splits.asking(data, [question], others=False)
    n = len(data.feature(question.feature).levels)
    if not n:
        return splits.threshold.tolist()
    answers = splits.answer(np.zeros(n, dtype=int), np.arange(n, dtype=float))
    return (np.flatnonzero(np.diff(answers)) + 0.5).tolist()


def typical(data: Dataset, rows: Ints, column: int) -> float:
    """The median of these rows, or their most common level. It lies inside their node."""
    x = data.values[column, rows]
    known = ~np.isnan(x)
    if not known.any():
        return np.nan
    x, weight = x[known], data.weight[rows[known]]
    if data.features[column].kind is Kind.CATEGORY:
        return float(np.bincount(x.astype(np.intp), weight).argmax())
    weights = weight if data.weighted else None
    return float(np.quantile(x, 0.5, method="inverted_cdf", weights=weights))


def _whole_axis(data: Dataset, column: int) -> Extent:
    feature = data.features[column]
    return list(range(len(feature.levels))) if feature.has_levels else (-np.inf, np.inf)


def _next(nodes: Nodes, node: int, x: list[int] | list[float]) -> Ints:
    here = np.full(len(x), node)
    return nodes.onward(here, nodes.splits.answer(here, np.array(x, dtype=float)))


def _cut(nodes: Nodes, node: int, extent: Extent) -> dict[int, Extent]:
    """The part of `extent` that goes to each child, where there is one."""
    if isinstance(extent, list):
        goes_to, levels = _next(nodes, node, extent), np.array(extent)
        return {child: levels[goes_to == child].tolist() for child in sorted({*goes_to.tolist()})}
    (low, high), t = extent, float(nodes.splits.threshold[node])
    yes, no = nodes.children(node)
    halves = {yes: (low, min(high, t)), no: (max(low, t), high)}
    return {child: span for child, span in halves.items() if span[0] < span[1]}


def _spans(extent: Extent) -> list[Span]:
    if not isinstance(extent, list):
        return [extent]
    places = np.array(extent)
    first, last = (places[~np.isin(places + step, places)] for step in (-1, 1))  # of each run
    return list(zip((first - 0.5).tolist(), (last + 0.5).tolist(), strict=True))
