"""The tabs of Boundaries. Only the open one is worked out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.boundaries.view import held_popover, held_values, stages_of
from pages.shared import plots, state, widgets, window
from pages.shared.slider import stage_slider
from pages.shared.waits import worked
from treestep.base.progress import Progress
from treestep.draw import depths, plane
from treestep.draw.stages import Stage
from treestep.draw.thumbnails import thumbnails
from treestep.explain import narration
from treestep.session.boundaries import ALPHA, LECTURE_DEPTH, View

_LEAST_HEIGHT = 280  # of a chart, which stretches to fill the window


def _regions(view: View) -> None:
    stages, key = stages_of(view), f"regions-{view.setting}"
    held, start = held_values(view, stages), view.opening(stages)
    draw = partial(
        depths.stages_figure, stages, view.x, view.y, held=held, start=start, height=_LEAST_HEIGHT
    )
    figure = state.cached(f"boundaries {key}", (view.x, view.y, stages, held), draw)
    left, right = window.filling().columns([5, 6])
    with left:
        up = view.y or view.tree.data.target
        _chart(figure, key, f"Rows by {view.x} across and {up} up, on the regions of the tree.")
    with right:
        _slider(view, key, _pruning_panel if view.setting == ALPHA else _tree_panel)
    with st.container(key="boundaries-caption", horizontal=True, vertical_alignment="center"):
        rings = " Rings go by each row's own values." * bool(held and view.tree.classes)
        widgets.text(f"{plane.caption(figure)}{rings} {view.note(stages)}", "small")
        if held:  # at this end, it opens over the tree and not over the plot
            held_popover(view, held)


def _side_by_side(view: View) -> None:
    every = stages_of(view)
    stages, held = view.side_by_side(every), held_values(view, every)
    draw = partial(thumbnails, view.setting, stages, view.x, view.y, held)
    html, caption = state.cached("boundaries small", (view.x, view.y, stages, held), draw)

    def used() -> None:
        if (place := st.session_state.thumbnails.used) in range(len(stages)):
            _take(view, stages[int(place)])

    with window.filling():
        script = "parts/boundaries/thumbnails"
        widgets.component(script, key="thumbnails", data=html, on_used_change=used)
    widgets.text(f"{caption} {view.note(every) * (len(stages) < LECTURE_DEPTH)}", "small")


TABS = {"Regions": _regions, "Side by side": _side_by_side}


def _chart(figure: Any, key: str, alt: str) -> None:
    plots.plot(figure, f"{key}-chart", alt, "boundaries-chart")


def _tree_panel(stage: Stage) -> dict[str, Any]:
    return {"tree": widgets.tree_picture(stage.tree)}


def _pruning_panel(stage: Stage) -> dict[str, Any]:
    picture = widgets.tree_picture(stage.tree, next(iter(stage.going), None))
    return {"tree": picture, "note": stage.next_cut}


def _slider(view: View, key: str, panel: Callable[[Stage], dict[str, Any]]) -> None:
    stages = stages_of(view)

    def panels(report: Progress) -> list[dict[str, Any]]:
        made = []
        for i, stage in enumerate(stages):
            report(i / len(stages))
            words = {"value": f"{stage.value:.12g}", "status": narration.status(stage.tree)}
            made.append(words | panel(stage))
        return made

    def use(place: int) -> None:
        _take(view, stages[place])

    inputs = stages, state.visit().sklearn_labels
    shown = worked("Drawing the trees", f"boundaries {key} panels", inputs, panels)
    stage_slider(view.setting, shown, f"{key}-chart", view.opening(stages), use)


def _take(view: View, stage: Stage) -> None:
    state.take(lambda _: stage.tree, view.setting)
