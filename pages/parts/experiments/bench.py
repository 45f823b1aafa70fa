"""What the experiments share: the choice of table and axes, and how results are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.experiments.own import own
from pages.shared import plots, state, waits, widgets, window
from pages.shared.router import page
from pages.shared.settings import settings_popover
from treestep.base.progress import Progress
from treestep.examples import EXAMPLES
from treestep.session.work import Recipe, Work
from treestep.trees.tree import Tree

T = TypeVar("T")


@dataclass(frozen=True)
class Bench:
    """An experiment's table, and the place in its toolbar for the choice of axes."""

    work: Work
    is_example: bool
    tools: DeltaGenerator

    def axes(
        self, among: Sequence[str] | None = None, trees: Sequence[Tree] = ()
    ) -> tuple[str, str | None]:
        """Two of these columns, or of all the features, to suit `trees`. Two need no choosing."""
        many = len(self.work.tree.features if among is None else among) > 2
        # Boxes in a closed pop-over would go on reporting the choice that they last showed.
        popover = self.tools.popover("Axes", key="axes", on_change="rerun") if many else None
        place = popover if popover and popover.open else None
        return plots.choose_axes(self.work, among, place, trees)

    def worked(self, doing: str, inputs: Any, compute: Callable[[Progress], T]) -> T:
        """Kept while the table, the settings and `inputs` are, whatever steps are taken."""
        inputs = self.work.table, self.work.setup, inputs
        return waits.worked(doing, f"experiment: {doing} {self.is_example}", inputs, compute)


@cache
def _example(recipe: Recipe) -> Work:
    """A Work never changes, so all visitors can share it."""
    return Work.example(recipe)


def bench(name: str, example: Recipe, about: str) -> Bench:
    """The toolbar, and under it the sentences on what to try."""
    is_example = own().on_example.get(name, False)

    def switch(on: bool) -> None:
        own().on_example[name] = on
        state.hush()

    with window.beside_tabs():
        label = f"Example: {EXAMPLES[example.key].title}"
        widgets.bound(st.toggle, label, is_example, switch, key=f"example for {name}")
        tools = st.container(width="content")
        if not is_example:
            settings_popover()
        widgets.present_toggle()
    if not widgets.presenting():  # the lecturer says it
        widgets.text(about)
    return Bench(_example(example) if is_example else state.current(), is_example, tools)


def verdict(words: str) -> None:
    """What the numbers show, unless the last action was refused."""
    if state.visit().refused:
        widgets.message()
    else:
        st.html(f'<p class="ts-text ts-heading" role="status">{escape(words)}</p>')


def panes(name: str, widths: Sequence[int]) -> list[DeltaGenerator]:
    """Columns that fill the window."""
    return list(window.filling().container(key=f"experiment-{name}").columns(widths))


def notes(sentences: Sequence[str]) -> None:
    if sentences:
        widgets.text(" ".join(sentences), "small")


def advise() -> None:
    """What to do about an experiment that is refused."""
    widgets.text("Switch on the example above, or choose fewer or other columns, or another table.")
    st.page_link(page("Data"), label="Go to Data", icon=":material/arrow_forward:")


def plot(figure: Any, key: str, alt: str) -> None:
    """A chart that takes the height that the rest of its pane leaves."""
    plots.plot(figure, key, alt, f"experiment-plot-{key}")
