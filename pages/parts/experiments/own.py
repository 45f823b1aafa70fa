"""What a visitor has chosen and edited on Experiments."""

from dataclasses import dataclass, field

from pages.shared.state import Part, visit
from treestep.session.work import Setup, Work
from treestep.tables import Table
from treestep.teach.experiments.sensitivity import Change


@dataclass
class ExperimentsState(Part):
    tab: str = ""
    on_example: dict[str, bool] = field(default_factory=dict)  # by experiment
    trees: int = 25  # that are averaged
    edits: dict[bool, Change] = field(default_factory=dict)  # by whether they are to the example
    edited: tuple[Table, Setup] | None = None  # what the edits to the visitor's table were for

    def follow(self, work: Work) -> None:
        if self.edited != (work.table, work.setup):
            self.edited = work.table, work.setup
            self.edits.pop(False, None)


def own() -> ExperimentsState:
    return visit().of(ExperimentsState)
