"""Type a small table, or edit the present one."""

from functools import partial

import streamlit as st

from pages.parts.data.own import Desk, own
from pages.shared import actions, widgets
from treestep.base.wording import quoted
from treestep.session import drafts
from treestep.session.drafts import Draft
from treestep.session.work import Work


def show(work: Work) -> None:
    mine = own()
    desk = mine.desk = mine.desk or Desk.on(work.table)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Use this table", type="primary", on_click=actions.queued(mine.use_cells))
        _change("Add a row", desk, Draft.with_row, "top")
        full = len(desk.latest.names) >= drafts.MOST_COLUMNS
        _change("Add a column", desk, Draft.with_column, "left", disabled=full)
        st.button("Start from blank", on_click=mine.start_from, args=(Draft.blank(),))
        st.button(
            "Start from the present table",
            on_click=mine.start_from,
            args=(None,),
            disabled=not drafts.fits(work.table),
        )
        if mine.set_aside:
            st.button("Bring back typed cells", on_click=mine.bring_back)
    row = st.container(key="data-names", horizontal=True, gap="xsmall")
    for place, name in enumerate(desk.names):
        rename = partial(desk.rename, place)
        widgets.bound(row.text_input, f"Name of column {place + 1}", name, rename, width=114)
    _grid(desk)
    hint = "Type in the cells, then press “Use this table”. To remove a column, clear its name."
    if not drafts.fits(work.table):
        hint += (
            f" The present table is too large to edit here: the limit is {drafts.MOST_ROWS:,} rows"
            f" and {drafts.MOST_COLUMNS} columns."
        )
    widgets.text(hint, "small")


def waiting() -> None:
    """Typed cells that could not go into the table stay in view until they do."""
    mine = own()
    if mine.desk and mine.desk.changed and not (mine.editing and mine.desk.is_current):
        table = mine.desk.latest.table
        whose = f" for {quoted(table.name)}" if table and not mine.desk.is_current else ""
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.text(f"Cells that you typed{whose} are waiting under “Type or edit”.")
            st.button("Discard them", on_click=mine.start_from, args=(None,))


def _change(
    label: str, desk: Desk, change: drafts.Change, end: str, disabled: bool = False
) -> None:
    """It runs after the callbacks, as the grid's may come after this button's."""
    action = actions.queued(lambda: desk.begin(change(desk.latest), end))
    st.button(label, on_click=action, disabled=disabled)


def _grid(desk: Desk) -> None:
    if desk.names != desk.start.names or desk.key not in st.session_state:
        desk.begin(desk.latest, desk.end)
    key, start = desk.key, desk.start

    def edited() -> None:
        if desk.start is start:
            desk.cells = start.with_changes(**st.session_state[key]).cells

    with st.container(key="data-grid", gap=None):
        st.data_editor(
            start.cells,
            key=key,
            on_change=edited,
            num_rows="dynamic",
            hide_index=True,
            height=310,
            row_height=28,
            placeholder="",
            column_config={str(at): name or "(removed)" for at, name in enumerate(desk.names)},
            alt="The cells of the table being typed",
        )
        widgets.component("parts/data/grid", key="data-typing", data={"key": key, "show": desk.end})
    desk.end = ""
