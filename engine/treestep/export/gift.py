"""Variants of a set of questions in GIFT, the text format that Moodle imports."""

import re
from html import escape

from treestep.teach.answers import last_place
from treestep.teach.judge import Result
from treestep.teach.practice import givens
from treestep.teach.practice.exercise import ChoiceKey, Exercise, ListKey, NumberKey
from treestep.teach.practice.mistakes import diagnosis
from treestep.teach.practice.sources import Variant


def to_gift(variants: list[Variant], seed: int) -> str:
    """Each skill is a category, so that a quiz can draw one of its variants at random."""
    blocks = []
    for same_skill in zip(*variants, strict=True):
        skill = same_skill[0].skill
        blocks.append(f"$CATEGORY: Treestep seed {seed}/{skill}")
        blocks += [_question(f"{skill}, variant {i}", e) for i, e in enumerate(same_skill, 1)]
    return "\n\n".join(blocks) + "\n"


def escaped(html: str) -> str:
    """On one line, as a blank line would end the question."""
    return re.sub(r"[~=#{}:\\]", r"\\\g<0>", re.sub(r"[\r\n]+", " ", html))


def _question(title: str, exercise: Exercise) -> str:
    key, ask = exercise.key, exercise.ask
    if isinstance(key, NumberKey):
        ask += " Give at least three significant digits." * (not key.whole)
        opening, answers = "#", _numerical(key, exercise.hint)
    else:
        choice = key.as_choice() if isinstance(key, ListKey) else key
        opening, answers = "", _multiple_choice(choice, exercise.hint)
    text = escaped(givens.setting(exercise) + givens.paragraph(ask))
    lines = [f"::{title}::[html]{text}{{{opening}", *answers, f"####{escaped(exercise.solution)}"]
    return "\n".join([*lines, "}"])


def _numerical(key: NumberKey, hint: str) -> list[str]:
    """Moodle takes the first answer that fits. The right ones lead, and end short of slips."""
    value = key.right.value
    finest = 0.0 if key.whole or not value else last_place(value) / 2
    slips = [(m, r) for m, r in key.slips if abs(r.value - value) > finest / 5]
    low, high = (value, value) if key.whole else key.right.span
    for _, slip in slips:
        halfway = (value + slip.value) / 2
        low, high = (max(low, halfway), high) if halfway < value else (low, min(high, halfway))
    # Moodle shows the first as the correct answer; the second allows for rounding on the way.
    tolerance = min(finest, value - low, high - value)
    lines = [f"={value:.10g}:{tolerance:.3g}#Right."]
    lines += [f"={_between(low, high)}#Right."] * (high - low > 2.01 * tolerance)
    for _, slip in slips:
        alike = dict.fromkeys(m for m, other in slips if _overlap(slip, other))
        span = (slip.value, slip.value) if key.whole else slip.span
        lines.append(f"=%0%{_between(*span)}#{_words(diagnosis(list(alike)))}")
    return [*dict.fromkeys(lines), f"~#{_words(hint)}"]


def _multiple_choice(key: ChoiceKey, hint: str) -> list[str]:
    """One "=" makes it a single choice. An answer that ties with that one gets full marks too."""
    lines, first = [], next(option for option in key.options if option.right)
    for option in key.options:
        if option.right:
            mark, feedback = "=" if option is first else "~%100%", f"Right. {option.remark}"
        elif option.mistakes:
            mark, feedback = "~", diagnosis(list(option.mistakes))
        else:
            mark, feedback = "~", option.remark or hint
        # The tag keeps a label that starts with % or [ from being read as a weight or a format.
        text = escaped(f"<span>{givens.safe(option.text)}</span>")
        lines.append(f"{mark}{text}#{_words(feedback.strip())}")
    return lines


def _overlap(a: Result, b: Result) -> bool:
    return a.span[0] <= b.span[1] and b.span[0] <= a.span[1]


def _between(low: float, high: float) -> str:
    return f"{(low + high) / 2:.10g}:{(high - low) / 2:.10g}"


def _words(text: str) -> str:
    return escaped(escape(text, quote=False))
