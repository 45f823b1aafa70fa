"""Build's ranking of the candidates at the selected node, and the choice of one."""

from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.build.own import own
from pages.shared import state, widgets
from treestep.base import wording
from treestep.base.kinds import Kind
from treestep.draw import blackboard
from treestep.draw.ranking import ranking_html
from treestep.explain import narration
from treestep.session.steps import Collapse, Split
from treestep.tables.columns.spelling import label
from treestep.trees.features import Feature
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.regions import typical

_MOST_LISTED = 200


def chosen(node: Node) -> Question | None:
    """The candidate that was picked at this node, or else the node's question, or else the best."""
    if own().picked_at == (node.tree, node.id):
        return own().picked
    return node.question or next((candidate.question for candidate in node.ranking()), None)


def choose(node: Node, question: Question) -> None:
    own().picked, own().picked_at = question, (node.tree, node.id)


def guessing() -> bool:
    return widgets.presenting() and own().guess_first


def is_hidden(node: Node) -> bool:
    revealed = own().revealed_at == (node.tree, node.id)
    return guessing() and node.is_leaf and not revealed and not node.stop


def reveal(node: Node) -> None:
    own().revealed_at = (node.tree, node.id)


def show(node: Node) -> bool:
    """Returns whether the ranking is showing."""
    with st.container(key="build-node", horizontal=True, vertical_alignment="center"):
        widgets.text(narration.whereabouts(node), "heading")
        if is_hidden(node):
            st.button("Reveal the ranking", on_click=reveal, args=(node,))
        else:
            widgets.field(st.toggle, "All candidates", own(), "all_candidates")
            if not node.is_leaf:
                st.button(
                    "Collapse", on_click=state.step, args=(Collapse(node.path),), size="small"
                )
            _own_question(node)
    if is_hidden(node):
        st.html(
            f'<div class="ts-sums">{blackboard.group_html(node.tree, node.summary, "Here")}</div>'
        )
        columns = sorted((c.question.feature for c in node.ranking()), key=node.tree.data.column)
        widgets.text(f"Which column splits these rows best: {wording.listed(columns, 'or')}?")
        return False
    _ranking(node, own().all_candidates)
    return True


def _ranking(node: Node, every: bool) -> None:
    with st.spinner("Scoring the candidates"):
        inputs = (node.tree, node.id, every)
        listed = state.cached("ranking", inputs, lambda: node.ranking(every, _MOST_LISTED))
    notes = [narration.verdict(node), narration.caveat(node)]
    html = "".join(f'<p class="ts-text ts-verdict">{escape(note)}</p>' for note in notes if note)
    if listed:
        question = chosen(node)
        place = next((i for i, c in enumerate(listed) if c.question == question), -1)
        html += ranking_html(node, listed, place)
    if len(listed) == _MOST_LISTED:
        html += f'<p class="ts-text ts-small">These are the best {_MOST_LISTED}.</p>'

    def pick(place: int) -> None:
        if 0 <= place < len(listed):
            choose(node, listed[place].question)

    widgets.picker(html, "candidates", pick)


def _own_question(node: Node) -> None:
    if not node.tree.features:
        return
    popover = st.popover("Your own question", key="own", on_change="rerun", size="small")
    if not popover.open:
        return
    data, start = node.tree.data, chosen(node)
    with popover:
        index = data.column(start.feature) if start else 0
        feature = data.feature(st.selectbox("Column", node.tree.features, index))
        question = _ask(node, feature, start if start and start.feature == feature.name else None)
        with st.container(horizontal=True):
            st.button("Score it", on_click=_use, args=(node, question, False))
            st.button("Split by it", on_click=_use, args=(node, question, True))


def _ask(node: Node, feature: Feature, start: Question | None) -> Question | None:
    """The inputs that this kind of column needs. None until they are filled in."""
    if feature.kind is Kind.CATEGORY:
        levels = st.multiselect("Levels that answer yes", feature.levels, start and start.among)
        return Question(feature.name, among=tuple(levels)) if levels else None
    value: Any = start and start.at_most
    if value is None:
        middle = typical(node.tree.data, node.rows, node.tree.data.column(feature.name))
        value = None if pd.isna(middle) else feature.decode(middle)
    title = "Yes if at most"
    if feature.kind is Kind.RANKED:
        value = st.selectbox(title, feature.levels, feature.levels.index(value) if value else None)
    elif feature.kind is Kind.DATE:
        value = st.text_input(title, label(value) if value else "", placeholder="2024-12-31")
    else:
        value = st.number_input(title, value=value, format="%.15g", step=1.0)
    return None if value in (None, "") else Question(feature.name, value)


def _use(node: Node, question: Question | None, split: bool) -> None:
    if question is None:  # the buttons stay enabled, as a click may follow typing at once
        state.say("Fill in the question first.", refused=True)
        return
    st.session_state.own = False
    with state.refusals():
        trial = node.trial(question)
        choose(node, trial.question)
        state.say(narration.appraise(node, trial))
        if split:
            state.step(Split(node.path, trial.question))
