"""A small picture of the regions at each stage, to stand side by side.

They are plain SVG images: a browser takes over a second to set up eleven Plotly charts.
"""

from base64 import b64encode
from collections.abc import Sequence

import numpy as np

from treestep.base.arrays import Floats
from treestep.base.wording import counted
from treestep.draw import palette
from treestep.draw.marks import Plane
from treestep.draw.plane import Held, held_note, slice_leaves
from treestep.draw.ranking import legend_html
from treestep.draw.stages import Stage
from treestep.explain.narration import status
from treestep.explain.phrases import score
from treestep.trees.tree import Tree

WIDTH, HEIGHT = 200, 170
_MOST_POINTS = 350


def thumbnails(
    setting: str, stages: Sequence[Stage], x: str, y: str | None, held: Held
) -> tuple[str, str]:
    """HTML of a figure a stage, each with a button whose value is its place; and a caption."""
    plane = Plane.of(stages[0].tree, x, y, most=_MOST_POINTS)
    points, figures = _points(plane), []
    for place, stage in enumerate(stages):
        tree, name = stage.tree, f"{setting} {stage.value:.12g}"
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">'
            f"{_regions(plane, tree, y, held)}{points}</svg>"
        )
        scores = f"{counted(tree.n_leaves, 'leaf', 'leaves')} · {score(tree, tree.train_score)}"
        if tree.held_out_score is not None:
            scores += f"<br>{score(tree, tree.held_out_score)} held out"
        figures.append(
            f'<figure aria-label="The regions at {name}: {status(tree)}">'
            f'<figcaption class="ts-small"><b>{name}</b></figcaption>'
            f'<img alt="" width="{WIDTH}" height="{HEIGHT}" '
            f'src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
            f'<p class="ts-text ts-small">{scores}</p><button id="use-{place}" value="{place}" '
            f'aria-label="Use in Build: {name}">Use in Build</button></figure>'
        )
    key = legend_html(stages[0].tree)
    axes = f"Across: {x}. Up: {plane.y.feature.name}. Beside the leaves is the training score."
    caption = " ".join([axes, *held_note(held), *plane.notes])
    return f'<div class="ts-thumbnails">{"".join(figures)}{key}</div>', caption


def _regions(plane: Plane, tree: Tree, y: str | None, held: Held) -> str:
    pieces = slice_leaves(tree, plane.x.feature.name, y, held)
    predicted = np.array([piece.prediction for piece in pieces])
    if plane.shows_steps:
        corners = _placed(plane, *plane.staircase(pieces, predicted)).T.ravel()
        line = f'fill="none" stroke="{palette.SCALE[-1]}" stroke-width="2"'
        return f'<polyline points="{_listed(corners)}" {line}/>'
    across, up = _placed(plane, *np.array([[piece.x, piece.y] for piece in pieces]).swapaxes(0, 1))
    boxes = "".join(
        f'<path d="M{left:.2f} {bottom:.2f}H{right:.2f}V{top:.2f}H{left:.2f}Z" fill="{fill}"/>'
        for (left, right), (bottom, top), fill in zip(
            across, up, plane.fills(predicted), strict=True
        )
    )
    edge = f'stroke="{palette.MUTED}" stroke-width="0.6"'
    return f'<g fill-opacity="{plane.region_opacity}" {edge}>{boxes}</g>'


def _points(plane: Plane) -> str:
    """Each kind of marker is one text, with a place for each of its characters."""
    data, targets = plane.data, plane.data.y[plane.rows]
    colours = [palette.colour(0)] * len(targets) if plane.shows_steps else plane.fills(targets)
    glyphs = [palette.glyph(0 if data.regression else int(target)) for target in targets]
    kinds: dict[tuple[str, str, bool], list[int]] = {}
    for point, kind in enumerate(zip(glyphs, colours, plane.held_out.tolist(), strict=True)):
        kinds.setdefault(kind, []).append(point)
    texts = []
    for (glyph, colour, hollow), some in kinds.items():
        across, up = _placed(plane, *plane.at[:, some])
        paint = f'fill="none" stroke="{colour}"' if hollow else f'fill="{colour}"'
        texts.append(
            f'<text x="{_listed(across)}" y="{_listed(up)}" {paint}>{glyph * len(some)}</text>'
        )
    font = f'font-family="sans-serif" font-size="{plane.marker_size}" stroke-width="0.7"'
    return f'<g {font} text-anchor="middle" dominant-baseline="central">{"".join(texts)}</g>'


def _placed(plane: Plane, x: Floats, y: Floats) -> Floats:
    """In the picture's units, from its top left, and cut off at its edge."""
    across, up = plane.x.share(x).clip(0, 1), plane.y.share(y).clip(0, 1)
    return np.array([WIDTH * across, HEIGHT * (1 - up)])


def _listed(numbers: Floats) -> str:
    return " ".join(f"{number:.2f}" for number in numbers)
