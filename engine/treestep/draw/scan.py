"""The threshold scan: a node's rows along one column, above the score of every cut."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from treestep.base import wording
from treestep.base.arrays import Floats, Ints
from treestep.base.kinds import Kind
from treestep.draw import palette
from treestep.draw.axes import Axis, Trace, axis_layout, figure, plain
from treestep.draw.marks import Plane, tint
from treestep.tables.columns.spelling import label
from treestep.trees.candidate import Scan
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.regions import borders

_COUNTABLE = 120  # rows of a node that are drawn one by one; more become a histogram
_BINS = 70  # at most
_MOST_CUTS = 600


def scan_figure(node: Node, question: Question, height: int = 320) -> go.Figure:
    """`plane.caption` says what a reader must be told of it."""
    data = node.tree.data
    feature, x = data.feature(question.feature), data.values[data.column(question.feature)]
    axis = Axis.around(feature, x[node.rows])
    plane = Plane.of(
        node.tree, feature.name, None, (axis.span, Axis.of(data, None).span), node.rows
    )
    if data.regression or (node.summary.n <= _COUNTABLE and not feature.has_levels):
        traces = [points | {"cliponaxis": False} for points in plane.points()]
        up = plane.y.layout() if data.regression else plane.y.layout(title="")
        notes = plane.notes
    else:
        traces, up = _histogram(node, axis, x), axis_layout("Rows")
        notes = plane.notes[-1:] if plane.n_blank else []
    layout: dict[str, Any] = {"xaxis": axis.layout(), "yaxis": up, "barmode": "stack"}

    if question.branches:
        said = "Each level has its own branch, so this column has no thresholds to try."
    elif feature.kind is Kind.CATEGORY:
        yes = [feature.levels.index(level) for level in question.among]
        layout["shapes"] = [_band(axis, place - 0.5, place + 0.5) for place in yes]
        said = "These levels have no order, so the candidates are sets. Shaded levels answer yes."
    else:
        scan = node.scan(feature.name)
        shown = _lowest_of_each_stretch(scan)
        traces += _curve(node, axis, Scan._make(array[shown] for array in scan))
        name = node.tree.settings.measure.name
        cursor = {"showspikes": True, "spikemode": "across", "spikethickness": 1}
        layout["xaxis"] |= {"anchor": "y2", "spikecolor": palette.MUTED, **cursor}
        layout["yaxis"] |= {"domain": [0.56, 1]}
        layout["yaxis2"] = axis_layout(name, domain=[0, 0.5], anchor="x")
        if not question.asks_if_missing:
            layout["shapes"] = [_band(axis, at, at) for at in borders(data, question)]
        cuts = wording.counted(len(scan.threshold), "threshold")
        said = f"Weighted {name} at {cuts}, under the node's own (dotted)."
        if node.tree.settings.measure.by_ratio:
            said += " The lowest that is allowed then meets the other columns by gain ratio."
        if len(shown) < len(scan.threshold):
            notes.append(f"The lowest of each of {len(shown)} stretches is drawn.")
    return figure(
        traces, height, showlegend=False, meta={"caption": " ".join([said, *notes])}, **layout
    )


def _histogram(node: Node, axis: Axis, x: Floats) -> list[Trace]:
    data, rows = node.tree.data, node.rows[~np.isnan(x[node.rows])]
    # A round width, or whole numbers would fall unevenly into the bins.
    rough = max(axis.high / _BINS - axis.low / _BINS, 1e-300)
    steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    step = 1 if axis.feature.has_levels else steps[steps >= rough][0]
    places, bins = np.unique(np.floor(x[rows] / step + 0.5 + 1e-9), return_inverse=True)
    centres, k = axis.plotted(places * step), len(data.classes)
    counts = np.bincount(bins * k + data.y[rows], data.weight[rows], len(places) * k).reshape(-1, k)
    return [
        {
            "type": "bar",
            "x": centres,
            "y": counts[:, place].copy(),
            "marker": {"color": palette.colour(place)},
            "hovertemplate": f"%{{y}} {plain(data.labels[place])}<extra></extra>",
        }
        for place in np.flatnonzero(counts.any(axis=0)).tolist()
    ]


def _lowest_of_each_stretch(scan: Scan) -> Ints:
    """Which cuts to draw: all, or for very many the lowest of each run, so the best is there."""
    n = len(scan.threshold)
    length = -(-n // _MOST_CUTS) or 1
    padded = np.pad(scan.weighted_impurity, (0, -n % length), constant_values=np.inf)
    return padded.reshape(-1, length).argmin(axis=1) + np.arange(0, n, length)


def _curve(node: Node, axis: Axis, scan: Scan) -> list[Trace]:
    feature, below = axis.feature, {"type": "scatter", "yaxis": "y2"}
    thresholds = [label(feature.decode(t)) for t in scan.threshold]
    own = {"x": axis.plotted(axis.span), "y": [node.summary.impurity] * 2, "hoverinfo": "skip"}
    curve = {
        "x": axis.plotted(scan.threshold + 0.5 * feature.has_levels),
        "y": scan.weighted_impurity,
        "text": [
            f"≤ {plain(threshold)}{'' if allowed else ' (a child is too small)'}"
            for threshold, allowed in zip(thresholds, scan.allowed, strict=True)
        ],
        "hovertemplate": "%{text}: %{y:.3f}<extra></extra>",
        "line": {"color": palette.MUTED, "width": 1},
        "marker": {
            "color": np.where(scan.allowed, palette.ACCENT, palette.MUTED).tolist(),
            "size": 9 if len(thresholds) < 30 else 5,
        },
    }
    dotted = {"color": palette.MUTED, "dash": "dot", "width": 2}
    return [
        below | own | {"mode": "lines", "line": dotted},
        below | curve | {"mode": "lines+markers"},
    ]


def _band(axis: Axis, low: float, high: float) -> dict[str, Any]:
    """An upright line or stripe through both plots."""
    x0, x1 = axis.plotted([low, high])
    style = {"type": "line", "line": {"color": palette.ACCENT, "width": 2, "dash": "dash"}}
    if low < high:
        style = {
            "type": "rect",
            "fillcolor": tint(palette.ACCENT, 0.15),
            "line": {"width": 0},
            "layer": "below",
        }
    return {"x0": x0, "x1": x1, "yref": "paper", "y0": 0, "y1": 1, **style}
