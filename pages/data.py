"""Data: get a table, see how it was read, and choose what the tree predicts from what."""

import streamlit as st

from pages.shared import data_actions, data_open, data_roles, state, widgets
from pages.shared.router import page, route
from treestep import choices
from treestep.work import Work

PREVIEW_ROWS, PREVIEW_COLUMNS = 1000, 50


def show() -> None:
    data_actions.run_queued()
    work = state.current()
    _toolbar()
    left, right = st.container(key="data-panes").columns([1, 2], gap="medium")
    with left:
        data_open.uploader()
        data_open.example()
        data_roles.show(work)
    with right:
        widgets.text(f"{work.table.name}: {choices.describe(work)}", "heading")
        if work.recipe:
            data_open.about(work.recipe)
        _preview(work)


def _toolbar() -> None:
    history = state.visit().history
    with st.container(key="data-tools", horizontal=True, vertical_alignment="center"):
        widgets.message("Bring a table or pick an example, check the target, then build the tree.")
        st.button("Undo", on_click=state.back, disabled=not history.past)
        if st.button("Build the tree", type="primary"):
            st.switch_page(page("Build"))


def _preview(work: Work) -> None:
    st.dataframe(work.table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS])


if __name__ == "__main__":
    route()
