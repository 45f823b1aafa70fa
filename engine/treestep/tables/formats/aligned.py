"""Tables as R and pandas print them, where only position tells a gap from a space in a value."""

import re
from itertools import pairwise

import numpy as np

from treestep.tables.options import WIDE_GAP

_LARGEST = 2**22  # nobody prints more


def widen_gaps(data: bytes) -> bytes | None:
    """Right-aligned columns with a wide gap between cells, or None for any other text."""
    if len(data) > _LARGEST or b"\t" in data or b'"' in data:
        return None
    lines = data.decode().replace("\r", "").split("\n")
    filled = [line for line in lines if line.strip()]
    if len(filled) < 2 or len(set(map(len, filled))) > 1:
        return None
    ink = np.array(filled).view(np.uint32).reshape(len(filled), -1) != ord(" ")
    gutter_follows = ~np.append(ink.any(axis=0)[1:], False)
    # A column ends before a gutter, where its name and its values end together.
    ends = np.flatnonzero(gutter_follows & ink[0] & ink[1:].any(axis=0)) + 1
    if not len(ends) or ends[-1] < len(filled[0].rstrip()):
        return None
    # Row names have no name above them, and end at the last gutter before the first name.
    indent = int(ink[0].argmax())
    row_names = np.flatnonzero((gutter_follows & ink.any(axis=0))[:indent])[-1:] + 1
    spans = list(pairwise([0, *row_names, *ends]))
    if len(spans) < 2 or any(WIDE_GAP in filled[0][start:end].strip() for start, end in spans):
        return None

    def widened(line: str) -> str:
        cells = (re.sub(r"\s+", " ", line[start:end].strip()) for start, end in spans)
        return WIDE_GAP.join(cell or '""' for cell in cells) if line.strip() else ""

    return "\n".join(map(widened, lines)).encode()
