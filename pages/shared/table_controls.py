"""The controls for a table that Build and Data share."""

from typing import Any

import streamlit as st

from pages.shared import actions, reading, state, widgets
from treestep.base.wording import quoted
from treestep.examples import EXAMPLES
from treestep.session import choices
from treestep.session.work import Recipe, Setup, Work

_TASKS = _CLASSES, _NUMBERS, _LOG, _ABOVE = "Classes", "Numbers", "Log", "Above"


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
            _task(setup),
            actions.queued(_set_task),
            key=_key("task"),
            options=_TASKS,
            required=True,
            help="Log is the number's logarithm. Above is whether it is above a value.",
        )
    if setup.above is not None:
        widgets.bound(
            row.number_input,
            "Above what value",
            setup.above,
            actions.queued(_set_above),
            key=_key("above"),
            step=1.0,
            format="%.15g",
            width=150,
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


def _task(setup: Setup) -> str:
    if setup.derived:
        return _LOG if setup.log else _ABOVE
    return _NUMBERS if setup.settings.regression else _CLASSES


def _set_task(task: str) -> None:
    work = state.current()
    if task in (_LOG, _ABOVE):
        actions.change("", choices.with_log(work) if task == _LOG else choices.with_above(work))
    else:
        said = f"The tree now predicts {task.lower()}."
        actions.change(said, choices.with_task(work, task == _NUMBERS))


def _set_above(value: float | None) -> None:
    actions.change("", choices.with_above(state.current(), value))
