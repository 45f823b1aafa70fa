"""Each column's kind, blanks and distribution, and the controls for the one that is selected."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.parts.data import roles
from pages.parts.data.own import own
from pages.shared import actions, state, widgets
from treestep.base.wording import count, quoted
from treestep.draw.columns import KIND_NAMES, columns_html
from treestep.session import choices
from treestep.session.work import Work
from treestep.tables import ColumnSummary, Table, kind_of
from treestep.tables.columns.summary import summarise

AT_ONCE = 50
MOST_LEVELS = 200  # that can be put in order here


def show(work: Work) -> None:
    names = list(work.table.frame.columns)
    name = next((name for name in names if name == own().column), names[0])
    with st.container(horizontal=True, vertical_alignment="bottom", key="data-controls"):
        widgets.bound(
            st.selectbox, "Column", name, _select, key="data-column", options=names, width=230
        )
        _controls(work, name)
        if why := choices.left_out(work).get(name):
            widgets.text(f"Left out: {why}.", "small")
    first = names.index(name) // AT_ONCE * AT_ONCE
    summaries = _summaries(work.table, range(first, min(first + AT_ONCE, len(names))))
    html = columns_html(summaries, choices.uses(work), name)
    widgets.picker(html, "data-columns", lambda place: _select(names[place % len(names)]))
    if len(names) > AT_ONCE:
        shown = f"{count(first + 1)} to {count(first + len(summaries))} of {count(len(names))}"
        widgets.text(f"Columns {shown}. Find any other in the Column box.", "small")


def _select(name: str) -> None:
    own().column = name


def _summaries(table: Table, places: range) -> dict[int, ColumnSummary]:
    def compute() -> tuple[Table, dict[int, ColumnSummary]]:
        with st.spinner("Counting the values…"):
            return table, {place: summarise(table.frame.iloc[:, place]) for place in places}

    # The table is kept with its summaries, so that no other frame can come to have this id.
    return state.cached("data-summaries", (id(table.frame), places), compute)[1]


def _controls(work: Work, name: str) -> None:
    column, features = work.table.frame[name], work.setup.features
    widgets.bound(
        st.selectbox,
        "Kind",
        kind_of(column).value,
        partial(actions.queued(_set_kind), name),
        key="data-kind",
        options=KIND_NAMES,
        format_func=KIND_NAMES.get,
        width=170,
    )
    if kind_of(column) == "ranked":
        _order(name, column)
    if name in choices.possible_features(work):
        others = [feature for feature in features if feature != name]
        widgets.bound(
            st.toggle,
            "Use as a feature",
            name in features,
            actions.queued(lambda on: roles.set_features([*others, name] if on else others)),
        )


def _order(name: str, column: pd.Series) -> None:
    levels = [*map(str, column.cat.categories)]
    if not 1 < len(levels) <= MOST_LEVELS:
        return

    def put_in_order() -> None:
        new = actions.source().with_order(name, st.session_state["data-order"], levels)
        actions.queued(actions.reread)(new, f"The levels of {quoted(name)} are in your order.")
        st.session_state["data-order"], st.session_state["data-ordering"] = [], False

    with st.popover("Order the levels", key="data-ordering", on_change="rerun"):
        widgets.text(f"Now: {' < '.join(levels)}", "small")
        # Side by side, or the open list of levels would cover the button.
        row = st.container(horizontal=True, vertical_alignment="bottom", width=520, wrap=False)
        chosen = row.multiselect(
            "Pick the levels, lowest first. Any others follow.",
            levels,
            key="data-order",
            select_all=False,
            wrap=True,
        )
        row.button("Use this order", on_click=put_in_order, disabled=not chosen)


def _set_kind(name: str, kind: str) -> None:
    said = f"The kind of {quoted(name)} is now {KIND_NAMES[kind].lower()}."
    actions.reread(actions.source().with_kind(name, kind), said)
