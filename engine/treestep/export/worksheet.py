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

_STYLE = """
@page { margin: 13mm; }
body { font: 10pt/1.35 system-ui, sans-serif; color: #000; background: #fff;
  max-width: 52em; margin: 0 auto; padding: 0 1em; overflow-wrap: anywhere; }
section + section { break-before: page; }
header { border-bottom: 1.5px solid; }
h1 { font-size: 1.35em; margin: 0.6em 0 0.2em; }
h2 { font-size: 1.05em; margin: 0 0 0.2em; }
p, ol, ul { margin: 0.35em 0; }
article { break-inside: avoid; padding: 0.5em 0; border-bottom: 1px solid #bbb; }
.sides { display: flex; flex-wrap: wrap; gap: 0 2em; }
.sides > * { flex: 1 1 18em; }
.sides > .ts-given { flex-grow: 3; font-size: 0.95em; }
.ts-given p { margin: 0.2em 0; line-height: 1.25; }
h2 small { float: right; font-weight: normal; }
.ts-grid { overflow: visible; font-size: 0.95em; }
.ts-grid :is(th, td) { padding-block: 0; line-height: 1.2; }
.answer { margin-top: 5em; }
"""
_LINE = "_" * 28


def to_worksheet(variants: list[Variant], seed: int) -> str:
    """Each variant starts a page. It holds no answers."""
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
        f"<section><header><h1>{title}, variant {v} (seed {seed})</h1><p>{note}</p></header>\n"
        f"{_articles(variant, body, v)}</section>\n"
        for v, variant in enumerate(variants, 1)
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{pictures}{givens.STYLE}{_STYLE}</style></head>\n"
        f"<body>\n{sections}</body></html>\n"
    )


def _question(exercise: Exercise) -> str:
    options = ""
    if isinstance(exercise.key, ChoiceKey):
        items = "".join(f"<li>{givens.safe(o.text)}</li>" for o in exercise.key.options)
        options = f'<ol type="A">{items}</ol>'
    return (
        f'<div class="sides">{givens.setting(exercise)}<div><p><b>{escape(exercise.ask)}</b></p>'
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
