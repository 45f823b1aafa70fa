"""How the file was read, with a control for each guess."""

from collections.abc import Callable, Collection, Sequence
from html import escape
from typing import Any

import streamlit as st

from pages.shared import state, widgets
from treestep.session.sources import Source
from treestep.tables import ENCODINGS, SEPARATORS, Reading, Table
from treestep.tables.doubts import doubts as doubts_of

MOST_NOTES = 200
_HEADERS = {0: "None"} | {row: str(row) for row in range(1, 101)}
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": ("Sheet", {place: f"Number {place}" for place in range(1, 21)}),
    "encoding": ("Encoding", {name: name for name in ENCODINGS}),
    "separator": ("Separator", {mark: name.capitalize() for mark, name in SEPARATORS.items()}),
    "header": ("Header row", _HEADERS),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "day_first": ("Dates", {True: "Day first", False: "Month first"}),
}
_SPELLINGS = {None: "Except in short codes", True: "Always", False: "Never"}


def notes(said: Sequence[str]) -> None:
    if said:
        more = [f"And {len(said) - MOST_NOTES:,} more."] if len(said) > MOST_NOTES else []
        items = "".join(f"<li>{escape(note)}</li>" for note in (*said[:MOST_NOTES], *more))
        st.html(f'<ul class="ts-notes" tabindex="0" aria-label="Notes">{items}</ul>')


def doubts(source: Source, table: Table, read: Callable[[Source], None]) -> None:
    """What nothing in the file decides, with a button for the other reading."""
    for doubt in doubts_of(table):
        with st.container(key=f"doubt-{doubt.option}", border=True, gap="xxsmall"):
            widgets.text(doubt.said)
            other = source.with_option(doubt.option, doubt.value)
            st.button(f"Read it as {doubt.other}", on_click=read, args=(other,))


def controls(
    source: Source,
    overrides: Collection[str],
    reading: Reading | None,
    read: Callable[[Source], None],
) -> None:
    """A control for each of these options. A file that was refused has no `reading`."""
    if not overrides:
        return
    prefix = f"{state.visit().page.lower()}-{'read' if reading else 'retry'}"

    def control(widget: Any, label: str, name: str, value: Any, parse: Any, **options: Any) -> None:
        def change(new: Any) -> None:
            read(source.with_option(name, parse(new)))

        widgets.bound(widget, label, value, change, key=f"{prefix}-{name}", **options)

    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    for name, (label, words) in _CHOICES.items():
        value = getattr(source.options, name)
        value = getattr(reading, name, None) if value is None else value
        if name not in overrides or (name == "day_first" and reading and value is None):
            continue
        if name == "sheet" and reading and reading.sheets:
            words, value = {sheet: sheet for sheet in reading.sheets}, reading.sheet
        if value is not None and value not in words:
            words = words | {value: str(value)}
        control(
            row.selectbox,
            label,
            name,
            value,
            (lambda row: False if row == 0 else row) if name == "header" else (lambda new: new),
            options=words,
            format_func=words.get,
            accept_new_options=name in ("encoding", "separator"),
            placeholder="Guess",
            width=170 if name == "sheet" else 132,
        )
    if not {"missing", "merge_spellings", "keep_rows"}.intersection(overrides):
        return
    more = row.popover("More", key=f"{prefix}-more", on_change="rerun")
    if not more.open:  # closed, its controls would report their old values after an Undo
        return
    missing = source.missing_words
    if "missing" in overrides:
        control(
            more.multiselect,
            "Words that mean missing",
            "missing",
            missing,
            lambda words: words or None,
            options=dict.fromkeys([*missing, "?", "NA", "N/A", "-1", "-999"]),
            accept_new_options=True,
            select_all=False,
            placeholder="The usual ones, or type yours",
            help="Your words replace the usual ones. A blank cell is always missing.",
        )
    if "merge_spellings" in overrides:
        control(
            more.radio,
            "Merge spellings such as Yes and yes",
            "merge_spellings",
            _SPELLINGS[source.options.merge_spellings],
            {word: value for value, word in _SPELLINGS.items()}.get,
            options=_SPELLINGS.values(),
        )
    if "keep_rows" in overrides:
        label = "Keep rows that look like totals, units or footnotes"
        control(more.checkbox, label, "keep_rows", source.options.keep_rows, bool)
