"""The exact regions of many trees together: their rectangles, laid over one another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treestep.base.arrays import Floats, Ints
from treestep.base.progress import Progress, counting
from treestep.trees.regions import Region, Span
from treestep.trees.tree import Tree

AGREEMENT = (0.0, 0.7, 0.9)  # the winning class's share of the votes, in bands from these up

Run = tuple[int, int, float, int]  # rows of the grid from and to, prediction, band


class Patch(NamedTuple):
    """A rectangle throughout which the trees together predict the same."""

    x: Span
    y: Span
    prediction: float  # a class's place, or a number
    agreement: int  # a place in `AGREEMENT`; 0 for a number


def overlay(
    trees: Sequence[Tree],
    leaves: Sequence[Sequence[Region]],
    shades: int | None = None,
    finest: Sequence[Floats] | None = None,
    progress: Progress | None = None,
) -> list[Patch]:
    """Sweep across the grid that all the trees' cuts make, and join cells that are alike.

    `leaves` holds each tree's rectangles. With `shades`, a mean is rounded to one of that many
    even steps over the target's range, as a picture colours it. `finest` holds some lines for each
    axis: where there are more cuts than lines, each cut moves to the nearest line.
    """
    data = trees[0].data
    boxes = np.array([(*r.x, *r.y) for own in leaves for r in own])
    for i, lines in zip((0, 2), finest or (), strict=False):
        boxes[:, i : i + 2] = _snapped(boxes[:, i : i + 2], lines)
    says = np.array([r.prediction for own in leaves for r in own])
    (xs, across), (ys, up) = (np.unique(boxes[:, i : i + 2], return_inverse=True) for i in (0, 2))
    low, high = (
        min(t.data.target_range[0] for t in trees),
        max(t.data.target_range[1] for t in trees),
    )
    step = (high - low) / (shades - 1) if shades else 0

    patches, began = [], dict[Run, int]()
    strips = _strips(
        across.reshape(-1, 2),
        up.reshape(-1, 2),
        says.astype(float) - low * data.regression,
        trees[0],
    )
    for i, total in zip(counting(len(xs), progress), strips, strict=True):
        if data.regression:
            mean = total[0] / len(trees)
            prediction = low + (np.rint(mean / step) * step if step else mean)
            band = np.zeros(len(mean), dtype=int)
        else:
            prediction = data.majority(total.T)
            band = np.searchsorted(AGREEMENT, total.max(axis=0) / len(trees), side="right") - 1
        runs = _runs(prediction, band) if i + 1 < len(xs) else set()
        for run in sorted(began.keys() - runs):
            patches.append(Patch((xs[began.pop(run)], xs[i]), (ys[run[0]], ys[run[1]]), *run[2:]))
        began |= dict.fromkeys(runs - began.keys(), i)
    return patches


def _snapped(cuts: Floats, lines: Floats) -> Floats:
    if len(np.unique(cuts)) <= len(lines):
        return cuts
    return lines[np.searchsorted(lines[:-1] / 2 + lines[1:] / 2, cuts)]


def _strips(across: Ints, up: Ints, says: Floats, tree: Tree) -> Iterator[Floats]:
    """For each upright strip of the grid, [class, cell]: the votes, or the sum of the numbers."""
    regression = tree.data.regression
    changes = defaultdict(list)
    for (left, right), cells, said in zip(across.tolist(), up.tolist(), says.tolist(), strict=True):
        place, amount = (0, said) if regression else (int(said), 1)
        changes[left].append((place, slice(*cells), amount))
        changes[right].append((place, slice(*cells), -amount))
    total = np.zeros((len(tree.classes) or 1, up.max()))
    for strip in range(across.max() + 1):
        for place, cells, amount in changes[strip]:
            total[place, cells] += amount
        yield total


def _runs(prediction: Floats | Ints, band: Ints) -> set[Run]:
    differs = (prediction[1:] != prediction[:-1]) | (band[1:] != band[:-1])
    starts = np.append(0, np.flatnonzero(differs) + 1)
    spans = pairwise([*starts.tolist(), len(band)])
    alike = zip(spans, prediction[starts].tolist(), band[starts].tolist(), strict=True)
    return {(*span, predicted, agreement) for span, predicted, agreement in alike}
