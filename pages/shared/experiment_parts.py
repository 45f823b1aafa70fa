"""What the experiments share: the choice of table and axes, and work that can be stopped."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from html import escape
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.shared import state, widgets
from pages.shared.router import page
from pages.shared.settings import settings_popover
from treestep.cart.growth import Progress
from treestep.draw.plane import default_axes
from treestep.errors import TreestepError
from treestep.examples import EXAMPLES
from treestep.work import Recipe, Work

T = TypeVar("T")


class _StoppedError(Exception):
    """The visitor pressed Stop during work that the page needs."""


@dataclass(frozen=True)
class Bench:
    """An experiment's table, and the place in its toolbar for its own controls."""

    name: str
    work: Work
    is_example: bool
    tools: DeltaGenerator

    @property
    def table(self) -> Any:
        """Equal while the table and the settings are, whatever steps have been taken."""
        return self.work.table, self.work.setup

    def axes(self, names: Sequence[str] | None = None) -> tuple[str, str | None]:
        """Two of these columns, or of all the features. With only one, the target goes up."""
        names = self.work.tree.features if names is None else names
        if not names:
            raise TreestepError("There is nothing to draw: no column is ticked as a feature.")
        chosen = state.keep(f"experiment axes {self.is_example}", self.work.table, list[str])
        usable = set(names)
        liked = dict.fromkeys(n for n in (*chosen, *self._usual(), *names) if n and n in usable)
        x, *others = liked
        y = others[0] if others else None

        def choose(axis: int, name: str) -> None:
            """A column that is on the other axis changes places with this one."""
            chosen[:] = x, others[0]
            chosen[1 - axis] = chosen[axis] if name == chosen[1 - axis] else chosen[1 - axis]
            chosen[axis] = name

        if len(names) > 2:
            with self.tools.popover("Axes"):
                for axis, (label, name) in enumerate([("Across", x), ("Up", y)]):
                    widgets.bound(st.selectbox, label, name, partial(choose, axis), options=names)
        return x, y

    def _usual(self) -> Sequence[str | None]:
        work = self.work
        example = EXAMPLES[work.recipe.key].axes if work.recipe else None
        return example or state.keep(
            "experiment usual axes", self.table, lambda: default_axes(work.tree.restart())
        )

    def worked(self, doing: str, inputs: Any, compute: Callable[[Progress], T]) -> T:
        """Kept work with a progress bar. After Stop it waits to be asked for again."""
        name, inputs = f"experiment: {doing} {self.is_example}", (self.table, inputs)

        def run() -> T:
            if state.stopped():
                raise _StoppedError
            with state.progress(doing) as report:
                return compute(report)

        return state.keep(name, inputs, run)


@cache
def _example(recipe: Recipe) -> Work:
    """A Work never changes, so all visitors can share it."""
    return Work.example(recipe)


def bench(name: str, example: Recipe, about: str) -> Bench:
    """The toolbar, and under it the sentences on what to try."""
    with st.container(key="experiment-tools", horizontal=True, vertical_alignment="center"):
        is_example = st.toggle(
            f"Example: {EXAMPLES[example.key].title}",
            key=f"example for {name}",
            persist_state="session",
            on_change=state.say,
            args=("",),
        )
        tools = st.container(
            key="experiment-own", horizontal=True, vertical_alignment="center", width="content"
        )
        st.space("stretch")
        if not is_example:
            settings_popover()
        widgets.present_toggle()
    widgets.text(about)
    return Bench(name, _example(example) if is_example else state.current(), is_example, tools)


def verdict(words: str) -> None:
    """What the numbers show, unless the last action was refused."""
    if state.visit().refused:
        widgets.message()
    else:
        st.html(f'<p class="ts-text ts-heading" role="status">{escape(words)}</p>')


def notes(sentences: Sequence[str]) -> None:
    if sentences:
        widgets.text(" ".join(sentences), "small")


@contextmanager
def obstacles() -> Iterator[None]:
    """Where an experiment cannot go on, say why and what to do next."""
    try:
        yield
        state.say("")  # it has been shown, or it no longer holds
    except _StoppedError:
        widgets.text("Stopped before the end.")
        st.button("Run it again", on_click=state.say, args=("",))
    except TreestepError as error:
        widgets.text(str(error), "refusal")
        widgets.text(
            "Switch on the example above, or choose fewer or other columns, or another table."
        )
        st.page_link(page("Data"), label="Go to Data", icon=":material/arrow_forward:")


def plot(figure: Any, key: str, alt: str) -> None:
    """A chart as high as the style sheet's --ts-plot."""
    with st.container(key=f"experiment-plot-{key}", height="stretch"):
        widgets.chart(figure, key, alt, height="stretch")
