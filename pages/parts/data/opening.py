"""The ways to get a table: a file, pasted cells or an example."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages.parts.data.own import own
from pages.shared import actions, state, uploads, widgets
from treestep import examples
from treestep.examples import EXAMPLES
from treestep.session.work import Recipe
from treestep.tables import Limits


def uploader() -> None:
    most = f"{Limits.current().mb:g} MB"
    label = f"Upload a CSV, Excel, ODS, ARFF, Parquet or saved file, up to {most}"
    uploads.uploader(label, "data-upload", actions.queued(actions.open_file))


def paste() -> None:
    with st.form("data-paste", border=False):
        st.session_state.setdefault("data-pasted", own().pasted)
        st.text_area(
            "Copy cells in a spreadsheet, with their column names, and paste them here",
            key="data-pasted",
            height=300,
        )
        st.form_submit_button("Use these cells", on_click=actions.queued(_pasted))


def _pasted() -> None:
    own().pasted = cells = st.session_state["data-pasted"]
    if not cells.strip():
        state.say("Paste some cells into the box first.", refused=True)
        return
    actions.open_file("Pasted cells", cells.encode(errors="replace"))
    own().tab = "Preview"


def about(recipe: Recipe) -> None:
    """The example's story and, if it is generated, its controls."""
    chosen = EXAMPLES[recipe.key]
    widgets.text(chosen.about, "small")
    if not chosen.generated:
        return

    def control(name: str, default: float | None, **options: Any) -> None:
        value = getattr(recipe, name)
        widgets.bound(
            row.number_input,
            name.capitalize(),
            default if value is None else value,
            actions.queued(lambda new: actions.regenerate(replace(recipe, **{name: new}))),
            key=f"data-{name}",
            width=150,
            **options,
        )

    row = st.container(horizontal=True)
    control("size", chosen.size, min_value=examples.MIN_SIZE, max_value=examples.MAX_SIZE, step=50)
    control("noise", chosen.noise, min_value=0.0, max_value=examples.MAX_NOISE, step=0.05)
    control("seed", 0, min_value=0, max_value=examples.MAX_SEED)
