"""What a visitor has chosen, typed or uploaded on Predict."""

from dataclasses import dataclass, field
from typing import Any

from pages.shared.state import Part, visit
from treestep.export.predictions import NewRows
from treestep.session.work import Work
from treestep.tables import Table

ROW, TABLE = "One row", "A table"


@dataclass
class PredictState(Part):
    mode: str = ROW
    number: int | None = 1  # the table's row, from 1; None for a row that starts blank
    typed: dict[str, Any] = field(default_factory=dict)
    rows: NewRows | None = None  # the second table
    table: Table | None = None  # that all this was for

    def pick(self, number: int | None) -> None:
        self.number, self.typed = number, {}

    def follow(self, work: Work) -> None:
        if self.table is not work.table:
            self.table, self.rows = work.table, None
            self.pick(1)


def own() -> PredictState:
    return visit().of(PredictState)
