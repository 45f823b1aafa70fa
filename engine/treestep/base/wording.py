"""How numbers and names are written, the same on every page and in every picture."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING
from unicodedata import bidirectional

if TYPE_CHECKING:
    import numpy as np

_MARK = "\N{LEFT-TO-RIGHT MARK}"
_SHOWN = 5
_LONGEST = 60
_MOST_TERMS = 7


def number(x: float, decimals: int = 3, more: int = 0) -> str:
    """An impurity, a gain or a mean, with `more` digits than usual. Only zero shows as zero."""
    if x == 0 or 10 ** (1 - decimals) <= abs(x) < 1e3:
        return f"{x:z.{decimals + more}f}"
    if 1e3 <= abs(x) < 1e15:
        return f"{x:,.{1 + more}f}"
    return f"{x:.{decimals - 1 + (abs(x) > 1) + more}g}"


def apart(*values: float) -> list[str]:
    """As `number`, with enough digits for different values to look different."""
    for more in range(11):
        shown = [number(x, more=more) for x in values]
        if len(set(shown)) == len({f"{x:.11e}" for x in values}):
            return shown
    return [number(x) for x in values]


def count(n: float) -> str:
    """A number of rows, which weights can make fractional."""
    return f"{n:,.0f}" if (n == round(n) or n >= 1e3) and n < 1e15 else f"{n:.4g}"


def counted(n: float, noun: str, plural: str | None = None) -> str:
    return f"{count(n)} {noun if n == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """Only all rows show as 100%, and only none as 0%."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def series(terms: list[str], sign: str) -> str:
    """Terms with a sign between them. A long sum loses its middle."""
    if len(terms) > _MOST_TERMS:
        terms = [*terms[: _MOST_TERMS - 2], "…", terms[-1]]
    return sign.join(terms)


def isolated(text: str) -> str:
    """Users' text between left-to-right marks, if it could turn a −14.5 beside it into 14.5−."""
    if text.lstrip("≤").isascii() or not any(bidirectional(c) in ("R", "AL") for c in text):
        return text
    return f"{_MARK}{text.strip(_MARK)}{_MARK}"


def clipped(text: str, width: int) -> str:
    """One line of at most `width` characters."""
    if not (text := text[: width + 1]).isprintable():
        text = "".join(c if c.isprintable() or c == _MARK else " " for c in text)
    return isolated(text if len(text) <= width else text[: width - 1] + "…")


def quoted(value: object) -> str:
    text = " ".join(str(value).split())
    return f"“{isolated(text if len(text) <= _LONGEST else text[:_LONGEST] + '…')}”"


def listed(items: Sequence[object] | np.ndarray, last: str = "and", total: int = 0) -> str:
    """The first few items, as in "a, b and c" or "a, b, c, d, e and 7 more"."""
    words = [str(item) for item in items[:_SHOWN]]
    if (more := max(total, len(items)) - len(words)) > 0:
        words.append(f"{more:,} more")
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def numbered(noun: str, numbers: Sequence[int] | np.ndarray) -> str:
    """As in "row 3" or "rows 3 and 7"."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {listed(numbers)}"
