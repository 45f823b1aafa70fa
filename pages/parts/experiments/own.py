"""What a visitor has chosen and edited on Experiments."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins

from pages.shared.kept import Kept
from pages.shared.state import Part, visit
from treestep.session.format import checked, damaged
from treestep.session.work import Setup, Work
from treestep.tables import Table
from treestep.teach.experiments import sensitivity
from treestep.teach.experiments.averaging import MOST_TREES
from treestep.teach.experiments.sensitivity import Add, Change, Remove, Resample

_SIDES = {False: "table edits", True: "example edits"}


class _Edit(Struct):
    """One of an Add, a Remove and a Resample, by its fields."""

    values: dict[str, float] = {}
    target: float | None = None
    row: Annotated[int, Meta(ge=0)] | None = None
    number: Annotated[int, Meta(ge=0)] = 0

    def done_to(self, change: Change) -> Change:
        data = change.after.data
        if self.row is not None and self.row < len(data.y):
            return change.then(Remove(self.row))
        if self.target is not None and (data.regression or self.target in range(len(data.classes))):
            return change.then(Add(self.values, self.target))
        if (self.row, self.target) != (None, None):
            raise damaged("edits")
        return change.then(Resample(self.number))


@dataclass
class ExperimentsState(Part):
    tab: Kept[str] = ""
    on_example: Kept[dict[str, bool]] = field(default_factory=dict)  # by experiment
    trees: Kept[Annotated[int, Meta(ge=1, le=MOST_TREES)]] = 25  # that are averaged
    columns: Kept[Annotated[int, Meta(ge=0)]] = 0  # that each of their nodes draws; 0 for all
    edits: dict[bool, Change] = field(default_factory=dict)  # by whether they are to the example
    edited: tuple[Table, Setup] | None = None  # what the edits to the visitor's table were for

    def follow(self, work: Work) -> None:
        if self.edited != (work.table, work.setup):
            self.edited = work.table, work.setup
            self.edits.pop(False, None)

    def kept(self) -> dict[str, Any]:
        edits = {_SIDES[example]: change.edits for example, change in self.edits.items()}
        plain: dict[str, Any] = to_builtins(edits, enc_hook=lambda number: number.item())
        return super().kept() | plain

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        super().restore(plain, work)
        for example, side in _SIDES.items():
            if edits := checked(plain.get(side, []), list[_Edit]):
                tree = (Work.example(sensitivity.EXAMPLE) if example else work).tree
                change = sensitivity.unchanged(tree)
                for edit in edits:
                    change = edit.done_to(change)
                self.edits[example] = change


def own() -> ExperimentsState:
    return visit().of(ExperimentsState)
