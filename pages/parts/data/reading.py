"""How the file was read, with a control for each guess."""

from collections.abc import Callable
from html import escape
from typing import Any

import streamlit as st

from pages.parts.data import actions
from pages.parts.data.own import own
from pages.shared import widgets
from treestep.base.wording import quoted
from treestep.session.sources import Source
from treestep.tables import ENCODINGS, SEPARATORS, Reading, Table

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


def show(table: Table) -> None:
    def reread(new: Source) -> None:
        actions.reread(new, f"Read {quoted(new.name)} again.")

    _controls(actions.source(), table.reading, reread)
    if notes := table.origin.notes:
        more = [f"And {len(notes) - MOST_NOTES:,} more."] if len(notes) > MOST_NOTES else []
        items = "".join(f"<li>{escape(note)}</li>" for note in (*notes[:MOST_NOTES], *more))
        st.html(f'<ul class="ts-notes" tabindex="0" aria-label="Notes">{items}</ul>')


def rescue() -> None:
    """The same controls for a file that was refused, if any of them could help."""
    source = own().refused
    if source is None or not source.overrides(None):
        return
    with st.container(border=True, key="data-rescue"):
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.text(f"Try {quoted(source.name)} with other settings", "heading")
            st.button("Give up on it", on_click=actions.forget_refused, type="tertiary")
        _controls(source, None, actions.open_source)


def _controls(source: Source, reading: Reading | None, read: Callable[[Source], None]) -> None:
    overrides = source.overrides(reading)
    if not overrides:
        return

    def control(widget: Any, label: str, name: str, value: Any, parse: Any, **options: Any) -> None:
        change = actions.queued(lambda new: read(source.with_option(name, parse(new))))
        key = f"data-{'read' if reading else 'retry'}-{name}"
        widgets.bound(widget, label, value, change, key=key, **options)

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
    missing = list(source.options.missing or ())
    more = row.popover("More", key=f"data-more-{bool(reading)}", on_change="rerun")
    if not more.open:  # closed, its controls would report their old values after an Undo
        return
    with more:
        control(
            st.multiselect,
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
                st.radio,
                "Merge spellings such as Yes and yes",
                "merge_spellings",
                _SPELLINGS[source.options.merge_spellings],
                {word: value for value, word in _SPELLINGS.items()}.get,
                options=_SPELLINGS.values(),
            )
            label = "Keep rows that look like totals, units or footnotes"
            control(st.checkbox, label, "keep_rows", source.options.keep_rows, bool)
