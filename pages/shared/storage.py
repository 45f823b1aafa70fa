"""Keeps the work across a refresh: an example in the address, any other table in the browser.

storage.js does the keeping. Each run tells it the present work. It answers only to hand work back
or to report trouble, because an answer starts a run and would cut short whatever is running.
"""

import os
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import parse_qsl
from weakref import WeakKeyDictionary

import streamlit as st

from pages.shared import state, widgets
from pages.shared.downloads import save_button
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.base.wording import clipped, counted, quoted
from treestep.export import link, saved
from treestep.session.history import History
from treestep.session.work import Work
from treestep.tables import Limits, Table

_MOST_KEPT = 64e6  # bytes of a packed table
_MOST_PACKED = 3 * _MOST_KEPT  # bytes in memory; a larger table is not worth trying
_TOO_LARGE = "This table is too large for the browser to keep, so a refresh would lose your work."
_FAILED = "This browser cannot keep your table and tree, so a refresh would lose them."
_OUTGROWN = "This tree has too many steps for a link, so the address no longer holds it."
_GONE = "This browser no longer keeps the table that was open here. Open it again under Data."


def _link_in_address() -> Callable[[Progress], Work] | None:
    query = st.query_params.to_dict()
    return partial(link.load, query) if link.is_link(query) else None


@dataclass
class _Keeping(state.Part):
    first: Work = field(default_factory=state.current)  # what the visit began with
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    runs: int = 0
    linked: bool = False  # the visit began with a link that opened
    # It outlives a run that is cut short.
    opening: Callable[[Progress], Work] | None = field(default_factory=_link_in_address)
    request: Any = None  # the browser's last request to hand work back
    parts: dict[str, Any] | None = None  # the pages' state that came with it
    pieces: list[str] | None = None  # of its table, until all have come
    names: WeakKeyDictionary[Table, str] = field(default_factory=WeakKeyDictionary)
    sent: str | None = None  # the name of the table that the browser was last given
    unkept: dict[str, str] = field(default_factory=dict)  # why, by the name of the table
    dismissed: tuple[str, str] | None = None


def arrive() -> None:
    """Before the page: open the link that began the visit, or what the browser has handed back."""
    keeping = _keeping()
    if keeping.opening and not state.stopped():
        with state.refusals(), state.progress("Replaying the steps") as report:
            _present(keeping.opening(report))
    keeping.opening = None
    if keeping.parts is not None and keeping.pieces is None:
        state.visit().restored, keeping.parts = keeping.parts, None


def leave() -> None:
    """After the page, which may have changed the work: hand it to the browser."""
    keeping, work = _keeping(), state.current()
    keeping.runs += 1  # Streamlit may rewrite the address in any run, so the script runs in each
    query, own, table, trouble = _link_to(work), None, None, ""
    name = name_of(work.table)
    if query is None and work is not keeping.first:
        try:
            own, table = _own(work, name), _table_once(work.table, name)
            trouble = _OUTGROWN if work.recipe else ""
        except TreestepError as error:
            own, trouble = None, str(error)
    data = {
        "visit": keeping.id,
        "run": keeping.runs,
        "linked": keeping.linked,
        "file": bool(os.environ.get("TREESTEP_FILE")),
        "request": keeping.request,
        "pieces": None if keeping.pieces is None else len(keeping.pieces),
        "keys": link.KEYS,
        "query": query,
        "own": own,
        "table": table,
        "parts": state.visit().kept(),
    }
    widgets.component("shared/storage", key="storage", data=data, on_told_change=_told)
    if trouble and keeping.dismissed != (name, trouble):
        _notice(work, name, trouble)


def name_of(table: Table) -> str:
    """A random name, under which the browser keeps this table."""
    return _keeping().names.setdefault(table, uuid.uuid4().hex)


def runs() -> int:
    """Data for a component that must run again each time that the keeper does."""
    return _keeping().runs


def _link_to(work: Work) -> str | None:
    """The query that restores this work, if one can."""
    try:
        return link.dump(work)
    except TreestepError:
        return None


def _keeping() -> _Keeping:
    return state.visit().of(_Keeping)


def _present(work: Work) -> None:
    """Back leads to the work before, unless that is only what every visit begins with."""
    keeping, visit = _keeping(), state.visit()
    if keeping.request is None:
        keeping.linked = True
    if state.current() is keeping.first:
        visit.history = History(work)
    else:
        visit.history = visit.history.then(work)
    if not visit.refused and (work.steps or not work.recipe):
        state.say(f"Opened {quoted(work.table.name)} with {counted(len(work.steps), 'step')}.")


def _own(work: Work, name: str) -> dict[str, str]:
    if why := _keeping().unkept.get(name):
        raise TreestepError(why)
    about = f"{clipped(work.table.name, 40)}, {counted(len(work.steps), 'step')}"
    steps = state.cached("storage", work, lambda: saved.dump_steps(work).decode())
    return {"table": name, "about": about, "steps": steps}


def _table_once(table: Table, name: str) -> str | None:
    keeping = _keeping()
    if keeping.sent == name:
        return None
    if table.frame.memory_usage().sum() <= _MOST_PACKED:
        for with_file in (True, False) if table.file else (False,):  # the table matters more
            packed = saved.dump_table(table, with_file)
            if len(packed) <= min(_MOST_KEPT, Limits.current().bytes):
                keeping.sent = name
                return packed.decode()
    keeping.unkept[name] = _TOO_LARGE
    raise TreestepError(_TOO_LARGE)


def _told() -> None:
    keeping = _keeping()
    told = st.session_state.storage.told
    if isinstance(told, dict) and isinstance(told.get("parts"), dict):
        keeping.parts = told["parts"]
    match told:
        case {"need": str()}:
            keeping.sent = None
        case {"failed": str(name)} if name in keeping.names.values():
            keeping.unkept[name] = _FAILED
        case {"request": str(request), "link": str(query)}:
            keeping.request = request
            _open_next(partial(link.load, dict(parse_qsl(query, keep_blank_values=True))))
        case {"request": str(), "table": str(), "steps": str(), "text": str()} as piece:
            _receive(piece)
        case {"request": str(request)}:
            keeping.request, keeping.pieces = request, None
            if told.get("gone"):
                state.say(_GONE, refused=True)


def _receive(piece: dict[str, Any]) -> None:
    """A table comes in pieces, because Streamlit limits what a browser may send at once."""
    keeping = _keeping()
    if keeping.request != piece["request"]:
        keeping.request, keeping.pieces = piece["request"], []
    if keeping.pieces is None or piece.get("place") != len(keeping.pieces):
        return
    keeping.pieces.append(piece["text"])
    if piece.get("more") and sum(map(len, keeping.pieces)) <= _MOST_KEPT:
        return
    steps, table = (t.encode(errors="replace") for t in (piece["steps"], "".join(keeping.pieces)))

    def load(report: Progress) -> Work:
        work = saved.load_parts(steps, table, report)
        keeping.names[work.table] = keeping.sent = piece["table"]
        return work

    _open_next(load)


def _open_next(opening: Callable[[Progress], Work]) -> None:
    keeping = _keeping()
    keeping.pieces, keeping.opening = None, opening
    if not (state.visit().refused and state.current() is keeping.first):  # why a link did not open
        state.hush()


def _notice(work: Work, name: str, trouble: str) -> None:
    with st.container(key="storage-notice", horizontal=True, vertical_alignment="center"):
        widgets.text(trouble, "refusal")
        save_button(work, "storage-save")
        st.button("Dismiss", on_click=setattr, args=(_keeping(), "dismissed", (name, trouble)))
