"""Data: get a table, see how it was read, and choose what the tree predicts from what."""

import streamlit as st

from pages.parts.data import actions, columns, editing, opening, roles
from pages.parts.data.own import TABS, own
from pages.shared import reading, state, widgets
from pages.shared.router import page, route
from treestep.base.wording import quoted
from treestep.session import choices
from treestep.session.history import History
from treestep.session.work import Work


def show() -> None:
    # The style sheet shows this box only while it holds a spinner.
    with st.container(key="data-wait", horizontal=True, vertical_alignment="center"):
        st.button("Stop", key="data-stop", on_click=state.say, args=(state.STOPPED,))
        actions.run_queued()
        if own().tab != TABS[-1]:
            own().leave()
    work = state.current()
    _toolbar(state.visit().history)
    with st.container(key="data-retry"):
        _rescue()
    left, right = st.container(key="data-panes").columns([1, 2], gap="medium")
    with left:
        opening.uploader()
        reading.doubts(actions.source(), work.table, actions.queued(actions.reread))
        opening.example()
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


def _rescue() -> None:
    """The controls for a file that was refused, if any could help."""
    mine = own()
    if mine.refused is None or not mine.helps:
        return
    with st.container(border=True, key="data-rescue"):
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.text(f"Try {quoted(mine.refused.name)} with other settings", "heading")
            st.button("Give up on it", on_click=actions.forget_refused, type="tertiary")
        reading.controls(mine.refused, mine.helps, None, actions.queued(actions.open_source))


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
            _preview(work)


def _preview(work: Work) -> None:
    part, said = state.cached("data-preview", work.table, lambda: choices.preview(work.table))
    widgets.table(
        part,
        height="content" if len(part) < 15 else 400 if work.recipe else 500,
        row_height=28,
        alt="The table's first rows",
    )
    widgets.text(f"{said} To change a column's kind, open “How this was read”.".strip(), "small")


if __name__ == "__main__":
    route()
