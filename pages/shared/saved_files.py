"""Save the work with the way that it is displayed, and open it so."""

import threading
from dataclasses import replace

from pages.shared import state
from pages.shared.downloads import download, stem
from pages.shared.plots import ChosenAxes
from treestep.export import saved
from treestep.session.work import Display, Work

_SAVING = threading.Lock()


def save_button(work: Work, key: str) -> None:
    """Saving is never refused. Saves take turns in the memory that the budget leaves over."""
    visit = state.visit()
    axes = visit.of(ChosenAxes).by_table.get(work.table.name)
    shown = replace(work, display=Display(visit.sklearn_labels, axes))

    def save() -> bytes:
        with _SAVING:
            return saved.dump(shown)

    download("Save", f"{stem(work)}.treestep.json", save, key=key)


def opened(content: bytes) -> Work:
    """The work, for the caller to commit."""
    with state.progress("Replaying the steps") as report:
        work = saved.load(content, report)
    visit = state.visit()
    visit.sklearn_labels = work.display.sklearn_labels
    if work.display.axes:
        visit.of(ChosenAxes).by_table[work.table.name] = work.display.axes
    return work
