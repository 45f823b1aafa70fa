"""What a visitor has chosen on Boundaries."""

from dataclasses import dataclass, field

from pages.shared.state import Part, visit
from treestep.session.work import Work
from treestep.tables import Table
from treestep.trees.features import Value


@dataclass
class BoundariesState(Part):
    tab: str = ""
    scopes: dict[str, str] = field(default_factory=dict)  # which tree, by the table's name
    folds: int = 5
    shuffles: int = 0
    held: dict[str, Value] = field(default_factory=dict)  # where a slice is, by column
    table: Table | None = None  # that the slice is of

    def follow(self, work: Work) -> None:
        if self.table is not work.table:
            self.table, self.held = work.table, {}


def own() -> BoundariesState:
    return visit().of(BoundariesState)
