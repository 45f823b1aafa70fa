"""Places on a page that fills the window, so that a control and its result are in view together."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def filling() -> DeltaGenerator:
    """A box as high as the rest of the page leaves room for. Inside it, that is --ts-pane."""
    return st.container(key="filling")


def beside_tabs() -> DeltaGenerator:
    """A row for a tab's controls. In a wide window, it stands to the right of the tabs."""
    return st.container(key="beside-tabs", horizontal=True, vertical_alignment="center")
