"""Predict: follow one row down the tree, or predict a whole table."""

import streamlit as st

from pages.parts.predict import row
from pages.parts.predict.own import ROW, TABLE, own
from pages.shared import state, widgets
from pages.shared.router import page, route
from treestep.base import wording
from treestep.explain import narration, phrases
from treestep.session.steps import GrowFully, GrowLevel
from treestep.session.work import Work

_ONWARD = ":material/arrow_forward:"


def show() -> None:
    work = state.current()
    with st.container(key="predict-tools", horizontal=True, vertical_alignment="center"):
        mode = widgets.field(
            st.segmented_control,
            "Predict for",
            own(),
            "mode",
            options=[ROW, TABLE],
            required=True,
            label_visibility="collapsed",
        )
        if mode == ROW and work.tree.n_leaves > 1:
            row.chooser(work)
        st.space("stretch")
        widgets.text(narration.status(work.tree), "heading")
        widgets.present_toggle()
    if state.visit().refused:
        widgets.message()
    if work.tree.n_leaves == 1:
        _only_a_root(work)
    if mode == TABLE:
        from pages.parts.predict import table

        table.show(work)
    elif work.tree.n_leaves > 1:
        row.show(work)
    else:
        widgets.tree_view(work.tree, "predict tree", "", height="16rem")


def _only_a_root(work: Work) -> None:
    root = work.tree.node()
    said = (
        "The tree is only a root, so it asks nothing and predicts "
        f"{wording.quoted(phrases.prediction(root))} for every row."
    )
    if root.stop:
        said += f" It cannot grow, because {narration.because(work.tree, root.stop)}."
    widgets.text(said)
    with st.container(horizontal=True, vertical_alignment="center"):
        if root.stop:
            st.page_link(page("Data"), label="Choose other columns in Data", icon=_ONWARD)
        else:
            st.button("Grow fully", type="primary", on_click=state.step, args=(GrowFully(),))
            st.button("Grow one level", on_click=state.step, args=(GrowLevel(),))
        st.page_link(
            page("Build"), label="Split by hand or change the settings in Build", icon=_ONWARD
        )


if __name__ == "__main__":
    route()
