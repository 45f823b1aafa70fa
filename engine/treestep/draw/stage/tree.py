"""The tree for tree.js: where Graphviz puts each node, and all that its box can say."""

from collections.abc import Sequence
from functools import lru_cache

from treestep.base.wording import clipped, count, counted
from treestep.draw import diagram
from treestep.draw.ranking import legend_html
from treestep.draw.stage.key import Key, Plain
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.survey import open_leaves
from treestep.trees.tree import Tree

_ABOVE = 5  # levels over the selected node of a folded tree


def shown(tree: Tree, selected: str | None, trail: bool = False) -> list[Node]:
    """The nodes of the picture: a parent, then each of its branches in turn."""
    nodes = diagram.shown_nodes(tree, selected or "", diagram.MOST_NODES, 0 if trail else _ABOVE)
    ids, waiting, found = {node.id for node in nodes}, nodes[:1], []
    while waiting:
        found.append(node := waiting.pop())
        waiting += [child for child in reversed(node.children) if child.id in ids]
    return found


def picture(
    tree: Tree, selected: str | None = None, trail: bool = False, sklearn: bool = False
) -> Plain:
    """`trail` marks the way to the `selected` node; `sklearn` labels nodes as that does."""
    return picture_of(shown(tree, selected, trail), selected, trail, sklearn)


def with_room(nodes: Sequence[Node], selected: str, sklearn: bool = False) -> Plain:
    """With a row for the children that any leaf may propose, so selecting one moves nothing."""
    tree, deepest = nodes[0].tree, max(node.depth for node in nodes)
    folded = len(nodes) < tree.node().n_nodes
    spare = folded or any(leaf.depth == deepest for leaf in open_leaves(tree))
    n_rows = deepest - nodes[0].depth + 1 + spare
    return picture_of(nodes, selected, False, sklearn) | {"rows": n_rows}


def picture_of(nodes: Sequence[Node], selected: str | None, trail: bool, sklearn: bool) -> Plain:
    top, tree, key = nodes[0], nodes[0].tree, Key(nodes[0].tree, sklearn)
    place = {node.id: i for i, node in enumerate(nodes)}
    parents, answers = [-1] * len(nodes), [""] * len(nodes)
    boxes = key.groups([node.summary for node in nodes], [node.speaker.summary for node in nodes])
    for i, (node, box) in enumerate(zip(nodes, boxes, strict=True)):
        words = answers_of(node.question, sklearn) if node.question else ()
        children = [place.get(child.id) for child in node.children]
        for child, word in zip(children, words, strict=True):
            if child is not None:
                parents[child], answers[child] = i, word
        box |= _box(node, box, folded=None in children)
        box |= {"parent": parents[i], "answer": answers[i], "row": node.depth - top.depth}
        if i and (parent := nodes[parents[i]].question) and parent.branches:
            box["after"] = clipped(f"{parent.feature} = {node.reached_by}", 80)
            box["label"] += f"; for {box['after']}"
        box["share"] = round(node.summary.n / top.summary.n, 4)
    for box, x in zip(boxes, _across(tuple(parents)), strict=True):
        box["x"] = x
    return {
        "nodes": boxes,
        "marks": key.marks(),
        "legend": legend_html(tree),
        "selected": None if selected is None else place[tree.node(selected).id],
        "trail": trail,
        "above": f"⋯ {counted(top.depth, 'level')} above" if top.depth else "",
    }


def title_of(question: Question) -> list[str]:
    """The edges name the levels of a question with `branches`."""
    feature = clipped(question.feature, 80)
    return [feature] if question.branches else [feature, clipped(question.test, 80)]


def answers_of(question: Question, sklearn: bool = False) -> Sequence[str]:
    if question.branches:
        return [clipped(answer, 40) for answer in question.answers]
    return ("True", "False") if sklearn else question.answers


def _box(node: Node, group: Plain, folded: bool) -> Plain:
    regression, says = node.tree.data.regression, group["title"][-1]
    below = count(node.n_nodes - 1) if folded else ""
    box: Plain = {
        "id": node.id,
        "path": node.path,
        "leaf": node.is_leaf,
        "label": diagram.describe(node)[:600],
        "below": [f"{below} more nodes", f"+{below}"] * folded,  # the first that fits is shown
    }
    if node.question:
        box["title"] = title_of(node.question)
        box["more"] = [f"mean {says}"] * regression
    return box


@lru_cache(maxsize=512)
def _across(parents: tuple[int, ...]) -> list[float]:
    """Each node's place from the left, where neighbouring leaves lie 1 apart."""
    edges = "".join(f"{parent}->{child};" for child, parent in enumerate(parents) if child)
    style = 'ordering=out;nodesep=0.5;splines=none;node[shape=point,width=0.5,label=""];'
    lines = diagram.render(f"digraph{{{style}0;{edges}}}", "plain").decode().splitlines()
    x = {int(part[1]): float(part[2]) for part in map(str.split, lines) if part[0] == "node"}
    least = min(x.values())
    return [round(x[i] - least, 3) for i in range(len(parents))]
