"""Variants of a set of questions in GIFT, the text format that Moodle imports."""

import re
from decimal import Decimal
from html import escape

from treestep.teach.judge import Result, Scale, Verdict
from treestep.teach.practice import givens
from treestep.teach.practice.exercise import ChoiceKey, Exercise, ListKey, NumberKey
from treestep.teach.practice.mistakes import diagnosis
from treestep.teach.practice.sources import Variant

_DIGITS = 10  # a tolerance is widened by one in the next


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
    """Moodle takes the first answer that fits, and shows the very first as the correct one."""
    lines = [f"={_plain(Decimal(f'{key.right.value:.10g}'))}:0#Right."]
    for low, high, verdict in sorted(_stretches(key.marking), key=lambda s: not s[2].right):
        if verdict.right:
            lines.append(f"={_between(low, high)}#Right.")
        else:
            lines.append(f"=%0%{_between(low, high)}#{_words(diagnosis(list(verdict.mistakes)))}")
    return [*dict.fromkeys(lines), f"~#{_words(hint)}"]


def _stretches(scale: Scale) -> list[tuple[float, float, Verdict]]:
    """Where the judge accepts or diagnoses a number, without the gaps between its roundings."""
    found: list[tuple[float, float, Verdict]] = []
    for i, place in enumerate(scale.places[1:-1]):
        low, high, verdict = scale.edges[i // 2], scale.edges[(i + 1) // 2], scale.verdicts[place]
        if not (verdict.right or verdict.mistakes):
            continue
        if found:
            _, end, before = found[-1]
            alike = (before.right and verdict.right) or before == verdict
            if alike and low - end <= Result(end).leeway:
                low = found.pop()[0]
        found.append((low, high, verdict))
    return found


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


def _between(low: float, high: float) -> str:
    """An exact centre, and a tolerance that reaches just past both ends, as Moodle adds floats."""
    a, b = Decimal(repr(low)), Decimal(repr(high))
    spare = Decimal(a != b).scaleb(max(a, b, key=abs).adjusted() - _DIGITS)
    return f"{_plain((a + b) / 2)}:{_plain((b - a) / 2 + spare)}"


def _plain(x: Decimal) -> str:
    return format(x.normalize(), "f" if abs(x.adjusted()) < 20 else "e")


def _words(text: str) -> str:
    return escaped(escape(text, quote=False))
