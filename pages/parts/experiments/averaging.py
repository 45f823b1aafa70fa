"""One tree beside the average of many, and their scores on rows that they never saw."""

from functools import partial

import streamlit as st

from pages.parts.experiments import bench as parts
from pages.parts.experiments.own import own
from pages.shared import widgets
from treestep.base.progress import Progress, counting
from treestep.draw import plane
from treestep.draw.ranking import legend_html
from treestep.session.boundaries import grown_by
from treestep.teach.experiments import averaging
from treestep.teach.experiments.averaging_plot import forest_figure, key, score_figure
from treestep.teach.experiments.slices import Slice
from treestep.trees.regions import Region
from treestep.trees.tree import Tree

_ABOUT = (
    "Trees grown on different resamples (bootstraps) err in different places. Add trees and "
    "average them. Let each node draw only a few of the columns, and it is a random forest."
)
_OUT_OF_BAG = "Out of bag, only the trees that did not draw a row predict it."


def show() -> None:
    bench = parts.bench("averaging", averaging.EXAMPLE, _ABOUT)
    limits = {"min_value": 1, "max_value": averaging.MOST_TREES}
    top = st.container(key="experiment-trees", horizontal=True, vertical_alignment="center")
    n = widgets.field(top.slider, "Trees", own(), "trees", width=240, **limits)
    with top:
        n_columns = _columns(bench.work.tree)
    x, y = bench.axes()
    forest = bench.worked(
        "Growing the trees",
        n_columns,
        lambda report: averaging.grow_forest(bench.work.tree, progress=report, n_columns=n_columns),
    )

    def cut(report: Progress) -> tuple[Slice, list[list[Region]]]:
        view = Slice.through([forest.single, *forest.trees], x, y)
        places = counting(len(forest.trees), report)
        return view, [view.leaves(forest.trees[i]) for i in places]

    view, leaves = bench.worked("Finding their regions", (n_columns, x, y), cut)
    draw = partial(forest_figure, forest, n, view, leaves, 420)
    together = bench.worked("Averaging the regions", (view, n), draw)
    verdict = f"{forest.verdict(n)} {forest.out_of_bag_verdict(n)}"
    with top:
        parts.verdict(verdict)
    one, many, curve = parts.panes("averaging", [4, 4, 3])
    with one:
        widgets.text("One ordinary tree", "heading")
        alone = view.tree_figure(forest.single, 420)
        parts.plot(alone, "single", plane.describe(forest.single, x, y))
    with many:
        title = forest.title(n)
        widgets.text(title, "heading")
        parts.plot(together, "together", f"The same rows with the regions of {title.lower()}.")
    with curve:
        widgets.text("Score on unseen rows", "heading")
        parts.plot(score_figure(forest, n), "scores", f"Score by number of trees. {verdict}")
    st.html(legend_html(forest.single))
    grown = f"The trees are grown {grown_by(bench.work.setup.settings)}."
    parts.notes([*key(forest), grown, _OUT_OF_BAG, *forest.notes, *view.notes])


def _columns(tree: Tree) -> int | None:
    """How many columns each node draws, or None for all."""
    total, usual = len(tree.features), averaging.usual_columns(tree)
    if total < 2:
        return None
    chosen: int = widgets.field(
        st.selectbox,
        "Columns at each node",
        own(),
        "columns",
        options=range(total),
        format_func=lambda n: f"{n}{' (usual)' * (n == usual)}" if n else f"All {total}: bagging",
        width=210,
    )
    return chosen or None
