"""Moves through the lessons, and shows the place in the address."""

import streamlit as st

from pages.parts.lessons.own import own
from treestep.teach.lessons.lesson import Response
from treestep.teach.lessons.place import Place


def go(place: Place | None, response: Response | None = None) -> None:
    if place:
        mine = own()
        mine.place, mine.response, mine.moved = place, response, True


def arrive() -> Place:
    """Follow the address if a link or the browser's Back changed it. Then bring it up to date."""
    query, moved = st.query_params, own().moved
    if "lesson" in query and not moved:
        named = Place.named(query["lesson"], query.get("step"))
        if named.step is not own().place.step:
            go(named)
    place = own().place
    address = {"lesson": place.key, "step": str(place.number)}
    # Each writing adds to the browser's history, so writing after its Back would trap the visitor.
    just_came = "lesson-forward" not in st.session_state
    behind = any(query.get(name) != value for name, value in address.items())
    if behind and (just_came or moved):
        query.update(address)
    own().moved = False
    return place
