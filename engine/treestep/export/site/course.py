"""The lessons: each step's words and verdicts, and its pictures before and after the answer."""

import json
from functools import cache
from typing import Any

from plotly.offline import get_plotlyjs

from treestep.draw.stage.tree import picture as tree_picture
from treestep.export.site.assets import Files, Part, asset, part
from treestep.teach.lessons import page, pictures
from treestep.teach.lessons.lesson import lessons


@cache
def lesson(key: str) -> Part:
    """A picture that several steps show is there once."""
    found, drawn = lessons()[key], []

    def place(picture: dict[str, Any]) -> int:
        if picture not in drawn:
            drawn.append(picture)
        return drawn.index(picture)

    steps = []
    for step in found.steps:
        shown = [[place(_plain(p)) for p in pictures.of_step(step, r)] for r in (False, True)]
        steps.append(page.plain(step) | {"pictures": shown})
    plotly, script = _plotly()
    data = {"steps": steps, "pictures": drawn, "plotly": plotly}
    entry, files = part(
        f"lesson-{key}", data, key=key, title=found.title, faqs=[s.faq for s in found.steps]
    )
    return Part(entry, files | script)


@cache
def _plotly() -> tuple[str, Files]:
    """Only a step with a chart loads it."""
    return asset("plotly", ".js", f"\ufeff{get_plotlyjs()}")


def _plain(picture: pictures.Picture) -> dict[str, Any]:
    match picture:
        case pictures.Diagram():
            return {"kind": "tree", "data": tree_picture(*picture)}
        case pictures.Staged(plain):
            return {"kind": "task", "data": plain}
        case pictures.Chart(figure, alt, caption, legend):
            drawn = json.loads(figure.to_json())
            drawn["layout"].pop("template", None)  # the page has its own, for both themes
            return {"kind": "chart", **drawn, "alt": alt, "caption": caption, "legend": legend}
    return {"kind": "html", "html": picture}
