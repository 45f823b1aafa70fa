"""Experiments: a tree's weaknesses, live. Only the open one is worked out."""

import streamlit as st

from pages.parts.experiments import averaging, greedy, rotation, sensitivity
from pages.parts.experiments.bench import advise
from pages.parts.experiments.own import own
from pages.shared import state, waits, widgets
from pages.shared.router import route

_TABS = {
    "Greedy": greedy,
    "Axis-aligned": rotation,
    "Sensitive": sensitivity,
    "Averaging": averaging,
}


def show() -> None:
    with st.container(key="experiments"):
        tabs = widgets.tabs(_TABS, own(), on_change=state.hush)
    for tab, experiment in zip(tabs, _TABS.values(), strict=True):
        if tab.open:
            with tab, waits.obstacles(advise):
                experiment.show()
                state.hush()  # it has been shown, or it no longer holds


if __name__ == "__main__":
    route()
