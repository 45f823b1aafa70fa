"""Evaluate: how large to let a tree grow, where it goes wrong, and which columns it leans on."""

import streamlit as st

from pages.parts.evaluate import errors, sizes, test_set
from pages.parts.evaluate.own import Scene, own
from pages.shared import state, waits, widgets
from pages.shared.router import page, route
from pages.shared.settings import held_out_input, settings_popover

_TABS = {
    "Choose the depth": sizes.depth,
    "Prune": sizes.prune,
    "Weakest link": sizes.weakest_link,
    "Errors": errors.errors,
    "Importances": errors.importances,
}


def show() -> None:
    work = state.current()
    if not work.tree.features:
        widgets.text("There is nothing to judge yet: no column is ticked as a feature.")
        st.page_link(page("Data"), label="Choose features under Data")
        return
    with st.container(key="evaluate-tools", horizontal=True, vertical_alignment="bottom"):
        tools = st.container(key="evaluate-own", horizontal=True, vertical_alignment="bottom")
        held_out_input(key="evaluate held out")
        test, trouble = test_set.choose(work)
        settings_popover()
        widgets.present_toggle()
    said = st.container()
    if trouble:
        with said:
            widgets.text(trouble, "refusal")
    with st.container(key="evaluate-tabs"):
        tabs = widgets.tabs(_TABS, own(), on_change=state.hush)
    for tab, draw in zip(tabs, _TABS.values(), strict=True):
        if tab.open:
            with tab, waits.obstacles():
                draw(Scene(work, test, tools, said))


if __name__ == "__main__":
    route()
