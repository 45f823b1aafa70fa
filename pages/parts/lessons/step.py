"""One step of a lesson: its words and its guess, and its pictures."""

from html import escape
from typing import Any

import streamlit as st

from pages.parts.lessons.own import own
from pages.parts.lessons.place import go
from pages.shared import widgets
from treestep.base.errors import TreestepError
from treestep.teach.answers import LONGEST
from treestep.teach.lessons import page, tasks
from treestep.teach.lessons import pictures as drawn
from treestep.teach.lessons.lesson import Response
from treestep.teach.lessons.place import Place
from treestep.teach.lessons.prose import as_html


def words(place: Place) -> None:
    step, response = place.step, own().response
    _prose(page.words(step))
    with st.container(key="lesson-guess"):
        if place.revealed:
            _prose(_response_html(response or step.respond(None)) + page.reveal(step))
        elif step.guess == "choice":
            _choices(place)
        elif step.guess == "number":
            _number(place)
            _prose(_response_html(response))


def _prose(html: str) -> None:
    st.html(f'<div class="ts-lesson">{html}</div>')


def _choices(place: Place) -> None:
    with st.container(key="lesson-choices", horizontal=True):
        for say, response in place.step.options:
            st.button(say, on_click=go, args=(place.answered(), response))


def _number(place: Place) -> None:
    key = f"guess-{place.key}-{place.number}"

    def check() -> None:
        try:
            response = place.step.respond(st.session_state[key])
        except TreestepError as error:
            response = Response(False, str(error))
        go(place.answered() if response.right else place, response)

    with st.form(f"{key}-form", border=False), st.container(horizontal=True):
        st.text_input(
            "Your guess",
            key=key,
            placeholder="Your guess",
            label_visibility="collapsed",
            max_chars=LONGEST,
            autocomplete="off",
            width=200,
        )
        st.form_submit_button("Check", on_click=check)


def _response_html(response: Response | None) -> str:
    if response is None:
        return ""
    style = "ts-response" + " ts-right" * response.right
    return f'<div class="{style}" role="status">{as_html(response.text)}</div>'


def pictures(place: Place) -> None:
    shown = drawn.of_step(place.step, place.revealed)
    with st.container(key="lesson-pictures", height=600, border=False):
        for slot, picture in enumerate(shown):
            _picture(place, picture, f"lesson-picture-{slot}")


def _picture(place: Place, picture: drawn.Picture, key: str) -> None:
    match picture:
        case drawn.Diagram(tree, selected, trail, sklearn):
            widgets.tree_view(
                tree, "lesson-tree", selected, trail=trail, sklearn=sklearn, height="100%"
            )
        case drawn.Chart(figure, alt, caption, legend):
            widgets.chart(figure, key, alt, height="stretch")
            if legend or caption:
                st.html(f'{legend}<p class="ts-text ts-small">{escape(caption)}</p>')
        case drawn.Staged(plain):
            _task(place, plain)
        case str(html):
            st.html(f'<div class="ts-lesson-pictures">{html}</div>')


def _task(place: Place, plain: dict[str, Any]) -> None:
    key = f"lesson-task-{place.key}-{place.number}"

    def guessed() -> None:
        for number, (_, response) in enumerate(place.step.options):
            if number == st.session_state[key].guessed and response.right:
                go(place.answered(), response)

    js = tasks.script() + widgets.script("parts/lessons/task")
    mount = st.components.v2.component("task", js=js, isolate_styles=False)
    mount(key=key, data=plain, on_guessed_change=guessed)
