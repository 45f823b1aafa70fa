"""Makes input count once, as typed, on every page. inputs.js says how."""

import streamlit as st

from pages.shared import state, widgets

# Two quick clicks on one of these are two steps. On any other control they are one.
_STEPS = (
    *("Split this node", "Grow one level", "Prune", "Back", "Undo", "Redo", "Forward"),
    *("Add a row", "Add a column", "Increment", "Decrement"),
)


def listen() -> None:
    """Before the page: tell the browser which of its turns this run answers."""
    data = {"answered": st.session_state.get("turns", {}).get("asked"), "page": state.visit().page}
    widgets.component("shared/turns", key="turns", data=data, on_asked_change=lambda: None)
    widgets.component("shared/inputs", key="inputs", data=list(_STEPS))
