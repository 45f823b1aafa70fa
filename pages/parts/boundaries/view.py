"""What Boundaries looks at: two columns, a tree, and the values at which a slice is held."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.shared import plots, state, widgets
from pages.shared.settings import held_out_input
from pages.shared.waits import worked
from treestep.base import wording
from treestep.draw.plane import Held, held_throughout
from treestep.draw.stages import Stage, depth_stages, grown_stages, pruning_stages
from treestep.session.work import Work
from treestep.tree import Tree
from treestep.trees.features import Kind, Value
from treestep.trees.growth import Progress
from treestep.trees.settings import Settings

OWN, ALL, BUILT = "On these columns", "Full tree, sliced", "My tree from Build"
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
    def omits_features(self) -> bool:
        return len(self.tree.features) < len(state.current().tree.features)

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
        only = " only" * self.omits_features
        by = f"{self.columns}{only}, by {wording.impurity_name(self.tree)}"
        return f"A tree grown on {by}{', with ' * bool(changed)}{wording.listed(changed)}."

    def depths(self) -> list[Stage]:
        def stages(report: Progress) -> list[Stage]:
            built = self.scope == BUILT
            return depth_stages(self.tree) if built else grown_stages(self.tree, report)

        return worked("Growing the tree", "boundaries depths", (self.tree, self.scope), stages)

    def prunings(self) -> list[Stage]:
        limit = state.current().setup.settings.max_depth

        def stages(report: Progress) -> list[Stage]:
            if self.scope == BUILT:
                return pruning_stages(self.tree)
            return pruning_stages(self.tree.restart(max_depth=limit, ccp_alpha=0.0).grow(report))

        inputs = self.tree, self.scope, limit
        return worked("Growing the whole tree", "boundaries prunings", inputs, stages)

    def held(self, stages: list[Stage]) -> Held:
        """The user's values for a slice, and typical ones for the other columns."""
        inputs = self, stages, dict(_chosen_values())
        trees = [stage.tree for stage in stages]
        values = partial(held_throughout, trees, self.x, self.y, _chosen_values())
        return state.keep("boundaries held", inputs, values)


def choose(work: Work) -> View:
    """The controls for the axes and the tree."""
    names, (x, y) = work.tree.features, plots.choose_axes(work)
    drawn = (x,) if y is None else (x, y)
    scope = _scope([OWN] + [ALL] * (len(names) > len(drawn)) + [BUILT] * (work.tree.depth > 0))
    held_out_input(key="boundaries held out")
    return View(work.tree if scope == BUILT else _root(work, drawn, scope), scope, x, y)


def set_scope(scope: str) -> None:
    """Outside any widget, so that it lasts from page to page. The last message is now stale."""
    st.session_state[_scope_key()] = scope
    state.say("")


def _scope_key() -> str:
    return f"boundaries scope of {state.current().table.name}"


def _scope(scopes: list[str]) -> str:
    chosen = st.session_state.get(_scope_key())
    scope = chosen if chosen in scopes else OWN
    if len(scopes) > 1:
        widgets.bound(st.radio, "Tree", scope, set_scope, options=scopes, horizontal=True)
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
