"""Experiments: a tree's weaknesses, live. Only the open one is worked out."""

import streamlit as st

from pages.parts.experiments import averaging, greedy, rotation, sensitivity
from pages.parts.experiments.bench import advise
from pages.shared import state, waits
from pages.shared.router import route

_TABS = {
    "Greedy": greedy,
    "Axis-aligned": rotation,
    "Sensitive": sensitivity,
    "Averaging": averaging,
}


def show() -> None:
    tabs = st.container(key="experiments").tabs(
        list(_TABS), key="experiment", on_change=state.say, args=("",)
    )
    for tab, experiment in zip(tabs, _TABS.values(), strict=True):
        if tab.open:
            with tab, waits.obstacles(advise):
                experiment.show()
                state.say("")  # it has been shown, or it no longer holds


if __name__ == "__main__":
    route()
