"""What Boundaries and the experiments share: the choice of two columns, and a chart's box."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from pages.shared import state, widgets
from pages.shared.kept import Kept
from treestep.draw.axis_choice import Axes, asked_axes, fitting_axes, usual_axes, with_axis
from treestep.session.work import Work
from treestep.trees.tree import Tree


@dataclass
class ChosenAxes(state.Part):
    lasting = True
    by_table: Kept[dict[str, Axes]] = field(default_factory=dict)  # by its name


def choose_axes(
    work: Work, among: Sequence[str] | None = None, place: Any = st, trees: Sequence[Tree] = ()
) -> Axes:
    """A box for each axis, in `place` unless that is None. They offer `among`, or any column.

    Until one is chosen, they suit `trees`, if there are any. A choice holds on both pages, for
    every table of this name.
    """
    chosen, inputs = state.visit().of(ChosenAxes).by_table, (work.table, work.setup)
    usual = state.cached(
        f"usual axes {bool(work.recipe)}", inputs, lambda: usual_axes(work.tree, work.example_axes)
    )
    usual = asked_axes(trees, usual) if trees else usual
    names = list(work.tree.features if among is None else among)
    offered: list[str | None] = [*names, None] if among is None else [*names]
    axes = fitting_axes([*chosen.get(work.table.name, ()), *usual], offered)

    def label(i: int) -> str:
        return offered[i] or f"{work.tree.data.target} (the target)"

    def set_axis(upright: bool, i: int) -> None:
        chosen[work.table.name] = with_axis(axes, upright, offered[i], offered)
        state.hush()

    if place is not None:
        box = partial(place.selectbox, format_func=label, disabled=len(names) == 1)
        across, up = (offered.index(name) for name in axes)
        widgets.bound(box, "Across", across, partial(set_axis, False), options=range(len(names)))
        widgets.bound(box, "Up", up, partial(set_axis, True), options=range(len(offered)))
    return axes


def plot(figure: Any, key: str, alt: str, box: str) -> None:
    """A chart that fills the container whose key is `box`. A style sheet gives that its height."""
    with st.container(key=box, height="stretch"):
        widgets.chart(figure, key, alt, height="stretch")
