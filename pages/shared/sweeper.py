"""Gives memory back after visitors have left.

Streamlit drops expired sessions only when the next visitor leaves, and the app turns off the
collection after every click that would then free them. There is no public call for this.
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

_EVERY = 20  # seconds


@cache
def start() -> None:
    if runtime.exists() and (sessions := getattr(runtime.get_instance(), "_session_mgr", None)):
        threading.Thread(target=_sweep, args=(sessions,), name="sweeper", daemon=True).start()


def _sweep(sessions: Any) -> None:
    before: set[str] = set()
    while True:
        with sessions._storage_lock:
            sessions._session_storage._cache.expire()
            now = {info.session.id for info in sessions.list_sessions()}
        if before - now:
            gc.collect()
            pa.default_memory_pool().release_unused()
            if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
                libc.malloc_trim(0)
        before = now
        time.sleep(_EVERY)
