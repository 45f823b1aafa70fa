"""Variants of a set of questions as a printable HTML worksheet, and their worked key."""

from collections.abc import Callable
from html import escape
from pathlib import Path

import treestep.draw
from treestep.base.wording import number
from treestep.teach.practice import givens
from treestep.teach.practice.exercise import ChoiceKey, Exercise, ListKey, NumberKey
from treestep.teach.practice.mistakes import Mistake
from treestep.teach.practice.sources import Variant

_STYLE, _SCRIPT = (
    Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js")
)
_LINE = "_" * 28
_NO_SCRIPT = (
    "<noscript>Scripts are off, so print one-sided, or variants may share a sheet.</noscript>"
)


def to_worksheet(variants: list[Variant], seed: int) -> str:
    """Each variant has sheets of its own, also when printed two-sided. It holds no answers."""
    note = f"Name: {_LINE}   Show your working, and keep three decimals."
    return _document("Decision trees", variants, seed, note, _question)


def to_key(variants: list[Variant], seed: int) -> str:
    note = "Answers that differ only by rounding are right."
    return _document("Decision trees: worked key", variants, seed, note, _worked)


def preview(variants: list[Variant]) -> str:
    """The first variant's questions, for a page that has its own styles."""
    return _articles(variants[0], _question, 1)


def _articles(variant: Variant, body: Callable[[Exercise], str], v: int) -> str:
    """Each names its variant, as printed pages get mixed up."""
    return "".join(
        f"<article><h2>{i}. {exercise.skill} <small>variant {v}</small></h2>"
        f"{body(exercise)}</article>\n"
        for i, exercise in enumerate(variant, 1)
    )


def _document(
    title: str, variants: list[Variant], seed: int, note: str, body: Callable[[Exercise], str]
) -> str:
    pictures = Path(treestep.draw.__file__).with_name("pictures.css").read_text(encoding="utf-8")
    sections = "".join(
        f'<section data-spare="Variant {v}: this side has no questions.">'
        f"<header><h1>{title}, variant {v} (seed {seed})</h1><p>{note}</p></header>\n"
        f"{_articles(variant, body, v)}</section>\n"
        for v, variant in enumerate(variants, 1)
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=720">'
        f"<title>{title}</title><style>{pictures}{givens.STYLE}{_STYLE}</style></head>\n"
        f'<body>\n{_NO_SCRIPT}\n{sections}<script type="module">{_SCRIPT}</script></body></html>\n'
    )


def _question(exercise: Exercise) -> str:
    options = ""
    if isinstance(exercise.key, ChoiceKey):
        items = "".join(f"<li>{givens.safe(o.text)}</li>" for o in exercise.key.options)
        options = f'<ol type="A">{items}</ol>'
    return (
        f'<div class="halves">{givens.setting(exercise)}<div><p><b>{escape(exercise.ask)}</b></p>'
        f'{options}<p class="answer">Answer: {_LINE}</p></div></div>'
    )


def _worked(exercise: Exercise) -> str:
    slips = "".join(
        f"<li>{givens.safe(answer)}, if you {mistake.did}</li>"
        for mistake, answer in _wrong_answers(exercise)
    )
    return (
        f"{givens.paragraph(exercise.ask)}<p><b>Answer: {escape(str(exercise.key))}</b></p>"
        + exercise.solution
        + (f"<p>Wrong answers to expect:</p><ul>{slips}</ul>" if slips else "")
    )


def _wrong_answers(exercise: Exercise) -> list[tuple[Mistake, str]]:
    key = exercise.key
    if isinstance(key, NumberKey):
        shown = [(m, f"{r.value:g}" if key.whole else number(r.value)) for m, r in key.slips]
        return [(mistake, answer) for mistake, answer in shown if answer != str(key)]
    options = (key.as_choice() if isinstance(key, ListKey) else key).options
    return [(m, o.text) for o in options if not o.right for m in o.mistakes]
