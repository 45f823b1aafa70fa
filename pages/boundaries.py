"""Boundaries: the regions that a tree draws as it grows."""

import streamlit as st

from pages.parts.boundaries.own import own
from pages.parts.boundaries.tabs import TABS
from pages.parts.boundaries.view import choose, choose_setting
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
    said = st.container()
    with st.container(key="boundaries-tabs"):
        tabs = widgets.tabs(TABS, own(), on_change=state.hush)
    with said:
        widgets.message(view.about)
    for tab, draw in zip(tabs, TABS.values(), strict=True):
        if tab.open:
            with tab, waits.obstacles():
                choose_setting()
                draw(view)


if __name__ == "__main__":
    route()
