"""The private names of Streamlit that the pages use are still there, and still do their job."""

import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest
from starlette import requests
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.testing.v1 import AppTest

from treestep.base import memory
from treestep.base.paths import APP_FOLDER


@pytest.fixture
def private(monkeypatch):
    monkeypatch.syspath_prepend(APP_FOLDER)
    return import_module("pages.shared.streamlit_private")


def waiting(private, monkeypatch, seconds, *names):
    """The sessions of a server, whose browsers have all left."""
    monkeypatch.setattr(Runtime, "_instance", None)
    storage = MemorySessionStorage(ttl_seconds=seconds)
    config = RuntimeConfig(
        str(APP_FOLDER / "app.py"),
        media_file_storage=MemoryMediaFileStorage("/media"),
        uploaded_file_manager=MemoryUploadedFileManager("/upload"),
        session_storage=storage,
    )
    for name in names:
        storage.save(SimpleNamespace(session=Mock(id=name)))
    Runtime(config)
    return private.sessions()


@pytest.mark.parametrize(("seconds", "left"), [(60, {"a"}), (0, set())])
def test_expired_sessions_are_dropped(private, monkeypatch, seconds, left):
    assert private.drop_expired(waiting(private, monkeypatch, seconds, "a")) == left


def test_departed_sessions_are_dropped_one_or_all(private, monkeypatch):
    sessions = waiting(private, monkeypatch, 60, "a", "b", "c")
    session = sessions.get_session_info("b").session
    assert not private.drop_departed(sessions, "another")
    assert private.drop_departed(sessions, "b") and session.shutdown.called
    assert private.drop_expired(sessions) == {"a", "c"}
    assert private.drop_departed(sessions) and not private.drop_expired(sessions)


@pytest.mark.parametrize("megabytes", [100, 5])
def test_an_upload_stays_in_memory_if_there_is_room(private, monkeypatch, megabytes):
    monkeypatch.setattr(requests, "MultiPartParser", requests.MultiPartParser)  # to be put back
    monkeypatch.setattr(memory, "budget", memory.Budget(megabytes * memory.MB, used=lambda: 0))
    monkeypatch.setattr(tempfile, "TemporaryFile", Mock(side_effect=AssertionError))
    private.receive_uploads_in_memory()
    content = b"a,b\n" * 2**20
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    body = head + content + b"\r\n--x--\r\n"
    headers = {
        b"content-type": b"multipart/form-data; boundary=x",
        b"content-length": b"%d" % len(body),
    }

    async def received():
        receive = AsyncMock(return_value={"type": "http.request", "body": body})
        request = requests.Request({"type": "http", "headers": list(headers.items())}, receive)
        return await (await request.form())["file"].read()

    with ThreadPoolExecutor() as pool:  # Playwright may have a loop running in this thread
        got = pool.submit(asyncio.run, received()).result()
    assert got == content if megabytes == 100 else got.startswith(private.REFUSED + b"This file")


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
