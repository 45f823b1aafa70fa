"""Step 3, as C4.5 takes it: each column's best candidate goes on to a final.

Gain favours a question with many branches. So C4.5 divides it by the question's split information,
the entropy of the branches' sizes. Outlook deals 14 days into 5, 4 and 5, which is 1.577 bits, and
gains 0.247: its gain ratio is 0.156. The ratio in turn favours a question that peels off a few rows
and gains next to nothing, so only finalists with at least the average gain may win.

As in `search`, each line works on many candidates at once.
"""

from typing import Any, NamedTuple

import numpy as np

from treestep.base.arrays import Bools, Floats, Ints
from treestep.trees.arrays.cuts import Cuts
from treestep.trees.arrays.level import Level, Sums
from treestep.trees.criterion import TIE, entropy
from treestep.trees.settings import Settings

MOST_DEMANDED = 25  # rows on each side of a threshold
NEARLY = 0.001  # a gain may fall short of the average by this much


def least_side(settings: Settings, rows: Any, n_classes: int) -> Any:
    """The rows that a threshold must leave on each side: a tenth of an average class, or so."""
    tenth = 0.1 * rows / max(n_classes, 1)
    return np.maximum(np.minimum(tenth, MOST_DEMANDED), settings.min_cases)


def too_few_cases(level: Level, cuts: Cuts, children: list[Sums]) -> Bools:
    """Under `min_cases`, two branches need that many rows; those of a number may need more."""
    data, scale = level.data, level.scale.take(cuts.node)
    rows = sum(child.n for child in children) / scale
    least = least_side(level.settings, rows, len(data.classes))
    least = np.where(data.widths.take(cuts.column), level.settings.min_cases, least)
    least *= scale * (1 - 1e-9)
    return np.less(sum((child.n >= least).astype(np.int32) for child in children), 2)


def split_information(sizes: Floats) -> Floats:
    """−Σ s log₂ s, where s is a branch's share of the rows. Branches lie along the first axis."""
    return entropy(sizes, sizes.sum(axis=0))


def penalty(n_cuts: Any, rows: Any) -> Any:
    """A number got to try many thresholds, and pays the bits that it takes to name one of them."""
    return np.log2(np.maximum(n_cuts, 1)) / rows


class Final(NamedTuple):
    """An entry for each finalist."""

    drops_out: Bools  # its penalty leaves it no gain
    average: Floats  # the gain of those at its node that are still in, less their penalties
    passed_over: Bools  # its gain is below that
    merit: Floats  # its gain less its penalty; by gain ratio, ÷ its split information


def final(
    settings: Settings, node: Ints, gain: Floats, n_cuts: Ints, rows: Floats, information: Floats
) -> Final:
    """`n_cuts` is 0 for a column that pays no penalty, and `rows` are those of its node."""
    gain = gain - penalty(n_cuts, rows)
    drops_out = (n_cuts > 0) & (gain <= TIE)
    still_in = np.bincount(node, ~drops_out)
    average = (np.bincount(node, gain * ~drops_out) / np.maximum(still_in, 1)).take(node)
    if not settings.measure.by_ratio:
        return Final(drops_out, average, np.zeros_like(drops_out), gain)
    return Final(drops_out, average, is_below(gain, average), gain_ratio(gain, information))


def is_below(gain: Any, average: Any) -> Any:
    return gain < average - NEARLY


def gain_ratio(gain: Any, information: Any) -> Any:
    """A gain that is only rounding must not be magnified by a tiny split information."""
    return np.where(np.abs(gain) > TIE, gain, 0) / np.maximum(information, TIE)
