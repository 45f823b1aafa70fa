"""Save and share: a link, a saved file and an offline replay. Files are made on a click."""

import re
from collections.abc import Callable
from pathlib import PurePath

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.shared import state, storage, widgets
from treestep.errors import TreestepError
from treestep.export import link, replay, saved
from treestep.tables import Limits
from treestep.wording import counted, quoted
from treestep.work import Work


def sharing() -> None:
    work = state.current()
    with st.container(key="sharing"):
        _link(work)
        _file(work)
        _replay(work)
        widgets.component("storage_list", key="storage-list", data=storage.runs())


def _link(work: Work) -> None:
    try:
        query = link.dump(work)
    except TreestepError as error:
        widgets.text(f"{error} Save a file to share it.", "small")
        return
    widgets.text("Link to this very step", "heading")
    st.code(f"{(st.context.url or '').rstrip('/')}/?{query}", None)


def _file(work: Work) -> None:
    widgets.text("File with the table, settings and steps", "heading")
    with st.container(horizontal=True, vertical_alignment="center"):
        save_button(work, "sharing-save")
        # A new uploader for each file, so that the same file can be opened twice.
        key = f"sharing-open-{st.session_state.get('sharing-opened', 0)}"
        st.file_uploader(
            "Open a saved file",
            "json",
            key=key,
            on_change=_open,
            args=(key,),
            max_upload_size=max(int(Limits.current().mb), 1),
        )


def save_button(work: Work, key: str) -> None:
    try:
        state.keep("sharing-check", (work.table, work.steps), lambda: saved.check(work))
    except TreestepError as error:
        widgets.text(str(error), "refusal")
        return
    _download("Save", lambda: saved.dump(work), f"{_stem(work)}.treestep.json", key)


def _open(key: str) -> None:
    if (file := st.session_state[key]) is None:
        return
    st.session_state["sharing-opened"] = st.session_state.get("sharing-opened", 0) + 1
    if context := get_script_run_ctx():  # Streamlit would keep the file until the visitor leaves
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    st.session_state["take home"] = False  # the pop-over would hide the result
    with state.refusals(), state.progress("Replaying the steps") as report:
        work = saved.load(file.getvalue(), report)
        said = f"Opened {quoted(work.table.name)} with {counted(len(work.steps), 'step')}."
        state.commit(work, f"{said} Back returns to what you had before.")


def _replay(work: Work) -> None:
    widgets.text("Replay: one web page that works offline", "heading")
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.container(width="content")
        # The key changes with the table, so a choice made for one never exposes the next.
        key = f"sharing-rows-{storage.name_of(work.table)}"
        rows = st.checkbox("Include data rows", bool(work.recipe), key=key)
        with button:
            name = f"{_stem(work)}.html"
            _download("Download replay", lambda: replay.to_html(work, rows), name, "sharing-replay")
    widgets.text(replay.contents(work.tree, rows), "small")


def _download(label: str, make: Callable[[], str | bytes], name: str, key: str) -> None:
    st.download_button(label, make, name, key=key, on_click="ignore", icon=":material/download:")


def _stem(work: Work) -> str:
    return re.sub(r"\W+", "-", PurePath(work.table.name).stem)[:60].strip("-") or "tree"
