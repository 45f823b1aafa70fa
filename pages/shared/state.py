"""The visitor's work and its history. Every change to it goes through here."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar
from weakref import WeakValueDictionary

import streamlit as st

from pages.shared import kept
from pages.shared.kept import Kept
from treestep.base.errors import TreestepError
from treestep.base.memory import NoRoomError
from treestep.base.progress import Progress
from treestep.explain import narration
from treestep.export import saved
from treestep.session import commentary
from treestep.session.history import History, Moment, Shelved
from treestep.session.sources import Source
from treestep.session.steps import Step
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import Table
from treestep.trees.settings import StoppedError
from treestep.trees.tree import Tree

T = TypeVar("T")

STOPPED = "Stopped. Nothing has changed."


class Part:
    """A dataclass of what a visitor has chosen on one page, or in one shared piece."""

    lasting: ClassVar[bool] = False  # what it keeps holds for any work, as after a pasted link

    def follow(self, work: Work) -> None:
        """Drop whatever was chosen for other work than this."""

    def leave(self) -> None:
        """The visitor has gone to another page."""

    def kept(self) -> dict[str, Any]:
        """What outlasts a refresh, as plain values and `File`s: at least the `Kept` fields."""
        return kept.dump(self)

    def restore(self, plain: dict[str, Any], work: Work) -> None:
        """Take back what was `kept`. It comes from the browser, so its values may be anything."""
        kept.load(self, plain)


P = TypeVar("P", bound=Part)


@dataclass
class Visit:
    """All that the server keeps for one visitor. It goes when they leave."""

    history: History
    page: str = ""  # its title
    said: str = ""  # what the last action did, or why it was refused
    refused: bool = False
    presenting: Kept[bool] = False
    sklearn_labels: Kept[bool] = False
    best_first: Kept[bool] = False  # a step selects the leaf that gains most
    parts: dict[type[Part], Any] = field(default_factory=dict)
    awaited: tuple[Shelved, Callable[[], None]] | None = None  # what to open, and the move to it
    cache: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # emptying it loses nothing

    def of(self, kind: type[P]) -> P:
        """The visitor's state of this kind, brought up to date with the present work."""
        if kind not in self.parts:
            self.parts[kind] = kind()
        part: P = self.parts[kind]
        part.follow(self.history.present)
        return part

    def go_to(self, page: str) -> None:
        """A message belongs to its page."""
        if page != self.page:
            self.page, self.said, self.refused = page, "", False
            for kind in list(self.parts):
                self.of(kind).leave()


_VISITS: WeakValueDictionary[int, Visit] = WeakValueDictionary()


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = new = Visit(History(_opening_work()))
        _VISITS[id(new)] = new
    found: Visit = st.session_state.visit
    return found


@cache
def _opening_work() -> Work:
    """The file given to the command, or the penguins. A Work never changes, so all can share it."""
    if not (name := os.environ.get("TREESTEP_FILE")):
        return Work.example(Recipe("penguins_complete"))
    content = Path(name).read_bytes()
    is_tree = saved.is_saved("", content)  # as from the library's `show`
    return saved.load(content) if is_tree else Source(Path(name).name, content).start()


def current() -> Work:
    return visit().history.present


def say(text: str, refused: bool = False) -> None:
    visit().said, visit().refused = text, refused


def hush() -> None:
    """The last message no longer holds."""
    say("")


def stopped() -> bool:
    """Whether Stop was just pressed. A page that works while it draws must not start again."""
    return visit().said == STOPPED


def commit(work: Work, said: str = "") -> None:
    """Make `work` the present, so that Back undoes it."""
    visit().history = visit().history.then(work)
    say(said)


@contextmanager
def refusals() -> Iterator[None]:
    """Turn a refusal into a sentence for `widgets.message`. The work stays as it was."""
    try:
        yield
    except StoppedError as error:
        say(
            f"This node stays a leaf because {narration.because(current().tree, error.stop)}.", True
        )
    except (TreestepError, NoRoomError) as error:
        say(str(error), refused=True)


def select(path: str) -> None:
    with refusals():
        visit().history = replace(visit().history, present=current().select(path))


def step(step: Step, start: Work | None = None) -> None:
    """From the present, or from another `start`."""
    with refusals(), progress("Growing the tree") as report:
        before = start or current()
        after = before.do(step, report, visit().best_first)
        said = commentary.narrate(before, step, after)
        if after is before:
            say(said)
        else:
            visit().history = visit().history.then(after, said)
            say(said)


def change(setup: Setup, table: Table | None = None) -> None:
    """Other settings or a changed table, with the steps so far replayed."""
    with refusals(), progress("Replaying your steps") as report:
        after = current().with_setup(setup, table, report)
        commit(after, commentary.narrate_change(current(), after))


def take(make: Callable[[Progress], Tree], setting: str) -> None:
    """Build gets the very tree that another page shows, which has its size by this setting."""
    with refusals(), progress("Taking the tree to Build") as report:
        after = current().holding(make(report), report)
        commit(after, commentary.narrate_taking(current(), after, setting))


def back() -> None:
    if visit().history.can_go_back and _at_hand(visit().history.past, back):
        _go_back(History.back)


def back_a_step() -> None:
    """As `back`, but it stops at the root of the present table."""
    if not current().steps:
        return
    if visit().history.change.of == "table":
        _go_back(History.unstep)
    else:
        back()


def redo() -> None:
    if visit().history.future and _at_hand(visit().history.future, redo):
        visit().history = visit().history.forward()
        say(visit().history.change.said or "Took the step again.")


def _go_back(move: Callable[[History, Progress], History]) -> None:
    with refusals(), progress("Replaying your steps") as report:
        visit().history = move(visit().history, report)
        say("Went back one step." if visit().history.can_go_back else "")


def _at_hand(moments: tuple[Moment, ...], move: Callable[[], None]) -> bool:
    """Work from before a refresh is left to storage.py, which opens it and then calls `move`."""
    if moments and isinstance(shelved := moments[-1].work, Shelved):
        visit().awaited = shelved, move
        hush()
        return False
    return True


def cached(name: str, inputs: Any, compute: Callable[[], T]) -> T:
    """The visitor's last result under `name`, computed again when `inputs` differ.

    Nothing may change a result: what a visitor chooses belongs in a `Part`. Trees, their data and
    tables compare by identity, so they can be inputs at no cost.
    """
    cache = visit().cache
    if (last := cache.get(name)) is None or last[0] != inputs:
        last = None
        cache.pop(name, None)
        cache[name] = last = (inputs, compute())
    result: T = last[1]
    return result


def is_cached(name: str, inputs: Any) -> bool:
    return (last := visit().cache.get(name)) is not None and last[0] == inputs


def drop_results() -> None:
    """Empty every visitor's cache, from any thread."""
    for reference in _VISITS.valuerefs():
        if found := reference():
            found.cache.clear()


@contextmanager
def progress(text: str) -> Iterator[Progress]:
    """A bar that appears if the work takes a while. Stop, or any other click, abandons the work."""
    box, bar, due = None, None, time.monotonic() + 0.4

    def report(share: float) -> None:
        nonlocal box, bar, due
        if time.monotonic() < due:
            return
        if bar is None:
            box, token = st.empty(), uuid.uuid4().hex
            row = box.container(key=f"progress-{token}", horizontal=True)
            bar = row.empty()
            row.button("Stop", key=token, on_click=say, args=(STOPPED,))
        bar.progress(min(share, 1.0), f"{text}…")
        due = time.monotonic() + 0.1

    try:
        yield report
    finally:
        if box:
            box.empty()
