"""A lesson's text: its placeholders, its claims, and its *terms* and `code` as HTML."""

import math
import operator
import re
from html import escape
from numbers import Integral
from string import Formatter
from typing import Any

from treestep.base import wording
from treestep.teach.lessons.facts import Facts
from treestep.teach.lessons.glossary import define

_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
}


class _Filler(Formatter):
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def get_value(self, key: Any, args: Any, kwargs: Any) -> Any:
        return getattr(self._facts, key)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "%":
            return wording.percent(value)
        if not format_spec and isinstance(value, Integral):
            return wording.count(int(value))
        if not format_spec and isinstance(value, float):
            return wording.number(value)
        return format(value, format_spec) if format_spec else str(value)


def fill(text: str, facts: Facts) -> str:
    return _Filler(facts).format(text.strip())


def value_of(text: str, facts: Facts) -> float | str:
    """What a lone placeholder stands for, unrounded; or else the text. A number, if it is one."""
    name = next(iter(Formatter().parse(text)))[1]
    value = _Filler(facts).get_field(name, (), {})[0] if name else text
    try:
        return float(value)
    except (TypeError, ValueError):
        return str(value)


def holds(claim: str, facts: Facts) -> bool:
    """Whether a claim such as "0 < {split.gain} < {node.impurity}" is true."""
    parts = re.split(f" ({'|'.join(_RELATIONS)}) ", claim)
    if len(parts) < 3:
        raise ValueError(f"The claim {claim!r} compares nothing.")
    values = [value_of(part, facts) for part in parts[::2]]
    return all(map(_related, values, parts[1::2], values[1:]))


def _related(a: Any, relation: str, b: Any) -> bool:
    """Numbers that are equal but for rounding are equal."""
    if isinstance(a, float) and isinstance(b, float) and math.isclose(a, b, abs_tol=1e-12):
        a = b
    return bool(_RELATIONS[relation](a, b))


def as_html(text: str) -> str:
    """A term shows its meaning when it is pointed at, tapped or reached by Tab."""
    text = re.sub(r" ([≤=]) (?=\d)", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)
    marked = re.sub(r"`(.+?)`", r"<code>\1</code>", escape(text, quote=False))
    marked = re.sub(r"\*(.+?)\*", lambda found: _term(found[1]), marked)
    return "".join(f"<p>{paragraph}</p>" for paragraph in marked.split("\n\n") if paragraph)


def _term(word: str) -> str:
    return f'<dfn tabindex="0">{word}<span role="tooltip">{escape(define(word))}</span></dfn>'
