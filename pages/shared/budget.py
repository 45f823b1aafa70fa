"""The server's side of the memory budget: what it gives up, and when."""

import gc
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import pyarrow as pa

from pages.shared import state, streamlit_private
from treestep.base import memory
from treestep.trees.survey import promise_room

_EVERY = 20  # seconds


@cache
def start() -> None:
    """Once for a server. Without one, as under AppTest, nothing is limited."""
    if streamlit_private.sessions():
        if memory.use_one_heap():  # Arrow's own pool has one for each thread
            pa.set_memory_pool(pa.system_memory_pool())
        spares = _return_freed, _drop_departed, _drop_results
        memory.budget = memory.Budget(memory.allowed(), spares)
        promise_room(state.current().tree, new=False)  # for the file given to the command
        streamlit_private.receive_uploads_in_memory()
        threading.Thread(target=_sweep, name="sweeper", daemon=True).start()


@contextmanager
def job() -> Iterator[None]:
    """At the end, this thread's claim is released."""
    try:
        yield
    finally:
        if memory.release() > memory.LARGE:
            _return_freed()


def drop_session(session: str) -> None:
    """The session that a tab had before its refresh, unless it is still connected."""
    if (sessions := streamlit_private.sessions()) and streamlit_private.drop_departed(
        sessions, session
    ):
        _collect()


def _drop_departed() -> None:
    streamlit_private.drop_departed(streamlit_private.sessions())
    _collect()


def _drop_results() -> None:
    state.drop_results()
    _collect()


def _sweep() -> None:
    """Streamlit drops expired sessions only when the next visitor leaves."""
    before: set[str] = set()
    while True:
        now = streamlit_private.drop_expired(streamlit_private.sessions())
        if before - now:
            _collect()
        before = now
        time.sleep(_EVERY)


def _collect() -> None:
    """The app turns off Streamlit's collection after every click."""
    gc.collect()
    _return_freed()


def _return_freed() -> None:
    """Arrow and glibc each keep what was freed, for themselves alone."""
    pa.default_memory_pool().release_unused()
    memory.trim()
