"""The player: the stage with no server. A pack holds all that <ts-player> can show.

A pack is ASCII text. Its `budget` is in compressed bytes, and decides how many nodes and columns
get their detail. Without `rows`, it holds no row of the table.
"""

import json
import re
from functools import cache
from html import escape
from pathlib import Path

from treestep.draw import stage
from treestep.draw.axis_choice import Axes
from treestep.export.player import steps
from treestep.export.player.detail import MOST_POINTS
from treestep.export.player.pack import Pack
from treestep.session.work import Work
from treestep.trees.tree import Tree

BUDGET = 200_000
_HERE = Path(__file__).parent


def of_tree(
    tree: Tree,
    *,
    rows: bool,
    name: str = "",
    axes: Axes | None = None,
    budget: int = BUDGET,
    depths: bool = True,
) -> str:
    """The tree as it stands, a level a step. `axes` are the columns that show it best."""
    pack = Pack(tree, rows, axes, budget)
    return pack.of(steps.levels(tree, name, pack.has_room), depths)


def of_work(work: Work, *, rows: bool, budget: int = BUDGET, depths: bool = True) -> str:
    """The steps that were taken, each with its sentence."""
    pack = Pack(work.tree, rows, work.display.axes or work.example_axes, budget)
    return pack.of(steps.taken(work, pack.has_room), depths)


def contents(tree: Tree, rows: bool, what: str = "This page") -> str:
    """What a pack gives away of the table."""
    if rows and tree.features:
        return (
            f"{what} contains data rows: up to {MOST_POINTS:,} a node, as points with their row "
            "number, target and features."
        )
    return (
        f"{what} contains no data rows. It does show names, levels, thresholds, ranges, "
        "counts and means, and those of a small node say much about its rows."
    )


def element(pack: str, place: str = "", fallback: str = "", page_keys: bool = False) -> str:
    """The HTML of `fallback` shows where scripts do not run."""
    keys = ' keys="page"' * page_keys
    return f'<ts-player place="{escape(place)}"{keys} pack="{pack}">{fallback}</ts-player>'


@cache
def script() -> str:
    """It defines <ts-player>, with its style, and the elements of the stage."""
    sheets = stage.STYLE.parents[1] / "pictures.css", stage.STYLE, _HERE / "player.css"
    style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    # The app stacks the stage in a narrow window; a player does in a narrow place on any page.
    style = style.replace("@media (max-width: 900px)", "@container (max-width: 760px)")
    style = re.sub(r"(?:\s|/\*.*?\*/)+", " ", style, flags=re.DOTALL)
    modules = [_HERE / f"{name}.js" for name in ("store", "scenes", "player")]
    own = stage.joined(modules, "ts-player", f"const STYLE = {json.dumps(style)};\n")
    return re.sub(r"^ *(//.*\n)?", "", stage.script() + own, flags=re.MULTILINE)
