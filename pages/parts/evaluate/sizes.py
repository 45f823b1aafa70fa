"""The tabs that choose a size. Folds need trees of their own, so these are always grown."""

from functools import partial
from typing import Literal

import streamlit as st

from pages.parts.evaluate.own import BUILT, Scene, own
from pages.shared import plots, state, widgets, window
from pages.shared.waits import worked
from treestep.draw import curves, report
from treestep.draw.sizes import Sizes, error_figure, sizes_html
from treestep.session import evaluation
from treestep.trees.branch_costs import branches
from treestep.trees.settings import COSTS

_LEAST_HEIGHT = 280  # of a chart, which stretches to fill the window


def depth(scene: Scene) -> None:
    tree, dealt = scene.work.tree, _folds(scene)
    scene.tell(f"Trees grown to each depth {evaluation.grown_how(tree, 'max_depth')}.")
    inputs = _grounds(scene, max_depth=None), dealt
    compute = partial(evaluation.by_depth, tree, scene.test, *dealt)
    _curve(scene, worked("Cross-validating", "evaluate depths", inputs, compute))


def prune(scene: Scene) -> None:
    _curve(scene, _pruned(scene))


def weakest_link(scene: Scene) -> None:
    found, cost = _pruned(scene), _cost()
    chosen = _choose(scene, found)
    at = partial(evaluation.tree_at, found, chosen, scene.work.tree, cost)
    tree = state.cached("evaluate pruned", (found, chosen), at)
    weakest = branches(tree, cost, 20)
    left, right = window.filling().columns(2)
    with left, st.container(key="evaluate-link"):
        st.html(report.weakest_link_html(weakest))
        _table(found, chosen, 5 if widgets.presenting() else 9)
    with right:
        going = weakest[0].node.path if weakest else None
        widgets.tree_view(tree, "evaluate weakest", going, height="var(--ts-pane)")
    with window.beside_tabs():
        _use_button(found, chosen, "primary")


def _pruned(scene: Scene) -> Sizes:
    tree = scene.work.tree
    if not tree.data.regression:
        keep = partial(setattr, own(), "cost")
        box = partial(scene.tools.selectbox, format_func=str.capitalize)
        widgets.bound(box, "Cost", _cost(), keep, options=COSTS)
    dealt, unpruned = _folds(scene), {"ccp_alpha": 0.0, "ccp_cost": "impurity"}
    how = evaluation.grown_how(tree.restart(**unpruned))
    instead = " in place of C4.5's pruning" * bool(tree.settings.confidence)
    scene.tell(f"A tree grown {how}, then pruned by {_cost()}{instead}.")
    inputs = _grounds(scene, confidence=None, **unpruned), dealt, _cost()
    compute = partial(evaluation.by_pruning, tree, _cost(), scene.test, *dealt)
    return worked("Cross-validating", "evaluate pruning", inputs, compute)


def _cost() -> str:
    settings = state.current().setup.settings
    return "impurity" if settings.regression else own().cost or settings.ccp_cost


def _grounds(scene: Scene, **varied: object) -> tuple[object, ...]:
    """Without what the curve varies, so that taking a tree to Build computes nothing again."""
    return scene.work.table, scene.work.setup.with_settings(**varied), scene.test


def _folds(scene: Scene) -> tuple[int, int]:
    mine = own()
    widgets.field(scene.tools.selectbox, "Folds", mine, "folds", options=[5, 10])
    scene.tools.button("Shuffle", on_click=setattr, args=(mine, "shuffles", mine.shuffles + 1))
    return mine.dealt(scene.work)


def _curve(scene: Scene, found: Sizes) -> None:
    chosen, curve = _choose(scene, found), found.curve
    left, right = window.filling().columns([3, 2])
    with left:
        figure = error_figure(found, chosen, _LEAST_HEIGHT)
        plots.plot(figure, "evaluate-curve", f"Error by size. {found.verdict}", "evaluate-chart")
    with right:
        widgets.text(found.verdict)
        with st.container(horizontal=True, gap="xsmall"):
            for step in sorted({chosen, curve.best, curve.simplest}, reverse=True):
                _use_button(found, step, "primary" if step == chosen else "secondary")
        _table(found, chosen, 5 if widgets.presenting() else 11)
    if not widgets.presenting():
        notes = curves.fold_notes(found.whole, len(curve.test_error), own().folds)
        third = ["Hold out rows or add a test table for a third curve."]
        widgets.text(" ".join(notes + third * (curve.held_out_error is None)), "small")


def _kind(found: Sizes) -> str:
    return "Depth" if found.alphas is None else "Leaves"


def _pick(found: Sizes, step: int) -> None:
    if step in range(len(found.sizes)):
        own().sizes[_kind(found)] = int(found.sizes[step])
        state.hush()


def _choose(scene: Scene, found: Sizes) -> int:
    """The chosen step, with its box."""
    chosen = found.step_of(own().sizes.get(_kind(found)))
    widgets.bound(
        scene.tools.selectbox,
        _kind(found),
        int(found.sizes[chosen]),
        lambda size: _pick(found, found.step_of(size)),
        options=found.sizes[found.offered(chosen)].tolist(),
    )
    return chosen


def _table(found: Sizes, chosen: int, rows: int) -> None:
    widgets.picker(sizes_html(found, chosen, rows), "evaluate-sizes", partial(_pick, found))


def _use_button(found: Sizes, step: int, style: Literal["primary", "secondary"]) -> None:
    def use() -> None:
        setting = "max_depth" if found.alphas is None else "ccp_alpha"
        at = partial(evaluation.tree_at, found, step, state.current().tree, _cost())
        state.take(at, setting)
        own().scope = BUILT
        own().sizes[_kind(found)] = int(found.sizes[step])
        own().sizes.pop("Cut", None)

    st.button(f"Use {found.name(step)} in Build", type=style, on_click=use)
