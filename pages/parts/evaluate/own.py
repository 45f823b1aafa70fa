"""What a visitor has chosen on Evaluate."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

import msgspec
from streamlit.delta_generator import DeltaGenerator

from pages.shared import widgets
from pages.shared.kept import Kept
from pages.shared.state import Part, visit
from treestep.session.work import Work
from treestep.tables import Table
from treestep.trees.scores import Sample

BUILT, GROWN = "My tree from Build", "Grown with its settings"
_Size = Annotated[int, msgspec.Meta(ge=1, le=2**31)]


@dataclass
class EvaluateState(Part):
    tab: Kept[str] = ""
    scope: Kept[str] = BUILT  # unless Build has only the root
    rows: Kept[str] = ""  # that are scored; by default, the best test that there is
    cost: Kept[Literal["impurity", "errors"] | None] = None  # by default, Build's
    folds: Kept[Literal[5, 10]] = 10
    shuffles: Kept[Annotated[int, msgspec.Meta(ge=0)]] = 0
    sizes: Kept[dict[str, _Size]] = field(default_factory=dict)  # that were chosen, by their use
    grounds: tuple[Table, object] | None = None  # that they were chosen for

    def follow(self, work: Work) -> None:
        if self.grounds != (grounds := (work.table, work.setup.predicted)):
            self.grounds, self.sizes = grounds, {}

    def dealt(self, work: Work) -> tuple[int, int]:
        """The number of folds, and the seed that deals them."""
        return self.folds, (work.setup.seed + self.shuffles) % 2**32


class Scene(NamedTuple):
    """What a tab works on, and its places above the tabs."""

    work: Work
    test: Sample | None
    tools: DeltaGenerator
    said: DeltaGenerator

    def tell(self, about: str) -> None:
        """Which tree is judged. No message takes its place."""
        with self.said:
            if visit().said:
                widgets.text(about)
            widgets.message(about)


def own() -> EvaluateState:
    return visit().of(EvaluateState)
