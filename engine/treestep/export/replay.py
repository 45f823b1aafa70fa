"""The steps as one web page that needs no server: the player, with its pack inside."""

from html import escape
from pathlib import Path

from treestep.base.wording import clipped
from treestep.export import player
from treestep.session.work import Work
from treestep.trees.tree import Tree

_BUDGET = 400_000
_STYLE = Path(__file__).with_suffix(".css")
# The browser itself then guarantees that the page asks nobody for anything.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def to_html(work: Work, rows: bool | None = None) -> str:
    """`rows` draws the table's rows as points. Unless it is given, only an example's are drawn."""
    rows = work.recipe is not None if rows is None else rows
    title = escape(
        f"{clipped(work.table.name, 60)}: a tree for {clipped(work.tree.data.target, 60)}"
    )
    pack = player.of_work(work, rows=rows, budget=_BUDGET)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title><link rel="icon" href="data:,">
<style>{_STYLE.read_text(encoding="utf-8")}</style></head>
<body><main><h1>{title}</h1>
{player.element(pack, fallback="<noscript>This page needs JavaScript.</noscript>", page_keys=True)}
</main><footer>{contents(work.tree, rows)} Made with Treestep.
The arrow keys, Page Up and Page Down move between steps.</footer>
<script>{player.script()}</script></body></html>
"""


def contents(tree: Tree, rows: bool) -> str:
    """What a replay gives away of the table."""
    return player.contents(tree, rows, "This replay")
