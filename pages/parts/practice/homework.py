"""Variants for a class: a worksheet, its key and a Moodle file."""

from functools import partial

import streamlit as st

from pages.parts.practice.own import INVENTED, own
from pages.shared import state, widgets
from pages.shared.downloads import download
from treestep.base.errors import TreestepError
from treestep.base.wording import counted
from treestep.export import gift, worksheet
from treestep.teach.practice import sources
from treestep.teach.practice.exercise import Skill
from treestep.teach.practice.sources import Variant
from treestep.trees.tree import Tree

_OWN = "Samples of my table"
_AT_ONCE = 4  # variants


def show() -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        source, skills, count, seed = _choices()
        try:
            first, _ = _variants("homework preview", source, skills, 1, seed)
            right.html(
                '<div class="ts-preview" tabindex="0" role="region" aria-label="Variant 1">'
                f"{worksheet.preview(first)}</div>"
            )
            _offer(source, skills, count, seed)
        except TreestepError as error:
            widgets.text(str(error), "refusal")


def _offer(source: Tree | str, skills: list[Skill], count: int, seed: int) -> None:
    """Many variants take seconds, so they wait for a press, and Stop can abandon them."""
    ready = state.is_cached("homework", (source, skills, count, seed))
    slot = st.empty()
    if ready or count <= _AT_ONCE or slot.button(f"Make {count} variants", type="primary"):
        made, left_out = _variants("homework", source, skills, count, seed)
        with slot.container():
            _downloads(made, left_out, seed, of_table=not isinstance(source, str))


def _choices() -> tuple[Tree | str, list[Skill], int, int]:
    chosen = own().homework
    name = widgets.field(st.selectbox, "From", chosen, "source", options=[*INVENTED, _OWN])
    pills = partial(st.pills, options=list(Skill), selection_mode="multi", wrap=True)
    skills = widgets.field(pills, "One question on each of", chosen, "skills")
    with st.container(horizontal=True):
        most = sources.MOST_VARIANTS
        count = widgets.field(
            st.number_input, "Variants", chosen, "count", min_value=1, max_value=most
        )
        seed = widgets.field(
            st.number_input, "Seed", chosen, "seed", min_value=0, max_value=999_999
        )
    return INVENTED.get(name) or state.current().tree, skills, count, seed


def _variants(
    name: str, source: Tree | str, skills: list[Skill], count: int, seed: int
) -> tuple[list[Variant], list[str]]:
    """With the reason for each skill that is left out."""

    def make() -> tuple[list[Variant], list[str]]:
        reasons: list[str] = []
        with state.progress("Making the variants") as report:
            return sources.variants(source, skills, count, seed, report, reasons.append), reasons

    return state.cached(name, (source, skills, count, seed), make)


def _downloads(made: list[Variant], left_out: list[str], seed: int, of_table: bool) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        download("Worksheet", f"worksheet-{seed}.html", lambda: worksheet.to_worksheet(made, seed))
        download("Worked key", f"key-{seed}.html", lambda: worksheet.to_key(made, seed))
        download("Moodle GIFT", f"questions-{seed}.gift.txt", lambda: gift.to_gift(made, seed))
    notes = ["Open the worksheet and print it: each variant has its own sheets, also two-sided."]
    notes.append("The same seed gives the same questions.")
    notes += ["The files contain rows of your table."] * of_table
    if repeats := sources.repeats(made):
        notes.append(f"Among the variants, {counted(repeats, 'question')} came up before.")
    widgets.text(" ".join(notes), "small")
    for reason in left_out:
        widgets.text(f"Left out: {reason}", "small")
