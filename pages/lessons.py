"""Lessons: a few sentences and a guess, beside the live picture."""

import streamlit as st

from pages.parts.lessons import step
from pages.parts.lessons.place import arrive, go
from pages.shared import state, widgets
from pages.shared.glossary import glossary_popover
from pages.shared.router import page, route
from treestep.teach.lessons.lesson import lessons
from treestep.teach.lessons.place import Place, questions


def show() -> None:
    place = arrive()
    _toolbar(place)
    words, pictures = st.container(key="lesson-panes").columns([5, 6], gap="medium")
    with words:
        _steps(place)
        step.words(place)
        if not place.forward():
            st.page_link(page("Practice"), label="That was the last lesson. Try Practice next →")
    with pictures:
        step.pictures(place)
    at = {"place": str(place), "revealed": place.revealed}
    widgets.component("parts/lessons/follow", key="lesson-follow", data=at)


def _toolbar(place: Place) -> None:
    back, forward = place.back(), place.forward()
    with st.container(key="lesson-tools", horizontal=True, vertical_alignment="center"):
        with st.container(key="lesson-ways", horizontal=True, width="content"):
            st.button("Back", key="lesson-back", on_click=go, args=(back,), disabled=not back)
            st.button(
                _way_on(place, forward),
                key="lesson-forward",
                type="primary",
                on_click=go,
                args=(forward,),
                disabled=not forward,
            )
        widgets.clicker("lesson-back", "lesson-forward")
        _lesson_menu(place)
        facts = place.step.showing(place.revealed)
        one = "with the single tree" if "forest" in facts.scene.pictures else "from here"
        if st.button(f"Carry on {one} in Build"):
            said = f"From the lesson “{place.lesson.title}”. Back restores what you had before."
            state.commit(facts.carried, said)
            state.visit().page = "Build"  # or the router would drop the message
            st.switch_page(page("Build"))
        st.space("stretch")
        if not widgets.presenting():
            _menu("Common questions", "lesson-index", questions())
        glossary_popover()
        widgets.present_toggle()


def _way_on(place: Place, forward: Place | None) -> str:
    if forward is None:
        return "The end"
    if not place.revealed:
        return "Show the answer"
    return "Next" if forward.key == place.key else "Next lesson"


def _lesson_menu(place: Place) -> None:
    """Buttons in a pop-over: a select box would keep the focus, and with it the arrow keys."""
    titles = {key: f"{n}\\. {lesson.title}" for n, (key, lesson) in enumerate(lessons().items(), 1)}
    _menu(titles[place.key], "lesson-menu", {title: Place(key) for key, title in titles.items()})


def _menu(label: str, key: str, places: dict[str, Place]) -> None:
    def jump(place: Place) -> None:
        st.session_state[key] = False
        go(place)

    popover = st.popover(label, key=key, on_change="rerun")
    if popover.open:
        with popover.container(key=f"{key}-list", gap=None):
            for name, place in places.items():
                st.button(name, type="tertiary", on_click=jump, args=(place,))


def _steps(place: Place) -> None:
    with st.container(key="lesson-steps", horizontal=True, vertical_alignment="center"):
        widgets.text(f"Step {place.number} of {len(place.lesson.steps)}", "small")
        for number in range(1, len(place.lesson.steps) + 1):
            st.button(
                str(number),
                key=f"lesson-step-{number}",
                type="secondary" if number == place.number else "tertiary",
                on_click=go,
                args=(Place(place.key, number),),
            )


if __name__ == "__main__":
    route()
