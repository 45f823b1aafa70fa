"""The trees on the stage: those given, and the examples."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from unicodedata import normalize

from treestep.base.progress import Progress
from treestep.base.wording import clipped, counted
from treestep.examples import EXAMPLES
from treestep.export import player
from treestep.export.player import steps
from treestep.export.player.detail import FEW_ROWS
from treestep.export.player.pack import Pack
from treestep.export.site.assets import Part, part
from treestep.session.choices import as_taught
from treestep.session.steps import Collapse, GrowFully, Lay, Prune
from treestep.session.work import Recipe, Work
from treestep.trees.settings import in_rows
from treestep.trees.survey import n_smaller
from treestep.trees.tree import Tree

_BUDGETS = 200_000, 100_000, 0  # bytes; a pack overshoots by its last scene, which can be large
_LONGEST = 315_000  # characters of a pack, which leave the first page under 300 kB gzipped
_ORDINARY = 2000  # rows
_FULLER, _FULLER_OF_LARGE = 5_000_000, 500_000  # bytes of a second pack, loaded when it is needed
_TINY = 6 * FEW_ROWS


@cache
def example(key: str) -> Part:
    work, about = as_taught(Recipe(key)), EXAMPLES[key]
    return _part(key, _packs(work, rows=True), title=about.title, about=about.about, own=False)


def given(name: str, work: Work, key: str, rows: bool, progress: Progress | None) -> Part:
    """An example's rows are public already."""
    rows = rows or work.recipe is not None
    about = EXAMPLES[work.recipe.key].about if work.recipe else player.contents(work.tree, rows)
    if not (rows or work.steps):
        about += f" {_floor(work.tree)}"
    title = clipped(_stem(name), 60)
    return _part(key, _packs(work, rows, progress), title=title, about=about, own=True)


def caution(work: Work, remedy: str) -> str:
    """For whoever publishes it without rows. `remedy` names the way to put them in."""
    if work.steps:
        small = n_smaller(work.tree, FEW_ROWS)
        said = (
            f"The tree is published as it is, with {counted(small, 'node')} of fewer than "
            f"{FEW_ROWS} rows. Such a node all but gives its rows away: set min_samples_leaf."
        )
        cut_back = any(isinstance(step, Prune | Collapse) for step in work.steps)
        earlier = "The steps show the nodes that were pruned too, however small."
        return " ".join([said] * bool(small) + [earlier] * cut_back)
    n_rows = len(work.tree.data.rows)
    tiny = (
        f" With {counted(n_rows, 'row')}, that leaves little or no tree. If they are not "
        f"confidential, {remedy} gives the whole tree."
    )
    return _floor(work.tree) + tiny * (n_rows < _TINY)


def _least_leaf(root: Tree) -> int:
    return max(in_rows(root.settings.min_samples_leaf, len(root.data.rows)), FEW_ROWS)


def _floor(root: Tree) -> str:
    return f"The tree is grown with min_samples_leaf = {_least_leaf(root)}, so no leaf is one row."


def _part(key: str, packs: list[str], **entry: object) -> Part:
    first, *rest = packs
    made = part(f"tree-{key}", first, key=key, **entry)
    for pack in rest:
        more = part(f"tree-{key}-fuller", pack)
        made = Part(made.entry | {"fuller": more.entry["file"]}, made.files | more.files)
    return made


def keys(names: Iterable[str]) -> Iterator[str]:
    """For their addresses. They come from the names, so a link outlasts a new edition."""
    taken = set(EXAMPLES)
    for name in names:
        plain = normalize("NFKD", _stem(name)).encode("ascii", "ignore").decode()
        key = stem = "-".join(re.findall("[a-z0-9]+", plain.lower()))[:40] or "table"
        number = 1
        while key in taken:
            key = f"{stem}-{(number := number + 1)}"
        taken.add(key)
        yield key


def _stem(name: str) -> str:
    return re.sub(r"(?<=.)(\.treestep)?\.[A-Za-z]{2,7}$", "", name)


def _packs(work: Work, rows: bool, progress: Progress | None = None) -> list[str]:
    """A light one, and a fuller one if that leaves something out.

    They have its own steps if it has any to show, or else a level a step. A bare root is grown.
    """

    def half(which: int) -> Progress:
        return lambda share: progress((which + share) / 2) if progress else None

    tree, axes = work.tree, work.display.axes or work.example_axes
    if not work.steps:
        root = tree if rows else tree.node().under(min_samples_leaf=_least_leaf(tree)).tree
        tree = root.grow(progress=half(0))
    by_levels = all(isinstance(step, GrowFully | Lay) for step in work.steps)
    for budget in _BUDGETS:
        pack = Pack(tree, rows, axes, budget)
        shown = (
            steps.levels(tree, work.table.name, pack.has_room)
            if by_levels
            else steps.taken(work, pack.has_room)
        )
        if len(first := pack.of(shown, depths=True)) <= _LONGEST:
            break
    fuller = pack.fuller(_FULLER if len(tree.data.rows) <= _ORDINARY else _FULLER_OF_LARGE, half(1))
    return [first, fuller] if fuller else [first]
