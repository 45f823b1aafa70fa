"""An uploader that hands its file over and is then empty again."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.shared import state
from treestep.tables import Limits


def uploader(label: str, key: str, on_file: Callable[[str, bytes], None], **options: Any) -> None:
    """`on_file` gets the name and the bytes, and may refuse them.

    A new uploader takes the place of a used one, so the same file can be opened twice.
    """
    used = st.session_state.get(f"{key}-used", 0)

    def arrived() -> None:
        file = st.session_state[f"{key}-{used}"]
        if not isinstance(file, UploadedFile):  # a click during a long read reports it again, freed
            return
        st.session_state[f"{key}-used"] = used + 1
        if context := get_script_run_ctx():  # Streamlit would keep it until the visitor leaves
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        with state.refusals():
            on_file(file.name, file.getvalue())

    most = max(int(Limits.current().mb), 1)
    st.file_uploader(label, key=f"{key}-{used}", on_change=arrived, max_upload_size=most, **options)
