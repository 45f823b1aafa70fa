"""Build's four views of the selected node and candidate. Only the open one is drawn."""

import streamlit as st

from pages.parts.build import candidates
from pages.parts.build.own import own
from pages.shared import state, widgets
from treestep.base import wording
from treestep.draw import blackboard, plane
from treestep.draw.scan import scan_figure
from treestep.trees.node import Node
from treestep.trees.question import Question

_MOST_ROWS = 1000
_HEIGHT = 290


def show(node: Node, question: Question | None) -> None:
    views = {"Arithmetic": _arithmetic, "Threshold scan": _scan, "Regions": _regions, "Rows": _rows}
    tabs = widgets.tabs(views, own())
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(node, question)


def _arithmetic(node: Node, question: Question | None) -> None:
    if question is None or (node.is_leaf and not node.summary.impurity):
        own = blackboard.group_html(node.tree, node.summary, "This node")
        st.html(f'<div class="ts-sums">{own}</div>')
    else:
        st.html(blackboard.split_html(node.tree, node.trial(question)))


def _scan(node: Node, question: Question | None) -> None:
    if question is None:
        widgets.text("No column varies among these rows, so there is nothing to scan.")
        return

    def picked() -> None:
        """A click on the impurity curve chooses that threshold."""
        for point in st.session_state.scan.selection.points:
            with state.refusals():
                if point.get("customdata"):
                    asked = Question(question.feature, point["customdata"][0])
                    candidates.choose(node, node.trial(asked).question)

    figure = scan_figure(node, question, _HEIGHT - 35)
    caption = plane.caption(figure)
    widgets.chart(figure, "scan", caption, on_select=picked, selection_mode="points")
    widgets.text(caption, "small")


def _regions(node: Node, question: Question | None) -> None:
    tree = node.tree
    if not tree.features:
        widgets.text("There is no feature to draw. Choose some under Data.")
        return
    x, y = plane.default_axes(tree, question.feature if question else None)
    if y and tree.data.column(y) < tree.data.column(x):  # so the picture does not flip at each cut
        x, y = y, x
    cut = question if node.summary.impurity else None
    figure = plane.regions_figure(tree, x, y, selected=node.path, cut=cut, height=_HEIGHT - 20)
    widgets.chart(figure, "regions", plane.describe(tree, x, y))
    widgets.text(plane.caption(figure), "small")


def _rows(node: Node, question: Question | None) -> None:
    rows = node.table(question, _MOST_ROWS)
    widgets.table(rows, height=_HEIGHT - 25, row_height=26)
    if len(rows) < node.summary.n_rows:
        widgets.text(
            f"The first {len(rows):,} of {wording.counted(node.summary.n_rows, 'row')}.", "small"
        )
