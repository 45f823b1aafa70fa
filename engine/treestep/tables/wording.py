"""Pieces of the sentences in notes and refusals."""

from collections.abc import Sequence

import numpy as np

_SHOWN = 5
_LONGEST = 60


def quoted(value: object) -> str:
    text = " ".join(str(value).split())
    return f"“{text if len(text) <= _LONGEST else text[:_LONGEST] + '…'}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object] | np.ndarray, last: str = "and", total: int = 0) -> str:
    """The first few items, as in "a, b and c" or "a, b, c, d, e and 7 more"."""
    words = [str(item) for item in items[:_SHOWN]]
    if (more := max(total, len(items)) - len(words)) > 0:
        words.append(f"{more:,} more")
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def numbered(noun: str, numbers: Sequence[int] | np.ndarray) -> str:
    """As in "row 3" or "rows 3 and 7"."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {listed(numbers)}"
