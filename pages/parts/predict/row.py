"""One row, picked from the table or typed, and its way down the tree."""

import random
import re
from dataclasses import replace
from functools import partial
from html import escape
from math import ceil
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.predict.own import own
from pages.shared import widgets, window
from treestep.base import wording
from treestep.base.errors import TableError
from treestep.draw import palette
from treestep.explain import phrases
from treestep.explain.route import Route, Turn, follow, row_of, truth
from treestep.session.work import Work
from treestep.trees.features import Feature
from treestep.trees.survey import asked_first

_FIELDS = 9
_MOST_TURNS, _MOST_CLASSES = 60, 5
_LINES, _LINE = 11, 38  # of the way down that a projector holds, and the characters in one


def chooser(work: Work) -> None:
    asked, n_rows = own(), len(work.table.frame)
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", wrap=False
    ):
        st.html('<span class="ts-text">Row</span>', width="content")
        widgets.bound(
            partial(st.number_input, value=None),
            "Row of the table",
            asked.number,
            asked.pick,
            min_value=1,
            max_value=n_rows,
            placeholder="your own",
            label_visibility="collapsed",
            key="predict-row",
        )
    st.button("Random row", on_click=lambda: asked.pick(random.randint(1, n_rows)))
    st.button("Blank row", on_click=asked.pick, args=(None,))


def show(work: Work) -> None:
    tree, asked = work.tree, own()
    row = row_of(tree, asked.number) | asked.typed
    left, right = window.filling().container(key="predict-panes").columns(2)
    with left:
        _fields(work, row)
        try:
            route = follow(tree, row)
        except TableError as error:
            widgets.text(str(error), "refusal")
            path = ""
        else:
            known = truth(route, asked.number) if asked.number and not asked.typed else ""
            (right if widgets.presenting() else left).html(_outcome_html(route, known))
            st.html(_turns_html(route, widgets.presenting()))
            path = route.path
    with right:
        widgets.tree_view(tree, "predict tree", path, trail=True, height="100%")


def _fields(work: Work, row: dict[str, Any]) -> None:
    """Only the columns that the tree asks about. Past a few, the rest are chosen from a list."""
    names = asked_first(work.tree)
    first = names if len(names) <= _FIELDS else names[: _FIELDS - 2]
    with st.container(key="predict-fields", horizontal=True):
        for name in first:
            with st.container():
                widgets.text(name, "small")
                _field(work, work.tree.data.feature(name), row[name])
        if rest := names[len(first) :]:
            with st.container():
                widgets.text(wording.counted(len(rest), "more column"), "small")
                name = st.selectbox("Another column", rest, label_visibility="collapsed")
            with st.container():
                widgets.text(name, "small")
                _field(work, work.tree.data.feature(name), row[name])


def _field(work: Work, feature: Feature, value: Any) -> None:
    widget: partial[Any]
    if feature.has_levels:
        unseen = [value] * (value is not None and value not in feature.levels)
        widget = partial(
            st.selectbox,
            options=[*feature.levels, *unseen],
            index=None,
            accept_new_options=True,
            placeholder="blank",
        )
    else:  # as text, so that it is read as a cell of the table is
        widget = partial(st.text_input, placeholder="blank")
        value = value if isinstance(value, str) else feature.write(pd.Series([value]))[0].as_py()
    widgets.bound(
        widget,
        re.sub(r"\W+", " ", feature.name).strip() or "value",  # a hidden label is still Markdown
        value,
        partial(own().typed.__setitem__, feature.name),
        key=f"predict {feature.kind} {work.tree.data.column(feature.name)}",
        label_visibility="collapsed",
    )


def _outcome_html(route: Route, known: str) -> str:
    node, data = route.end, route.end.tree.data
    marker = "" if data.regression else palette.glyph_html(node.predicted)
    shares = route.shares
    rows = [
        f"<tr><td>{palette.glyph_html(place)} {_safe(data.labels[place], 40)}</td>"
        f'<td><span class="ts-bar"><span style="width:{share:.1%};'
        f'background:{palette.colour(place)}"></span></span> {wording.percent(share)}</td></tr>'
        for place, share in shares[:_MOST_CLASSES]
    ]
    if more := len(shares[_MOST_CLASSES:]):
        rows.append(f"<tr><td>and {wording.counted(more, 'more class', 'more classes')}</td></tr>")
    return (
        '<div class="ts-outcome" role="status"><div>'
        f'<p class="ts-text ts-small">Predicted {_safe(data.target, 60)}</p>'
        f'<p class="ts-text ts-predicted">{marker} {_safe(phrases.prediction(node), 80)}</p>'
        f'<p class="ts-text ts-small">{escape(route.grounds)} {escape(known)}</p></div>'
        + f'<table aria-label="Class shares">{"".join(rows)}</table>' * bool(rows)
        + "</div>"
    )


def _turns_html(route: Route, brief: bool) -> str:
    """A long way loses its middle."""
    turns, each_end = _for_projector(route) if brief else (list(route.turns), _MOST_TURNS // 2)
    rows = [_turn_html(number, turn) for number, turn in enumerate(turns, 1)]
    if (more := len(rows) - 2 * each_end) > 1:
        gap = f'<tr><td></td><td colspan="3">⋯ {more:,} more questions</td></tr>'
        rows[each_end:-each_end] = [gap]
    return (
        '<div class="ts-turns" tabindex="0" role="group" aria-label="The way down the tree">'
        '<table class="ts-ranking"><thead><tr><th>#</th><th>Question</th><th>This row</th>'
        f"<th>Answer</th></tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def _for_projector(route: Route) -> tuple[list[Turn], int]:
    """The turns, with each remark made once, and how many of them fit at each end."""
    first = {turn.remark: place for place, turn in reversed(list(enumerate(route.turns)))}
    turns = [
        turn if first[turn.remark] == place else replace(turn, remark="")
        for place, turn in enumerate(route.turns)
    ]
    lines = [ceil(len(str(t.question)) / _LINE) + ceil(len(t.remark) / _LINE) for t in turns]
    if sum(lines) <= _LINES:
        return turns, len(turns)
    fitting = (n for n in range(2, _LINES) if sum(lines[:n] + lines[-n:]) < _LINES)
    return turns, max(fitting, default=1)


def _turn_html(number: int, turn: Turn) -> str:
    value = "<i>blank</i>" if turn.value is None else _safe(turn.value, 40)
    remark = f'<p class="ts-text ts-small">{escape(turn.remark)}</p>' * bool(turn.remark)
    return (
        f"<tr><td>{number}</td><td>{_safe(str(turn.question), 160)}?{remark}</td>"
        f"<td>{value}</td><td><b>{escape(wording.clipped(turn.answer, 60))}</b></td></tr>"
    )


def _safe(text: str, width: int) -> str:
    return escape(wording.clipped(text, width))
