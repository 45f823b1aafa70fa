"""One tree beside the average of many, and their scores on held-out rows."""

from functools import partial

import streamlit as st

from pages.parts.experiments import bench as parts
from pages.parts.experiments.own import own
from pages.shared import widgets
from treestep.base import wording
from treestep.base.progress import Progress, counting
from treestep.draw import plane
from treestep.draw.ranking import legend_html
from treestep.teach.experiments import averaging
from treestep.teach.experiments.averaging_plot import forest_figure, key, score_figure
from treestep.teach.experiments.slices import Slice
from treestep.trees.regions import Region

_ABOUT = (
    "Trees grown on different resamples (bootstraps) err in different places. Add trees and "
    "average them: the idea behind a random forest, which also samples the columns."
)


def show() -> None:
    bench = parts.bench("averaging", averaging.EXAMPLE, _ABOUT)
    limits = {"min_value": 1, "max_value": averaging.MOST_TREES}
    top = st.container(key="experiment-trees", horizontal=True, vertical_alignment="center")
    n = widgets.field(top.slider, "Trees", own(), "trees", width=380, **limits)
    x, y = bench.axes()
    forest = bench.worked(
        "Growing the trees",
        None,
        lambda report: averaging.grow_forest(bench.work.tree, progress=report),
    )

    def cut(report: Progress) -> tuple[Slice, list[list[Region]]]:
        view = Slice.through([forest.single, *forest.trees], x, y)
        places = counting(len(forest.trees), report)
        return view, [view.leaves(forest.trees[i]) for i in places]

    view, leaves = bench.worked("Finding their regions", (x, y), cut)
    draw = partial(forest_figure, forest, n, view, leaves, 420)
    together = bench.worked("Averaging the regions", (view, n), draw)
    with top:
        parts.verdict(forest.verdict(n))
    one, many, curve = parts.panes("averaging", [4, 4, 3])
    with one:
        widgets.text("One ordinary tree", "heading")
        alone = view.tree_figure(forest.single, 420)
        parts.plot(alone, "single", plane.describe(forest.single, x, y))
    with many:
        title = wording.counted(n, "bootstrap tree") + ", averaged" * (n > 1)
        widgets.text(title, "heading")
        parts.plot(together, "together", f"The same rows with the regions of {title}.")
    with curve:
        widgets.text("Score on held-out rows", "heading")
        parts.plot(
            score_figure(forest, n), "scores", f"Score by number of trees. {forest.verdict(n)}"
        )
    st.html(legend_html(forest.single))
    parts.notes([*key(forest), *forest.notes, *view.notes])
