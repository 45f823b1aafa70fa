"""The trees that Boundaries compares: one for each value of a setting that limits their size."""

from dataclasses import dataclass, replace

import numpy as np

from treestep.base import wording
from treestep.base.progress import Progress
from treestep.draw import stages
from treestep.draw.plane import MOST_LEAVES
from treestep.draw.stages import Stage
from treestep.explain import narration
from treestep.session.steps import GrowFully, Step, carry_over
from treestep.session.work import Setup, Work
from treestep.trees.settings import ALGORITHMS, Settings, in_rows
from treestep.trees.tree import Tree

OWN, ALL, BUILT = "On these columns", "Full tree, sliced", "My tree from Build"
DEPTH, LEAF_SIZE, LEAF_COUNT, ALPHA = VARIED = (
    "max_depth",
    "min_samples_leaf",
    "max_leaf_nodes",
    "ccp_alpha",
)
LECTURE_DEPTH = 11  # the lesson on depth goes from 1 to 11
_OPENING = {DEPTH: 2, LEAF_COUNT: 4}  # where Build has no limit


@dataclass(frozen=True)
class View:
    tree: Tree  # Build's tree, or a root to grow from
    scope: str
    x: str
    y: str | None
    work: Work  # Build's
    setting: str = DEPTH  # that is varied; the others are as in Build

    @property
    def columns(self) -> str:
        names = self.tree.features
        if len(names) > 2:
            return f"all {len(names):,} features"
        return wording.listed([wording.quoted(wording.clipped(name, 40)) for name in names])

    @property
    def about(self) -> str:
        if self.scope == BUILT:
            return "The tree that you have made on Build, as far as it goes."
        only = " only" * (len(self.tree.features) < len(self.work.tree.features))
        by = grown_by(self.work.setup.settings, self.setting)
        return f"A tree grown on {self.columns}{only}, {by}."

    @property
    def grounds(self) -> tuple[object, ...]:
        """All that the stages depend on. The steps that made Build's tree go with it."""
        return self.tree, self.scope, self.setting, self._max_depth

    @property
    def _max_depth(self) -> int | None:
        return None if self.setting == DEPTH else self.work.setup.settings.max_depth

    def stages(self, report: Progress | None = None) -> list[Stage]:
        """By rising value of the setting."""
        built, root = self.scope == BUILT, self.tree.restart(max_depth=self._max_depth)
        if self.setting == DEPTH:
            return stages.depth_stages(self.tree) if built else stages.grown_stages(root, report)
        if self.setting == ALPHA:
            whole = self.tree if built else root.restart(ccp_alpha=0.0).grow(report)
            return stages.pruning_stages(whole)
        each = stages.leaf_size_stages if self.setting == LEAF_SIZE else stages.leaf_count_stages
        return each(root, self._made, report)

    def _made(self, tree: Tree) -> Tree:
        """Build's steps are taken again, as they are when a setting changes there."""
        steps: tuple[Step, ...] = self.work.steps if self.scope == BUILT else (GrowFully(),)
        for step in steps:
            tree = carry_over(tree, step)[0]
        return tree

    def opening(self, found: list[Stage]) -> int:
        """The place of the stage that is nearest to Build's setting."""
        value = getattr(self.work.setup.settings, self.setting)
        if self.setting == LEAF_SIZE:
            value = in_rows(value, len(self.tree.data.rows))
        elif self.setting in _OPENING:
            value = np.inf if self.scope == BUILT else value or _OPENING[self.setting]
        return sum(stage.value <= value for stage in found[1:])

    def side_by_side(self, found: list[Stage]) -> list[Stage]:
        """The first depths, or else values from end to end."""
        if self.setting == DEPTH or len(found) <= LECTURE_DEPTH:
            return found[:LECTURE_DEPTH]
        return [found[round(place)] for place in np.linspace(0, len(found) - 1, LECTURE_DEPTH)]

    def note(self, found: list[Stage]) -> str:
        """What the setting does, or why the stages end."""
        largest = max((stage.tree for stage in found), key=lambda tree: tree.n_leaves)
        if not largest.depth:
            why = narration.verdict(largest.node()).replace("This is", "The root is", 1)
            return f"{why} Try other columns or settings."
        if self.setting == DEPTH:
            if largest.depth == stages.DEEPEST or 2 * largest.n_leaves > MOST_LEAVES:
                return f"Pictures stop at depth {stages.DEEPEST} or {MOST_LEAVES:,} leaves."
            return f"This tree goes no deeper than {largest.depth}."
        meaning = {
            LEAF_SIZE: "No split may leave a child fewer than min_samples_leaf rows.",
            LEAF_COUNT: "The splits that help most are made first, until the leaves run out.",
            ALPHA: f"A branch stays while it lowers {self.tree.settings.ccp_cost} by more than "
            "ccp_alpha for each leaf it adds.",
        }[self.setting]
        cut_short = self.setting == LEAF_SIZE and found[0].value > 1
        stop = f" Pictures stop at {MOST_LEAVES:,} leaves."
        return meaning + stop * (cut_short or 2 * largest.n_leaves > MOST_LEAVES)


def grown_by(settings: Settings, but: str = "") -> str:
    """The algorithm or the measure, and the settings that are not its own, `but` one."""
    named = settings.algorithm in ("id3", "c4.5")
    usual = vars(Settings(settings.criterion)) | ALGORITHMS[settings.algorithm or "cart"]
    changed = [
        f"{name} = {value:.6g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in vars(settings).items()
        if name not in (but, "criterion") and value != usual[name]
    ]
    measure = "gain ratio" if settings.measure.by_ratio else settings.measure.name
    by = str(settings.algorithm).upper() if named else measure
    return f"by {by}{', with ' * bool(changed)}{wording.listed(changed)}"


def scopes(work: Work, drawn: tuple[str, ...]) -> list[str]:
    """The trees that there are to choose from, with these columns on the axes."""
    return [OWN] + [ALL] * (len(work.tree.features) > len(drawn)) + [BUILT] * (work.tree.depth > 0)


def setup_for(work: Work, drawn: tuple[str, ...], scope: str) -> Setup:
    """The user's, but for max_depth: so that handing a depth to Build grows nothing again."""
    setup = work.setup.with_settings(max_depth=None)
    return replace(setup, features=tuple(sorted(drawn))) if scope == OWN else setup


def root(work: Work, setup: Setup, scope: str) -> Tree:
    return setup.root(work.table) if scope == OWN else work.tree.restart(max_depth=None)
