"""The regions of a tree at each of its stages, as frames for a slider."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from treestep.draw import palette
from treestep.draw.axes import Trace, figure
from treestep.draw.marks import Box, Plane
from treestep.draw.plane import Held, default_axes, held_note, held_throughout, slice_regions
from treestep.draw.stages import Stage, depth_stages
from treestep.explain.narration import status
from treestep.trees.survey import fitted, predictions
from treestep.trees.tree import Tree

# Without `redraw`, Plotly touches only the traces that a frame names, and leaves the points alone.
_AT_ONCE = {
    "mode": "immediate",
    "frame": {"duration": 0, "redraw": False},
    "transition": {"duration": 0},
}
_PAUSE = 700  # milliseconds a frame, when it plays


def depth_figure(
    tree: Tree,
    x: str | None = None,
    y: str | None = None,
    *,
    held: Held | None = None,
    bounds: Box | None = None,
    height: int = 560,
) -> go.Figure:
    """The tree as it stands, with a `max_depth` slider and a Play button that need no Python.

    With no `x`, the axes are `default_axes`. Other columns are held as in `regions_figure`.
    """
    x, y = default_axes(tree, y) if x is None else (x, y)
    stages, plane = depth_stages(tree), Plane.of(tree, x, y, bounds)
    values = held_throughout([tree], x, y, held)
    frames = [
        [*traces, _heading(plane, stage)]
        for traces, stage in zip(_frames(plane, stages, x, y, values), stages, strict=True)
    ]
    layout = _layout(plane, values) | _controls([f"{stage.value:g}" for stage in stages])
    return animated(plane.points(), frames, 0, height, **layout)


def stages_figure(
    stages: Sequence[Stage],
    x: str,
    y: str | None = None,
    *,
    held: Held | None = None,
    start: int = 0,
    height: int = 480,
) -> go.Figure:
    """A frame a stage, named by its place, for a slider that is outside the figure."""
    trees = [stage.tree for stage in stages]
    plane, values = Plane.of(trees[0], x, y), held_throughout(trees, x, y, held)
    frames = _frames(plane, stages, x, y, values)
    return animated(plane.points(), frames, start, height, **_layout(plane, values))


def animated(
    still: list[Trace], frames: list[list[Trace]], start: int, height: int, **layout: Any
) -> go.Figure:
    """`still` traces over those of frame `start`. Every frame has the same traces in one order."""
    moving = list(range(len(frames[start])))
    changes = [
        [{key: trace[key] for key in ("type", "x", "y", "text") if key in trace} for trace in frame]
        for frame in frames
    ]
    named = [{"name": str(i), "data": data, "traces": moving} for i, data in enumerate(changes)]
    return figure([*frames[start], *still], height, named, **layout)


def _frames(
    plane: Plane, stages: Sequence[Stage], x: str, y: str | None, values: Held
) -> list[list[Trace]]:
    found = [slice_regions(stage.tree, x, y, values) for stage in stages]
    fills = (plane.fills(predictions(stage.tree)) for stage in stages)
    colours = sorted({colour for some in fills for colour in some})
    frames = []
    for stage, pieces in zip(stages, found, strict=True):
        tree, line = stage.tree, {"color": palette.ACCENT, "width": 3}
        going = {tree.node(path).id for path in stage.going}
        leaves = [piece for piece in pieces if piece.is_leaf]
        marked = [(piece.x, piece.y) for piece in pieces if piece.node in going]
        frames.append(
            [
                *plane.rectangles(leaves, colours),
                *plane.rings(fitted(tree)),
                plane.outline(marked, name="next", line=line),
            ]
        )
    return frames


def _layout(plane: Plane, values: Held) -> dict[str, Any]:
    return {"meta": {"caption": " ".join([*held_note(values), *plane.notes])}, **plane.layout()}


def _heading(plane: Plane, stage: Stage) -> Trace:
    """As a trace, because a change of title would redraw every point."""
    place = {"textposition": "top right", "cliponaxis": False, "marker": {"size": 6, "opacity": 0}}
    return plane.trace(
        [plane.x.low], [plane.y.high], "markers+text", text=[status(stage.tree)], **place
    )


def _controls(labels: list[str]) -> dict[str, Any]:
    steps = [
        {"label": label, "method": "animate", "args": [[str(i)], _AT_ONCE]}
        for i, label in enumerate(labels)
    ]
    slowly = _AT_ONCE | {"frame": {"duration": _PAUSE, "redraw": False}}
    buttons = [
        {"label": "Play", "method": "animate", "args": [None, slowly | {"fromcurrent": True}]},
        {"label": "Pause", "method": "animate", "args": [[None], _AT_ONCE]},
    ]
    below = {"x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
    slider = {
        "steps": steps,
        "currentvalue": {"prefix": "max_depth = "},
        "pad": {"t": 45, "l": 130},
    }
    menu = {"type": "buttons", "direction": "right", "showactive": False, "pad": {"t": 70}}
    menu |= {"buttons": buttons, "font": {"color": "#1a1a1a"}, "bgcolor": "#eeeeee"}
    return {
        "sliders": [below | slider | {"transition": {"duration": 0}}],
        "updatemenus": [below | menu],
        "legend": {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top"},
        "margin": {"l": 8, "r": 8, "t": 60, "b": 8},
    }
