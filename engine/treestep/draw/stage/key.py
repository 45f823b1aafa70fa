"""The marks of a scene, and a group of rows in their terms.

A mark is a colour and a shape: a class's, or one of the shades of a numeric target.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treestep.base.arrays import Ints
from treestep.base.wording import clipped, count, counted, number
from treestep.draw import palette
from treestep.draw.diagram import sklearn_lines
from treestep.draw.marks import SHADES
from treestep.explain import phrases
from treestep.trees.summary import Summary
from treestep.trees.tree import Tree

Plain = dict[str, Any]

OTHERS = -1  # the mark of the classes that a bar has no room for
_MOST_IN_BAR = 8


class Key:
    def __init__(self, tree: Tree, sklearn: bool = False) -> None:
        """With `sklearn`, a group also has the lines that that library writes."""
        self.tree, self.data, self.sklearn = tree, tree.data, sklearn
        self._prefix = clipped(phrases.leaf_prefix(tree), 42)
        self.labels = [clipped(label, 60) for label in tree.data.labels]

    def marks(self) -> list[Plain]:
        if self.data.regression:
            shades = (palette.shade(step / (SHADES - 1)) for step in range(SHADES))
            return [{"colour": shade, "shape": "circle", "label": ""} for shade in shades]
        return [
            {"colour": palette.colour(i), "shape": palette.marker(i), "label": label}
            for i, label in enumerate(self.labels)
        ]

    def mark(self, y: ArrayLike) -> Ints:
        """Of targets or predictions, as the tree holds them."""
        if not self.data.regression:
            return np.asarray(y, dtype=int)
        low, high = self.data.target_range
        return np.rint((np.asarray(y) - low) / (high - low or 1) * (SHADES - 1)).astype(int)

    def groups(self, groups: Sequence[Summary], speakers: Sequence[Summary]) -> list[Plain]:
        """Each as a leaf would show it. It predicts by its speaker: itself, unless it is empty."""
        if not groups:
            return []
        values = np.array([speaker.value for speaker in speakers])
        marks = self.mark(values[:, 0] if self.data.regression else self.data.majority(values))
        return list(map(self._group, groups, speakers, marks.tolist()))

    def _group(self, group: Summary, speaker: Summary, mark: int) -> Plain:
        if self.data.regression:
            says, bar = phrases.mean(self.tree, speaker), [(mark, 1.0)] * bool(group.n_rows)
        else:
            says, bar = self.labels[mark], [(i, round(n / group.n, 3)) for i, n in largest(group)]
        plain: Plain = {
            "mark": mark,
            "title": [self._prefix, says] if self._prefix else [says],
            "bar": bar,
            "size": counted(group.n, phrases.row(self.tree)),
            "impurity": f"{self.tree.settings.measure.name} {number(group.impurity)}",
            "brief": says if self.data.regression else count(group.n),
        }
        if self.sklearn:
            plain["lines"] = [clipped(line, 60) for line in sklearn_lines(self.tree, group, says)]
        return plain


def largest(group: Summary, most: int = _MOST_IN_BAR) -> list[tuple[int, float]]:
    """The marks and counts of its classes, in their order. The smallest of many are `OTHERS`."""
    present = [(i, n) for i, n in enumerate(group.value) if n]
    if len(present) <= most:
        return present
    present.sort(key=lambda pair: -pair[1])
    return [*sorted(present[: most - 1]), (OTHERS, sum(n for _, n in present[most - 1 :]))]
