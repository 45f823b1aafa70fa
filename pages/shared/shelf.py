"""Writes a visit down for the browser to keep, and reads it back. storage.py does the carrying.

Tables and files go once, as texts under random names. All else refers to them by those names.
"""

import re
import uuid
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qsl
from weakref import WeakKeyDictionary, WeakValueDictionary

import msgspec

from pages.shared import kept, state
from treestep.base import memory
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.base.wording import quoted
from treestep.export import link, saved
from treestep.session.history import MOST_ENTRIES, Change, History, Moment, Shelved
from treestep.session.work import Work
from treestep.tables import Table

MOST_KEPT = 64e6  # bytes of a text
_MOST_PACKED = 3 * MOST_KEPT  # bytes in memory; a larger table is not worth trying
_MOST_WRITTEN = 200_000  # characters of the past, and of the future, beyond the nearest change
_TOO_LARGE = "This table is too large for the browser to keep, so a refresh would lose your work."
_RANDOM = re.compile("[0-9a-f]{32}")
_PAGES = Path(__file__).parents[1]

# The work that was last shown on each table, by the table's name. A name is random and goes only
# to the browser that brought the table, so nobody else can ask for it.
_LATEST: WeakValueDictionary[str, Work] = WeakValueDictionary()
_FILES: WeakValueDictionary[str, kept.File] = WeakValueDictionary()  # the same for a page's file

_Moments = Annotated[list[tuple[Shelved, Change]], msgspec.Meta(max_length=MOST_ENTRIES)]


class Notes(msgspec.Struct):
    """All of a visit but its present work."""

    table: str = ""
    change: Change = msgspec.field(default_factory=Change)
    past: _Moments = []
    future: _Moments = []
    visit: dict[str, Any] = {}
    parts: dict[str, dict[str, Any]] = {}
    files: list[tuple[str, str, str, str]] = []  # the part, its value, the file's name, its text's


@dataclass
class Shelf(state.Part):
    first: Work = field(default_factory=state.current)  # what the visit began with
    names: WeakKeyDictionary[Table, str] = field(default_factory=WeakKeyDictionary)
    files: dict[kept.File, str] = field(default_factory=dict)  # the names of their texts
    written: WeakKeyDictionary[Work, Shelved] = field(default_factory=WeakKeyDictionary)

    def name_of(self, table: Table) -> str:
        return self.names.setdefault(table, uuid.uuid4().hex)

    def write(self, work: Work) -> Shelved:
        """As a link if it can be. The first work needs no words, as every visit has it."""
        name = self.name_of(work.table)
        if work not in self.written:
            try:
                self.written[work] = Shelved(name, link=link.dump(work))
            except TreestepError:
                steps = None if work is self.first else saved.dump_steps(work).decode()
                self.written[work] = Shelved(name, steps=steps)
        return replace(self.written[work], table=name)

    def lender(self, shelved: Shelved) -> Work | None:
        """Work on its table, if the server has any: this visit's, or that before a refresh."""
        own = (work for work in self.written if self.names.get(work.table) == shelved.table)
        return _LATEST.get(shelved.table) or next(own, None)

    def read(self, shelved: Shelved, source: Work | bytes | None, report: Progress) -> Work:
        """`source` is its `lender`, or else the text of its table."""
        table = source.table if isinstance(source, Work) else None
        if shelved.link is not None:
            work = link.load(dict(parse_qsl(shelved.link, keep_blank_values=True)), report)
            if table and not table.frame.equals(work.table.frame):
                return work
        elif shelved.steps is not None:
            work = saved.load_parts(shelved.steps.encode(errors="replace"), source or b"", report)
        else:
            return self.first
        work = replace(work, table=table or work.table)
        if shelved.table:
            self.names[work.table] = shelved.table
        return work

    def notes(self) -> Notes:
        visit = state.visit()
        now = visit.history
        name = self.name_of(now.present.table)
        if not now.present.recipe and _RANDOM.fullmatch(name):
            _LATEST[name] = now.present
        past, future = self._moments(now.past), self._moments(now.future)
        notes = Notes(name, now.change, past, future, kept.dump(visit))
        known, self.files = self.files, {}
        for kind in list(visit.parts):
            for name, value in visit.of(kind).kept().items():
                if isinstance(value, kept.File):
                    self.files[value] = text = known.get(value) or uuid.uuid4().hex
                    notes.files.append((kind.__name__, name, value.name, text))
                    if _RANDOM.fullmatch(text):
                        _FILES[text] = value
                else:
                    notes.parts.setdefault(kind.__name__, {})[name] = value
        return notes

    def take_back(self, notes: Notes, same: bool) -> None:
        """Only what is lasting, unless the present work is the `same` that they were about."""
        visit, work = state.visit(), state.current()
        kept.load(visit, notes.visit)
        for kind in _kinds() if notes.parts else ():
            if kind.__name__ in notes.parts and (same or kind.lasting):
                with suppress(TreestepError):
                    visit.of(kind).restore(notes.parts[kind.__name__], work)
        if same and not (visit.history.past or visit.history.future):
            past, future = (tuple(Moment(*m) for m in side) for side in (notes.past, notes.future))
            visit.history = History(work, past, future, notes.change, work.selected)
            if work.recipe and notes.table:
                self.names[work.table] = notes.table

    def _moments(self, moments: tuple[Moment, ...]) -> list[tuple[Shelved, Change]]:
        written: list[tuple[Shelved, Change]] = []
        room = _MOST_WRITTEN
        for moment in reversed(moments):
            shelved = moment.work if isinstance(moment.work, Shelved) else self.write(moment.work)
            room -= len(shelved.link or shelved.steps or "")
            if written and room < 0:
                break
            written.append((shelved, moment.change))
        return written[::-1]


def lent_file(name: str) -> kept.File | None:
    """The file whose text has this name, if the server still has it."""
    return _FILES.get(name)


def packed_table(table: Table) -> bytes:
    if (size := table.frame.memory_usage().sum()) <= _MOST_PACKED:
        levels = sum(len(getattr(dtype, "categories", ())) for dtype in table.frame.dtypes)
        memory.need(3 * size + 60 * levels + 2 * len(table.file or b""), "Keeping this table")
        for with_file in (True, False) if table.file else (False,):  # the table matters more
            packed = saved.dump_table(table, with_file)
            if len(packed) <= MOST_KEPT:
                return packed
    raise TreestepError(_TOO_LARGE)


def packed_file(file: kept.File) -> bytes:
    if len(file.content) * 4 / 3 > MOST_KEPT:
        raise TreestepError(
            f"{quoted(file.name)} is too large for the browser to keep, so a refresh would lose it."
        )
    memory.need(2 * len(file.content), "Keeping this file")
    return b64encode(file.content)


def _kinds() -> list[type[state.Part]]:
    """Every kind of part, also of the pages that this server has not shown yet."""
    for file in *_PAGES.glob("shared/[!_]*.py"), *_PAGES.glob("parts/*/own.py"):
        import_module(".".join(file.relative_to(_PAGES.parent).with_suffix("").parts))
    return state.Part.__subclasses__()
