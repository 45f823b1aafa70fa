"""A second table, to download with the tree's predictions."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from pages.parts.predict.own import own
from pages.shared import state, uploads, widgets
from pages.shared.downloads import download
from treestep.base import wording
from treestep.base.errors import TreestepError
from treestep.export.predictions import NewRows, Predictions
from treestep.session.work import Work

_SHOWN_CELLS, _SHOWN_ROWS = 50_000, 1000


def show(work: Work) -> None:
    left, right = st.container(key="predict-table").columns([2, 3])
    with left:
        uploads.uploader("Upload a table of new rows", "new rows", partial(_read, work))
        if (rows := own().rows) is None:
            asked = wording.listed([wording.quoted(name) for name in work.tree.used_features])
            needs = f" The tree needs {asked}." * bool(asked)
            widgets.text(
                f"Columns match by name, and are read as the training table's were.{needs}"
            )
            return
        try:
            with st.spinner("Predicting…"):
                result = state.cached(
                    "predictions", (work.tree, rows), lambda: Predictions(work.tree, rows)
                )
        except TreestepError as error:
            widgets.text(
                f"{wording.quoted(rows.table.name)} has no predictions. {error}", "refusal"
            )
            _notes(rows)
            return
        _report(result)
        _notes(rows)
    with right:
        most = min(_SHOWN_ROWS, _SHOWN_CELLS // len(result.frame.columns))
        st.dataframe(
            result.preview(most), hide_index=True, placeholder="", height=528, alt="Predictions"
        )
        if len(result.frame) > most:
            widgets.text(f"The first {most:,} rows. The download has them all.", "small")


def _read(work: Work, name: str, content: bytes) -> None:
    state.hush()
    with st.spinner("Reading the table…"):
        own().rows = NewRows.read(content, name, work.table)


def _report(result: Predictions) -> None:
    table = result.rows.table
    predicted = wording.counted(len(table.frame), "row")
    widgets.text(f"Predicted {predicted} of {wording.quoted(table.name)}.", "heading")
    if result.score:
        widgets.text(result.score, "heading")
    download(
        "Download with predictions", f"{PurePath(table.name).stem}_predicted.csv", result.to_csv
    )
    for remark in result.remarks:
        widgets.text(remark)


def _notes(rows: NewRows) -> None:
    with st.expander("How this was read"):
        st.text("\n".join(rows.table.notes))
