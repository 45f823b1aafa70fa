"""All of a site's files."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from pathlib import Path
from string import Template

import treestep.draw
from treestep.base.errors import TreestepError
from treestep.base.paths import APP_FOLDER
from treestep.base.progress import Progress
from treestep.draw import stage
from treestep.examples import EXAMPLES
from treestep.export import player
from treestep.export.site import course, trees
from treestep.export.site.assets import Files, Part, asset, to_json
from treestep.export.site.practice import BANKS, bank
from treestep.session.work import Work
from treestep.teach.lessons import page, tasks
from treestep.teach.lessons.glossary import glossary_html
from treestep.teach.lessons.lesson import lessons
from treestep.teach.practice import form

_HERE = Path(__file__).parent
_MODULES = "tools kept trees pictures course practice shell"


def files(
    works: Sequence[tuple[str, Work]] = (),
    *,
    rows: bool = False,
    title: str = "",
    app_url: str = "",
    progress: Progress | None = None,
) -> Files:
    """The site opens on the first of the named `works`. Their rows go in only with `rows`.

    `app_url` is where students can get or use the app. What all sites share is computed once.
    """
    if app_url and not re.fullmatch(r"https?://\S+", app_url):
        raise TreestepError("The app's address must begin with https:// or http://.")
    done = 0

    def within(share: float) -> None:
        """Of the job in hand."""
        if progress:
            progress((done + share) / len(jobs))

    given = zip(works, trees.keys(name for name, _ in works), strict=True)
    jobs: list[tuple[str, Callable[[], Part]]] = [
        *(("trees", partial(trees.given, *named, key, rows, within)) for named, key in given),
        *(("trees", partial(trees.example, key)) for key in EXAMPLES),
        *(("lessons", partial(course.lesson, key)) for key in lessons()),
        *(("banks", partial(bank, *names)) for names in BANKS),
    ]
    made: Files = {".nojekyll": b"", "licences.txt": _licences().encode()}
    menu: dict[str, list[object]] = {}
    for section, job in jobs:
        within(0)
        entry, more = job()
        menu.setdefault(section, []).append(entry)
        made |= more
        done += 1
    return made | _page(menu, title.strip(), app_url)


def _page(menu: dict[str, list[object]], title: str, app_url: str) -> Files:
    script, scripts = asset("site", ".js", _script())
    style, styles = asset("site", ".css", _style())
    link = f'<p><a class="primary" href="{escape(app_url)}" target="_blank">Go to the app</a></p>'
    html = Template(_read(_HERE / "page.html")).substitute(
        title=escape(title or "Treestep"),
        script=script,
        style=style,
        menu=to_json(menu),
        app=link * bool(app_url),
        glossary=glossary_html(),
    )
    return {**scripts, **styles, "index.html": html.encode("ascii", "xmlcharrefreplace")}


def _script() -> str:
    """It starts with a byte order mark, which outranks whatever encoding a host declares."""
    own = stage.joined([_HERE / f"{name}.js" for name in _MODULES.split()])
    return f"\ufeff{player.script()}{form.script()}{tasks.script()}{own}"


def _style() -> str:
    pictures = _read(Path(treestep.draw.__file__).with_name("pictures.css")) + _read(stage.STYLE)
    return f"\ufeff{pictures}{form.STYLE}{_read(page.STYLE)}{_read(_HERE / 'site.css')}"


def _licences() -> str:
    names = "LICENSE", "data/README.md", "data/LICENSE-ISLP"
    return "\ufeff" + "\n\n".join(f"== {name} ==\n\n{_read(APP_FOLDER / name)}" for name in names)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
