"""One question at a time, with the student's record by skill."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
import streamlit as st

from pages.parts.practice.own import INVENTED, LAST, OWN_NODE, PracticeState, own
from pages.shared import state, widgets, window
from pages.shared.router import page
from treestep.base.wording import clipped, counted
from treestep.draw import diagram
from treestep.teach.practice import form, givens, sources
from treestep.teach.practice.exercise import Exercise, Skill, UnfitError
from treestep.trees.node import Node

_TURNS = 12  # in a node's name
_LOOK_AHEAD = 4  # questions


def show() -> None:
    practice = own()
    _controls(practice)
    try:
        exercise = _exercise(practice)
    except UnfitError as error:
        _offer_another(practice, str(error))
    else:
        left, right = st.container(key="practice-panes").columns([5, 6], gap="medium")
        left.html(givens.setting(exercise))
        with right:
            _answer_form(practice, exercise)
    if not widgets.presenting():  # it is the student's own
        _record(practice)


def _controls(practice: PracticeState) -> None:
    """On a projector they stand beside the tabs, as the question needs their room."""
    beside, brief = window.beside_tabs(), widgets.presenting()
    labels: dict[str, Any] = {"label_visibility": "collapsed" if brief else "visible"}

    def choice(label: str, name: str, options: list[str], width: int) -> None:
        value, set = getattr(practice, name), partial(setattr, practice, name)
        widgets.bound(st.selectbox, label, value, set, options=options, width=width, **labels)

    rows = beside.container(width="content"), st.container()
    with beside:
        widgets.present_toggle()
    with rows[not brief].container(horizontal=True, key="practice-controls"):
        choice("Skill", "skill", list(Skill), 200)
        choice("From", "source", [*INVENTED, OWN_NODE], 250)
        if practice.source == OWN_NODE:
            _node_choice(labels)
        limits: dict[str, Any] = {"min_value": 1, "max_value": LAST, "width": 160}
        widgets.bound(
            st.number_input, "Question", practice.number, practice.go_to, **limits | labels
        )


def _node_choice(options: dict[str, Any]) -> None:
    """The nodes that Build's picture shows. Choosing one selects it there too."""
    work = state.current()
    tree = work.tree

    def labels() -> dict[str, str]:
        near = diagram.shown_nodes(tree, work.selected, diagram.MOST_NODES)
        nodes = sorted(near, key=lambda node: node.path)
        return {node.path: _name(node) for node in nodes}

    names = state.cached("practice nodes", (tree, work.selected), labels)
    widgets.bound(
        st.selectbox,
        "Node",
        work.selected,
        state.select,
        options=names,
        format_func=names.get,
        **options,
    )


def _name(node: Node) -> str:
    """Not its impurity or its question, which would give answers away."""
    turns = [clipped(n.reached_by, 24) for n in [node, *node.ancestors][:-1][:_TURNS][::-1]]
    start = "root" if node.depth <= _TURNS else f"depth {node.depth}, …"
    return f"{' › '.join([start, *turns])} ({counted(node.summary.n, 'row')})"


def _exercise(practice: PracticeState) -> Exercise:
    skill, number, work = practice.skill, practice.number, state.current()
    if practice.source == OWN_NODE:
        return state.cached(
            "exercise",
            (skill, number, work.tree, work.selected),
            lambda: sources.from_node(work.tree.node(work.selected), skill, number),
        )
    inputs = skill, number, INVENTED[practice.source]
    return state.cached("exercise", inputs, lambda: sources.generated(*inputs))


def _offer_another(practice: PracticeState, why: str) -> None:
    work = state.current()
    widgets.text(why, "refusal")
    with st.container(horizontal=True, vertical_alignment="center"):
        if other := sources.next_fitting(work.tree.node(work.selected), practice.skill):
            choose = (practice, "skill", other)
            st.button(f"Try “{other}” here", type="primary", on_click=setattr, args=choose)
        choose_source = (practice, "source", next(iter(INVENTED)))
        st.button("Use an invented table", on_click=setattr, args=choose_source)
        st.page_link(page("Build"), label="Go to Build")


def _answer_form(practice: PracticeState, exercise: Exercise) -> None:
    token = f"{form.digest(exercise)} {practice.number}"

    def acted() -> None:
        event = st.session_state["practice-form"].acted
        if not isinstance(event, dict) or event.get("token") != token:
            return  # a second press, meant for the question before
        with suppress(msgspec.ValidationError):
            practice.record(exercise, msgspec.convert(event.get("attempt"), form.Attempt))
        if event.get("action") == "next":
            _next(practice, exercise)

    data = {
        "token": token,
        "question": form.plain(exercise),
        "attempt": msgspec.to_builtins(practice.attempt(exercise)),
        "brief": widgets.presenting(),
    }
    _mount(key="practice-form", data=data, on_acted_change=acted)


def _mount(**options: Any) -> None:
    js = form.script() + widgets.script("parts/practice/form")
    st.components.v2.component("form", js=js, isolate_styles=False)(**options)


def _next(practice: PracticeState, exercise: Exercise) -> None:
    """A node has only so many questions of a skill. When they run out, the next skill follows."""
    practice.go_to(practice.number % LAST + 1)
    if practice.source != OWN_NODE:
        return
    work = state.current()
    node = work.tree.node(work.selected)
    for number in range(practice.number, practice.number + _LOOK_AHEAD):
        found = sources.from_node(node, practice.skill, number)
        if found != exercise and not practice.attempt(found).over:
            practice.go_to(number)
            return
    practice.skill = sources.next_fitting(node, practice.skill) or practice.skill


def _record(practice: PracticeState) -> None:
    attempts = [replace(attempt, typed="", said="") for attempt in practice.attempts.values()]
    data = {"skills": list(Skill), "attempts": msgspec.to_builtins(attempts)}
    _mount(key="practice-record", data=data)
