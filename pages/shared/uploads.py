"""An uploader that hands its file over and is then empty again."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from pages.shared import state, streamlit_private
from treestep.base.memory import NoRoomError
from treestep.base.wording import quoted
from treestep.export.saved import is_saved
from treestep.tables import Limits, check_size


@dataclass
class _Uploaders(state.Part):
    used: Counter[str] = field(default_factory=Counter)  # how often, by key


def uploader(
    label: str, key: str, on_file: Callable[[str, bytes], None], saved: bool = True, **options: Any
) -> None:
    """`on_file` gets the name and the bytes, and may refuse them. A `saved` file may be larger.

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
            if (content := file.getvalue()).startswith(streamlit_private.REFUSED):
                reason = content.removeprefix(streamlit_private.REFUSED)[:300]
                raise NoRoomError(reason.decode(errors="replace"))
            check_size(len(content), quoted(file.name), is_saved(file.name, content))
            on_file(file.name, content)

    most = Limits.current().saved_mb if saved else max(int(Limits.current().mb), 1)
    st.file_uploader(label, key=f"{key}-{used}", on_change=arrived, max_upload_size=most, **options)
