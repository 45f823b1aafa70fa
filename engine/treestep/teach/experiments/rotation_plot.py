"""The turning points with their regions, over the curve of the leaves needed at each angle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treestep.draw import palette
from treestep.draw.axes import Trace, axis_layout
from treestep.draw.depths import animated
from treestep.draw.marks import Plane
from treestep.draw.plane import slice_leaves
from treestep.teach.experiments.rotation import AXES, Rotation
from treestep.trees.survey import predictions

_CURVE = {"type": "scatter", "xaxis": "x2", "yaxis": "y2", "showlegend": False}


def rotation_figure(rotation: Rotation, height: int = 560) -> go.Figure:
    """A frame an angle, named by its place, for a slider that is outside the figure."""
    trees = rotation.trees
    reach = 1.04 * float(np.hypot(*trees[0].data.values).max()) or 1.0
    planes = [Plane.of(tree, *AXES, bounds=((-reach, reach),) * 2) for tree in trees]
    colours = sorted({c for tree in trees for c in planes[0].fills(predictions(tree))})
    curve = _curve(rotation.angles, rotation.leaves, mode="lines", line={"color": palette.MUTED})
    frames = []
    for angle, tree, plane in zip(rotation.angles, trees, planes, strict=True):
        leaves = slice_leaves(tree, *AXES, {})
        here = _curve([angle], [tree.n_leaves], mode="markers")
        here["marker"] = {"size": 13, "color": palette.ACCENT}
        regions = plane.rectangles(leaves, colours)
        frames.append([*regions, *plane.points(), curve, here])
    square: Trace = {"range": [-reach, reach], "showgrid": False, "constrain": "domain"}
    angles: Trace = {"ticksuffix": "°", "dtick": 15, "range": [-3, 93], "showgrid": False}
    return animated(
        [],
        frames,
        0,
        height,
        xaxis=axis_layout(showticklabels=False, **square),
        yaxis=axis_layout(showticklabels=False, domain=[0.27, 1], scaleanchor="x", **square),
        xaxis2=axis_layout("Angle", anchor="y2", **angles),
        yaxis2=axis_layout(
            "Leaves", anchor="x2", domain=[0, 0.23], range=[0, 1.2 * max(rotation.leaves)]
        ),
        hovermode=False,
        showlegend=False,
    )


def _curve(angles: Sequence[int], leaves: Sequence[int], **style: Any) -> Trace:
    return _CURVE | {"x": list(angles), "y": list(leaves), **style}
