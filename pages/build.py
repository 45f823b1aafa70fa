"""Build: the tree, the candidates at the selected node, and the steps."""

import streamlit as st

from pages.parts.build import candidates, details
from pages.parts.build.own import own
from pages.shared import state, widgets
from pages.shared.glossary import glossary_popover
from pages.shared.router import route
from pages.shared.settings import settings_popover
from treestep.explain import narration
from treestep.session import commentary
from treestep.session.steps import GrowFully, GrowLevel, Split

_HINT = (
    "The tree starts as one node that holds every row.\n"
    "“Split this node” asks the highlighted question.\n"
    "Your own table goes in under Data. New to trees? Start with Lessons."
)


def show() -> None:
    work = state.current()
    _toolbar()
    with st.container(key="build-said", horizontal=True):
        widgets.message(
            commentary.dropped(work) or ("" if work.steps else commentary.introduce(work))
        )
        widgets.text(narration.status(work.tree), "heading")
    left, right = st.container(key="build-panes").columns(2)
    with left:
        hint = _HINT if work.tree.n_leaves == 1 and not widgets.presenting() else ""
        widgets.tree_view(
            work.tree, "tree", work.selected, state.select, height="var(--ts-pane)", hint=hint
        )
    with right:
        node = work.tree.node(work.selected)
        if candidates.show(node):
            details.show(node, candidates.chosen(node))


def _toolbar() -> None:
    history = state.visit().history
    with st.container(key="build-tools", horizontal=True, vertical_alignment="center"):
        st.button("Back", on_click=state.back, disabled=not history.can_go_back)
        st.button("Redo", on_click=state.redo, disabled=not history.future)
        st.button("Split this node", type="primary", on_click=_split)
        st.button("Grow one level", on_click=state.step, args=(GrowLevel(),))
        st.button("Grow fully", on_click=state.step, args=(GrowFully(),))
        st.button("Reset", on_click=_reset, disabled=not history.present.steps)
        st.button("Previous", key="backward", on_click=state.back_a_step)  # hidden, for the clicker
        st.button("Forward", key="forward", on_click=_forward)  # likewise
        widgets.clicker("backward", "forward")
        st.space("stretch")
        settings_popover()
        if widgets.presenting():
            widgets.field(st.toggle, "Guess first", own(), "guess_first")
        else:
            glossary_popover()
            _save_and_export()
        widgets.present_toggle()


def _save_and_export() -> None:
    popover = st.popover("Save and export", key="take home", on_change="rerun")
    if popover.open:
        from pages.parts.build import exports, sharing

        with popover:
            keep, export = widgets.tabs(["Save and share", "Export"], own(), "take_home")
        for tab, contents in (keep, sharing.show), (export, exports.show):
            if tab.open:
                with tab:
                    contents()


@state.refusals()
def _split() -> None:
    work = state.current()
    node = work.tree.node(work.selected)
    question = candidates.chosen(node)
    if question is not None and question == node.question:
        state.say("This node already asks that. Select a leaf, or pick another candidate.")
    else:
        state.step(Split(node.path, question))


def _reset() -> None:
    state.commit(state.current().reset(), "Back at the root. Back brings your tree back.")


@state.refusals()
def _forward() -> None:
    """Reveal a hidden ranking, or else redo, or else take the next step."""
    history, work = state.visit().history, state.current()
    node = work.tree.node(work.selected)
    if history.future and candidates.guessing() and history.node != node.path:
        state.select(history.node)
    elif candidates.is_hidden(node):
        candidates.reveal(node)
    elif history.future:
        state.redo()
    elif candidates.guessing() and node.is_leaf and not node.stop:
        _split()
    else:
        state.step(GrowLevel())


if __name__ == "__main__":
    route()
