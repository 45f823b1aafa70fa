"""A second table, read as the training table was: Predict's new rows, and Evaluate's test set."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec

from pages.shared import reading, state, uploads
from pages.shared.kept import File
from treestep.base.errors import TableError
from treestep.export.predictions import accept
from treestep.session.format import checked, fields_of
from treestep.session.format_table import OptionsRecord
from treestep.session.sources import Source
from treestep.session.work import Work
from treestep.tables import Table
from treestep.tables.options import Options


class Read(NamedTuple):
    """It is in no cache, since a full server might not take it again."""

    source: Source
    like: Table
    classes: int
    rows: Table | TableError
    room: float = 0  # for its download, with a share for each of the classes


@dataclass
class SecondTable(state.Part):
    rows: Source | None = None
    read: Read | None = None
    table: Table | None = None  # that it was for

    def follow(self, work: Work) -> None:
        if self.read and self.read[1:3] != (work.table, len(work.tree.classes)):
            self.read = None
        if self.table is not work.table:
            if self.table and not self.table.columns.keys() & work.setup.features:
                self.rows = None
            self.table = work.table

    def kept(self) -> dict[str, Any]:
        if not (self.rows and isinstance(self.rows.content, bytes)):
            return {}
        file = File(self.rows.name, self.rows.content, self.read)
        return {"rows": file, "options": msgspec.to_builtins(self.rows.options)}

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        if isinstance(file := plain.get("rows"), File):
            options = fields_of(checked(plain.get("options"), OptionsRecord), OptionsRecord)
            self.rows = Source(file.name, file.content, Options(**options))
            if isinstance(read := file.made, Read):
                self.rows, self.read = read.source, read


def uploader(label: str) -> None:
    uploads.uploader(label, "new rows", lambda *file: use(Source(*file)), saved=False)


def use(source: Source | None) -> None:
    state.hush()
    mine = state.visit().of(SecondTable)
    mine.rows, mine.read = source and replace(source, like=None), None


def read(work: Work) -> Read | None:
    mine = state.visit().of(SecondTable)
    if mine.rows is not None and mine.read is None:
        inputs = mine.rows, work.table, len(work.tree.classes)
        try:
            mine.read = Read(*inputs, *accept(replace(mine.rows, like=work.table), work.tree))
        except TableError as error:
            mine.read = Read(*inputs, error.with_traceback(None))
    return mine.read


def notes(found: Read) -> None:
    """What was guessed in reading it."""
    if isinstance(found.rows, Table):
        reading.doubts(replace(found.source, like=found.like), found.rows, use)
        reading.notes(found.rows.reading_notes)


def controls(found: Read) -> None:
    source, rows = replace(found.source, like=found.like), found.rows
    if isinstance(rows, Table):
        reading.controls(source, source.overrides(rows.reading), rows.reading, use)
    else:
        reading.controls(source, source.rescues(rows.settings), None, use)
