"""The tree's picture as a file. A tree past a format's limit is folded, as it is on the page."""

import math
import re

from treestep.base.wording import listed
from treestep.draw import diagram
from treestep.trees.tree import Tree

MOST_NODES = {"PNG": 255, "SVG": 1023, "DOT": 16_383}
MOST_PIXELS, LONGEST_SIDE = 24_000_000, 16_000
_SHARP, _LEGIBLE = 192, 60  # dots an inch


def to_dot(tree: Tree, selected: str | None = None, sklearn: bool = False) -> str:
    return diagram.to_dot(tree, selected, most_nodes=MOST_NODES["DOT"], sklearn=sklearn)


def to_svg(tree: Tree, selected: str | None = None, sklearn: bool = False) -> str:
    dot = diagram.to_dot(tree, selected, most_nodes=MOST_NODES["SVG"], sklearn=sklearn)
    return diagram.to_svg(dot)


def to_png(tree: Tree, selected: str | None = None, sklearn: bool = False) -> bytes:
    """Folded further where the text would otherwise be too small to read."""
    most = MOST_NODES["PNG"]
    while True:
        dot = diagram.to_dot(tree, selected, most_nodes=most, sklearn=sklearn)
        if (dpi := _finest_dpi(dot)) >= _LEGIBLE or not most:
            return diagram.render(dot, "png", dpi)
        most //= 2


def folding(tree: Tree) -> str:
    """A sentence on the formats that cannot hold this tree whole, if there are any."""
    size = tree.node().n_nodes
    limits = [f"{name} past {most:,}" for name, most in MOST_NODES.items() if size > most]
    if not limits:
        return ""
    return f"This tree has {size:,} nodes. Its lower branches are folded in {listed(limits)} nodes."


def _finest_dpi(dot: str) -> int:
    width, height = (
        int(points) / 72 for points in re.findall(r'"(\d+)pt"', diagram.to_svg(dot))[:2]
    )
    by_area = math.sqrt(MOST_PIXELS / (width * height))
    return int(min(_SHARP, by_area, LONGEST_SIDE / max(width, height)))
