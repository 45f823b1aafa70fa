"""All that the pages need of Streamlit's private names, to give memory back.

tests/test_streamlit_private.py fails when an upgrade moves one.
"""

import ctypes
import gc
import sys
import threading
import time
from functools import cache
from typing import Any

import pyarrow as pa
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

_EVERY = 20  # seconds


def release_upload(file: Any) -> bool:
    """Free an uploader's file, which Streamlit would keep until the visitor leaves.

    Returns whether it was still there: a click during a long read reports a freed file again.
    """
    if not hasattr(file, "getvalue"):
        return False
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return True


@cache
def start_sweeper() -> None:
    """Streamlit drops expired sessions only when the next visitor leaves, and the app turns off
    the collection after every click that would then free them.
    """
    if runtime.exists() and (sessions := sessions_of(runtime.get_instance())):
        threading.Thread(target=_sweep, args=(sessions,), name="sweeper", daemon=True).start()


def sessions_of(server: runtime.Runtime) -> Any:
    return getattr(server, "_session_mgr", None)


def drop_expired(sessions: Any) -> set[str]:
    """Returns the ids of the sessions that are left."""
    with sessions._storage_lock:
        sessions._session_storage._cache.expire()
        return {info.session.id for info in sessions.list_sessions()}


def _sweep(sessions: Any) -> None:
    before: set[str] = set()
    while True:
        now = drop_expired(sessions)
        if before - now:
            gc.collect()
            pa.default_memory_pool().release_unused()
            if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
                libc.malloc_trim(0)
        before = now
        time.sleep(_EVERY)
