"""Save and share: a link, a saved file and an offline replay."""

import streamlit as st

from pages.shared import state
from pages.shared.downloads import download
from treestep.export import saved


def sharing() -> None:
    work = state.current()
    download("Save", "tree.json", lambda: saved.dump(work))
    st.file_uploader("Open a saved file", "json", key="sharing-open", on_change=_open)


def _open() -> None:
    if file := st.session_state["sharing-open"]:
        with state.refusals():
            state.commit(saved.load(file.getvalue()), "Opened the saved file.")
