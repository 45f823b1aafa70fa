"""Keeps a visit across a refresh: what a link holds in the address, all else in the browser.

storage.js does the keeping. Each run tells it the present work. It answers only to hand something
back or to report trouble, because an answer starts a run and would cut short whatever is running.
"""

import os
import uuid
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec
import streamlit as st

from pages.shared import budget, kept, shelf, state, streamlit_private, widgets
from pages.shared.saved_files import save_button
from pages.shared.shelf import Notes, Shelf
from treestep.base import memory
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.base.wording import clipped, counted, quoted
from treestep.export import data_link, link
from treestep.session.format import checked
from treestep.session.history import History, Shelved
from treestep.session.work import Work
from treestep.tables import Table

_FAILED = "This browser cannot keep your table and tree, so a refresh would lose them."
_FILE_FAILED = "This browser cannot keep {}, so a refresh would lose it."
_NO_ROOM = "The server is too full to hand this table to your browser, so a refresh would lose it."
_OUTGROWN = "This tree has too many steps for a link, so the address no longer holds it."
_GONE = "This browser no longer keeps the table that was open here. Open it again under Data."
_COPIES = 5  # that are made of a text on its way to the browser


@dataclass
class _Errand:
    """Something to do before the page. It outlives a run that is cut short."""

    do: Callable[[bytes | None, Progress], None]  # it gets the text, or None if that is gone
    text: str | None = None  # the name of one that must first come from the browser
    pieces: list[str] = field(default_factory=list)


def _link_in_address() -> list[_Errand]:
    query = st.query_params.to_dict()

    def follow(_: bytes | None, report: Progress) -> None:
        if not state.stopped():
            _present(link.load(query, report))
            _keeping().linked = True

    return [_Errand(follow)] if link.is_link(query) else []


def _link_with_data(fragment: str) -> _Errand:
    """Only the browser sees this part of the address, so it comes a run later than a query."""

    def follow(_: bytes | None, report: Progress) -> None:
        if not state.stopped():
            _present(data_link.load(fragment, report))
            _keeping().linked, _keeping().pasted = True, (fragment, state.current())

    return _Errand(follow)


@dataclass
class _Keeping(state.Part):
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    runs: int = 0
    linked: bool = False  # the visit began with a link that opened
    pasted: tuple[str, Work] | None = None  # the fragment of a link with data, and what it opened
    errands: list[_Errand] = field(default_factory=_link_in_address)
    request: str | None = None  # the browser's last request to hand work back
    sent: set[str] = field(default_factory=set)  # the names of the texts that the browser has
    unkept: dict[str, str] = field(default_factory=dict)  # why, by the name of the text
    dismissed: tuple[str, str] | None = None


def arrive() -> None:
    """Before the page: open a link, what the browser has handed back, or what Back has reached."""
    errands, visit = _keeping().errands, state.visit()
    _shelf()  # while the work is still the first
    if visit.awaited and not errands:
        errands.append(_opening(visit.awaited[0], partial(_travel, *visit.awaited)))
    visit.awaited = None
    while errands and errands[0].text is None:
        errand = errands[0]
        with state.refusals(), state.progress("Replaying the steps") as report:
            memory.need(3 * sum(map(len, errand.pieces)), "What this browser kept")
            text = "".join(errand.pieces).encode(errors="replace") if errand.pieces else None
            errand.do(text, report)
        errands.pop(0)


def leave() -> None:
    """After the page, which may have changed the work: hand it to the browser."""
    keeping, work, first = _keeping(), state.current(), _shelf().first
    keeping.runs += 1  # Streamlit may rewrite the address in any run, so the script runs in each
    notes, name = _shelf().notes(), name_of(work.table)
    query, trouble, uses = None, "", []
    # Until it changes, such work stays in the address, and takes no kept table's place.
    fragment = keeping.pasted[0] if keeping.pasted and keeping.pasted[1] is work else None
    try:
        shelved = _shelf().write(work)
        query = shelved.link
        if shelved.steps and not fragment:
            about = f"{clipped(work.table.name, 40)}, {counted(len(work.steps), 'step')}"
            use = _use(name, about, partial(shelf.packed_table, work.table))
            uses.append(use | {"steps": shelved.steps})
            trouble = _OUTGROWN if work.recipe else ""
    except TreestepError as error:
        trouble = str(error)
    for file, text in _shelf().files.items():
        try:
            uses.append(_use(text, clipped(file.name, 40), partial(shelf.packed_file, file)))
        except TreestepError as error:
            trouble = trouble or str(error)
    as_begun = work.recipe == first.recipe if work.recipe else work.table is first.table
    data = {
        "visit": keeping.id,
        "session": streamlit_private.session_id() if _shelf().files or not work.recipe else None,
        "run": keeping.runs,
        "linked": keeping.linked,
        "file": bool(os.environ.get("TREESTEP_FILE")),
        "untouched": as_begun and not (state.visit().history.can_go_back or widgets.presenting()),
        "request": keeping.request,
        "awaited": next(([e.text, len(e.pieces)] for e in keeping.errands), None),
        "keys": link.KEYS,
        "query": query,
        "fragment": fragment,
        "fragments": {"start": data_link.START, "longest": data_link.LONGEST},
        "uses": uses,
        "notes": msgspec.to_builtins(notes),
    }
    widgets.component("shared/storage", key="storage", data=data, on_told_change=_told)
    if trouble and keeping.dismissed != (name, trouble):
        _notice(work, name, trouble)


def name_of(table: Table) -> str:
    """A random name, under which the browser keeps this table."""
    return _shelf().name_of(table)


def runs() -> int:
    """Data for a component that must run again each time that the keeper does."""
    return _keeping().runs


def _keeping() -> _Keeping:
    return state.visit().of(_Keeping)


def _shelf() -> Shelf:
    return state.visit().of(Shelf)


def _use(name: str, about: str, pack: Callable[[], bytes]) -> dict[str, str]:
    """A text that this tab needs, with the text itself the first time."""
    keeping, use = _keeping(), {"table": name, "about": about}
    if name not in keeping.sent and name not in keeping.unkept:
        try:
            text = pack().decode()
            memory.need(_COPIES * len(text), "Keeping this table")
            use["text"] = text
            keeping.sent.add(name)
        except memory.NoRoomError:
            keeping.unkept[name] = _NO_ROOM
        except TreestepError as error:
            keeping.unkept[name] = str(error)
    if name in keeping.unkept:
        raise TreestepError(keeping.unkept[name])
    return use


def _told() -> None:
    keeping, told = _keeping(), st.session_state.storage.told
    match told:
        case {"need": str(name)}:
            keeping.sent.discard(name)
        case {"failed": list(names)}:
            whys = {name: _FILE_FAILED.format(quoted(f.name)) for f, name in _shelf().files.items()}
            whys |= dict.fromkeys(_shelf().names.values(), _FAILED)
            keeping.unkept |= {name: why for name, why in whys.items() if name in names}
        case {"request": str(request), "fragment": str(fragment)}:
            if request != keeping.request:
                keeping.request, keeping.errands = request, [_link_with_data(fragment)]
                state.hush()
        case {"request": str(request)} if request != keeping.request:
            keeping.request = request
            keeping.errands = _handed_back(told)
            if isinstance(left := told.get("session"), str):
                budget.drop_session(left)  # only now, as the errands borrow its work
    if isinstance(told, dict) and keeping.errands:
        _receive(keeping.errands[0], told.get("piece"))


def _receive(errand: _Errand, piece: Any) -> None:
    """A text comes in pieces, because Streamlit limits what a browser may send at once."""
    match piece:
        case {"name": str(name), "gone": True} if name == errand.text:
            errand.text, errand.pieces = None, []
        case {"name": str(name), "place": place, "text": str(text), "more": more}:
            if (name, place) == (errand.text, len(errand.pieces)):
                errand.pieces.append(text)
                if not more or sum(map(len, errand.pieces)) > shelf.MOST_KEPT:
                    errand.text = None
                    _keeping().sent.add(name)


def _handed_back(told: dict[str, Any]) -> list[_Errand]:
    """First the work, then the pages' files, and then all that was noted about them."""
    errands, notes, same = [], Notes(), told.get("same") is True
    shown = True  # until there is work to open, which may be refused

    def opened(work: Work | None) -> None:
        nonlocal shown
        if work:
            _present(work)
            shown = True

    def file(part: str, value: str, name: str, text_name: str) -> _Errand:
        lent = shelf.lent_file(text_name)

        def arrived(text: bytes | None, _: Progress) -> None:
            if text is None and not lent and same and shown:
                raise TreestepError(f"This browser no longer keeps {quoted(name)}.")
            with suppress(ValueError):
                found = lent or kept.File(name, b64decode(text or b""))
                notes.parts.setdefault(part, {})[value] = found
                _shelf().files[found] = text_name

        if lent:
            _keeping().sent.add(text_name)
        return _Errand(arrived, None if lent else text_name)

    with suppress(TreestepError):
        errands.append(_opening(checked(told.get("work"), Shelved), opened))
        shown = False
        if not (state.visit().refused and state.current() is _shelf().first):  # a link's refusal
            state.hush()
    with suppress(TreestepError):
        notes = checked(told.get("notes"), Notes)
        errands += [file(*named) for named in notes.files if same]
        errands.append(_Errand(lambda *_: _shelf().take_back(notes, same and shown)))
    return errands


def _opening(shelved: Shelved, then: Callable[[Work | None], None]) -> _Errand:
    """`then` gets the work, or None if it did not open."""
    lender = _shelf().lender(shelved)
    needed = shelved.steps is not None and lender is None

    def do(text: bytes | None, report: Progress) -> None:
        try:
            if needed and text is None:
                raise TreestepError(_GONE)
            work = None if state.stopped() else _shelf().read(shelved, lender or text, report)
        except TreestepError:
            then(None)
            raise
        then(work)

    if lender and shelved.steps is not None:
        _keeping().sent.add(shelved.table)  # the browser says so if it has lost it
    return _Errand(do, shelved.table if needed else None)


def _travel(shelved: Shelved, move: Callable[[], None], work: Work | None) -> None:
    visit = state.visit()
    before = visit.history
    if not state.stopped():
        visit.history = before.with_opened(shelved, work)
    if work and visit.history != before:  # or else the visitor has moved on meanwhile
        move()


def _present(work: Work) -> None:
    """Back leads to the work before, unless that is only what every visit begins with."""
    visit = state.visit()
    if state.current() is _shelf().first:
        visit.history = History(work)
    else:
        visit.history = visit.history.then(work)
    if not visit.refused and (work.steps or not work.recipe):
        state.say(f"Opened {quoted(work.table.name)} with {counted(len(work.steps), 'step')}.")


def _notice(work: Work, name: str, trouble: str) -> None:
    with st.container(key="storage-notice", horizontal=True, vertical_alignment="center"):
        widgets.text(trouble, "refusal")
        save_button(work, "storage-save")
        st.button("Dismiss", on_click=setattr, args=(_keeping(), "dismissed", (name, trouble)))
