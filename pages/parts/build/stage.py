"""The stage at the selected node, and what the user does on it."""

import time
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
import streamlit as st

from pages.parts.build.own import own
from pages.shared import state, widgets
from treestep.base import wording
from treestep.base.errors import TreestepError
from treestep.draw.stage.reach import cuts_of, reach
from treestep.draw.stage.scene import Look, Scene
from treestep.explain import narration
from treestep.session import asking
from treestep.session.steps import Collapse, Prune
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.question import Question

_MOST_ROWS = 1000
_MOST_SHARED = 100  # of about 250 kB each
_HEAD_START = 0.06  # seconds to send and paint the scene, before the rest competes for the cores


def selected() -> Node:
    work = state.current()
    return work.tree.node(work.selected)


def chosen(node: Node) -> Question | None:
    return own().picked or _usual(node)


def by_hand(node: Node) -> Question | None:
    """The question that was picked at this node, if it is not the usual one."""
    return own().picked if own().picked and own().picked != _usual(node) else None


def _usual(node: Node) -> Question | None:
    return node.question or next((c.question for c in node.ranking()), None)


def guessing() -> bool:
    return widgets.presenting() and own().guess_first


def is_hidden(node: Node) -> bool:
    revealed = own().revealed_at == (node.tree, node.id)
    return guessing() and node.is_leaf and not revealed and not node.stop


def reveal(node: Node) -> None:
    own().revealed_at = (node.tree, node.id)


def show() -> None:
    node, mine = selected(), own()
    question = chosen(node)
    controls = {
        "token": mine.token,
        "acts": mine.acts,  # so that a control that the server overruled is set back
        "order": "best" if state.visit().best_first else "turn",
        "estimates": mine.estimates,
        "large": widgets.presenting(),
        "refused": mine.refused and mine.refused[0],
    }
    scene = _scene(node)
    plain = scene.plain(question)
    if plain["chosen"] and state.current().steps[-1:] == (Prune(node.path),) and not mine.picked:
        plain["chosen"]["proposed"] = False  # or the split that has just gone would hang there
    data = msgspec.json.encode(plain | controls)
    widgets.component("parts/build/stage", key="stage", data=data, on_acts_change=_acted)
    more = state.cached("reach", scene, lambda: _reach(scene))
    widgets.component("parts/build/reach", key="reach", data=more)
    if mine.shows_rows:
        _rows(node, question)


def _scene(node: Node) -> Scene:
    work, question = state.current(), chosen(node)
    plain = is_hidden(node) or node.tree.data.regression  # an example's axes hint at the best
    wanted = [*own().up[:1], *(() if plain else work.example_axes or ())]
    up = tuple(name for name in wanted if name is None or name in work.setup.features)
    look = Look(
        own().all_candidates,
        own().gains,
        up,
        state.visit().sklearn_labels,
        is_hidden(node),
        own().looking,
    )
    across = question.feature if question else None

    def made() -> Scene:
        scene = Scene(node, across, look)
        if work.recipe:  # on an example, the same steps give every visitor the same scene
            grounds = work.recipe, work.setup, work.steps, node.path, across, look
            scene.id = sha256(repr(grounds).encode(errors="replace")).hexdigest()
        return scene

    return state.cached("scene", (node.tree, node.id, across, look), made)


def _cuts(scene: Scene) -> list[Candidate]:
    return state.cached("cuts", scene, lambda: cuts_of(scene))


def _reach(scene: Scene) -> bytes:
    found = _shared(scene.id) if state.current().recipe else []
    if not found:
        time.sleep(_HEAD_START)
        found[:] = [msgspec.json.encode(reach(scene, _cuts(scene)))]
    return found[0]


@lru_cache(maxsize=_MOST_SHARED)
def _shared(scene: str) -> list[bytes]:
    """A place for the reach of an example's scene. Nothing from an upload goes there."""
    return []


@st.dialog(
    "The rows of this node", width="large", on_dismiss=lambda: setattr(own(), "shows_rows", False)
)
def _rows(node: Node, question: Question | None) -> None:
    rows = node.table(None if is_hidden(node) else question, _MOST_ROWS)
    widgets.table(rows, row_height=28, alt="The rows of the selected node")
    if len(rows) < node.summary.n_rows:
        whole = wording.counted(node.summary.n_rows, "row")
        widgets.text(f"The first {len(rows):,} of {whole}.", "small")


class _Act(msgspec.Struct):
    did: str
    token: int
    value: Any = None


def _acted() -> None:
    """What was done to a node that is no longer the selected one is dropped."""
    own().acts += 1
    for act in msgspec.convert(st.session_state.stage.acts, list[_Act]):
        with state.refusals():
            if act.did in _ANYWHERE:
                _ANYWHERE[act.did](act.value)
            elif act.token == own().token:
                _AT_NODE[act.did](selected(), act.value)


def _choose(node: Node, question: Question) -> None:
    trial = node.trial(question)
    own().picked, own().refused = trial.question, None
    state.say(narration.appraise(node, trial))


def _pick(node: Node, place: int) -> None:
    for candidate in _scene(node).ranking.listed[place : place + 1]:
        own().picked, own().refused = candidate.question, None


def _cut(node: Node, value: list[int]) -> None:
    (column, place), scene = value, _scene(node)
    if scene.across == node.tree.features[column]:
        _choose(node, _cuts(scene)[place].question)


def _typed(node: Node, text: str) -> None:
    """Text that is no question stays in its field, and no split is made until it is mended."""
    own().refused = None
    if (question := chosen(node)) and text.strip():
        try:
            _choose(node, asking.typed(node, question, text))
        except TreestepError as error:
            own().refused = text, str(error)
            raise


def _level(node: Node, place: int) -> None:
    if question := chosen(node):
        levels = node.tree.data.feature(question.feature).levels
        _choose(node, asking.moved(node, question, levels[place]))


def _column(node: Node, place: str) -> None:
    name = node.tree.features[int(place)]
    if _scene(node).asks:
        own().picked, own().refused = asking.best_of(node, name), None
    else:
        own().looking = name


def _up(node: Node, place: str) -> None:
    own().up = [None if place == "target" else node.tree.features[int(place)]]


def _order(order: str) -> None:
    state.visit().best_first = order == "best"
    state.select(state.current().onward(best_first=order == "best").selected)


_ANYWHERE: dict[str, Callable[[Any], None]] = {
    "select": state.select,
    "order": _order,
    "every": lambda on: setattr(own(), "all_candidates", bool(on)),
    "gains": lambda on: setattr(own(), "gains", bool(on)),
    "estimates": lambda on: setattr(own(), "estimates", bool(on)),
    "table": lambda _: setattr(own(), "shows_rows", True),
}
_AT_NODE: dict[str, Callable[[Node, Any], None]] = {
    "pick": _pick,
    "cut": _cut,
    "typed": _typed,
    "level": _level,
    "column": _column,
    "up": _up,
    "reveal": lambda node, _: reveal(node),
    "collapse": lambda node, _: state.step(Collapse(node.path)),
}
