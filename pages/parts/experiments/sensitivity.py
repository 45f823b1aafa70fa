"""Remove, add or resample points, and see the tree before and after."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.parts.experiments import bench as parts
from pages.parts.experiments.own import own
from pages.shared import state, widgets
from treestep.draw import plane
from treestep.teach.experiments import sensitivity, variants
from treestep.teach.experiments.sensitivity import Change
from treestep.teach.experiments.sensitivity_plot import Click, Edited, wins_html
from treestep.teach.experiments.slices import Slice

_ABOUT = (
    "A few rows can decide a question, and every question below it. Change some points, or "
    "resample them (draw as many again, with replacement), and compare the trees."
)
_HOW = "Click in the second plot, or Tab to it, aim with the arrow keys and press Enter."


def show() -> None:
    bench = parts.bench("sensitivity", sensitivity.EXAMPLE, _ABOUT)
    tree = bench.work.tree
    unchanged = bench.worked("Growing the tree", None, lambda _: sensitivity.unchanged(tree))
    edits = own().edits
    change = edits.get(bench.is_example, unchanged)

    def act(action: Callable[[Change], Change]) -> None:
        with state.refusals():
            edits[bench.is_example] = action(edits.get(bench.is_example, unchanged))

    trees = [change.before, change.after]
    x, y = bench.axes(trees=trees)
    edited = Edited(change, Slice.through(trees, x, y))
    parts.verdict(change.verdict or _HOW)
    controls, before, after = parts.panes("sensitive", [3, 4, 4])
    with controls:
        with st.container(key="experiment-edits", horizontal=True):
            _buttons(change, act)
        place = _choose_click(edited)
    with before:
        widgets.text("Before", "heading")
        alt = f"Before. {plane.describe(change.before, x, y)}"
        parts.plot(edited.view.tree_figure(change.before, 200), "before", alt)
        widgets.tree_view(change.before, "before-tree", height="var(--ts-tree)")
    with after:
        widgets.text("After", "heading")
        _clickable(edited, place, act)
        widgets.tree_view(change.after, "after-tree", height="var(--ts-tree)")
    with controls:
        count = partial(sensitivity.root_wins, change.before, sensitivity.RESAMPLES, change.seed)
        st.html(wins_html(bench.worked("Resampling", None, count), brief=widgets.presenting()))
    sample = variants.sample_note(len(change.before.data.rows), len(tree.data.rows))
    parts.notes([f"Both trees grow to depth {sensitivity.DEPTH}.", *sample, *edited.view.notes])


def _buttons(change: Change, act: Callable[[Callable[[Change], Change]], None]) -> None:
    def without_most_telling(change: Change) -> Change:
        with state.progress("Trying each point") as report:
            return change.then(sensitivity.most_telling(change, report))

    tried = f"Tries up to {sensitivity.MOST_TRIED} points; takes the one that changes most."
    st.button("Remove a telling point", on_click=act, args=(without_most_telling,), help=tried)
    st.button("Resample", on_click=act, args=(Change.resampled,))
    st.button("Undo", on_click=act, args=(Change.undone,), disabled=not change.edits)
    st.button("Start again", on_click=act, args=(Change.restored,), disabled=not change.edits)


def _choose_click(edited: Edited) -> int:
    """The place of the target that a click adds, or −1 to remove a point."""
    choices = edited.targets
    return st.selectbox(
        "What a click does",
        range(-1, len(choices)),
        format_func=lambda i: (
            "A click " + ("removes a point" if i < 0 else f"adds {choices[i][0]}")
        ),
        label_visibility="collapsed",
    )


def _clickable(
    edited: Edited, place: int, act: Callable[[Callable[[Change], Change]], None]
) -> None:
    """The second plot."""
    view, choices = edited.view, edited.targets

    def clicked() -> None:
        click = Click(*st.session_state.aim.clicked)
        if place < 0:
            act(lambda change: change.then(edited.removal(click)))
        else:
            act(lambda change: change.then(edited.addition(click, choices[place][1])))

    alt = f"After. {plane.describe(edited.change.after, view.x, view.y)}"
    parts.plot(edited.figure(200), "after", alt)
    data = {"plot": "experiment-plot-after", "label": "Arrow keys aim; Enter clicks."}
    widgets.component("parts/experiments/aim", key="aim", data=data, on_clicked_change=clicked)
