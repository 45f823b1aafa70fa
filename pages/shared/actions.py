"""What the controls for a table do to the work, on Build and on Data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from pages.shared import saved_files, state
from treestep.base.errors import TableError
from treestep.base.wording import counted, quoted
from treestep.export import saved
from treestep.session import choices, commentary
from treestep.session.sources import Source
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import Table


@dataclass
class Pending(state.Part):
    queued: Callable[[], None] | None = None
    refused: Source | None = None  # the file that could not be read
    helps: tuple[str, ...] = ()  # the options that might rescue it
    work: Work | None = None  # that all this was for

    def follow(self, work: Work) -> None:
        before, self.work = self.work or work, work
        if before != work:  # so that nothing is done twice, or over newer work
            self.queued = None
        if before.table is not work.table:
            self.refused = None

    def leave(self) -> None:
        self.queued = None


def pending() -> Pending:
    return state.visit().of(Pending)


def queued(action: Callable[..., None]) -> Callable[..., None]:
    """A callback that leaves `action` to `run_queued`, where the page can show a spinner."""

    def queue(*args: object) -> None:
        state.hush()
        pending().queued = partial(action, *args)

    return queue


def run_queued() -> None:
    """An action that a rerun cuts short stays in the queue, unless the rerun came from Stop."""
    mine = pending()
    with st.container(key="data-wait", horizontal=True, vertical_alignment="center"):
        st.button("Stop", key="data-stop", on_click=state.say, args=(state.STOPPED,))
        if (action := mine.queued) and not state.stopped():
            # The style sheet shows this box only while it holds a spinner.
            with st.spinner("Reading the table…", show_time=True), state.refusals():
                try:
                    action()
                except Exception:  # which a rerun is not
                    mine.queued = None
                    raise
    mine.queued = None


def source() -> Source:
    return Source.of(state.current().table)


def forget_refused() -> None:
    pending().refused = None


def open_file(name: str, content: bytes) -> None:
    if saved.is_saved(name, content):
        forget_refused()
        open_work(saved_files.opened(content))
    else:
        open_source(Source(name, content))


def open_source(new: Source) -> None:
    """A file that is refused is kept for another try."""
    try:
        work = new.start()
    except TableError as error:
        pending().refused, pending().helps = new, new.rescues(error.settings)
        raise TableError(f"{quoted(new.name)} was not opened. {error}") from error
    open_work(work)


def open_work(work: Work) -> None:
    state.commit(work, choices.opened(state.current(), work, _back()))


def regenerate(recipe: Recipe) -> None:
    """The same example with another size, noise or seed, under the same choices and steps."""
    before = state.current()
    with state.progress("Replaying your steps") as report:
        after = replace(before.with_setup(before.setup, recipe.table(), report), recipe=recipe)
    drew = f"Drew {counted(len(after.table.frame), 'point')}."
    state.commit(after, drew + commentary.fate(before, after, _back()))


def reread(new: Source, said: str = "") -> None:
    said = said or f"Read {quoted(new.name)} again."
    change(said, *choices.with_table(state.current(), new.read()))


def _back() -> str:
    """What this page calls its button."""
    return "Back" if state.visit().page == "Build" else "Undo"


def change(said: str, setup: Setup, table: Table | None = None) -> None:
    before = state.current()
    state.change(setup, table)
    if (after := state.current()) is not before:
        if (target := after.tree.data.target) != before.tree.data.target:
            said = f"{said} The target is now {quoted(target)}.".strip()
        state.say(said + commentary.fate(before, after, _back()))
