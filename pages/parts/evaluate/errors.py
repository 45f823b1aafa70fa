"""The tabs that judge one tree: Build's as it stands, or one grown with its settings."""

from functools import partial
from typing import Any

import streamlit as st

from pages.parts.evaluate.own import BUILT, GROWN, Scene, own
from pages.shared import plots, state, widgets, window
from pages.shared.waits import worked
from treestep.base.progress import Progress
from treestep.draw import plane, report
from treestep.draw.stages import DEEPEST
from treestep.explain import narration
from treestep.session import evaluation
from treestep.trees.assessment import assess, assess_folds
from treestep.trees.tree import Tree

_LEAST_HEIGHT = 280  # of a chart, which stretches to fill the window


def errors(scene: Scene) -> None:
    tree, built = _judged(scene)
    samples, dealt = evaluation.samples(tree, scene.test), own().dealt(scene.work)
    offered = [*samples]
    if not built and len(tree.data.rows) >= 4:  # a fold cannot take the steps of a tree by hand
        offered.insert(1, evaluation.FOLDS)
    rows = own().rows if own().rows in offered else offered[-1]
    with window.beside_tabs():
        st.html('<span class="ts-text" aria-hidden="true">Rows</span>', width="content")
        control = partial(st.segmented_control, required=True, label_visibility="collapsed")
        widgets.bound(control, "Rows", rows, partial(setattr, own(), "rows"), options=offered)

    def drawn(progress: Progress) -> tuple[str, Any]:
        given = samples.get(rows)
        one = assess(tree, given) if given else assess_folds(tree, *dealt, progress)
        if not tree.data.regression:
            tables = report.confusion_html(one, rows), report.classes_html(one)
            return _report(*tables), report.roc_figure(one, _LEAST_HEIGHT)
        every = {name: assess(tree, sample) for name, sample in samples.items()} | {rows: one}
        return _report(report.fit_html(every)), report.residual_figure(one, _LEAST_HEIGHT)

    html, figure = worked("Scoring", "evaluate errors", (tree, scene.test, rows, dealt), drawn)
    left, right = window.filling().columns(2)
    left.html(html)
    with right:
        alt = "Each row's error, against its prediction." if tree.data.regression else "ROC curves."
        plots.plot(figure, "evaluate-errors", alt, "evaluate-chart")
    notes = {
        evaluation.TRAINING: "The tree learnt from these rows, so they flatter it. ",
        evaluation.FOLDS: "Each row is scored by such a tree grown without its fold. ",
    }
    widgets.text(notes.get(rows, "") + plane.caption(figure), "small")


def importances(scene: Scene) -> None:
    tree, _ = _judged(scene)
    left, right = window.filling().columns([2, 3])
    left.html(_report(report.importances_html(tree)))
    with right:
        widgets.tree_view(tree, "evaluate tree", height="var(--ts-pane)")


def _report(*tables: str) -> str:
    return f'<div class="ts-report" tabindex="0">{"".join(tables)}</div>'


def _judged(scene: Scene) -> tuple[Tree, bool]:
    """The tree and whether it is Build's own, with its controls and a sentence that says which."""
    work, mine = scene.work, own()
    built = work.tree.depth > 0
    if built:
        choices = {"options": [BUILT, GROWN], "on_change": state.hush, "horizontal": True}
        built = widgets.field(scene.tools.radio, "Tree", mine, "scope", **choices) == BUILT

    def grow(depth: int | None, report: Progress) -> Tree:
        return work.tree.restart(max_depth=depth or work.tree.settings.max_depth).grow(report)

    tree, grounds = work.tree, (work.table, work.setup)
    if not built:
        tree = worked("Growing the tree", "evaluate grown", grounds, partial(grow, None))
    depths = range(1, min(tree.depth, DEEPEST + 1))
    cut = mine.sizes["Cut"] if mine.sizes.get("Cut") in depths else 0
    widgets.bound(
        scene.tools.selectbox,
        "Down to depth",
        cut,
        _cut_off,
        options=[0, *depths],
        format_func=lambda depth: str(depth or "all"),
    )
    if cut:
        make = (lambda _: work.tree.top(cut)) if built else partial(grow, cut)
        tree = worked("Growing the tree", "evaluate cut", (tree, cut), make)
    if built:
        which = f"Build's tree, {'cut off' if cut else 'as it stands'}"
    else:
        lead = "A tree grown" if work.tree.depth else "Build has only the root, so this is grown"
        which = f"{lead} {evaluation.grown_how(tree)}"
    scene.tell(f"{which}: {narration.status(tree)}.")
    return tree, built


def _cut_off(depth: int) -> None:
    own().sizes.pop("Cut", None)
    own().sizes |= {"Cut": depth} if depth else {}
    state.hush()
