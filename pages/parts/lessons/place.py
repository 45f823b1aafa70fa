"""The visitor's place in the lessons. It outlasts a change of page, and shows in the address."""

from dataclasses import dataclass, field

import streamlit as st

from treestep.teach.lessons.lesson import Response
from treestep.teach.lessons.place import Place


@dataclass
class Reading:
    place: Place = field(default_factory=Place.named)
    response: Response | None = None  # to the guess made at this place
    moved: bool = False  # by a button, so that the address is behind


def reading() -> Reading:
    found: Reading = st.session_state.setdefault("reading", Reading())
    return found


def go(place: Place | None, response: Response | None = None) -> None:
    if place:
        st.session_state.reading = Reading(place, response, moved=True)


def arrive() -> Place:
    """Follow the address if a link or the browser's Back changed it. Then bring it up to date."""
    query, moved = st.query_params, reading().moved
    if "lesson" in query and not moved:
        named = Place.named(query["lesson"], query.get("step"))
        if named.step is not reading().place.step:
            go(named)
    place = reading().place
    address = {"lesson": place.key, "step": str(place.number)}
    # Each writing adds to the browser's history, so writing after its Back would trap the visitor.
    just_came = "lesson-forward" not in st.session_state
    behind = any(query.get(name) != value for name, value in address.items())
    if behind and (just_came or moved):
        query.update(address)
    reading().moved = False
    return place
