"""A slider whose stages all go to the browser at once, so that dragging needs no server."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import streamlit as st

from pages.shared.kept import Kept
from pages.shared.state import Part, visit
from pages.shared.widgets import component
from treestep.session.boundaries import VARIED
from treestep.session.work import Work


@dataclass
class _Sliders(Part):
    """The browser remembers where a slider was left, for as long as `token` is the same."""

    token: Kept[str] = ""
    grounds: Any = None

    def follow(self, work: Work) -> None:
        grounds = work.table, [getattr(work.setup.settings, name) for name in VARIED]
        if grounds != self.grounds:
            self.token, self.grounds = uuid4().hex, grounds


def stage_slider(
    setting: str,
    stages: list[dict[str, Any]],
    chart: str,
    start: int = 0,
    on_use: Callable[[int], None] | None = None,
) -> None:
    """It moves the chart whose key is `chart` to the frame named by the stage's place.

    A stage has a `value` and a `status` as text, perhaps a `note`, and a `tree` from
    `widgets.tree_picture`. "Use in Build" hands its place to `on_use`.
    """
    key = f"{chart}-slider"

    def used() -> None:
        place = st.session_state[key].used
        if on_use and isinstance(place, int) and 0 <= place < len(stages):
            on_use(place)

    data = {"setting": setting, "stages": stages, "start": start, "chart": chart}
    data |= {"usable": bool(on_use), "token": visit().of(_Sliders).token}
    component("shared/slider", key=key, data=data, on_used_change=used)
