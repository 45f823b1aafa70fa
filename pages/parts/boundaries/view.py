"""What Boundaries looks at: two columns, a tree, and the values at which a slice is held."""

from datetime import date
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.boundaries.own import own
from pages.shared import plots, state, widgets, window
from pages.shared.settings import held_out_input
from pages.shared.waits import worked
from treestep.base import wording
from treestep.base.kinds import Kind
from treestep.draw.axes import step_along
from treestep.draw.plane import Held, held_throughout
from treestep.draw.stages import Stage
from treestep.session import boundaries
from treestep.session.boundaries import BUILT, OWN, VARIED, View
from treestep.session.work import Work
from treestep.trees.features import Value

_MOST_HELD = 12  # inputs


def choose(work: Work) -> View:
    """The controls for the axes and the tree."""
    x, y = plots.choose_axes(work)
    drawn = (x,) if y is None else (x, y)
    scopes = boundaries.scopes(work, drawn)
    scope = own().scopes.get(work.table.name, OWN)
    scope = scope if scope in scopes else OWN
    if len(scopes) > 1:
        widgets.bound(st.radio, "Tree", scope, _set_scope, options=scopes, horizontal=True)
    held_out_input(key="boundaries held out")
    tree = work.tree
    if scope != BUILT:
        setup = boundaries.setup_for(work, drawn, scope)
        root = partial(boundaries.root, work, setup, scope)
        tree = state.cached("boundaries root", (work.table, setup), root)
    return View(tree, scope, x, y, work, own().varied)


def _set_scope(scope: str) -> None:
    own().scopes[state.current().table.name] = scope
    state.hush()


def choose_setting() -> None:
    """Which one the slider and the small pictures vary."""
    with window.beside_tabs():
        st.html('<span class="ts-text" aria-hidden="true">Vary</span>', width="content")
        widgets.field(
            st.segmented_control,
            "Vary",
            own(),
            "varied",
            options=VARIED,
            required=True,
            wrap=True,
            label_visibility="collapsed",
            on_change=state.hush,
        )


def stages_of(view: View) -> list[Stage]:
    return worked("Growing the trees", f"boundaries by {view.setting}", view.grounds, view.stages)


def held_values(view: View, stages: list[Stage]) -> Held:
    """The user's values for a slice, and typical ones for the other columns."""
    chosen = dict(own().held)
    values = partial(held_throughout, [stage.tree for stage in stages], view.x, view.y, chosen)
    return state.cached("boundaries held", (view.x, view.y, stages, chosen), values)


def held_popover(view: View, held: Held) -> None:
    """Moves a slice along the columns that are off the axes."""
    popover = st.popover("Move the slice", key="slice", on_change="rerun")
    if not popover.open:
        return
    with popover.container(key="boundaries-slice"):
        for name, value in list(held.items())[:_MOST_HELD]:
            widgets.text(name, "small")
            _held_input(view, name, value)
        st.button("Typical values", on_click=own().held.clear, disabled=not own().held)


def _held_input(view: View, name: str, value: Value | None) -> None:
    feature, place = view.tree.data.feature(name), view.tree.data.column(name)
    options: dict[str, Any] = {"key": f"held {place}", "label_visibility": "collapsed"}
    widget: Any
    shown: Any = value
    if feature.has_levels:
        widget = partial(st.selectbox, options=feature.levels)
    elif feature.kind is Kind.DATE:
        widget = partial(st.date_input, min_value=date.min, max_value=date.max)
        shown = value.date() if isinstance(value, pd.Timestamp) else value
    else:
        widget = partial(st.number_input, format="%g", step=step_along(view.tree.data, name))
    # The label is Markdown, so the column's name goes in as code, where only a backtick is special.
    label = f"Hold `{wording.clipped(name, 60).replace('`', '′')}` at"
    widgets.bound(widget, label, shown, partial(own().held.__setitem__, name), **options)
