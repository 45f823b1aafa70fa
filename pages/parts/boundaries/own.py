"""What a visitor has chosen on Boundaries."""

from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any

from pages.shared.kept import Kept, one_of
from pages.shared.state import Part, visit
from treestep.base.kinds import Kind
from treestep.session.boundaries import DEPTH, VARIED
from treestep.session.format import checked
from treestep.session.work import Work
from treestep.tables import Table
from treestep.trees.features import Feature


@dataclass
class BoundariesState(Part):
    tab: Kept[str] = ""
    scopes: Kept[dict[str, str]] = field(default_factory=dict)  # which tree, by the table's name
    varied: Kept[Annotated[str, one_of(VARIED)]] = DEPTH
    held: Kept[dict[str, Any]] = field(default_factory=dict)  # where a slice is, by column
    table: Table | None = None  # that the slice is of

    def follow(self, work: Work) -> None:
        if self.table is not work.table:
            self.table, self.held = work.table, {}

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        super().restore(plain, work)
        given, self.held = self.held, {}
        for name in filter(given.__contains__, work.tree.features):
            self.held[name] = checked(given[name], _value_of(work.tree.data.feature(name)))


def _value_of(feature: Feature) -> Any:
    """The type of the values at which a slice can hold this column."""
    if feature.has_levels:
        return Annotated[str, one_of(feature.levels)]
    return date if feature.kind is Kind.DATE else float


def own() -> BoundariesState:
    return visit().of(BoundariesState)
