"""Boundaries: the regions that a tree draws as it grows, and how large to let it grow."""

import streamlit as st

from pages.parts.boundaries.own import own
from pages.parts.boundaries.tabs import TABS
from pages.parts.boundaries.view import choose
from pages.shared import state, waits, widgets
from pages.shared.router import page, route
from pages.shared.settings import settings_popover


def show() -> None:
    work = state.current()
    if not work.tree.features:
        widgets.text("There is nothing to draw yet: no column is ticked as a feature.")
        st.page_link(page("Data"), label="Choose features under Data")
        return
    with st.container(key="boundaries-tools", horizontal=True, vertical_alignment="bottom"):
        view = choose(work)
        st.space("stretch")
        settings_popover()
        widgets.present_toggle()
    widgets.message(view.about)
    with st.container(key="boundaries-tabs"):
        tabs = widgets.tabs(TABS, own(), on_change=state.hush)
    for tab, draw in zip(tabs, TABS.values(), strict=True):
        if tab.open:
            with tab, waits.obstacles():
                draw(view)


if __name__ == "__main__":
    route()
