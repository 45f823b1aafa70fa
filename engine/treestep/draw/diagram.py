"""The tree as a Graphviz picture: one DOT text serves the app, notebooks and downloads."""

import html
import re
import textwrap
import threading
from collections import deque
from collections.abc import Callable, Collection

import graphviz
import numpy as np
import pygraphviz

from treestep.base import wording
from treestep.draw import palette
from treestep.trees.model import Model
from treestep.trees.node import Node

MOST_NODES = 63  # drawn on a page; a larger tree is folded around the selected node
INK, PAPER = "#1a1a1a", "#ffffff"  # a page's style sheet swaps these for its theme's
_BAR = 76  # points
_COUNTABLE = 8  # rows that are drawn as one marker each
_LAYOUT = threading.Lock()  # Graphviz keeps global state


def to_dot(
    tree: Model,
    selected: str | None = None,
    *,
    trail: bool = False,
    most_nodes: int | None = MOST_NODES,
    sklearn: bool = False,
) -> str:
    """`trail` also marks the way to the `selected` node; `sklearn` labels nodes as that does.

    Each node's id is "node-" and its number in the tree.
    """
    nodes = tree.nodes
    chosen = None if selected is None else nodes.find(selected)
    shown = shown_nodes(tree, chosen or 0, most_nodes)
    marked = {chosen, *(_ancestors(tree, chosen) if trail and chosen else ())}
    dot = graphviz.Digraph(
        graph_attr={"nodesep": "0.1", "ranksep": "0.16", "ordering": "out", "bgcolor": PAPER},
        node_attr={"shape": "box", "margin": "0.07,0.04", "fillcolor": PAPER},
        edge_attr={"arrowhead": "none", "fontsize": "13"},
    )
    for part in "node", "edge":
        dot.attr(part, fontname="Arial", fontcolor=INK, color=palette.MUTED)
    dot.attr(splines="line")
    hidden, share = _hidden_below(tree, shown), _target_share(tree)
    for i in shown:
        node = Node(tree, i)
        lines = _sklearn_lines(node) if sklearn else _lines(node, share)
        if i == shown[0] and i:
            lines.insert(0, _text(f"⋯ {wording.counted(node.depth, 'level')} above", 13))
        if hidden[i]:
            lines.append(_text(f"+ {wording.count(hidden[i])} below", 13))
        rows = "".join(f'<tr><td align="left">{line}</td></tr>' for line in lines)
        dot.node(
            str(i),
            f'<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>',
            id=f"node-{i}",
            style="filled,rounded" if node.is_leaf else "filled",
            **({"color": palette.ACCENT, "penwidth": "3"} if i in marked else {}),
        )
        if i != shown[0]:
            parent = nodes.parent[i]
            words = ("True", "False") if sklearn else ("yes", "no")
            dot.edge(
                str(parent),
                str(i),
                f" {words[i - nodes.left[parent]]} ",
                penwidth=f"{1 + 4 * node.summary.n / nodes.summary.n[0]:.1f}",
                **({"color": palette.ACCENT} if trail and i in marked else {}),
            )
    return str(dot.source)


def render(dot: str, format: str, dpi: int | None = None) -> bytes:
    with _LAYOUT:
        graph = pygraphviz.AGraph(string=dot)
        if dpi:
            graph.graph_attr["dpi"] = dpi
        return bytes(graph.draw(format=format, prog="dot"))


def to_svg(dot: str) -> str:
    """An <svg> element, without Graphviz's comments and its tooltips of node numbers."""
    svg = render(dot, "svg").decode()
    return re.sub(r"<!--.*?-->\n|<title>.*?</title>\n", "", svg[svg.index("<svg") :])


def shown_nodes(tree: Model, around: int, most: int | None) -> list[int]:
    """All nodes, or those nearest to `around`, parents first. Siblings show together."""
    nodes = tree.nodes
    if most is None or len(nodes) <= most:
        return list(range(len(nodes)))
    above = _ancestors(tree, around)[: most // 6]
    top = above[-1] if above else around
    opened, waiting = set(above), deque([around, *above[:1]])
    while waiting and len(opened) - len(above) < most // 8:  # few, so that the picture stays narrow
        node = waiting.popleft()
        if nodes.left[node] >= 0:
            opened.add(node)
            waiting += [c for c in (nodes.left[node], nodes.left[node] + 1) if c not in opened]
    return sorted({top, *(int(nodes.left[node]) + side for node in opened for side in (0, 1))})


def describe(node: Node) -> str:
    """A node's box as one line of text."""
    what = f"leaf, predicts {wording.prediction(node)}" if node.is_leaf else str(node.question)
    counts = [
        f"{wording.count(n)} {label}"
        for n, label in zip(node.summary.value, node.tree.data.labels, strict=False)
        if n
    ]
    return "; ".join(filter(None, [what, _size(node), wording.listed(counts)]))


def _ancestors(tree: Model, node: int) -> list[int]:
    """From the parent up to the root."""
    found = []
    while node:
        found.append(node := int(tree.nodes.parent[node]))
    return found


def _hidden_below(tree: Model, shown: Collection[int]) -> dict[int, int]:
    nodes = tree.nodes
    if len(shown) == len(nodes):
        return dict.fromkeys(shown, 0)
    opened = np.isin(nodes.left, list(shown)) | (nodes.depth < nodes.depth[min(shown)])
    sizes = np.bincount(nodes.stand_ins(opened))
    return {node: int(sizes[node]) - 1 for node in shown}


def _target_share(tree: Model) -> Callable[[float], float]:
    """How far a mean is from the lowest target to the highest."""
    low, high = tree.data.target_range
    return lambda mean: (mean - low) / (high - low) if high > low else 0.5


def _size(node: Node) -> str:
    impurity = f"{wording.impurity_name(node.tree)} {wording.number(node.summary.impurity)}"
    return f"{wording.counted(node.summary.n, 'row')} · {impurity}"


def _lines(node: Node, share: Callable[[float], float]) -> list[str]:
    summary, regression = node.summary, node.tree.data.regression
    if node.question:
        title = _question(node.question.feature, node.question.test)
    elif regression:
        title = [_text(wording.prediction(node), bold=True)]
    else:
        first, *rest = _wrapped(wording.prediction(node))
        title = [_markers(summary.majority, 1) + _text(f" {first}", bold=True)]
        title += [_text(line, bold=True) for line in rest]
    size, impurity = _size(node).split(" · ")
    if regression:
        part = share(node.prediction)
        bar = _bar([(max(part, 0.03), palette.shade(part)), (1 - part, palette.MUTED + "40")])
        impurity = impurity if node.is_leaf else f"mean {wording.prediction(node)}\n{impurity}"
        return [*title, bar, *(_text(line, 13) for line in (size, *impurity.split("\n")))]
    if summary.n == summary.n_rows <= _COUNTABLE and not node.tree.data.weighted:
        bar = "".join(_markers(i, int(n)) for i, n in enumerate(summary.value) if n)
    else:
        bar = _bar([(n / summary.n, palette.colour(i)) for i, n in enumerate(summary.value)])
    return [*title, bar, _text(size, 13), _text(impurity, 13)]


def _question(feature: str, test: str) -> list[str]:
    one_line = f"{feature} {test}"
    lines = _wrapped(one_line) if len(one_line) <= 15 else _wrapped(feature) + _wrapped(test)
    return [_text(line, bold=True) for line in lines]


def _sklearn_lines(node: Node) -> list[str]:
    summary, data = node.summary, node.tree.data
    value = ", ".join(f"{round(n, 3):.12g}" for n in summary.value)
    lines = [
        *([f"{node.question.feature} {node.question.test}"] if node.question else []),
        f"{node.tree.settings.criterion} = {round(summary.impurity, 3)}",
        f"samples = {summary.n_rows}",
        f"value = {value}" if data.regression else f"value = [{value}]",
        *([] if data.regression else [f"class = {wording.prediction(node)}"]),
    ]
    return [_text(part, 13) for line in lines for part in _wrapped(line, 28)]


def _wrapped(text: str, width: int = 18) -> list[str]:
    """At most five lines. A long number or date stays whole."""
    if text.startswith("≤") and len(text) <= 42:
        return [wording.clipped(text, 42)]
    return textwrap.wrap(wording.clipped(text, 5 * width - 10), width)[:5] or [" "]


def _text(text: str, size: int = 14, bold: bool = False) -> str:
    safe = html.escape(text).replace("\\", "\\\\").replace("]", "&#93;")
    return f'<font point-size="{size}">{f"<b>{safe}</b>" if bold else safe}</font>'


def _markers(place: int, times: int) -> str:
    return f'<font color="{palette.colour(place)}">{palette.glyph(place) * times}</font>'


def _bar(parts: list[tuple[float, str]]) -> str:
    """Any class that is present gets a sliver at least."""
    widths = [(max(round(share * _BAR), 1), colour) for share, colour in parts if share > 0]
    cells = "".join(f'<td width="{w}" height="8" bgcolor="{colour}"></td>' for w, colour in widths)
    size = f'align="left" fixedsize="true" width="{sum(w for w, _ in widths)}" height="8"'
    return f'<table border="0" cellspacing="0" cellpadding="0" {size}><tr>{cells}</tr></table>'
