"""The controls for a table that Build and Data share."""

from typing import Any

import streamlit as st

from pages.shared import actions, reading, state, widgets
from treestep.base.wording import quoted
from treestep.examples import EXAMPLES
from treestep.session import choices
from treestep.session.work import Recipe, Work

_TASKS = {False: "Classes", True: "Numbers"}


def example(label: str, algorithms: bool = False, **options: Any) -> None:
    """A box with room for `algorithms` says which one each example is taught with."""

    def title(key: str) -> str:
        found = EXAMPLES[key]
        return f"{found.title} · {found.algorithm.upper()}" if algorithms else found.title

    recipe = state.current().recipe
    widgets.bound(
        st.selectbox,
        label,
        recipe and recipe.key,
        actions.queued(_pick),
        key=_key("example"),
        options=EXAMPLES,
        format_func=title,
        **options,
    )


def target(work: Work) -> None:
    setup, row = work.setup, st.container(horizontal=True)
    widgets.bound(
        row.selectbox,
        "Target",
        setup.target,
        actions.queued(_set_target),
        key=_key("target"),
        options=list(work.table.frame.columns),
    )
    if setup.target in choices.number_columns(work):  # words are always classes
        widgets.bound(
            row.segmented_control,
            "Predict it as",
            setup.settings.regression,
            actions.queued(_set_task),
            key=_key("task"),
            options=_TASKS,
            format_func=_TASKS.get,
            required=True,
        )
    widgets.text(choices.describe_target(work), "small")


def preview(work: Work, height: int, advice: str = "") -> None:
    part, said = state.cached("preview", work.table, lambda: choices.preview(work.table))
    tall: Any = "content" if len(part) < 15 else height
    widgets.table(part, height=tall, row_height=28, alt="The table's first rows")
    widgets.text(f"{said} {advice}".strip(), "small")


def rescue() -> None:
    """The controls for a file that was refused, if any could help."""
    pending = actions.pending()
    if pending.refused is None or not pending.helps:
        return
    with st.container(border=True, key="data-rescue"):
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.text(f"Try {quoted(pending.refused.name)} with other settings", "heading")
            st.button("Give up on it", on_click=actions.forget_refused, type="tertiary")
        reading.controls(pending.refused, pending.helps, None, actions.queued(actions.open_source))


def _key(name: str) -> str:
    return f"{state.visit().page.lower()}-{name}"


def _pick(key: str | None) -> None:
    if key:
        actions.open_work(choices.as_taught(Recipe(key)))


def _set_target(target: str) -> None:
    actions.change("", *choices.with_target(state.current(), target))


def _set_task(regression: bool) -> None:
    said = f"The tree now predicts {_TASKS[regression].lower()}."
    actions.change(said, choices.with_task(state.current(), regression))
