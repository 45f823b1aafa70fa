"""Which column is the target, which the weight, and which are features."""

from collections.abc import Sequence
from itertools import islice

import streamlit as st

from pages.shared import actions, state, table_controls, widgets
from treestep.base.wording import counted, quoted
from treestep.session import choices
from treestep.session.work import Work

MOST_CHIPS, MOST_REASONS = 40, 20


def show(work: Work) -> None:
    setup, numbers = work.setup, choices.number_columns(work)
    table_controls.target(work)
    _features(work)
    _left_out(work)
    if weights := [name for name in numbers if name != setup.target]:
        widgets.bound(
            st.selectbox,
            "Weight column",
            setup.weight,
            actions.queued(_set_weight),
            key="data-weight",
            options=weights,
            index=None,
            placeholder="None: every row counts once",
            help="In a table of counts, the column that says how many cases a row stands for.",
        )


def _features(work: Work) -> None:
    features, choose = work.setup.features, actions.queued(set_features)
    if len(features) <= MOST_CHIPS:
        widgets.bound(
            st.multiselect,
            "Features",
            list(features),
            choose,
            key="data-features",
            options=choices.possible_features(work),
            placeholder="Choose the columns that questions may ask about",
            select_all=True,
            wrap=True,
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.text(
            f"{counted(len(features), 'feature')}. Drop one under “How this was read”.", "small"
        )
        st.button("Start from none", on_click=choose, args=((),))


def _left_out(work: Work) -> None:
    reasons = choices.left_out(work)
    if not reasons:
        return
    with st.container(key="data-left-out", gap="xxsmall"):
        for place, (name, why) in enumerate(islice(reasons.items(), MOST_REASONS)):
            row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
            with row:
                widgets.text(f"{quoted(name)} is left out: {why}.", "small")
            row.button(
                "Bring back",
                type="tertiary",
                key=f"data-bring-{place}",
                on_click=actions.queued(set_features),
                args=((*work.setup.features, name),),
            )
        if (more := len(reasons) - MOST_REASONS) > 0:
            widgets.text(f"And {more:,} more: select one under “How this was read”.", "small")


def set_features(features: Sequence[str]) -> None:
    setup = choices.with_features(state.current(), features)
    actions.change(f"The tree can ask about {counted(len(setup.features), 'column')}.", setup)


def _set_weight(weight: str | None) -> None:
    said = f"Each row counts as its {quoted(weight)}." if weight else "Each row counts once."
    actions.change(said, choices.with_weight(state.current(), weight))
