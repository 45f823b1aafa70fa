"""A table for Build: an example or an upload, and after an upload, what to predict."""

import streamlit as st

from pages.parts.build.own import own
from pages.shared import actions, reading, state, table_controls, uploads, widgets
from pages.shared.router import page
from treestep.base.wording import clipped
from treestep.export.saved import is_saved
from treestep.session import choices
from treestep.session.work import Work


def controls() -> None:
    name = clipped(state.current().table.name, 30)
    table_controls.example("Example", placeholder=name, label_visibility="collapsed", width=190)
    if not widgets.presenting():
        with st.container(key="build-upload", width="content"):
            opened = actions.queued(_open)
            uploads.uploader("Upload a table", "build-file", opened, label_visibility="collapsed")


def _open(name: str, content: bytes) -> None:
    actions.open_file(name, content)
    own().asks_target = not is_saved(name, content)


def ask_target(work: Work) -> None:
    left, right = st.columns([1, 2], gap="medium")
    with left:
        st.subheader("What should the tree predict?", anchor=False)
        table_controls.target(work)
        reading.doubts(actions.source(), work.table, actions.queued(actions.reread))
        st.button("Show the root", type="primary", on_click=done)
        if left_out := choices.describe_left_out(work):
            widgets.text(left_out, "small")
        more = "Choose the features, or see how the file was read"
        st.container(key="build-more").page_link(page("Data"), label=more)
    with right:
        widgets.text(choices.describe(work), "heading")
        table_controls.preview(work, height=420)


def done() -> None:
    own().asks_target = False
    state.hush()
