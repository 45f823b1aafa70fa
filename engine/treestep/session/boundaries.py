"""The trees that Boundaries compares: one for each depth, or for each price of a leaf."""

from dataclasses import dataclass, replace

from treestep.base import wording
from treestep.base.progress import Progress
from treestep.draw.stages import Stage, depth_stages, grown_stages, pruning_stages
from treestep.session.work import Setup, Work
from treestep.trees.settings import Settings
from treestep.trees.tree import Tree
from treestep.trees.validation import DepthCurve

OWN, ALL, BUILT = "On these columns", "Full tree, sliced", "My tree from Build"
LECTURE_DEPTH = 11  # the second lecture draws depths 1 to 11


@dataclass(frozen=True)
class View:
    """Equal views show the same pictures, so a view is the key under which they are kept."""

    tree: Tree  # Build's tree, or a root to grow from
    scope: str
    x: str
    y: str | None
    n_features: int  # of Build's tree

    @property
    def columns(self) -> str:
        names = self.tree.features
        if len(names) > 2:
            return f"all {len(names):,} features"
        return wording.listed([wording.quoted(wording.clipped(name, 40)) for name in names])

    @property
    def omits_features(self) -> bool:
        return len(self.tree.features) < self.n_features

    @property
    def about(self) -> str:
        if self.scope == BUILT:
            return "The tree that you have made on Build, as far as it goes."
        usual = vars(Settings(self.tree.settings.criterion))
        changed = [
            f"{name} = {value}"
            for name, value in self.tree.options.items()
            if name != "max_depth" and value != usual[name]
        ]
        only = " only" * self.omits_features
        by = f"{self.columns}{only}, by {self.tree.settings.measure.name}"
        return f"A tree grown on {by}{', with ' * bool(changed)}{wording.listed(changed)}."

    def depths(self, report: Progress) -> list[Stage]:
        return depth_stages(self.tree) if self.scope == BUILT else grown_stages(self.tree, report)

    def prunings(self, max_depth: int | None, report: Progress) -> list[Stage]:
        if self.scope == BUILT:
            return pruning_stages(self.tree)
        return pruning_stages(self.tree.restart(max_depth=max_depth, ccp_alpha=0.0).grow(report))

    def curve(self, depths: list[Stage], folds: int, seed: int, report: Progress) -> DepthCurve:
        deepest = max(int(depths[-1].value), LECTURE_DEPTH)
        return self.tree.cross_validate(range(1, deepest + 1), folds, seed, report)


def scopes(work: Work, drawn: tuple[str, ...]) -> list[str]:
    """The trees that there are to choose from, with these columns on the axes."""
    return [OWN] + [ALL] * (len(work.tree.features) > len(drawn)) + [BUILT] * (work.tree.depth > 0)


def setup_for(work: Work, drawn: tuple[str, ...], scope: str) -> Setup:
    """The user's, but for max_depth: that is what the stages vary."""
    setup = work.setup.with_settings(max_depth=None)
    return replace(setup, features=tuple(sorted(drawn))) if scope == OWN else setup


def root(work: Work, setup: Setup, scope: str) -> Tree:
    return setup.root(work.table) if scope == OWN else work.tree.restart(max_depth=None)
