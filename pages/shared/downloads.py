"""Buttons that give a file. It is made only when its button is pressed."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from pages.shared import budget, widgets
from treestep.base import memory
from treestep.session.work import Work


def download(
    label: str, name: str, make: Callable[[], str | bytes], needs: float = 0, **options: Any
) -> None:
    """`needs` is the memory to make it. A press cannot show a refusal, so the page asks first."""

    def made() -> str | bytes:
        with budget.job():
            memory.need(needs, "This download")
            return make()

    try:
        memory.need(needs, "This download")
    except memory.NoRoomError as error:
        widgets.text(str(error), "refusal")
        return
    mime = {".svg": "image/svg+xml", ".png": "image/png", ".csv": "text/csv"}
    st.download_button(
        label,
        made,
        name,
        mime.get(PurePath(name).suffix, "application/octet-stream"),
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def stem(work: Work) -> str:
    return re.sub(r"\W+", "-", PurePath(work.table.name).stem)[:60].strip("-") or "tree"
