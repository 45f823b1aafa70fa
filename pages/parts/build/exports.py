"""The tree to take home. Each file is made only when its button is pressed."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.parts.build.own import own
from pages.shared import state, widgets
from pages.shared.downloads import download
from treestep.export import pictures, python, rules, scikit, spreadsheet, sql
from treestep.session.work import Work
from treestep.trees.tree import Tree

_TABLE = "table.parquet"
_LONGEST_SHOWN = 100_000  # characters
_MOST_NODES_SHOWN = 4_000

# label: file name, and how it is written
_CODE: dict[str, tuple[str, Callable[[Tree], str]]] = {
    "Rules": ("rules.txt", rules.to_rules),
    "Python": ("tree_predict.py", python.to_python),
    "SQL": ("tree.sql", sql.to_sql),
    "scikit-learn": ("tree_sklearn.py", partial(scikit.to_sklearn, parquet=_TABLE)),
}


def show() -> None:
    work = state.current()
    _pictures(work)
    _code(work.tree)


def _pictures(work: Work) -> None:
    tree, sklearn = work.tree, state.visit().sklearn_labels
    with st.container(horizontal=True, gap="xsmall"):
        download("SVG", "tree.svg", lambda: pictures.to_svg(tree, sklearn=sklearn))
        download("PNG", "tree.png", lambda: pictures.to_png(tree, sklearn=sklearn))
        download("DOT", "tree.dot", lambda: pictures.to_dot(tree, sklearn=sklearn))
        download(
            "Ranking",
            "ranking.csv",
            lambda: spreadsheet.to_csv(tree.candidates(work.selected)),
            help="Each feature's best candidate at the selected node, as CSV.",
        )
    if folded := pictures.folding(tree):
        widgets.text(folded, "small")


def _code(tree: Tree) -> None:
    offered = [label for label in _CODE if label != "scikit-learn" or tree.features]
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        if own().export_as not in offered:
            own().export_as = offered[0]
        label = widgets.field(
            st.segmented_control,
            "The tree as text",
            own(),
            "export_as",
            options=offered,
            required=True,
            label_visibility="collapsed",
        )
        name, write = _CODE[label]
        download(name, name, lambda: write(tree), needs=2000 * tree.n_leaves)
        if label == "scikit-learn":
            download(
                _TABLE,
                _TABLE,
                lambda: scikit.to_parquet(tree),
                needs=3 * tree.data.values.nbytes,
                help="The table that it reads.",
            )
    if label == "scikit-learn" and (
        said := state.cached("caveat", tree, lambda: scikit.caveat(tree))
    ):
        widgets.text(said)
    small = tree.node().n_nodes <= _MOST_NODES_SHOWN or label == "scikit-learn"
    code = state.cached("export", (tree, label), lambda: write(tree)) if small else ""
    if 0 < len(code) <= _LONGEST_SHOWN:  # not highlighted: those colours are below WCAG AA
        st.code(code, None, height=280, wrap_lines=label == "Rules")
    else:
        widgets.text("This is too long to show here. The download has all of it.", "small")
