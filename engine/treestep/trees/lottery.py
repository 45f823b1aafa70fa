"""What makes a forest random: each node may ask about only a few columns, drawn for it alone."""

from dataclasses import dataclass

import numpy as np

from treestep.base.arrays import Bools
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level
from treestep.trees.criterion import TIE


@dataclass(frozen=True)
class Lottery:
    """A node draws `n_columns`. If none of them gains anything, it draws on until one does."""

    n_columns: int
    random: np.random.RandomState

    def admits(self, level: Level, best: Cuts) -> Bools:
        """Which of these candidates, each the best of its column at its node, were drawn."""
        shape = level.size, len(level.data.features)
        turn = self.random.random_sample(shape).argsort()[best.node, best.column]
        helps = best.gain > TIE
        first_to_help = np.full(level.size, shape[1])
        np.minimum.at(first_to_help, best.node[helps], turn[helps])
        return (turn < self.n_columns) | (turn <= first_to_help[best.node])
