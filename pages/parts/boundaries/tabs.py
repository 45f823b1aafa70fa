"""The tabs of Boundaries. Only the open one is worked out."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.boundaries.own import own
from pages.parts.boundaries.view import by_alpha, by_depth, held_popover, held_values, set_scope
from pages.shared import plots, state, widgets
from pages.shared.slider import stage_slider
from pages.shared.waits import worked
from treestep.base import wording
from treestep.base.progress import Progress
from treestep.draw import curves, depths, plane, report
from treestep.draw.stages import DEEPEST, Stage
from treestep.draw.thumbnails import thumbnails_html
from treestep.explain import narration
from treestep.session import commentary
from treestep.session.boundaries import ALL, BUILT, LECTURE_DEPTH, View
from treestep.trees.tree import Tree

_OPENING_DEPTH = 2
_LEAST_HEIGHT = 280  # of a chart, which stretches to fill the window


def _regions(view: View) -> None:
    stages = by_depth(view)
    _plane_and_tree(
        "max_depth", "regions", view, stages, _opening(view, stages), _depth_note(stages)
    )


def _side_by_side(view: View) -> None:
    stages, held = by_depth(view)[:LECTURE_DEPTH], held_values(view, by_depth(view))
    draw = partial(thumbnails_html, stages, view.x, view.y, held)
    st.html(state.cached("boundaries small", (view, held), draw))
    if len(stages) < LECTURE_DEPTH:
        widgets.text(_depth_note(stages), "small")


def _choose_depth(view: View) -> None:
    mine = own()
    folds, seed = mine.folds, (state.current().setup.seed + mine.shuffles) % 2**32
    validate = partial(view.curve, by_depth(view), folds, seed)
    curve = worked("Cross-validating", "boundaries curve", (view.tree, folds, seed), validate)
    left, right = st.columns([3, 2])
    said = curves.curve_verdict(view.tree, curve)
    with left:
        figure = curves.curve_figure(view.tree, curve, _LEAST_HEIGHT)
        _chart(figure, "curve", f"Score against depth. {said[0]}")
        widgets.text(" ".join(curves.fold_notes(view.tree, curve, folds)), "small")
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
            st.dataframe(table, height=240, row_height=26, alt="Scores by depth")


def _offer_all_features(view: View) -> None:
    """Build's tree has them all, and its best depth may be another."""
    if view.omits_features:
        label = f"Use all {view.n_features:,} features"
        st.button(label, type="primary", on_click=set_scope, args=(ALL,))


def _prune(view: View) -> None:
    stages = by_alpha(view)
    note = "A branch stays while it lowers impurity by more than ccp_alpha for each leaf it adds."
    if (limit := stages[0].tree.settings.max_depth) is not None:
        note += f" Pruning starts from your max_depth of {limit}."
    alpha = state.current().setup.settings.ccp_alpha
    start = sum(stage.value <= alpha for stage in stages[1:]) if alpha else 0
    _plane_and_tree("ccp_alpha", "pruned", view, stages, start, note)


def _errors(view: View) -> None:
    stages, start = by_depth(view), _opening(view, by_depth(view))
    if not view.tree.data.regression:
        _slider("max_depth", "errors", view, stages, start, _error_panel)
        return
    left, right = st.columns([5, 6])
    with left:
        draw = partial(
            report.residual_figure, [stage.tree for stage in stages], start, _LEAST_HEIGHT
        )
        figure = state.cached("boundaries residuals", (view, start), draw)
        _chart(figure, "errors", "Each row's error, against the value that the tree predicts.")
        widgets.text(f"Each upright line of points is a leaf. {plane.caption(figure)}", "small")
    with right:
        _slider("max_depth", "errors", view, stages, start, _error_panel)


TABS: dict[str, Callable[[View], None]] = {
    "Regions": _regions,
    "Depths side by side": _side_by_side,
    "Choose the depth": _choose_depth,
    "Prune": _prune,
    "Errors and importances": _errors,
}


def _opening(view: View, stages: Sequence[Stage]) -> int:
    if view.scope == BUILT:
        return len(stages) - 1
    return min(state.current().setup.settings.max_depth or _OPENING_DEPTH, len(stages)) - 1


def _depth_note(stages: Sequence[Stage]) -> str:
    last = stages[-1].tree
    if not last.depth:
        note = narration.verdict(last.node()).replace("This is", "The root is", 1)
        return f"{note} Try other columns or settings."
    if last.depth == DEEPEST or 2 * last.n_leaves > plane.MOST_LEAVES:
        return f"Pictures stop at depth {DEEPEST} or {plane.MOST_LEAVES:,} leaves."
    return f"This tree goes no deeper than {last.depth}."


def _plane_and_tree(
    setting: str, key: str, view: View, stages: list[Stage], start: int, note: str
) -> None:
    held = held_values(view, stages)
    draw = partial(
        depths.stages_figure, stages, view.x, view.y, held=held, start=start, height=_LEAST_HEIGHT
    )
    figure = state.cached(f"boundaries {key}", (view, stages, held), draw)
    left, right = st.columns([5, 6])
    with left:
        up = view.y or view.tree.data.target
        _chart(figure, key, f"Rows by {view.x} across and {up} up, on the regions of the tree.")
    with right:
        panel = _pruning_panel if setting == "ccp_alpha" else _tree_panel
        _slider(setting, key, view, stages, start, panel)
    with st.container(key="boundaries-caption", horizontal=True, vertical_alignment="center"):
        if held:
            held_popover(view, held)
        rings = " Rings go by each row's own values." * bool(held and view.tree.classes)
        widgets.text(f"{plane.caption(figure)}{rings} {note}", "small")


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


def _slider(
    setting: str,
    key: str,
    view: View,
    stages: list[Stage],
    start: int,
    panel: Callable[[Stage], dict[str, Any]],
) -> None:
    def panels(report: Progress) -> list[dict[str, Any]]:
        made = []
        for i, stage in enumerate(stages):
            report(i / len(stages))
            words = {"value": f"{stage.value:.12g}", "status": narration.status(stage.tree)}
            made.append(words | panel(stage))
        return made

    def use(place: int) -> None:
        _take(stages[place].tree, setting)

    inputs = stages, state.visit().sklearn_labels
    shown = worked("Drawing the trees", f"boundaries {key} panels", inputs, panels)
    stage_slider(setting, shown, f"{key}-chart", start, use)


def _take(tree: Tree, setting: str) -> None:
    """Build gets the very tree in the picture."""
    before = state.current()
    with state.refusals(), state.progress("Taking the tree to Build") as report:
        after = before.holding(tree, report)
        state.commit(after, commentary.narrate_taking(before, after, setting))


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
