"""The glossary, one click away."""

import streamlit as st

from treestep.teach.lessons.glossary import glossary_html


def glossary_popover() -> None:
    st.popover("Glossary").html(glossary_html())
