"""What a visitor has chosen, typed or uploaded on Predict."""

from dataclasses import dataclass, field
from typing import Any

from pages.shared.state import Part, visit
from treestep.session.sources import Source
from treestep.session.work import Work
from treestep.tables import Table

ROW, TABLE = "One row", "A table"


@dataclass
class PredictState(Part):
    mode: str = ROW
    number: int | None = 1  # the table's row, from 1; None for a row that starts blank
    typed: dict[str, Any] = field(default_factory=dict)
    rows: Source | None = None  # the second table
    table: Table | None = None  # that all this was for

    def pick(self, number: int | None) -> None:
        self.number, self.typed = number, {}

    def follow(self, work: Work) -> None:
        if self.table is not work.table:
            if self.table and not self.table.columns.keys() & work.setup.features:
                self.rows = None
            self.table = work.table
            self.pick(1)


def own() -> PredictState:
    return visit().of(PredictState)
