"""Data: get a table, see how it was read, and choose what the tree predicts from what."""

import streamlit as st

from pages.parts.data import columns, editing, opening, roles
from pages.parts.data.own import TABS, own
from pages.shared import actions, reading, state, table_controls, widgets
from pages.shared.router import page, route
from treestep.session import choices
from treestep.session.history import History
from treestep.session.work import Work


def show() -> None:
    actions.run_queued()
    if own().tab != TABS[-1]:
        own().leave()
    work = state.current()
    _toolbar(state.visit().history)
    with st.container(key="data-retry"):
        table_controls.rescue()
    left, right = st.container(key="data-panes").columns([1, 2], gap="medium")
    with left:
        opening.uploader()
        reading.doubts(actions.source(), work.table, actions.queued(actions.reread))
        table_controls.example("Or pick an example", algorithms=True, placeholder="Choose one")
        roles.show(work)
    with right:
        with st.container():
            widgets.text(choices.describe(work), "heading")
            if work.recipe:
                opening.about(work.recipe)
            notice = st.empty()
        _tabs(work)
        with notice:
            editing.waiting()


def _toolbar(history: History) -> None:
    """Undo and Redo reach only changes that can be seen on this page."""
    undoes = history.past and history.change.of != "tree"
    redoes = history.future and history.future[-1].change.of != "tree"
    with st.container(key="data-tools", horizontal=True, vertical_alignment="center"):
        widgets.message("Bring a table or pick an example, check the target, then build the tree.")
        st.button("Undo", on_click=state.back, disabled=not undoes)
        st.button("Redo", on_click=state.redo, disabled=not redoes)
        if st.button("Build the tree", type="primary"):
            if own().has_cells:
                with state.refusals():
                    own().use_cells()
            if own().has_cells:  # they were refused
                st.rerun()
            st.switch_page(page("Build"))


def _tabs(work: Work) -> None:
    preview, how, paste, edit = widgets.field(st.tabs, TABS, own(), "tab")
    own().editing = bool(edit.open)
    if how.open:
        with how:
            source, table = actions.source(), work.table
            overrides = source.overrides(table.reading)
            reading.controls(source, overrides, table.reading, actions.queued(actions.reread))
            reading.notes(table.reading_notes)
            columns.show(work)
    elif paste.open:
        with paste:
            opening.paste()
    elif edit.open:
        with edit:
            editing.show(work)
    else:
        with preview:
            advice = "To change a column's kind, open “How this was read”."
            table_controls.preview(work, 400 if work.recipe else 500, advice)


if __name__ == "__main__":
    route()
