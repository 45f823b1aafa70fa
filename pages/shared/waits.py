"""Work that a page does as it draws. It shows progress, and after Stop it waits to be asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from pages.shared import state, widgets
from treestep.base.errors import TreestepError
from treestep.base.memory import NoRoomError
from treestep.base.progress import Progress

T = TypeVar("T")


class _StoppedError(Exception):
    """The visitor pressed Stop during work that the page needs."""


def worked(doing: str, name: str, inputs: Any, compute: Callable[[Progress], T]) -> T:
    """`state.cached` with a progress bar, for use inside `obstacles`."""

    def run() -> T:
        if state.stopped():
            raise _StoppedError
        with state.progress(doing) as report:
            return compute(report)

    return state.cached(name, inputs, run)


@contextmanager
def obstacles(advise: Callable[[], None] | None = None) -> Iterator[None]:
    """Where the work cannot go on, say why. After a refusal, `advise` says what to do next."""
    try:
        yield
    except _StoppedError:
        widgets.text("Stopped before the end.")
        st.button("Run it again", on_click=state.hush)
    except NoRoomError as error:
        widgets.text(str(error), "refusal")
    except TreestepError as error:
        widgets.text(str(error), "refusal")
        if advise:
            advise()
