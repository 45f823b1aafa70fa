"""The glossary, one click away."""

from typing import Any

import streamlit as st

from treestep.teach.lessons.glossary import glossary_html


def glossary_popover(**options: Any) -> None:
    st.popover("Glossary", **options).html(glossary_html())
