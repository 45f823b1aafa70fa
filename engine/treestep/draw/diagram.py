"""The tree as a Graphviz picture: one DOT text serves notebooks and downloads."""

import ctypes
import html
import math
import os
import re
import tempfile
import textwrap
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import IO

import graphviz
import pygraphviz

from treestep.base import wording
from treestep.draw import palette
from treestep.explain import phrases
from treestep.explain.arithmetic import after_count
from treestep.explain.phrases import finer_mean
from treestep.tables.columns import spelling
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.summary import Summary
from treestep.trees.tree import Tree

MOST_NODES = 63  # drawn on a page; a larger tree is folded around the selected node
INK, PAPER = "#1a1a1a", "#ffffff"  # a page's style sheet swaps these for its theme's
LONGEST_LABEL = 2000  # characters; only text that is no name is longer
FONT = "Arial,DejaVu Sans,sans-serif"
_ID = attrgetter("id")
_BAR = 76  # points
_COUNTABLE = 8  # rows that are drawn as one marker each
_LEGEND = 90  # characters in a line of the legend
_LAYOUT = threading.Lock()  # Graphviz keeps global state


def to_dot(
    tree: Tree,
    selected: str | None = None,
    *,
    trail: bool = False,
    most_nodes: int | None = MOST_NODES,
    sklearn: bool = False,
    legend: bool = True,
) -> str:
    """`trail` also marks the way to the `selected` node; `sklearn` labels nodes as that does.

    Each node's id is "node-" and its `Node.id`.
    """
    shown = shown_nodes(tree, selected or "", most_nodes)
    chosen = [] if selected is None else [tree.node(selected)]
    marked = {node.id for node in chosen + (chosen[0].ancestors if trail and chosen else [])}
    dot = graphviz.Digraph(
        graph_attr={"nodesep": "0.1", "ranksep": "0.16", "ordering": "out", "bgcolor": PAPER},
        node_attr={"shape": "box", "margin": "0.07,0.04", "fillcolor": PAPER},
        edge_attr={"arrowhead": "none", "fontsize": "13"},
    )
    for part in "graph", "node", "edge":
        dot.attr(part, fontname=FONT, fontcolor=INK, color=palette.MUTED)
    dot.attr(splines="line")
    if legend:
        dot.attr(label=f"<{_table(_legend(tree, sklearn))}>", labelloc="t", labeljust="l")
    share, total, ids = _target_share(tree), tree.node().summary.n, {node.id for node in shown}
    edges: dict[int, tuple[str, str]] = {}  # by the child: the parent, and the label
    for node in shown:
        i, children = node.id, [child.id for child in node.children]
        edges |= zip(
            children, ((str(i), label) for label in _edge_labels(node, sklearn)), strict=True
        )
        lines = _sklearn_lines(node) if sklearn else _lines(node, share)
        if i and i not in edges:
            lines.insert(0, _text(f"⋯ {wording.counted(node.depth, 'level')} above", 13))
        if not ids.issuperset(children):
            lines.append(_text(f"+ {wording.count(node.n_nodes - 1)} below", 13))
        dot.node(
            str(i),
            f"<{_table(lines)}>",
            id=f"node-{i}",
            style="filled,rounded" if node.is_leaf else "filled",
            **({"color": palette.ACCENT, "penwidth": "3"} if i in marked else {}),
        )
        if i in edges:
            parent, label = edges[i]
            dot.edge(
                parent,
                str(i),
                label,
                penwidth=f"{1 + 4 * node.summary.n / total:.1f}",
                **({"color": palette.ACCENT} if trail and i in marked else {}),
            )
    return str(dot.source)


def render(dot: str, format: str, dpi: int | None = None) -> bytes:
    with _LAYOUT, _scratch_file() as file:
        _add_fonts()
        file.write(dot.encode())
        file.seek(0)
        graph = pygraphviz.AGraph(filename=file)
        if dpi:
            graph.graph_attr["dpi"] = dpi
        return bytes(graph.draw(format=format, prog="dot"))


@cache
def _add_fonts() -> None:
    """A Linux server may have none, and Graphviz would measure and draw every letter as a box."""
    # A library's handle also finds the names of those that it loaded, here its own fontconfig.
    graphviz_library = ctypes.CDLL(pygraphviz._graphviz.__file__)
    if add := getattr(graphviz_library, "FcConfigAppFontAddFile", None):
        with _hushed():
            for font in sorted(Path(__file__).with_name("fonts").glob("*.ttf")):
                add(None, os.fsencode(font))


@contextmanager
def _hushed() -> Iterator[None]:
    """As fontconfig starts, it warns of any setting newer than itself. A notebook shows it red."""
    with Path(os.devnull).open("wb") as nowhere, os.fdopen(os.dup(2), "wb") as errors:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(errors.fileno(), 2)


def _scratch_file() -> IO[bytes]:
    """Graphviz reads DOT only from a file. Linux can keep one in memory."""
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("dot"), "w+b")
    return tempfile.TemporaryFile()


def to_svg(dot: str) -> str:
    """An <svg> element, without Graphviz's comments and its tooltips of node numbers."""
    svg = render(dot, "svg").decode()
    return re.sub(r"<!--.*?-->\n|<title>.*?</title>\n", "", svg[svg.index("<svg") :])


def shown_nodes(tree: Tree, path: str, most: int | None, levels: int = 0) -> list[Node]:
    """All nodes, or those nearest to the one at `path`, parents first. Siblings show together.

    `levels` is how many may show above that node, if fewer than usual.
    """
    if most is None or tree.node().n_nodes <= most:
        return sorted(tree.walk(), key=_ID)
    around = tree.node(path)
    above = around.ancestors[: levels or most // 6]
    opened, waiting = {node.id: node for node in above}, deque([around, *above[:1]])
    room = 2 * (most // 8)  # for few more, so that the picture stays narrow
    while waiting and room > 0:
        node = waiting.popleft()
        room -= 0 if node.id in opened else len(node.children)
        opened[node.id] = node
        waiting += [child for child in node.children if child.id not in opened]
    children = (child for node in opened.values() for child in node.children)
    return sorted([above[-1] if above else around, *children], key=_ID)


def describe(node: Node) -> str:
    """A node's box as one line of text."""
    what = f"leaf, predicts {phrases.prediction(node)}" if node.is_leaf else str(node.question)
    counts = [
        f"{wording.count(n)} {after_count(label)}"
        for n, label in zip(node.summary.value, node.tree.data.labels, strict=False)
        if n
    ]
    return "; ".join(filter(None, [what, _size(node), wording.listed(counts)]))


def _edge_labels(node: Node, sklearn: bool) -> list[str]:
    if not (question := node.question):
        return []
    if question.branches:
        lines = ((_text(f" {line} ", 13) for line in _wrapped(a)) for a in question.answers)
        return [f"<{'<br/>'.join(label)}>" for label in lines]
    return [f" {word} " for word in (("True", "False") if sklearn else question.answers)]


def _legend(tree: Tree, sklearn: bool) -> list[str]:
    """The target, over its classes or the ends of its bars."""
    data = tree.data
    title = f"Predicts {'the mean of ' * data.regression}{wording.isolated(data.target)}"
    lines = [_text(line, bold=True) for line in _wrapped(title, _LEGEND)]
    if sklearn:  # it has no colours, but lists the counts in this order
        order = f"value = [{', '.join(map(wording.isolated, data.labels))}]"
        return lines + [_text(line, 13) for line in _wrapped(order, _LEGEND) if data.labels]
    if data.regression:
        low, high = map(spelling.label, data.target_range)
        return [*lines, _text(f"A bar shows the mean, from {low} to {high}", 13)]
    room = 0
    for place, label in enumerate(data.labels):
        if len(label) > room:
            lines.append("")
            room = _LEGEND
        first, *rest = (_text(f" {line}    ", 13) for line in _wrapped(label, _LEGEND))
        lines[-1] += _markers(place, 1) + first
        lines += rest
        room -= len(label) + 7
    return lines


def _target_share(tree: Tree) -> Callable[[float], float]:
    """How far a mean is from the lowest target to the highest."""
    low, high = tree.data.target_range
    return lambda mean: (mean - low) / (high - low) if high > low else 0.5


def _size(node: Node) -> str:
    impurity = f"{node.tree.settings.measure.name} {wording.number(node.summary.impurity)}"
    return f"{wording.counted(node.summary.n, phrases.row(node.tree))} · {impurity}"


def _lines(node: Node, share: Callable[[float], float]) -> list[str]:
    summary, regression = node.summary, node.tree.data.regression
    if node.question:
        title = _question(node.question)
    elif regression:
        title = [_text(line, bold=True) for line in _wrapped(phrases.leaf_title(node))]
    else:
        first, *rest = _wrapped(phrases.leaf_title(node))
        title = [_markers(node.predicted, 1) + _text(f" {first}", bold=True)]
        title += [_text(line, bold=True) for line in rest]
    size, impurity = _size(node).split(" · ")
    if regression:
        part = share(node.prediction)
        bar = _bar([(max(part, 0.03), palette.shade(part)), (1 - part, palette.MUTED + "40")])
        impurity = impurity if node.is_leaf else f"mean {phrases.prediction(node)}\n{impurity}"
        return [*title, bar, *(_text(line, 13) for line in (size, *impurity.split("\n")))]
    if not summary.n or (summary.n == summary.n_rows <= _COUNTABLE and not node.tree.data.weighted):
        bar = "".join(_markers(i, int(n)) for i, n in enumerate(summary.value) if n)
    else:
        bar = _bar([(n / summary.n, palette.colour(i)) for i, n in enumerate(summary.value)])
    return [*title, bar, _text(size, 13), _text(impurity, 13)]


def _question(question: Question) -> list[str]:
    """The edges name the levels of a question with `branches`."""
    parts = [str(question)] if len(str(question)) <= 15 else [question.feature, question.test]
    lines = [
        line
        for part in ([question.feature] if question.branches else parts)
        for line in _wrapped(part)
    ]
    return [_text(line, bold=True) for line in lines]


def _sklearn_lines(node: Node) -> list[str]:
    facts = sklearn_lines(node.tree, node.summary, phrases.prediction(node))
    lines = [*([str(node.question)] if node.question else []), *facts]
    return [_text(part, 13) for line in lines for part in _wrapped(line, 28)]


def sklearn_lines(tree: Tree, summary: Summary, prediction: str) -> list[str]:
    """What scikit-learn writes under a node's question."""
    data, measure = tree.data, tree.settings.measure
    value = ", ".join(f"{round(n, 3):.12g}" for n in summary.value)
    if data.regression:
        value = finer_mean(tree, summary, min(3, 12 - len(f"{abs(summary.value[0]):.0f}"))) or value
    return [
        f"{measure.name if measure.by_ratio else measure.key} = {round(summary.impurity, 3)}",
        f"samples = {summary.n_rows}",
        f"value = {value}" if data.regression else f"value = [{value}]",
        *([] if data.regression else [f"class = {prediction}"]),
    ]


def _wrapped(text: str, width: int = 18) -> list[str]:
    """A long text gets wider lines as well as more. A number, date or word stays whole."""
    text = wording.clipped(text, LONGEST_LABEL)
    whole = len(text) if text.startswith("≤") else max(map(len, text.split()), default=0)
    width = max(width, min(whole, 42), math.isqrt(4 * len(text)))
    return textwrap.wrap(text, width, break_on_hyphens=False) or [" "]


def _table(lines: list[str]) -> str:
    rows = "".join(f'<tr><td align="left">{line}</td></tr>' for line in lines)
    return f'<table border="0" cellspacing="0" cellpadding="1">{rows}</table>'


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
