"""Buttons that give a file. It is made only when its button is pressed."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from pages.shared import state, widgets
from treestep.base.errors import TreestepError
from treestep.export import saved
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


def save_button(work: Work, key: str) -> None:
    try:
        state.cached("sharing-check", (work.table, work.steps), lambda: saved.check(work))
    except TreestepError as error:
        widgets.text(str(error), "refusal")
        return
    download("Save", f"{stem(work)}.treestep.json", lambda: saved.dump(work), key=key)


def stem(work: Work) -> str:
    return re.sub(r"\W+", "-", PurePath(work.table.name).stem)[:60].strip("-") or "tree"
