"""What the Data page's widgets do to the work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from pages.parts.data.own import own
from pages.shared import saved_files, state
from treestep.base.errors import TableError
from treestep.base.wording import counted, quoted
from treestep.export import saved
from treestep.session import choices, commentary
from treestep.session.sources import Source
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import Table


def queued(action: Callable[..., None]) -> Callable[..., None]:
    """A callback that leaves `action` to `run_queued`, where the page can show a spinner."""

    def queue(*args: object) -> None:
        state.hush()
        own().queued = partial(action, *args)

    return queue


def run_queued() -> None:
    """An action that a rerun cuts short stays in the queue, unless the rerun came from Stop."""
    mine = own()
    if mine.queued and not state.stopped():
        action = mine.queued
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
    own().refused = None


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
        own().refused, own().helps = new, new.rescues(error.settings)
        raise TableError(f"{quoted(new.name)} was not opened. {error}") from error
    open_work(work)


def open_work(work: Work) -> None:
    state.commit(work, choices.opened(state.current(), work))


def regenerate(recipe: Recipe) -> None:
    """The same example with another size, noise or seed, under the same choices and steps."""
    before = state.current()
    with state.progress("Replaying your steps") as report:
        after = replace(before.with_setup(before.setup, recipe.table(), report), recipe=recipe)
    state.commit(
        after, f"Drew {counted(len(after.table.frame), 'point')}.{commentary.fate(before, after)}"
    )


def reread(new: Source, said: str = "") -> None:
    said = said or f"Read {quoted(new.name)} again."
    change(said, *choices.with_table(state.current(), new.read()))


def change(said: str, setup: Setup, table: Table | None = None) -> None:
    before = state.current()
    state.change(setup, table)
    if (after := state.current()) is not before:
        if setup.target != before.setup.target:
            said = f"{said} The target is now {quoted(setup.target)}.".strip()
        state.say(said + commentary.fate(before, after))
