"""The replay's depth slider, with Plotly inside the page."""

from html import escape
from typing import Any

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from treestep.draw import plane
from treestep.draw.depths import stages_figure
from treestep.draw.ranking import legend_html
from treestep.draw.stages import DEEPEST, depth_stages
from treestep.explain.narration import status
from treestep.trees.tree import Tree

_WITHOUT_ROWS = ("regions", "prediction")  # the traces that are drawn from the tree alone
_SCALE = ("colorscale", "cmin", "cmax", "colorbar", "showscale")


def depths_html(tree: Tree, rows: bool) -> str:
    if not tree.features:
        return ""
    heading = "The tree at each depth"
    if tree.depth < 2:  # there would be nothing to slide
        tree = tree.top(min(DEEPEST, tree.settings.max_depth or DEEPEST)).grow()
        heading = "The tree grown on from here, at each depth"
    stages, (x, y) = depth_stages(tree), plane.default_axes(tree)
    drawn = stages_figure(stages, x, y)
    figure, caption = drawn.to_dict(), plane.caption(drawn)
    if not rows:
        figure = _without_rows(figure)
        held = plane.held_throughout([stage.tree for stage in stages], x, y)
        caption = " ".join(plane.held_note(held))
    if stages[-1].value < tree.depth:
        caption += f" The slider stops at depth {stages[-1].value:g} of {tree.depth:,}."
    labels = [f"max_depth = {stage.value:g}: {status(stage.tree)}" for stage in stages]
    # Written as an escape, "<" cannot end the script element.
    data = to_json_plotly({"figure": figure, "labels": labels}).replace("<", "\\u003c")
    alt = (
        plane.describe(tree, x, y) if rows else f"The tree's regions over {x} and {y or 'target'}."
    )
    return (
        f'<section id="depths"><h2>{heading}</h2>'
        f'<p class="slider"><input type="range" aria-label="Depth" value="0" min="0" '
        f'max="{len(stages) - 1}"{" hidden" * (len(stages) == 1)}><output></output></p>'
        f"{'' if rows else legend_html(tree)}"
        f'<div id="regions" role="img" aria-label="{escape(alt)}"></div><p>{escape(caption)}</p>'
        f'</section><script id="figure" type="application/json">{data}</script>'
        f"<script>{get_plotlyjs()}</script>"
    )


def _without_rows(figure: dict[str, Any]) -> dict[str, Any]:
    """Only what is known to hold no row is copied, so a new kind of trace cannot leak any."""
    traces = figure["data"]
    moving = figure["frames"][0]["traces"]
    kept = [i for i in moving if traces[i].get("name") in _WITHOUT_ROWS]
    frames = [
        frame | {"data": [frame["data"][i] for i in kept], "traces": list(range(len(kept)))}
        for frame in figure["frames"]
    ]
    scales = [
        {"x": [None], "y": [None], "mode": "markers", "showlegend": False}
        | {"marker": {"color": [marker["cmin"]]} | {key: marker[key] for key in _SCALE}}
        for marker in (trace.get("marker", {}) for trace in traces)
        if marker.get("showscale")
    ]
    layout = figure["layout"] | {"meta": None}
    return {"data": [*(traces[i] for i in kept), *scales], "layout": layout, "frames": frames}
