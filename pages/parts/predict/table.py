"""A second table, to download with the tree's predictions."""

from pathlib import PurePath

import streamlit as st

from pages.shared import second_table, state, widgets
from pages.shared.downloads import download
from treestep.base import wording
from treestep.base.errors import TableError
from treestep.export.predictions import Predictions
from treestep.session.work import Work
from treestep.tables import Table

_SHOWN_CELLS, _SHOWN_ROWS = 50_000, 1000


def show(work: Work) -> None:
    left, right = st.container(key="predict-table").columns([2, 3])
    with left:
        second_table.uploader("Upload a table of new rows")
        with st.spinner("Reading…"):
            found = second_table.read(work)
        if found is None:
            asked = wording.listed([wording.quoted(name) for name in work.tree.used_features])
            needs = f" The tree needs {asked}." * bool(asked)
            widgets.text(
                f"Columns match by name, and are read as the training table's were.{needs}"
            )
            return
    source, _, _, rows, room = found
    with left, st.spinner("Predicting…"):
        result = state.cached("predictions", (work.tree, rows), lambda: _predict(work, rows))
    with left:
        if isinstance(result, TableError):
            widgets.text(f"{wording.quoted(source.name)} has no predictions. {result}", "refusal")
        else:
            _report(result, room)
        second_table.notes(found)
    with right:
        second_table.controls(found)
        if isinstance(result, Predictions):
            _preview(result)


def _predict(work: Work, rows: Table | TableError) -> Predictions | TableError:
    try:
        return Predictions(work.tree, rows, work.table) if isinstance(rows, Table) else rows
    except TableError as error:
        return error.with_traceback(None)


def _report(result: Predictions, room: float) -> None:
    table = result.rows
    predicted = wording.counted(len(table.frame), "row")
    several = len(table.reading.sheets or ()) > 1
    sheet = f", sheet {wording.quoted(table.reading.sheet)}" * several
    widgets.text(f"Predicted {predicted} of {wording.quoted(table.name)}{sheet}.", "heading")
    if result.score:
        widgets.text(result.score, "heading")
    download(
        "Download with predictions",
        f"{PurePath(table.name).stem}_predicted.csv",
        result.to_csv,
        needs=room,
    )
    for remark in result.remarks:
        widgets.text(remark)


def _preview(result: Predictions) -> None:
    most = min(_SHOWN_ROWS, _SHOWN_CELLS // len(result.frame.columns))
    widgets.table(result.preview(most), hide_index=True, height=450, alt="Predictions")
    if len(result.frame) > most:
        widgets.text(f"The first {most:,} rows. The download has them all.", "small")
