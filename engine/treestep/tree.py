"""The tree that the library hands out: the one in `trees`, with its words, pictures and exports.

Those are imported when they are first used, so that a script that only grows trees starts quickly.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from treestep.base.errors import TreestepError
from treestep.base.printing import Text
from treestep.explain import arithmetic, choice, estimates, narration
from treestep.explain.route import Route, Row, follow
from treestep.trees import tree as core
from treestep.trees.frames import Rows
from treestep.trees.imported.copying import copied
from treestep.trees.question import Question
from treestep.trees.validation import Folds

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from treestep.launch import App


class Tree(core.Tree):
    __doc__ = core.Tree.__doc__

    def explain(self, path: str = "", question: Question | None = None) -> str:
        """The arithmetic of a question at a node: by default its own, or else its best."""
        node = self.node(path)
        question = question or node.question or next((c.question for c in node.ranking()), None)
        if question is None:
            return Text(arithmetic.impurity_line(self, node.summary))
        trial = node.trial(question)
        wins = self.settings.has_final and not trial.forbidden_by
        rival = narration.passed_over(node) if wins else ""
        chosen = choice.of_the_model(node) if question == node.question else ""
        return Text("\n".join(filter(None, [arithmetic.as_text(self, trial), rival, chosen])))

    def explain_pruning(self, path: str = "") -> str:
        """C4.5's estimates for each split from `path` down. `grow(prune=False)` has them all."""
        return Text(estimates.as_text(self, path))

    def follow(self, row: Row) -> Route:
        """One row's way down the tree: each question, its answer, and where the row ends."""
        return follow(self, row)

    def to_svg(self, selected: str | None = None, *, sklearn: bool = False) -> str:
        """The picture. A large tree is folded around the `selected` node, or else the root.

        `sklearn` labels the nodes as scikit-learn does.
        """
        from treestep.export.pictures import to_svg

        return to_svg(self, selected, sklearn)

    def to_png(self, selected: str | None = None, *, sklearn: bool = False) -> bytes:
        """As `to_svg`, as the bytes of a PNG file."""
        from treestep.export.pictures import to_png

        return to_png(self, selected, sklearn)

    def to_dot(self, selected: str | None = None, *, sklearn: bool = False) -> str:
        """As `to_svg`, as source for Graphviz."""
        from treestep.export.pictures import to_dot

        return to_dot(self, selected, sklearn)

    def to_html(self, *, rows: bool = True) -> str:
        """The stage, for any page, as a notebook shows it. It needs no server and no network.

        Without `rows` it holds no row of the table, and so draws no points.
        """
        from treestep.export.notebook import to_html

        return to_html(self, rows)

    def show(self, *, browser: bool = True) -> "App":
        """Open the whole app on this tree and its table, for this machine only.

        It runs beside this program until that ends, or until the result's `close()`.
        """
        from treestep.launch import App

        return App(self, browser)

    def _repr_html_(self) -> str:
        return self.to_html()

    def _repr_svg_(self) -> str:
        from treestep.export.notebook import to_svg

        return to_svg(self)

    def plot_regions(self, x: str | None = None, y: str | None = None, **options: Any) -> "Figure":
        """The rows and the tree's regions over two columns, or with `x` alone over one.

        `options` are those of `draw.plane.regions_figure`.
        """
        from treestep.draw.plane import default_axes, regions_figure

        x, y = default_axes(self, y) if x is None else (x, y)
        return regions_figure(self, x, y, **options)

    def plot_depths(self, x: str | None = None, y: str | None = None, **options: Any) -> "Figure":
        """As `plot_regions`, with a slider for the depth."""
        from treestep.draw.depths import depth_figure

        return depth_figure(self, x, y, **options)

    def plot_scan(self, path: str = "", feature: str | None = None) -> "Figure":
        """Weighted impurity at every threshold of a feature: by default the node's own, or best."""
        from treestep.draw.scan import scan_figure

        node = self.node(path)
        for question in filter(None, [node.question, *(c.question for c in node.ranking())]):
            if feature in (None, question.feature) and len(node.scan(question.feature).threshold):
                return scan_figure(node, question)
        whose = "No feature has a" if feature is None else f"“{feature}” has no"
        raise TreestepError(f"{whose} threshold to scan at this node.")

    def plot_depth_curve(
        self, depths: Iterable[int] = range(1, 12), folds: Folds = 5, seed: int = 0
    ) -> "Figure":
        """Training and cross-validated score against depth, for trees with these settings."""
        from treestep.draw.curves import curve_figure

        return curve_figure(self, self.cross_validate(depths, folds, seed))

    def to_rules(self) -> str:
        """One plain rule a leaf."""
        from treestep.export.rules import to_rules

        return Text(to_rules(self))

    def to_python(self) -> str:
        """The source of a function `predict(row)` that needs only the standard library."""
        from treestep.export.python import to_python

        return to_python(self)

    def to_sql(self, table: str = "data") -> str:
        """A query that gives the rows of `table` with their predictions."""
        from treestep.export.sql import to_sql

        return to_sql(self, table)

    def to_sklearn(self, parquet: str | None = None) -> str:
        """A script that fits scikit-learn with these settings, on `frame` or on a Parquet file."""
        from treestep.export.scikit import to_sklearn

        return to_sklearn(self, parquet)


def from_sklearn(
    model: Any, X: Rows, y: Any, sample_weight: Any = None, *, tree: int | None = None
) -> Tree:
    """A fitted scikit-learn tree, node for node, on the X, y and weights that it was fitted on.

    `model` may also be a search, a pipeline that ends in a tree, or a forest, of which `tree` picks
    one. A pipeline's tree asks about the transformed columns, and transforms new rows as it does.
    """
    return copied(Tree, model, X, y, sample_weight, tree)


def depth_curve(
    frame: Rows,
    target: Any = None,
    depths: Iterable[int] = range(1, 12),
    folds: Folds = 5,
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """Training and cross-validated score at each depth: accuracy, or R² for squared error.

    Folds are shuffled with `seed` and stratified by class. `options` are those of `Tree`.
    """
    return Tree(frame, target, seed=seed, **options).cross_validate(depths, folds, seed).frame


def pruning_curve(
    frame: Rows,
    target: Any = None,
    folds: Folds = 10,
    seed: int = 0,
    cost: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Training and cross-validated score of each size to which cost-complexity prunes the tree.

    The `cost` is "impurity", by default, or "errors". The rest is as for `depth_curve`.
    """
    return Tree(frame, target, seed=seed, **options).cross_validate_pruning(folds, seed, cost).frame
