"""Build: the steps, over the stage."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from pages.parts.build import pruning, stage, table
from pages.parts.build.own import own
from pages.shared import actions, state, table_controls, widgets
from pages.shared.glossary import glossary_popover
from pages.shared.router import route
from pages.shared.settings import settings_popover
from treestep.explain import narration
from treestep.session import commentary
from treestep.session.steps import GrowLevel, Split

_PRESENT = Path(__file__).parent / "parts/build/present.css"


def show() -> None:
    actions.run_queued()
    work, asks = state.current(), own().asks_target
    with st.container(key="build-tools", horizontal=True, vertical_alignment="center"):
        _steps()
        st.space("stretch")
        _tools()
    with st.container(key="build-said", horizontal=True):
        opening = "" if work.steps or asks else commentary.introduce(work, stage.guessing())
        widgets.message(commentary.dropped(work) or opening)
        widgets.text("" if asks else narration.status(work.tree, named=True), "heading")
        if not widgets.presenting():
            glossary_popover(type="tertiary")
    table_controls.rescue()
    if asks:
        table.ask_target(work)
    else:
        stage.show()


def _steps() -> None:
    history = state.visit().history
    with st.container(key="build-steps", horizontal=True, width="content"):
        st.button("Back", on_click=state.back, disabled=not history.can_go_back)
        st.button("Redo", on_click=state.redo, disabled=not history.future)
        st.button("Split this node", type="primary", on_click=_split)
        st.button("Grow one level", on_click=_grow_level)
        st.button("Grow fully", on_click=_grow, args=(pruning.grow_fully,))
        if history.present.setup.settings.confidence:
            st.button("Prune", on_click=pruning.prune, disabled=not history.present.tree.depth)
        st.button("Reset", on_click=_reset, disabled=not history.present.steps)
        st.button("Previous", key="backward", on_click=state.back_a_step)  # hidden, for the clicker
        st.button("Forward", key="forward", on_click=_forward)  # likewise
        widgets.clicker("backward", "forward")


def _tools() -> None:
    table.controls()
    settings_popover()
    if widgets.presenting():
        widgets.field(st.toggle, "Guess first", own(), "guess_first")
    else:
        _save_and_export()
    widgets.present_toggle()
    if widgets.presenting():
        st.html(_PRESENT)


def _save_and_export() -> None:
    popover = st.popover("Save and export", key="take home", on_change="rerun")
    if popover.open:
        from pages.parts.build import exports, publishing, sharing

        with popover:
            tabs = widgets.tabs(["Save and share", "Export", "Publish"], own(), "take_home")
        for tab, part in zip(tabs, (sharing, exports, publishing), strict=True):
            if tab.open:
                with tab:
                    part.show()


@state.refusals()
def _split() -> None:
    node = stage.selected()
    question = stage.chosen(node)
    if refused := own().refused:
        state.say(refused[1], refused=True)
    elif question is not None and question == node.question:
        state.say("This node already asks that. Select a leaf, or pick another candidate.")
    else:
        state.step(Split(node.path, question))


@state.refusals()
def _grow(step: Callable[[], None]) -> None:
    """Growth takes each leaf's best question, also where another is highlighted."""
    before, unused = state.current(), stage.by_hand(stage.selected())
    step()
    if unused and state.current() is not before:
        state.say(f"{commentary.unused(unused)} {state.visit().said}")


def _grow_level() -> None:
    _grow(lambda: state.step(GrowLevel()))


def _reset() -> None:
    state.commit(state.current().reset(), "Only the root is left. Back restores your tree.")


@state.refusals()
def _forward() -> None:
    """Reveal a hidden ranking, or split by one's own cut, or redo, or else take a step."""
    history, node = state.visit().history, stage.selected()
    one_by_one = stage.guessing() or state.visit().best_first
    if own().asks_target:
        table.done()
    elif history.future and stage.guessing() and history.node != node.path:
        state.select(history.node)
    elif stage.is_hidden(node):
        stage.reveal(node)
    elif stage.by_hand(node) and node.is_leaf:
        _split()
    elif history.future:
        state.redo()
    elif one_by_one and node.is_leaf and not node.stop:
        _split()
    else:
        _grow_level()


if __name__ == "__main__":
    route()
