"""The greedy tree of two levels, the best possible one, and the user's own."""

from functools import partial

import streamlit as st

from pages.parts.experiments import bench as parts
from pages.shared import state, widgets
from pages.shared.router import page
from treestep.draw import plane
from treestep.teach.experiments import greedy
from treestep.teach.experiments.slices import Slice

_ABOUT = (
    "A tree takes the question that looks best now and never looks ahead. Compare it with the "
    "best of all trees of two levels: lower impurity in the leaves is better."
)


def show() -> None:
    bench = parts.bench("greedy", greedy.EXAMPLE, _ABOUT)
    contest = bench.worked("Trying every root", None, partial(greedy.contest, bench.work.tree))
    hint = "" if contest.greedy_loses else " Switch on the example to see it lose."
    parts.verdict(contest.verdict + hint)
    trees = {"Greedy": contest.greedy, "Best possible": contest.best}
    mine = state.current()
    comparable = (mine.recipe, mine.setup) == (bench.work.recipe, bench.work.setup)
    if comparable and mine.tree.depth:
        trees["Yours"] = state.cached("experiment top", mine.tree, partial(mine.tree.top, 2))
    x, y = bench.axes(trees=list(trees.values()))
    view = Slice.through(trees.values(), x, y)
    columns = parts.panes("greedy", [1] * (len(trees) if widgets.presenting() else 3))
    for i, (column, (title, tree)) in enumerate(zip(columns, trees.items(), strict=False)):
        with column:
            widgets.text(f"{title}: {greedy.standing(tree)}", "heading")
            widgets.tree_view(tree, f"greedy-tree-{i}", height="var(--ts-tree)")
            alt = f"{title}. {plane.describe(tree, x, y)}"
            parts.plot(view.tree_figure(tree, 200), f"greedy-{i}", alt)
    if len(trees) < len(columns):
        with columns[2]:
            _invite(comparable, bench)
    cut = ["“Yours” is your tree's first two levels."] * (comparable and mine.tree.depth > 2)
    parts.notes([*cut, *contest.notes, *view.notes])


def _invite(same_table: bool, bench: parts.Bench) -> None:
    widgets.text("Yours", "heading")
    widgets.text(
        "Can you beat the greedy tree? On Build, pick another question for the root, split its "
        "two children, and come back."
    )
    if same_table:
        st.page_link(page("Build"), label="Go to Build", icon=":material/arrow_forward:")
    elif st.button("Open this example in Build"):
        state.commit(bench.work)
        st.switch_page(page("Build"))
    else:
        widgets.text("There, Back returns to your own table.", "small")
