"""What a pointer can bring up in a scene: each cut, each candidate's preview, each node's region.

It takes longer than the scene, so a page can show that first.
"""

import pandas as pd

from treestep.base.wording import number
from treestep.draw.axes import column_values
from treestep.draw.stage.key import Plain
from treestep.draw.stage.scene import Scene
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node

MOST_CUTS = 200
_MANY_CLASSES = 20  # they get half the cuts
_PREVIEWS, _PREVIEWS_OF_LARGE, _LARGE = 24, 8, 20_000  # each takes a pass over the node's rows


def cuts_of(scene: Scene) -> list[Candidate]:
    """The places to which the cut can be dragged."""
    return cuts_along(scene.node, scene.across) if scene.asks and scene.across else []


def cuts_along(node: Node, name: str, most: int = MOST_CUTS) -> list[Candidate]:
    if node.tree.settings.multiway and node.tree.data.feature(name).has_levels:
        return []
    return node.trials(name, most // (1 + (len(node.summary.value) > _MANY_CLASSES)))


def reach(scene: Scene, cuts: list[Candidate]) -> Plain:
    worked = scene.worked(cuts, scene.view) if cuts else []
    return {
        "id": scene.id,
        "cuts": worked,
        "curve": curve(scene.node, cuts) if cuts else None,
        "previews": _previews(scene) if scene.asks else [],
        "outlines": scene.rows.outlines(scene.view),
        "axes": scene.rows.axes,
    }


def _previews(scene: Scene) -> list[Plain]:
    most = _PREVIEWS_OF_LARGE if scene.node.summary.n_rows > _LARGE else _PREVIEWS
    found = []
    for candidate in scene.ranking.listed[:most]:
        view = scene.rows.view(candidate.question.feature, candidate.question)
        found.append(scene.worked([candidate], view)[0] | {"view": view})
    return found


def curve(node: Node, cuts: list[Candidate]) -> Plain:
    """The score's axis starts at 0, unless that would flatten the curve."""
    name = cuts[0].question.feature
    own, scores = cuts[0].known.impurity, [cut.weighted_impurity for cut in cuts]
    top, least = max(own, *scores), min(scores)
    low = least - (top - least) / 5 if 0.6 * top <= least < top else 0.0
    best = next(c.question for c in node.ranking() if c.question.feature == name)
    values = column_values(node.tree.data, name)[node.rows]
    is_whole = pd.Series(values).nunique() - 1 <= len(cuts)
    which = "every cut" if is_whole else f"{len(cuts)} of the cuts"
    return {
        "title": f"Weighted {node.tree.settings.measure.name} of {which}",
        "span": [low, top or 1.0],
        "ticks": [(low, number(low) if low else "0"), (own, number(own))],
        "own": own,
        "best": next((i for i, cut in enumerate(cuts) if cut.question == best), 0),
    }
