"""The trees on the stage: those given, and the examples."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from unicodedata import normalize

from treestep.base.progress import Progress
from treestep.base.wording import clipped
from treestep.examples import EXAMPLES
from treestep.export import player
from treestep.export.site.assets import Part, part
from treestep.session.choices import as_taught
from treestep.session.steps import GrowFully, Lay
from treestep.session.work import Recipe, Work

_BUDGETS = 200_000, 100_000, 0  # bytes; a pack overshoots by its last scene, which can be large
_LONGEST = 315_000  # characters of a pack, which leave the first page under 300 kB gzipped


@cache
def example(key: str) -> Part:
    work, about = as_taught(Recipe(key)), EXAMPLES[key]
    pack = _pack(work, rows=True)
    return part(f"tree-{key}", pack, key=key, title=about.title, about=about.about, own=False)


def given(name: str, work: Work, key: str, rows: bool, progress: Progress | None) -> Part:
    """An example's rows are public already."""
    pack, title = _pack(work, rows or work.recipe is not None, progress), clipped(_stem(name), 60)
    about = EXAMPLES[work.recipe.key].about if work.recipe else player.contents(work.tree, rows)
    return part(f"tree-{key}", pack, key=key, title=title, about=about, own=True)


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


def _pack(work: Work, rows: bool, progress: Progress | None = None) -> str:
    """Its own steps if it has any to show, or else a level a step. A bare root is grown."""
    if any(not isinstance(step, GrowFully | Lay) for step in work.steps):
        make = partial(player.of_work, work)
    else:
        tree = work.tree if work.steps else work.tree.grow(progress=progress)
        axes = work.display.axes or work.example_axes
        make = partial(player.of_tree, tree, name=work.table.name, axes=axes)
    for budget in _BUDGETS:
        if len(pack := make(rows=rows, budget=budget)) <= _LONGEST:
            break
    return pack
