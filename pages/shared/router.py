"""Runs the page that the address names.

Streamlit runs a file in pages/ directly when a fresh server is asked for its address. So each page
is a function, and each page file calls `route` when it is run as a script.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

import treestep.draw
import treestep.teach
from pages.shared import budget, inputs, state, storage, widgets
from treestep.base.memory import NoRoomError
from treestep.draw import stage

TITLES = (
    "Build",
    "Data",
    "Boundaries",
    "Evaluate",
    "Predict",
    "Experiments",
    "Lessons",
    "Practice",
)
_SHEETS = (
    Path(treestep.draw.__file__).with_name("pictures.css"),
    stage.STYLE,
    Path(treestep.teach.__file__).with_name("lessons") / "lesson.css",
    *sorted(Path(__file__).parent.glob("*.css")),
    *sorted(Path(__file__).parents[1].glob("parts/*/page.css")),
)
_STYLE = f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in _SHEETS)}</style>"
_WORDMARK = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 84 20" width="84" height="20">'
    '<text y="15" textLength="82" font-family="sans-serif" font-size="18" font-weight="700" '
    'fill="#2478c8">Treestep</text></svg>'
)


@budget.job()
def route() -> None:
    st.set_page_config("Treestep", "🌳", layout="wide")
    st.logo(_WORDMARK, size="small")
    state.visit()  # the file given to the command opens whatever the budget
    budget.start()
    chosen = st.navigation([page(title) for title in TITLES], position="top")
    st.html(_STYLE)
    with st.container(key="storage-before"):  # always there, so that the page keeps its place
        state.visit().go_to(chosen.title)
        inputs.listen()
        widgets.define_pictures()
        storage.arrive()
    after = st.container(key="storage-after")
    try:
        chosen.run()
    except NoRoomError as error:
        widgets.text(str(error), "refusal")
    with after:
        storage.leave()


def page(title: str) -> StreamlitPage:
    """For `st.switch_page` and `st.page_link`."""
    name = title.lower()
    return st.Page(_loader(name), title=title, url_path=name, default=title == TITLES[0])


def _loader(name: str) -> Callable[[], None]:
    """A page's module loads on its first visit."""
    return lambda: import_module(f"pages.{name}").show()
