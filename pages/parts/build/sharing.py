"""Save and share: a link, a saved file and an offline replay. Files are made on a click."""

from functools import partial

import streamlit as st

from pages.shared import saved_files, state, storage, uploads, widgets
from pages.shared.downloads import download, stem
from treestep.base.errors import TreestepError
from treestep.base.wording import counted, quoted
from treestep.export import data_link, link, replay
from treestep.session.work import Work


def show() -> None:
    work = state.current()
    with st.container(key="sharing"):
        _link(work)
        _file(work)
        _replay(work)
        widgets.component("parts/build/storage_list", key="storage-list", data=storage.runs())


def _link(work: Work) -> None:
    try:
        end = f"?{link.dump(work)}" if work.recipe else data_link.dump(work)
    except TreestepError as error:
        widgets.text(f"{error} Save a file to share it.", "small")
        return
    widgets.text("Link to this very step", "heading")
    # The wish is for one table, so it never exposes the next.
    table, wish = storage.name_of(work.table), "sharing-data"
    if work.recipe or st.session_state.get(wish) == table:
        st.code(f"{(st.context.url or '').rstrip('/')}/{end}", None)
    else:
        ask = partial(st.session_state.__setitem__, wish, table)
        st.button("Make a link that contains the data", on_click=ask)
    if not work.recipe:
        widgets.text("Whoever has the link can read the table's name and every cell.", "small")


def _file(work: Work) -> None:
    widgets.text("File with the table, settings and steps", "heading")
    with st.container(horizontal=True, vertical_alignment="center"):
        saved_files.save_button(work, "sharing-save")
        uploads.uploader("Open a saved file", "sharing-open", _open, type="json")


def _open(_name: str, content: bytes) -> None:
    st.session_state["take home"] = False  # the pop-over would hide the result
    work = saved_files.opened(content)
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
            download("Download replay", f"{stem(work)}.html", lambda: replay.to_html(work, rows))
    widgets.text(replay.contents(work.tree, rows), "small")
