"""Type a small table, or edit the present one."""

from functools import partial

import streamlit as st

from pages.parts.data import actions
from pages.parts.data.own import Desk, own
from pages.shared import widgets
from treestep.session import drafts
from treestep.session.drafts import Draft
from treestep.session.sources import Source
from treestep.session.work import Work
from treestep.tables import Table


def show(work: Work) -> None:
    desk = _desk(work.table)
    tools = st.container(horizontal=True, vertical_alignment="center")
    names = _names(desk)
    if names != desk.start.names or desk.key not in st.session_state:
        desk.begin(desk.latest)
    cells = st.data_editor(
        desk.start.cells,
        key=desk.key,
        num_rows="dynamic",
        hide_index=True,
        height=310,
        row_height=28,
        placeholder="",
        column_config={str(place): name or "(removed)" for place, name in enumerate(names)},
        alt="The cells of the table being typed",
    )
    desk.latest = draft = desk.start.with_cells(cells)
    hint = "Type in the cells, then press “Use this table”. To remove a column, clear its name."
    if not drafts.fits(work.table):
        hint += (
            f" The present table is too large to edit here: the limit is {drafts.MOST_ROWS:,} rows"
            f" and {drafts.MOST_COLUMNS} columns."
        )
    widgets.text(hint, "small")

    # No callbacks here: they would run before the grid has handed over its last cell.
    if tools.button("Use this table", type="primary"):
        actions.queued(_use)(draft)
        st.rerun()
    if tools.button("Add a row"):
        draft = draft.with_row()
    if tools.button("Add a column", disabled=len(names) >= drafts.MOST_COLUMNS):
        draft = draft.with_column()
    if tools.button("Start from blank"):
        draft = Draft.blank()
    if tools.button("Start from the present table", disabled=not drafts.fits(work.table)):
        draft = Draft.of(work.table)
    if draft is not desk.latest:
        desk.begin(draft)
        st.rerun()


def _desk(table: Table) -> Desk:
    mine = own()
    if mine.desk is None:
        draft = Draft.of(table)
        mine.desk = Desk(draft, draft)
    return mine.desk


def _names(desk: Desk) -> tuple[str, ...]:
    def rename(place: int, name: str) -> None:
        desk.latest = desk.latest.with_name(place, name)

    row = st.container(key="data-names", horizontal=True, gap="xsmall")
    for place, name in enumerate(desk.latest.names):
        label = f"Name of column {place + 1}"
        widgets.bound(row.text_input, label, name, partial(rename, place), width=114)
    return desk.latest.names


def _use(draft: Draft) -> None:
    table = draft.read()
    if draft.table is None:
        actions.open_work(Work.start(table))
    else:
        actions.reread(Source(table.name, table), "Your edits are in the table.", draft.renamed)
