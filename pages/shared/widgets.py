"""Widgets that several pages use. Users' text never reaches Markdown through them."""

import dataclasses
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
import streamlit as st

from pages.shared import state
from treestep.draw import stage
from treestep.draw.axes import enlarged
from treestep.draw.stage.tree import picture
from treestep.trees.tree import Tree


def component(name: str, **data: Any) -> Any:
    """Mount the script pages/`name`.js. Keywords are those of the mounting call."""
    mount = st.components.v2.component(Path(name).name, js=script(name), isolate_styles=False)
    return mount(**data)


@cache
def script(name: str) -> str:
    """A component's script has no address to import from, so what it imports goes in as a URL."""

    def inlined(found: re.Match[str]) -> str:
        imported = script(f"{Path(name).parent}/{found[1]}")
        return f'from "data:text/javascript;charset=utf-8,{quote(imported)}"'

    source = (Path(__file__).parents[1] / f"{name}.js").read_text(encoding="utf-8")
    return re.sub(r'from "(\.[\w./]+)\.js"', inlined, source)


def text(words: str, style: str = "") -> None:
    """A paragraph of plain text. `style` is "small", "heading" or "refusal"."""
    role = ' role="alert"' if style == "refusal" else ""
    st.html(f'<p class="ts-text ts-{style}"{role}>{escape(words)}</p>')


def message(otherwise: str = "") -> None:
    """What the last action did, or why it was refused. It keeps its room when there is nothing."""
    visit = state.visit()
    said = escape(visit.said or otherwise)
    style, role = ("ts-refusal", "alert") if visit.refused else ("", "status")
    st.html(f'<p class="ts-text ts-said {style}" role="{role}">{said}</p>')


@dataclasses.dataclass
class _Shown(state.Part):
    """Until a browser has a widget's new value, it reports the old one with every input.

    That would count as a change by the visitor. So a widget that the app changes gets a new key.
    """

    changes: Counter[str] = dataclasses.field(default_factory=Counter)  # by the app
    reported: set[str] = dataclasses.field(default_factory=set)  # by the visitor, since last drawn

    def key(self, name: str) -> str:
        return name + f" {self.changes[name]}" * bool(self.changes[name])

    def key_for(self, name: str, value: Any) -> str:
        if st.session_state.get(self.key(name), value) != value and name not in self.reported:
            self.changes[name] += 1
        self.reported.discard(name)
        return self.key(name)


def bound(
    widget: Callable[..., Any],
    label: Any,
    value: Any,
    set: Callable[[Any], None],
    resend: bool = True,
    **options: Any,
) -> Any:
    """A widget that shows `value` and hands a change to `set`. So it follows Back and links.

    With `resend`, every run sends the value, which holds even where the widget's options change.
    """
    shown, name = state.visit().of(_Shown), options.pop("key", label)
    key = shown.key_for(name, value)
    if resend or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        if key == shown.key(name):
            shown.reported.add(name)
            with state.refusals():
                set(st.session_state[key])

    return widget(label, key=key, on_change=changed, **options)


def field(widget: Callable[..., Any], label: Any, owner: object, name: str, **options: Any) -> Any:
    """A widget for the field `name` of a page's state. `on_change` runs once that is set."""
    value, then = getattr(owner, name), options.pop("on_change", None)
    offered = list(options.get("options", [value]))
    if value not in offered and not isinstance(value, list):  # a browser handed it back
        setattr(owner, name, value := offered[0])

    def set(new: Any) -> None:
        setattr(owner, name, new)
        if then:
            then()

    return bound(widget, label, value, set, resend=False, key=_key(name), **options)


def tabs(labels: Iterable[str], owner: object, name: str = "tab", **options: Any) -> Any:
    """Tabs for a field of a page's state. They come on screen with the first one open."""
    labels = list(labels)
    on_screen = state.visit().of(_Shown).key(_key(name)) in st.session_state
    if not on_screen or getattr(owner, name) not in labels:
        setattr(owner, name, labels[0])
    return field(st.tabs, labels, owner, name, **options)


def _key(name: str) -> str:
    """To Streamlit, the same widget on another page is a new one, which needs its value anew."""
    return f"{state.visit().page.lower()}-{name}"


def tree_picture(
    tree: Tree, selected: str | None = None, trail: bool = False, sklearn: bool | None = None
) -> dict[str, Any]:
    """What tree_view.js shows. Nodes are labelled as the visitor chose, unless `sklearn` says."""
    sklearn = state.visit().sklearn_labels if sklearn is None else sklearn
    return picture(tree, selected, trail, sklearn)


def tree_view(
    tree: Tree,
    key: str,
    selected: str | None = None,
    *,
    trail: bool = False,
    sklearn: bool | None = None,
    height: str = "26rem",
) -> None:
    """The whole tree, in a box of this height. `trail` marks the way to the `selected` node."""
    inputs = (tree, selected, trail, sklearn, state.visit().sklearn_labels)
    data = state.cached(key, inputs, lambda: tree_picture(tree, selected, trail, sklearn))
    component("shared/tree_view", key=key, data=data | {"height": height})


def define_pictures() -> None:
    """The engine's script, once a page. A browser that has it is not sent it again."""
    js = f"{stage.script()}export default function () {{}}"
    st.components.v2.component("pictures", js=js, isolate_styles=False)(key="pictures")


def table(frame: pd.DataFrame, **options: Any) -> None:
    """With every digit: the default rounds to four decimals, and "plain" adds some of its own."""
    exact = st.column_config.NumberColumn(format="%.15g")
    digits = dict.fromkeys(map(str, frame.select_dtypes("float").columns), exact)
    st.dataframe(frame, column_config=digits, placeholder="", **options)


def picker(html: str, key: str, on_pick: Callable[[int], None]) -> None:
    """Escaped HTML whose elements with a `data-pick` number can be chosen by mouse or keyboard."""

    def picked() -> None:
        if isinstance(place := st.session_state[key].picked, int):
            on_pick(place)

    component("shared/picker", key=key, data=html, on_picked_change=picked)


def clicker(back: str, forward: str) -> None:
    """Left and PageUp press the button whose key is `back`; Right and PageDown, `forward`."""
    component("shared/clicker", key="clicker", data={"back": back, "forward": forward})


def chart(figure: Any, key: str, alt: str, **options: Any) -> Any:
    """A Plotly figure, with `alt` as its text equivalent."""
    config = {"displayModeBar": False, "showTips": False}
    shown = enlarged(figure) if presenting() else figure
    return st.plotly_chart(shown, key=key, alt=alt, config=config, **options)


def presenting() -> bool:
    return state.visit().presenting


def present_toggle() -> None:
    """Large type, with the settings hidden. It holds from page to page."""
    if field(st.toggle, "Present", state.visit(), "presenting"):
        st.html("<style>html { font-size: clamp(19px, 1.45vw, 30px) !important; }</style>")
