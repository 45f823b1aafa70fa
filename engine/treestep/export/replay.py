"""The steps as one web page that needs no server: each tree, its ranking and its arithmetic."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

import treestep.draw
from treestep.base.wording import clipped, counted
from treestep.draw import blackboard, diagram
from treestep.draw.marks import MOST_POINTS
from treestep.draw.ranking import legend_html, ranking_html
from treestep.explain import narration
from treestep.export.replay_depths import depths_html
from treestep.session import commentary
from treestep.session.steps import Collapse, Lay, Prune, Split, Step
from treestep.session.work import Work
from treestep.trees.node import Node
from treestep.trees.reviews import review
from treestep.trees.survey import new_splits
from treestep.trees.tree import Tree

MOST_STEPS = 60
_MOST_BYTES = 6e6  # of steps; the last one comes on top
_MOST_NODES = 8  # that are worked out in one step
_MOST_CANDIDATES = 12
_HERE = Path(__file__)
# The browser itself then guarantees that the page asks nobody for anything.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def to_html(work: Work, rows: bool | None = None) -> str:
    """`rows` draws the table's rows as points. Unless it is given, only an example's are drawn."""
    rows = work.recipe is not None if rows is None else rows
    title = escape(
        f"{clipped(work.table.name, 60)}: a tree for {clipped(work.tree.data.target, 60)}"
    )
    sheets = Path(treestep.draw.__file__).with_name("pictures.css"), _HERE.with_suffix(".css")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title><link rel="icon" href="data:,">
<style>{"".join(sheet.read_text(encoding="utf-8") for sheet in sheets)}</style></head>
<body><header><h1>{title}</h1><nav aria-label="Steps">
<button id="back">Back</button><button id="next">Next</button></nav></header>
<main><p id="said" role="status"></p>
{"".join(_steps(work))}
{depths_html(work.tree, rows)}</main>
<footer><p>{contents(work.tree, rows)} Made with Treestep.
The arrow keys, Page Up and Page Down move between steps.</p></footer>
<script>{_HERE.with_suffix(".js").read_text(encoding="utf-8")}</script></body></html>
"""


def contents(tree: Tree, rows: bool) -> str:
    """What a replay gives away of the table."""
    if rows and tree.features:
        return (
            f"This replay contains data rows: up to {MOST_POINTS:,}, as points with their row "
            "number, target and two columns."
        )
    return (
        "This replay contains no data rows. It does show names, levels, thresholds, ranges, "
        "counts and means, and those of a small leaf say much about its rows."
    )


def _steps(work: Work) -> Iterator[str]:
    """The root, then each step. If there are too many, the first ones and the finished tree."""
    before, total = work.reset(), len(work.steps)
    yield _section(before.tree, f"The start. {commentary.introduce(before)}", [before.tree.node()])
    size = 0
    for done, step in enumerate(work.steps):
        if done + 1 < total and (done == MOST_STEPS or size > _MOST_BYTES):
            left_out = f"{counted(total - done, 'more step')}, left out to keep this page small"
            yield _section(work.tree, f"The finished tree, after {left_out}.", [work.tree.node()])
            return
        after = before.replay([step])
        said = f"Step {done + 1:,} of {total:,}. {commentary.narrate(before, step, after)}"
        changed = _changed(before.tree, step, after.tree)
        unpruned = before.tree if isinstance(step, Prune) else None
        yield (section := _section(after.tree, said, changed, unpruned))
        before, size = after, size + len(section)


def _changed(before: Tree, step: Step, after: Tree) -> list[Node]:
    """The nodes that the step split or collapsed."""
    if isinstance(step, Prune):
        leaves = (node for node in after.walk(step.path) if node.is_leaf)
        return [n for n in leaves if not before.node(n.path).is_leaf] or [after.node(step.path)]
    if isinstance(step, Split | Collapse):
        return [after.node(step.path)]
    if isinstance(step, Lay):
        return [after.node()]
    return sorted(new_splits(before, after), key=lambda node: node.id) or [after.node()]


def _section(tree: Tree, said: str, changed: list[Node], unpruned: Tree | None = None) -> str:
    """After C4.5's pruning, the splits that went are worked out in the `unpruned` tree."""
    shown = diagram.shown_nodes(tree, changed[0].path, diagram.MOST_NODES)
    ids = {node.id for node in shown}
    nodes = [node for node in changed if node.id in ids][:_MOST_NODES]
    svg = diagram.to_svg(diagram.to_dot(tree, nodes[0].path, legend=False))
    # Every step has a node 0, and ids must be unique in a page.
    svg = re.sub(
        r'<g id="[^"]*"', "<g", re.sub(r'<g id="node&#45;(\d+)"', r'<g data-node="\1"', svg)
    )
    described = escape(". ".join(diagram.describe(node)[:200] for node in shown))
    asking = [unpruned.node(node.path) for node in nodes] if unpruned else nodes
    work_out = _judged if unpruned and not asking[0].is_leaf else _working
    workings = (
        f'<div class="working" data-of="{node.id}">{work_out(asked)}</div>'
        for node, asked in zip(nodes, asking, strict=True)
    )
    return (
        f'<section class="step" data-said="{escape(said)}" hidden><div>'
        f'<div class="ts-tree" role="img" tabindex="0" aria-label="{described}">{svg}</div>'
        f"{legend_html(tree)}<p><b>{narration.status(tree)}</b></p></div>"
        f"<div>{_chooser(nodes, asking, len(changed))}{''.join(workings)}</div></section>"
    )


def _chooser(nodes: list[Node], asking: list[Node], total: int) -> str:
    if total == 1:
        return ""
    options = "".join(
        f'<option value="{node.id}">{escape(clipped(str(asked.question), 60))}</option>'
        for node, asked in zip(nodes, asking, strict=True)
    )
    which = "Splits" if len(nodes) == total else f"{len(nodes)} of the {total:,} splits"
    return f"<label>{which} in this step <select>{options}</select></label>"


def _working(node: Node) -> str:
    """The node's ranking, and the arithmetic of its question or else of its best."""
    tree, ranking = node.tree, node.ranking(limit=_MOST_CANDIDATES)
    if question := node.question or next((c.question for c in ranking), None):
        table = f'<div class="ranking" tabindex="0">{ranking_html(node, ranking)}</div>'
        body = table + blackboard.split_html(tree, node.trial(question))
    else:
        own = blackboard.group_html(tree, node.summary, "This node")
        body = f'<p>{escape(narration.verdict(node))}</p><div class="ts-sums">{own}</div>'
    cut = f": the best {len(ranking)}" if len(node.ranking()) > len(ranking) else ""
    return f"<h2>{narration.whereabouts(node)}{cut}</h2>{body}"


def _judged(node: Node) -> str:
    return f"<h2>{narration.whereabouts(node)}</h2>{blackboard.review_html(review(node))}"
