"""Axis-aligned: a tree cuts only along its columns, so a slanted line takes a staircase."""

from dataclasses import dataclass, replace

import numpy as np

from treestep.base import wording
from treestep.base.arrays import Floats
from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.base.kinds import Kind
from treestep.base.progress import Progress, counting
from treestep.explain import phrases
from treestep.session.work import Recipe
from treestep.teach.experiments import variants
from treestep.trees.dataset import Dataset
from treestep.trees.features import Feature
from treestep.trees.settings import Settings, Stop
from treestep.trees.tree import Tree, grown_on_each

EXAMPLE = Recipe("blocks", size=600)
ANGLES = tuple(range(0, 91, 5))  # a quarter turn more only swaps the axes
AXES = ("across", "up")  # the features of the turned tables
MOST_ROWS = 1000

_ALIKE = 3  # columns whose spreads differ by a larger factor are taken to have different units
_EXPLAINED = 0.95  # to explain all of a numeric target takes a leaf a row, at any angle


@dataclass(frozen=True, eq=False)
class Rotation:
    angles: tuple[int, ...]  # in degrees, anticlockwise
    trees: list[Tree]  # one an angle
    standardised: bool
    notes: list[str]

    @property
    def leaves(self) -> list[int]:
        return [tree.n_leaves for tree in self.trees]

    @property
    def verdict(self) -> str:
        sizes = {
            a: t.n_leaves for a, t in zip(self.angles, self.trees, strict=True) if not _stuck(t)
        }
        said = []
        if sizes:
            fewest, most = (pick(sizes, key=sizes.__getitem__) for pick in (min, max))
            needs = wording.counted(sizes[fewest], "leaf", "leaves")
            said = [f"The same points need {needs} at {fewest}° and {sizes[most]:,} at {most}°."]
            if sizes[fewest] == sizes[most]:
                every = "every" if len(sizes) == len(self.angles) else "any other"
                said = [f"These points need {needs} at {every} angle."]
        if stuck := [f"{angle}°" for angle in self.angles if angle not in sizes]:
            where = wording.listed(stuck) if sizes else "every angle"
            said.insert(0, f"At {where} no first split gains, so the tree stays one mixed leaf.")
        return " ".join(said)

    @cached_property
    def first_cut(self) -> str:
        """On noisy rows most leaves go on the noise, so one cut shows more of the angle."""
        settings = Settings(self.trees[0].settings.criterion, max_depth=1)
        stumps = grown_on_each((tree.data for tree in self.trees), settings)
        scores = [stump.train_score for stump in stumps]
        best, worst = (scores.index(pick(scores)) for pick in (max, min))
        high, low = (phrases.score(self.trees[0], scores[i]) for i in (best, worst))
        at = f"{high} at {self.angles[best]}° and {low} at {self.angles[worst]}°"
        return "" if high == low else f"One cut's training score is {at}."


def _stuck(tree: Tree) -> bool:
    return tree.node().stop in (Stop.NO_GAIN, Stop.NO_CANDIDATES)


def numeric_columns(tree: Tree) -> list[str]:
    """Those that can be turned. There are two at least."""
    names = [feature.name for feature in tree.data.features if feature.kind is Kind.NUMBER]
    if len(names) < 2:
        raise TreestepError(
            f"Rotation needs two features that are numbers; this table has {len(names) or 'none'}."
        )
    return names


def rotate(
    tree: Tree,
    x: str,
    y: str,
    angles: tuple[int, ...] = ANGLES,
    progress: Progress | None = None,
) -> Rotation:
    """Turn the training rows about their centre, and grow a tree with no limits at each angle."""
    if x == y or not {x, y} <= set(numeric_columns(tree)):
        raise TreestepError("Choose two different columns of numbers.")
    data, notes = _complete_rows(variants.training_part(tree.data), x, y)
    points, standardised = _centred(data.values)
    if standardised:
        notes.insert(0, "The columns' scales differ, so each is standardised first.")
    if data.regression:
        notes.append(f"Each tree is pruned to {_EXPLAINED:.0%} of the full tree's training R².")
    tables = (data.with_values(_turned(points, angles[i])) for i in counting(len(angles), progress))
    trees = grown_on_each(tables, Settings(tree.settings.criterion))
    return Rotation(angles, [*map(_pruned, trees)], standardised, notes)


def _complete_rows(data: Dataset, x: str, y: str) -> tuple[Dataset, list[str]]:
    values = data.values[[data.column(x), data.column(y)]]
    known = data.rows[~np.isnan(values[:, data.rows]).any(axis=0)]
    if not len(known):
        raise TreestepError("No training row has a value in both of these columns.")
    rows = variants.at_most(known, MOST_ROWS, seed=0)
    notes = variants.sample_note(len(rows), len(known))
    if blank := len(data.rows) - len(known):
        notes.append(f"Left out: {wording.counted(blank, 'row')} with a blank.")
    features = tuple(Feature(name, Kind.NUMBER) for name in AXES)
    return replace(data, features=features, values=values).with_rows(rows), notes


def _centred(values: Floats) -> tuple[Floats, bool]:
    """The points about their mean, and whether they had to be standardised."""
    size = np.abs(values).max(axis=1, keepdims=True).clip(min=1e-300)  # squares must stay finite
    small = values / size
    small -= small.mean(axis=1, keepdims=True)
    spread = small.std(axis=1, keepdims=True)
    narrow, wide = np.sort((spread * size).ravel())
    if wide / _ALIKE <= narrow and wide < 1e300:
        return small * size, False
    return small / np.where(spread > 0, spread, 1), True


def _turned(points: Floats, degrees: float) -> Floats:
    """The rounding makes a right angle exact, so that equal values stay equal."""
    cos, sin = np.round([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], 15)
    return np.array([cos * points[0] - sin * points[1], sin * points[0] + cos * points[1]])


def _pruned(tree: Tree) -> Tree:
    if not tree.data.regression:
        return tree
    path = tree.pruning_path()
    removed = path.impurity.iloc[-1] - path.impurity
    alpha = path.alpha[removed >= _EXPLAINED * removed.iloc[0]].iloc[-1]
    return tree.prune(alpha)
