"""What Boundaries looks at: two columns, a tree, and the values at which a slice is held."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.shared import state, widgets
from treestep import wording
from treestep.cart.features import Kind, Value
from treestep.cart.settings import Settings
from treestep.draw.depths import held_throughout
from treestep.draw.plane import Held, default_axes
from treestep.draw.stages import Stage, depth_stages, grown_stages, pruning_stages
from treestep.examples import EXAMPLES
from treestep.tree import Tree
from treestep.work import Work

OWN, ALL, BUILT = "On these columns", "Full tree, sliced", "My tree from Build"
_TARGET = -1  # the place, among the choices for the upright axis, of the target
_MOST_HELD = 12  # inputs


@dataclass(frozen=True)
class View:
    """Equal views show the same pictures, so a view is the key under which they are kept."""

    tree: Tree  # Build's tree, or a root to grow from
    scope: str
    x: str
    y: str | None

    @property
    def columns(self) -> str:
        names = self.tree.features
        if len(names) > 2:
            return f"all {len(names):,} features"
        return wording.listed([wording.quoted(wording.clipped(name, 40)) for name in names])

    @property
    def about(self) -> str:
        if self.scope == BUILT:
            return "The tree that you have made on Build, as far as it goes."
        usual = vars(Settings(self.tree.settings.criterion))
        changed = [
            f"{name} = {value}"
            for name, value in self.tree.options.items()
            if name != "max_depth" and value != usual[name]
        ]
        only = " only" * (len(self.tree.features) < len(state.current().tree.features))
        by = f"{self.columns}{only}, by {wording.impurity_name(self.tree)}"
        return f"A tree grown on {by}{', with ' * bool(changed)}{wording.listed(changed)}."

    def depths(self) -> list[Stage]:
        def stages() -> list[Stage]:
            if self.scope == BUILT:
                return depth_stages(self.tree)
            with state.progress("Growing the tree") as report:
                return grown_stages(self.tree, report)

        return state.keep("boundaries depths", (self.tree, self.scope), stages)

    def prunings(self) -> list[Stage]:
        limit = state.current().setup.settings.max_depth

        def stages() -> list[Stage]:
            if self.scope == BUILT:
                return pruning_stages(self.tree)
            with state.progress("Growing the whole tree") as report:
                return pruning_stages(
                    self.tree.restart(max_depth=limit, ccp_alpha=0.0).grow(report)
                )

        return state.keep("boundaries prunings", (self.tree, self.scope, limit), stages)

    def held(self, stages: list[Stage]) -> Held:
        """The user's values for a slice, and typical ones for the other columns."""
        inputs = self, stages, dict(_chosen_values())
        values = partial(held_throughout, stages, self.x, self.y, _chosen_values())
        return state.keep("boundaries held", inputs, values)


def choose(work: Work) -> View:
    """The controls for the axes and the tree."""
    names, (x, y) = work.tree.features, _axes(work)

    def label(place: int) -> str:
        return f"{work.setup.target} (the target)" if place == _TARGET else names[place]

    def set_axis(upright: bool, place: int) -> None:
        """A column that is on the other axis changes places with this one."""
        name = None if place == _TARGET else names[place]
        if upright:
            across = x if name != x else y or next(other for other in names if other != x)
            _remember("axes", (across, name))
        else:
            _remember("axes", (name, x if name == y else y))

    places = range(len(names))
    box = partial(st.selectbox, format_func=label, width=190, disabled=len(names) == 1)
    widgets.bound(box, "Across", names.index(x), partial(set_axis, False), options=places)
    up = _TARGET if y is None else names.index(y)
    widgets.bound(box, "Up", up, partial(set_axis, True), options=[*places, _TARGET])
    drawn = (x,) if y is None else (x, y)
    scope = _scope([OWN] + [ALL] * (len(names) > len(drawn)) + [BUILT] * (work.tree.depth > 0))
    widgets.bound(
        st.number_input,
        "Held out, %",
        round(100 * work.setup.held_out),
        lambda share: state.change(replace(work.setup, held_out=share / 100)),
        min_value=0,
        max_value=90,
        step=5,
        width=130,
        help="No split sees these rows. They are drawn hollow and scored apart.",
    )
    return View(work.tree if scope == BUILT else _root(work, drawn, scope), scope, x, y)


def _remember(name: str, choice: Any) -> None:
    """Outside any widget, so that it lasts from page to page. The last message is now stale."""
    st.session_state[f"boundaries {name}"] = choice
    state.say("")


def _axes(work: Work) -> tuple[str, str | None]:
    """The user's choice for as long as the table has those features, or else the example's."""
    usable = {*work.tree.features, None}
    example = EXAMPLES[work.recipe.key].axes if work.recipe else None
    for axes in st.session_state.get("boundaries axes"), example:
        if axes and usable.issuperset(axes):
            return axes[0], axes[1]
    return state.keep("default axes", work.tree.data, lambda: default_axes(work.tree.restart()))


def _scope(scopes: list[str]) -> str:
    chosen = st.session_state.get("boundaries scope")
    scope = chosen if chosen in scopes else OWN
    if len(scopes) > 1:
        remember = partial(_remember, "scope")
        widgets.bound(st.radio, "Tree", scope, remember, options=scopes, horizontal=True)
    return str(scope)


def _root(work: Work, drawn: tuple[str, ...], scope: str) -> Tree:
    """With the user's settings, but for max_depth: that is what this page varies."""
    setup = work.setup.with_settings(max_depth=None)
    if scope == OWN:
        setup = replace(setup, features=tuple(sorted(drawn)))

    def root() -> Tree:
        return setup.root(work.table) if scope == OWN else work.tree.restart(max_depth=None)

    return state.keep("boundaries root", (work.table, setup), root)


def _chosen_values() -> dict[str, Value]:
    return state.keep("boundaries values", state.current().table, dict)


def held_popover(view: View, held: Held) -> None:
    """Moves a slice along the columns that are off the axes."""
    popover = st.popover("Move the slice", key="slice", on_change="rerun")
    if not popover.open:
        return
    with popover:
        for name, value in list(held.items())[:_MOST_HELD]:
            widgets.text(name, "small")
            _held_input(view, name, value)
        st.button("Typical values", on_click=_chosen_values().clear, disabled=not _chosen_values())


def _held_input(view: View, name: str, value: Value | None) -> None:
    feature, place = view.tree.data.feature(name), view.tree.data.column(name)
    options: dict[str, Any] = {"key": f"held {place}", "label_visibility": "collapsed"}
    widget: Any = partial(st.number_input, format="%g")
    shown: Any = value
    if feature.has_levels:
        widget = partial(st.selectbox, options=feature.levels)
    elif feature.kind is Kind.DATE:
        widget = partial(st.date_input, min_value=date.min, max_value=date.max)
        shown = value.date() if isinstance(value, pd.Timestamp) else value
    # The label is Markdown, so the column's name goes in as code, where only a backtick is special.
    label = f"Hold `{wording.clipped(name, 60).replace('`', '′')}` at"
    widgets.bound(widget, label, shown, partial(_chosen_values().__setitem__, name), **options)
