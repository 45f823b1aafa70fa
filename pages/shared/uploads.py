"""An uploader that hands its file over and is then empty again."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from pages.shared import state, streamlit_private
from treestep.tables import Limits


@dataclass
class _Uploaders(state.Part):
    used: Counter[str] = field(default_factory=Counter)  # how often, by key


def uploader(label: str, key: str, on_file: Callable[[str, bytes], None], **options: Any) -> None:
    """`on_file` gets the name and the bytes, and may refuse them.

    A new uploader takes the place of a used one, so the same file can be opened twice.
    """
    uploaders = state.visit().of(_Uploaders)
    used = uploaders.used[key]

    def arrived() -> None:
        file = st.session_state[f"{key}-{used}"]
        if not streamlit_private.release_upload(file):
            return
        uploaders.used[key] = used + 1
        with state.refusals():
            on_file(file.name, file.getvalue())

    most = max(int(Limits.current().mb), 1)
    st.file_uploader(label, key=f"{key}-{used}", on_change=arrived, max_upload_size=most, **options)
