"""One colour and one marker a class, the same in every picture."""

from itertools import pairwise

# Okabe and Ito's colour-blind-safe set first, then tones from Paul Tol's sets that show on both
# white and near-black. There are 19 colours and 8 markers, so no two of 100 classes share both.
_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#8C8C8C"),
    *("#AA4499", "#44AA99", "#CC6677", "#7766CC", "#117733", "#CCBB44", "#A0522D", "#EE3377"),
    *("#6699CC", "#77AA33", "#BB8866"),
)
_MARKERS = (
    *(("circle", "●"), ("triangle-up", "▲"), ("square", "■"), ("diamond", "◆")),
    *(("triangle-down", "▼"), ("star", "★"), ("cross", "✚"), ("x", "✖")),
)

# For a numeric target, from low to high: blue, through grey, to orange.
SCALE = ("#0072B2", "#5E9CBF", "#A8A8A8", "#DBA552", "#D55E00")
ACCENT = "#C2366F"  # the selected node, the proposed cut, a row's path
MUTED = "#808080"  # lines that must show on white and on near-black


def colour(place: int) -> str:
    """For the class at this place in `tree.classes`."""
    return _COLOURS[place % len(_COLOURS)]


def marker(place: int) -> str:
    """Plotly's name for the class's marker."""
    return _MARKERS[place % len(_MARKERS)][0]


def glyph(place: int) -> str:
    """The class's marker as a character."""
    return _MARKERS[place % len(_MARKERS)][1]


def shade(share: float) -> str:
    """The colour of `SCALE` at a share of the way from the lowest target to the highest."""
    at = min(max(share, 0), 1) * (len(SCALE) - 1)
    step = min(int(at), len(SCALE) - 2)
    low, high = (bytes.fromhex(end[1:]) for end in list(pairwise(SCALE))[step])
    mixed = (round(a + (b - a) * (at - step)) for a, b in zip(low, high, strict=True))
    return f"#{bytes(mixed).hex()}"


def glyph_html(place: int) -> str:
    return f'<span aria-hidden="true" style="color:{colour(place)}">{glyph(place)}</span>'
