"""One step of a lesson: its words and its guess, and its pictures."""

from html import escape

import streamlit as st

from pages.parts.lessons.own import own
from pages.parts.lessons.place import go
from pages.shared import widgets
from treestep.base.errors import TreestepError
from treestep.teach.answers import LONGEST
from treestep.teach.lessons import pictures as drawn
from treestep.teach.lessons.lesson import Response
from treestep.teach.lessons.place import Place
from treestep.teach.lessons.prose import as_html


def words(place: Place) -> None:
    step, response = place.step, own().response
    st.html(
        f'<div class="ts-lesson"><h2>{escape(step.title)}</h2>{as_html(step.fill(step.text))}'
        f'<div class="ts-ask">{as_html(step.fill(step.ask))}</div></div>'
    )
    with st.container(key="lesson-guess"):
        if place.revealed:
            _revealed(place, response or step.respond(None))
        elif step.choices:
            _choices(place)
        else:
            _number(place)
            st.html(f'<div class="ts-lesson">{_response_html(response)}</div>')


def _choices(place: Place) -> None:
    step = place.step
    with st.container(key="lesson-choices", horizontal=True):
        for choice in step.choices:
            st.button(
                step.fill(choice.say), on_click=go, args=(place.answered(), step.respond(choice))
            )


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


def _revealed(place: Place, response: Response) -> None:
    step = place.step
    html = _response_html(response) + as_html(step.fill(step.reveal))
    if step.correction:
        html += f"<aside><b>A slip in the lecture</b>{as_html(step.fill(step.correction))}</aside>"
    st.html(f'<div class="ts-lesson">{html}</div>')


def _response_html(response: Response | None) -> str:
    if response is None:
        return ""
    style = "ts-response" + " ts-right" * response.right
    return f'<div class="{style}" role="status">{as_html(response.text)}</div>'


def pictures(place: Place) -> None:
    shown = drawn.pictures(place.step.showing(place.revealed))
    with st.container(key="lesson-pictures", height=600, border=False):
        for slot, picture in enumerate(shown):
            _picture(picture, f"lesson-picture-{slot}")


def _picture(picture: drawn.Picture, key: str) -> None:
    match picture:
        case drawn.Diagram(tree, selected, trail, sklearn):
            widgets.tree_view(
                tree, "lesson-tree", selected, trail=trail, sklearn=sklearn, height="100%"
            )
        case drawn.Chart(figure, alt, caption, legend):
            widgets.chart(figure, key, alt, height="stretch")
            if legend or caption:
                st.html(f'{legend}<p class="ts-text ts-small">{escape(caption)}</p>')
        case str(html):
            st.html(html)
