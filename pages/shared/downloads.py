"""Buttons that give a file. It is made only when its button is pressed."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from treestep.session.work import Work


def download(label: str, name: str, make: Callable[[], str | bytes], **options: Any) -> None:
    mime = {".svg": "image/svg+xml", ".png": "image/png", ".csv": "text/csv"}
    st.download_button(
        label,
        make,
        name,
        mime.get(PurePath(name).suffix, "application/octet-stream"),
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def stem(work: Work) -> str:
    return re.sub(r"\W+", "-", PurePath(work.table.name).stem)[:60].strip("-") or "tree"
