"""What a visitor has chosen, typed or uploaded on Predict."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from pages.shared.kept import File, Kept
from pages.shared.state import Part, visit
from treestep.base.errors import TableError
from treestep.session.format import checked, fields_of
from treestep.session.format_table import OptionsRecord
from treestep.session.sources import Source
from treestep.session.work import Work
from treestep.tables import Table
from treestep.tables.options import Options

ROW, TABLE = "One row", "A table"


class Read(NamedTuple):
    """The second table. It is in no cache, since a full server might not take it again."""

    source: Source
    like: Table
    classes: int
    rows: Table | TableError
    room: float = 0  # for its download, with a share for each of the classes


@dataclass
class PredictState(Part):
    mode: Kept[str] = ROW
    number: Kept[int | None] = 1  # the table's row, from 1; None for a row that starts blank
    typed: Kept[dict[str, str | None]] = field(default_factory=dict)
    rows: Source | None = None  # the second table
    read: Read | None = None
    table: Table | None = None  # that all this was for

    def pick(self, number: int | None) -> None:
        self.number, self.typed = number, {}

    def follow(self, work: Work) -> None:
        if self.read and self.read[1:3] != (work.table, len(work.tree.classes)):
            self.read = None
        if self.table is not work.table:
            if self.table and not self.table.columns.keys() & work.setup.features:
                self.rows = None
            self.table = work.table
            self.pick(1)

    def kept(self) -> dict[str, Any]:
        if not (self.rows and isinstance(self.rows.content, bytes)):
            return super().kept()
        file, options = File(self.rows.name, self.rows.content, self.read), self.rows.options
        return super().kept() | {"rows": file, "options": msgspec.to_builtins(options)}

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        super().restore(plain, work)
        if self.number is not None and not 1 <= self.number <= len(work.table.frame):
            self.pick(1)
        if isinstance(file := plain.get("rows"), File):
            options = fields_of(checked(plain.get("options"), OptionsRecord), OptionsRecord)
            self.rows = Source(file.name, file.content, Options(**options))
            if isinstance(read := file.made, Read):
                self.rows, self.read = read.source, read


def own() -> PredictState:
    return visit().of(PredictState)
