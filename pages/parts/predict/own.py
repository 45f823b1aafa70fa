"""What a visitor has chosen or typed on Predict."""

from dataclasses import dataclass, field
from typing import Any

from pages.shared.kept import Kept
from pages.shared.state import Part, visit
from treestep.session.work import Work
from treestep.tables import Table

ROW, TABLE = "One row", "A table"


@dataclass
class PredictState(Part):
    mode: Kept[str] = ROW
    number: Kept[int | None] = 1  # the table's row, from 1; None for a row that starts blank
    typed: Kept[dict[str, str | None]] = field(default_factory=dict)
    table: Table | None = None  # that all this was for

    def pick(self, number: int | None) -> None:
        self.number, self.typed = number, {}

    def follow(self, work: Work) -> None:
        if self.table is not work.table:
            self.table = work.table
            self.pick(1)

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        super().restore(plain, work)
        if self.number is not None and not 1 <= self.number <= len(work.table.frame):
            self.pick(1)


def own() -> PredictState:
    return visit().of(PredictState)
