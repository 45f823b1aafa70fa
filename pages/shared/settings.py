"""The tree's settings, in a pop-over. A change replays the steps so far, and Back undoes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from pages.shared import state, widgets
from treestep.session import choices
from treestep.session.work import Setup
from treestep.trees.criterion import CRITERIA
from treestep.trees.settings import ALGORITHMS, COSTS, Settings

_RULES: dict[str, tuple[str, dict[str, Any]]] = {
    "max_depth": ("No node is split at this depth.", {"min_value": 1, "placeholder": "no limit"}),
    "max_leaf_nodes": (
        "Only the splits that help most are made.",
        {"min_value": 2, "placeholder": "no limit"},
    ),
    "min_samples_split": ("A node with fewer table rows stays a leaf.", {"min_value": 2}),
    "min_samples_leaf": ("No child may have fewer table rows.", {"min_value": 1}),
    "min_weight_fraction_leaf": (
        "No child may have a smaller share of all rows, counted by weight.",
        {"min_value": 0.0, "max_value": 0.5, "step": 0.05, "format": "%g"},
    ),
    "min_impurity_decrease": (
        "The least gain, times the node's share of all rows, that growth accepts.",
        {"min_value": 0.0, "step": 0.005, "format": "%g"},
    ),
    "ccp_alpha": (
        "Pruning's price for a leaf: a branch that lowers the cost by less is removed.",
        {"min_value": 0.0, "step": 0.005, "format": "%g"},
    ),
    "min_cases": (
        "C4.5's rule: two branches need this many rows, and the sides of a threshold more.",
        {"min_value": 0},
    ),
    "confidence": (
        "C4.5 prunes by estimated errors at this confidence. A lower one prunes more.",
        {"min_value": 0.0, "max_value": 0.5, "step": 0.05, "format": "%g", "placeholder": "none"},
    ),
}
_C45 = ("min_cases", "confidence")
_RARE = ("min_impurity_decrease", "min_weight_fraction_leaf")
_USUAL = tuple(name for name in _RULES if name not in (*_RARE, *_C45))
_MISSING = {"best_side": "Go to the better side", "skip": "Are skipped for that column"}


@dataclass
class _LastChange(state.Part):
    said: str = ""


def settings_popover() -> None:
    if widgets.presenting():
        return
    popover = st.popover("Settings", key="settings", on_change="rerun")
    if popover.open:
        with popover:
            _settings()


def _settings() -> None:
    setup = state.current().setup
    settings, (left, right) = setup.settings, st.columns(2)
    if not settings.regression:
        with left:
            _algorithm()
        criteria = {key: c.title for key, c in CRITERIA.items() if not c.numeric}
        _setting(left.radio, "Criterion", "criterion", options=criteria, format_func=criteria.get)
    _setting(right.radio, "Blanks", "missing", options=_MISSING, format_func=_MISSING.get)
    _setting(right.toggle, "A branch for each level", "multiway")
    if not settings.regression:
        given = settings.class_weight not in (None, "balanced")  # by a program, a file or a link
        widgets.bound(
            right.toggle,
            "Weight the classes as given" if given else "Balance the classes",
            bool(settings.class_weight),
            lambda on: _set(class_weight="balanced" if on else None),
            help=None if given else "Rows are weighted so that every class counts the same.",
        )
    with _rules(_USUAL)[-1]:
        held_out_input()
    rare = _RARE if settings.regression else (*_RARE, *_C45)
    usual = Settings(**ALGORITHMS[settings.algorithm or "cart"])
    is_set = any(getattr(settings, name) != getattr(usual, name) for name in (*rare, "ccp_cost"))
    more = st.expander("More settings", expanded=is_set or state.visit().sklearn_labels)
    with more:
        _rules(rare)
    if not settings.regression:
        cost = partial(more.radio, horizontal=True, format_func=str.capitalize)
        _setting(cost, "The cost that ccp_alpha prunes by", "ccp_cost", options=COSTS)
    if settings.measure.in_bits:
        _setting(more.toggle, "Penalise thresholds, as C4.5 does", "threshold_penalty")
    widgets.bound(
        more.toggle,
        "Label nodes as scikit-learn does",
        state.visit().sklearn_labels,
        lambda on: setattr(state.visit(), "sklearn_labels", on),
    )
    visit = state.visit()
    if visit.said and visit.said == visit.of(_LastChange).said:  # the pop-over covers the page's
        with st.container(key="settings-said"):
            widgets.text(visit.said, "refusal" if visit.refused else "small")


def _algorithm() -> None:
    """It shows none once a setting departs from all three."""

    def choose(name: str | None) -> None:
        if name:
            _change(lambda _: choices.with_algorithm(state.current(), name))

    widgets.bound(
        st.segmented_control,
        "Algorithm",
        state.current().setup.settings.algorithm,
        choose,
        options=ALGORITHMS,
        format_func=str.upper,
    )


def _rules(names: Sequence[str]) -> list[Any]:
    """Two abreast. Gives their cells, and one to spare if they are odd."""
    cells = [cell for _ in names[::2] for cell in st.columns(2)]
    for cell, name in zip(cells, names, strict=False):
        meaning, options = _RULES[name]
        if isinstance(getattr(state.current().setup.settings, name), float):  # rows may be a share
            options = {"step": 0.01, "format": "%g"} | options | {"min_value": 0.0}
        empty = {"value": None} if "placeholder" in options else {}
        _setting(partial(cell.number_input, **empty), name, name, help=meaning, **options)
    return cells


def held_out_input(**options: Any) -> None:
    widgets.bound(
        st.number_input,
        "Held-out rows, %",
        round(100 * state.current().setup.held_out),
        lambda share: _change(partial(replace, held_out=share / 100)),
        min_value=0,
        max_value=90,
        step=5,
        help="No split sees these rows, so their score shows how the tree does on new data.",
        **options,
    )


def _setting(widget: Any, label: str, name: str, **options: Any) -> None:
    shown = getattr(state.current().setup.settings, name)
    widgets.bound(widget, label, shown, lambda value: _set(**{name: value}), key=name, **options)


def _set(**options: Any) -> None:
    _change(lambda setup: setup.with_settings(**options))


def _change(edit: Callable[[Setup], Setup]) -> None:
    """It edits the setup as it is now, which another change in this run may have replaced."""
    with state.refusals():
        state.change(edit(state.current().setup))
    state.visit().of(_LastChange).said = state.visit().said
