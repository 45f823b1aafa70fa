"""All that the pages need of Streamlit's private names, and Starlette's, to look after memory.

tests/test_streamlit_private.py fails when an upgrade moves one.
"""

from io import BytesIO
from typing import Any

from starlette import requests
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from treestep.base import memory

REFUSED = b"\0no room\0"  # begins what stands in for a refused upload; the reason follows


class UploadParser(MultiPartParser):
    """A browser shows no reason for a failed upload, so one that has no room arrives as a note."""

    spool_max_size = 0  # never to disk

    async def parse(self) -> FormData:
        try:
            memory.need(2 * int(self.headers.get("content-length", 0)), "This file", self)
            return await super().parse()
        except memory.NoRoomError as error:
            async for _ in self.stream:
                pass
            return FormData(file=UploadFile(BytesIO(REFUSED + str(error).encode())))
        finally:
            memory.release(self)


def receive_uploads_in_memory() -> None:
    vars(requests)["MultiPartParser"] = UploadParser


def release_upload(file: Any) -> bool:
    """Free an uploader's file, which Streamlit would keep until the visitor leaves.

    Returns whether it was still there: a click during a long read reports a freed file again.
    """
    if not hasattr(file, "getvalue"):
        return False
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return True


def session_id() -> str:
    """It is random, and known only to the server and the session's own browser."""
    context: Any = get_script_run_ctx()
    return str(context.session_id)


def sessions() -> Any:
    """The server's sessions, or None without a server."""
    return getattr(runtime.get_instance(), "_session_mgr", None) if runtime.exists() else None


def drop_expired(sessions: Any) -> set[str]:
    """Returns the ids of the sessions that are left."""
    with sessions._storage_lock:
        sessions._session_storage._cache.expire()
        return {info.session.id for info in sessions.list_sessions()}


def drop_departed(sessions: Any, only: str | None = None) -> bool:
    """End the sessions that wait for a browser to reconnect. Returns whether there were any."""
    with sessions._storage_lock:
        waiting = [info.session for info in sessions._session_storage.list()]
        departed = [session for session in waiting if only in (None, session.id)]
        for session in departed:
            sessions._session_storage.delete(session.id)
    for session in departed:
        session.shutdown()
    return bool(departed)
