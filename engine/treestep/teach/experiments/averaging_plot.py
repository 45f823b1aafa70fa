"""The regions of many trees together, and their scores against their number."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from treestep.base.progress import Progress
from treestep.draw import palette
from treestep.draw.axes import Trace, axis_layout, figure
from treestep.draw.marks import SHADES, Box, Plane, tint
from treestep.teach.experiments.averaging import Forest
from treestep.teach.experiments.overlay import AGREEMENT, Patch, overlay
from treestep.teach.experiments.slices import Slice
from treestep.trees.regions import Region

# More leaves than this make a hundred thousand patches, most of them thinner than a pixel.
_MOST_LEAVES, _FINEST = 8000, 250
_OPACITY = (0.08, 0.2, 0.34)  # of each band of agreement


def forest_figure(
    forest: Forest,
    n: int,
    view: Slice,
    leaves: Sequence[Sequence[Region]],
    height: int = 420,
    progress: Progress | None = None,
) -> go.Figure:
    """The first `n` trees together. `leaves` holds `view.leaves` of every tree."""
    plane = view.plane
    steps = plane.shows_steps
    grid = [np.linspace(*span, _FINEST + 1) for span in plane.bounds] if _crowded(forest) else None
    shades, grid = (None, None) if steps else (SHADES, grid)
    patches = overlay(forest.trees[:n], leaves[:n], shades, grid, progress)
    if steps:
        pieces = [Region(0, 0, True, patch.x, patch.y, patch.prediction) for patch in patches]
        regions = plane.rectangles(pieces)
    else:
        regions = _shaded(view, patches, plane.fills(np.array([p.prediction for p in patches])))
    traces = [*regions, *plane.points(), *plane.rings(forest.fitted[n - 1])]
    return view.figure(traces, height)


def _crowded(forest: Forest) -> bool:
    return sum(tree.n_leaves for tree in forest.trees) > _MOST_LEAVES


def _shaded(view: Slice, patches: list[Patch], colours: list[str]) -> list[Trace]:
    boxes: dict[str, list[Box]] = defaultdict(list)
    for patch, colour in zip(patches, colours, strict=True):
        opacity = 0.45 if view.plane.data.regression else _OPACITY[patch.agreement]
        boxes[tint(colour, opacity)].append((patch.x, patch.y))
    return [_filled(view.plane, some, fill) for fill, some in boxes.items()]


def _filled(plane: Plane, boxes: list[Box], colour: str) -> Trace:
    """Many rectangles as one polygon: Plotly makes an element of every separate piece.

    The path goes round each in turn and comes back the way it went, so the links have no area.
    """
    spans = np.array(boxes)
    x, y = (np.clip(spans[:, i], *plane.bounds[i]) for i in (0, 1))
    x, y = (
        np.append(x[:, [0, 1, 1, 0, 0]], x[::-1, 0]),
        np.append(y[:, [0, 0, 1, 1, 0]], y[::-1, 0]),
    )
    line = {"width": 0, "simplify": False}
    return plane.trace(x, y, "lines", name="regions", fill="toself", fillcolor=colour, line=line)


def key(forest: Forest) -> list[str]:
    """How to read the marks and the shades."""
    rounded = [f"Crowded cuts are drawn to 1/{_FINEST} of an axis."] * _crowded(forest)
    if forest.single.data.regression:
        return ["Hollow points are held out.", *rounded]
    some, most = (f"{share:.0%}" for share in AGREEMENT[1:])
    return [
        "Hollow points are held out; ringed ones are misclassified.",
        f"Colour deepens where {some} and then {most} of the trees agree.",
        *rounded,
    ]


def score_figure(forest: Forest, n: int, height: int = 420) -> go.Figure:
    regression, scores = forest.single.data.regression, forest.scores
    out_of_bag = [found.score for found in forest.out_of_bag]
    counts = list(range(1, len(scores) + 1))

    def line(name: str, x: list[int], y: Sequence[float | None], **style: object) -> Trace:
        return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, **style}

    here = {"mode": "markers", "showlegend": False, "hoverinfo": "skip"}
    traces = [
        line("held out", counts, scores, line={"color": palette.ACCENT, "width": 2}),
        line("out of bag", counts, out_of_bag, line={"color": palette.ACCENT, "dash": "dot"}),
        line(
            "one ordinary tree",
            counts,
            [forest.single_score] * len(counts),
            line={"color": palette.MUTED, "dash": "dash"},
        ),
        line("", [n], [scores[n - 1]], marker={"size": 13, "color": palette.ACCENT}, **here),
    ]
    formats = {"hoverformat": ".3f"} if regression else {"hoverformat": ".1%", "tickformat": ".1~%"}
    xaxis = axis_layout("Trees", showgrid=False, range=[-3, len(counts) + 4])
    shown = [*scores, forest.single_score, *(score for score in out_of_bag if score is not None)]
    low, high = min(shown), max(shown)
    margin = max((high - low) / 20, 0.02)  # so that one row more or less does not look like a leap
    span = [low - margin, min(high + margin, 1.002)]
    yaxis = axis_layout("R²" if regression else "Accuracy", range=span, **formats)
    return figure(traces, height, xaxis=xaxis, yaxis=yaxis, hovermode="x unified")
