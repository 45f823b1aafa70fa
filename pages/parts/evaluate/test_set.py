"""The second table, as the test set."""

from functools import partial

import streamlit as st

from pages.shared import second_table, state, widgets
from treestep.base.errors import TableError
from treestep.base.wording import counted, listed, quoted
from treestep.session.work import Work
from treestep.tables import Table
from treestep.trees.scores import Sample


def choose(work: Work) -> tuple[Sample | None, str]:
    """Its pop-over. Gives its rows, or else why a table that there is cannot serve."""
    found, test, trouble = second_table.read(work), None, ""
    if found:
        inputs = found.rows, work.tree.data
        test, why = state.cached("test set", inputs, partial(_sample, work, found.rows))
        trouble = why and f"{quoted(found.source.name)} is no test set. {why}"
    if widgets.presenting():
        return test, trouble
    popover = st.popover("Test table", key="test table", on_change="rerun")
    if popover.open:
        with popover.container(key="evaluate-test"):
            second_table.uploader("Upload a table to test on")
            if not found:
                widgets.text(
                    f"It needs {quoted(work.setup.target)} and the features. Columns match by "
                    "name, and are read as the training table's were. Predict uses the same table."
                )
                return None, ""
            rows = counted((test.weight > 0).sum(), "row") if test else ""
            widgets.text(trouble or f"Testing on {rows} of {quoted(found.source.name)}.")
            second_table.notes(found)
            second_table.controls(found)
            st.button("Remove this table", on_click=second_table.use, args=(None,))
    return test, trouble


def _sample(work: Work, rows: Table | TableError) -> tuple[Sample | None, str]:
    if isinstance(rows, TableError):
        return None, str(rows)
    if absent := [quoted(name) for name in work.tree.features if name not in rows.frame]:
        return None, f"It lacks {listed(absent)}, which a tree may ask about."
    try:
        return Sample.of(work.tree.data, rows.frame), ""
    except TableError as error:
        return None, str(error)
