"""Save the work with the way that it is displayed, and open it so."""

from dataclasses import replace

from pages.shared import state, widgets
from pages.shared.downloads import download, stem
from pages.shared.plots import ChosenAxes
from treestep.base.errors import TreestepError
from treestep.export import saved
from treestep.session.work import Display, Work


def save_button(work: Work, key: str) -> None:
    try:
        state.cached("sharing-check", (work.table, work.steps), lambda: saved.check(work))
    except TreestepError as error:
        widgets.text(str(error), "refusal")
        return
    visit = state.visit()
    axes = visit.of(ChosenAxes).by_table.get(work.table.name)
    shown = replace(work, display=Display(visit.sklearn_labels, axes))
    download("Save", f"{stem(work)}.treestep.json", lambda: saved.dump(shown), key=key)


def opened(content: bytes) -> Work:
    """The work, for the caller to commit."""
    with state.progress("Replaying the steps") as report:
        work = saved.load(content, report)
    visit = state.visit()
    visit.sklearn_labels = work.display.sklearn_labels
    if work.display.axes:
        visit.of(ChosenAxes).by_table[work.table.name] = work.display.axes
    return work
