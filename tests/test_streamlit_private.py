"""The private names of Streamlit that the pages use are still there, and still do their job."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.testing.v1 import AppTest

from treestep.base.paths import APP_FOLDER


@pytest.fixture
def private(monkeypatch):
    monkeypatch.syspath_prepend(APP_FOLDER)
    return import_module("pages.shared.streamlit_private")


class Session:
    id = "left"

    def shutdown(self):
        pass


@pytest.mark.parametrize(("seconds", "left"), [(60, {"left"}), (0, set())])
def test_expired_sessions_are_dropped(private, monkeypatch, seconds, left):
    monkeypatch.setattr(Runtime, "_instance", None)
    storage = MemorySessionStorage(ttl_seconds=seconds)
    config = RuntimeConfig(
        str(APP_FOLDER / "app.py"),
        media_file_storage=MemoryMediaFileStorage("/media"),
        uploaded_file_manager=MemoryUploadedFileManager("/upload"),
        session_storage=storage,
    )
    storage.save(SimpleNamespace(session=Session()))
    assert private.drop_expired(private.sessions_of(Runtime(config))) == left


def upload_and_release():
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from pages.shared.streamlit_private import release_upload

    if file := st.file_uploader("Table"):
        context = get_script_run_ctx()
        for _ in range(2):
            st.text(len(context.uploaded_file_mgr.get_files(context.session_id, [file.file_id])))
            release_upload(file)


def test_an_upload_is_freed(private):
    app = AppTest.from_function(upload_and_release, default_timeout=30).run()
    app.file_uploader[0].set_value(("a.csv", b"a,b", "text/csv")).run()
    assert [text.value for text in app.text] == ["1", "0"]
    assert not private.release_upload(None)
