"""The trees that Evaluate judges. Each may ask about all of Build's features."""

from dataclasses import replace

from treestep.base import wording
from treestep.base.progress import Progress
from treestep.draw.sizes import Sizes
from treestep.draw.stages import DEEPEST
from treestep.session.boundaries import grown_by
from treestep.trees.pruning_curve import cross_validate_pruning
from treestep.trees.scores import Sample
from treestep.trees.tree import Tree
from treestep.trees.validation import errors_by_depth

TRAINING, FOLDS, HELD_OUT, TEST = "training", "cross-validated", "held-out", "test"


def samples(tree: Tree, test: Sample | None) -> dict[str, Sample]:
    """The sets of rows that there are to score. The last is the best test."""
    data = tree.data
    found = {TRAINING: Sample(data.y, data.weight), HELD_OUT: Sample(data.y, data.held)}
    return {
        name: rows for name, rows in (found | {TEST: test}).items() if rows and rows.weight.any()
    }


def by_depth(tree: Tree, test: Sample | None, folds: int, seed: int, report: Progress) -> Sizes:
    """With the tree's other settings."""
    root = tree.restart(max_depth=DEEPEST + 1, ccp_alpha=0.0, ccp_cost="impurity", confidence=None)
    whole, (name, unseen) = root.grow(_part(report, 0)), _unseen(tree, test)
    settings = replace(tree.settings, max_depth=max(min(whole.depth, DEEPEST), 1))
    curve = errors_by_depth(whole.data, settings, folds, seed, unseen, _part(report))
    return Sizes(whole, curve, name)


def by_pruning(
    tree: Tree, cost: str, test: Sample | None, folds: int, seed: int, report: Progress
) -> Sizes:
    """Cost-complexity takes the place of the tree's own pruning."""
    root = tree.restart(ccp_alpha=0.0, ccp_cost="impurity", confidence=None)
    whole, (name, unseen) = root.grow(_part(report, 0)), _unseen(tree, test)
    settings = replace(whole.settings, ccp_cost=cost)
    curve = cross_validate_pruning(whole.data, settings, folds, seed, _part(report), unseen)
    return Sizes(whole, curve, name)


def _unseen(tree: Tree, test: Sample | None) -> tuple[str, Sample | None]:
    name, rows = samples(tree, test).popitem()
    return name, None if name == TRAINING else rows


def _part(report: Progress, part: int = 1) -> Progress:
    """Growing the whole tree comes first, and the folds second."""
    start, length = ((0, 0.15), (0.15, 0.85))[part]
    return lambda share: report(start + length * share)


def tree_at(
    found: Sizes, step: int, built: Tree, cost: str, report: Progress | None = None
) -> Tree:
    """The very tree of a step, with the settings that grow it."""
    if found.alphas is None:
        return built.restart(max_depth=int(found.sizes[step])).grow(report)
    return found.whole.prune(found.alpha(step), cost)


def grown_how(tree: Tree, but: str = "") -> str:
    """Its features, and the settings that are not its algorithm's own, `but` one."""
    n, settings = len(tree.features), tree.settings
    columns = f"all {n:,} features" if n > 1 else wording.quoted(tree.features[0])
    return f"on {columns}, {grown_by(settings, but)}"
