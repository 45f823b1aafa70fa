"""The tabs of Boundaries. Only the open one is worked out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.boundaries.own import own
from pages.parts.boundaries.view import held_popover, held_values, set_scope, stages_of
from pages.shared import plots, state, widgets, window
from pages.shared.slider import stage_slider
from pages.shared.waits import worked
from treestep.base import wording
from treestep.base.progress import Progress
from treestep.draw import curves, depths, plane, report
from treestep.draw.stages import Stage
from treestep.draw.thumbnails import thumbnails
from treestep.explain import narration
from treestep.session import commentary
from treestep.session.boundaries import ALL, ALPHA, DEPTH, LECTURE_DEPTH, View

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


def _choose_depth(view: View) -> None:
    mine = own()
    folds, seed = mine.folds, (state.current().setup.seed + mine.shuffles) % 2**32
    validate = partial(view.curve, stages_of(view), folds, seed)
    curve = worked("Cross-validating", "boundaries curve", (view.tree, folds, seed), validate)
    left, right = window.filling().columns([3, 2])
    said = curves.curve_verdict(view.tree, curve)
    with left:
        figure = curves.curve_figure(view.tree, curve, _LEAST_HEIGHT)
        _chart(figure, "curve", f"Score against depth. {said[0]}")
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.text(f"Trees grown on {view.columns}", "heading")
            _offer_all_features(view)
        widgets.text(" ".join(said))
        with st.container(horizontal=True):
            for depth in sorted({curve.simplest_depth, curve.best_depth}):
                use = partial(_use, view, "max_depth", depth)
                st.button(f"Use max_depth {depth} in Build", on_click=use)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            widgets.field(st.radio, "Folds", mine, "folds", options=[5, 10], horizontal=True)
            st.button("Shuffle again", on_click=setattr, args=(mine, "shuffles", mine.shuffles + 1))
        if not widgets.presenting():
            table = curves.curve_table(view.tree, curve)
            with st.container(key="boundaries-scores", height="stretch"):
                st.dataframe(table, height="stretch", row_height=26, alt="Scores by depth")
    widgets.text(" ".join(curves.fold_notes(view.tree, curve, folds)), "small")


def _offer_all_features(view: View) -> None:
    """Build's tree has them all, and its best depth may be another."""
    if view.omits_features:
        label = f"Use all {len(view.work.tree.features):,} features"
        st.button(label, type="primary", on_click=set_scope, args=(ALL,))


def _errors(view: View) -> None:
    stages, key = stages_of(view), f"errors-{view.setting}"
    if not view.tree.data.regression:
        with window.filling():
            _slider(view, key, _error_panel)
        return
    trees, start = [stage.tree for stage in stages], view.opening(stages)
    draw = partial(report.residual_figure, trees, start, _LEAST_HEIGHT)
    figure = state.cached("boundaries residuals", (stages, start), draw)
    left, right = window.filling().columns([5, 6])
    with left:
        _chart(figure, key, "Each row's error, against the value that the tree predicts.")
    with right:
        _slider(view, key, _error_panel)
    widgets.text(f"Each upright line of points is a leaf. {plane.caption(figure)}", "small")


# label: how it is drawn, and the setting that it varies, unless the visitor chooses one
TABS: dict[str, tuple[Callable[[View], None], str | None]] = {
    "Regions": (_regions, None),
    "Side by side": (_side_by_side, None),
    "Choose the depth": (_choose_depth, DEPTH),
    "Prune": (_regions, ALPHA),
    "Errors and importances": (_errors, None),
}


def _chart(figure: Any, key: str, alt: str) -> None:
    plots.plot(figure, f"{key}-chart", alt, "boundaries-chart")


def _tree_panel(stage: Stage) -> dict[str, Any]:
    return {"tree": widgets.tree_picture(stage.tree)}


def _pruning_panel(stage: Stage) -> dict[str, Any]:
    going = next(iter(stage.going), None)
    selected = None if going is None else stage.tree.node(going).id
    picture = widgets.tree_picture(stage.tree, going) | {"selected": selected}
    return {"tree": picture, "note": stage.next_cut}


def _error_panel(stage: Stage) -> dict[str, Any]:
    tree = stage.tree
    parts = [] if tree.data.regression else [False] + [True] * (tree.held_out_score is not None)
    tables = [*(report.confusion_html(tree, part) for part in parts), report.importances_html(tree)]
    return {"html": "".join(f'<div tabindex="0">{table}</div>' for table in tables)}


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
    """Build gets the very tree in the picture."""
    before = state.current()
    with state.refusals(), state.progress("Taking the tree to Build") as report:
        after = before.holding(stage.tree, report)
        state.commit(after, commentary.narrate_taking(before, after, view.setting))


def _use(view: View, setting: str, value: float) -> None:
    work = state.current()
    state.change(work.setup.with_settings(**{setting: value}))
    if state.visit().refused:
        return
    said = [f"Build now has {setting} = {value:.12g}."]
    said.append(state.visit().said if work.steps else "Press “Grow fully” there to see its tree.")
    if view.omits_features:
        features = wording.counted(len(work.tree.features), "feature")
        said.append(f"It has {features}, so its tree may differ from this one.")
    state.say(" ".join(said))
