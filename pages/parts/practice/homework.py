"""Variants for a class: a worksheet, its key and a Moodle file."""

import streamlit as st

from pages.parts.practice.questions import INVENTED
from pages.shared import state, widgets
from pages.shared.downloads import download
from treestep.base.errors import TreestepError
from treestep.base.wording import counted, listed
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
            first = _variants("homework preview", source, skills, 1, seed)
            right.html(
                '<div class="ts-preview" tabindex="0" role="region" aria-label="Variant 1">'
                f"{worksheet.preview(first)}</div>"
            )
            _offer(source, skills, count, seed)
        except TreestepError as error:
            widgets.text(str(error), "refusal")


def _offer(source: Tree | str, skills: list[Skill], count: int, seed: int) -> None:
    """Many variants take seconds, so they wait for a press, and Stop can abandon them."""
    ready = state.visit().kept.get("homework", (None,))[0] == (source, skills, count, seed)
    slot = st.empty()
    if ready or count <= _AT_ONCE or slot.button(f"Make {count} variants", type="primary"):
        made = _variants("homework", source, skills, count, seed)
        with slot.container():
            _downloads(made, skills, seed, own=not isinstance(source, str))


def _choices() -> tuple[Tree | str, list[Skill], int, int]:
    name = st.selectbox("From", [*INVENTED, _OWN], key="homework from", persist_state="session")
    skills = st.pills(
        "One question on each of",
        list(Skill),
        selection_mode="multi",
        default=list(Skill),
        wrap=True,
        key="homework skills",
        persist_state="session",
    )
    with st.container(horizontal=True):
        count = st.number_input(
            "Variants", 1, sources.MOST_VARIANTS, 3, key="homework count", persist_state="session"
        )
        seed = st.number_input("Seed", 0, 999_999, 1, key="homework seed", persist_state="session")
    return INVENTED.get(name) or state.current().tree, skills, count, seed


def _variants(
    name: str, source: Tree | str, skills: list[Skill], count: int, seed: int
) -> list[Variant]:
    def make() -> list[Variant]:
        with state.progress("Making the variants") as report:
            return sources.variants(source, skills, count, seed, report)

    return state.keep(name, (source, skills, count, seed), make)


def _downloads(made: list[Variant], skills: list[Skill], seed: int, own: bool) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        download("Worksheet", f"worksheet-{seed}.html", lambda: worksheet.to_worksheet(made, seed))
        download("Worked key", f"key-{seed}.html", lambda: worksheet.to_key(made, seed))
        download("Moodle GIFT", f"questions-{seed}.gift.txt", lambda: gift.to_gift(made, seed))
    notes = ["Open the worksheet and print it: each variant starts a page."]
    notes.append("The same seed gives the same questions.")
    notes += ["The files contain rows of your table."] * own
    if left_out := [s for s in skills if all(exercise.skill is not s for exercise in made[0])]:
        notes.append(f"Left out, as your table gives no such question: {listed(left_out)}.")
    if repeats := sources.repeats(made):
        notes.append(f"Among the variants, {counted(repeats, 'question')} came up before.")
    widgets.text(" ".join(notes), "small")
