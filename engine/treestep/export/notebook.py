"""A tree as the output of a notebook's cell: the player, with all that it needs."""

from base64 import b64encode
from html import escape

from treestep.base.printing import Html
from treestep.draw import diagram
from treestep.explain.narration import status
from treestep.export import player
from treestep.trees.tree import Tree

_BUDGET = 130_000
_MOST_SVG, _FEWER_NODES = 50_000, 15  # characters, past which the picture is folded further


def to_svg(tree: Tree) -> str:
    svg = diagram.to_svg(diagram.to_dot(tree))
    if len(svg) > _MOST_SVG:
        svg = diagram.to_svg(diagram.to_dot(tree, most_nodes=_FEWER_NODES))
    return svg


def to_html(tree: Tree, rows: bool) -> Html:
    # A notebook that is not trusted loses its scripts and its SVG elements, but keeps an image.
    picture = b64encode(to_svg(tree).encode()).decode()
    alt = escape(f"A decision tree: {status(tree)}")
    fallback = f'<img src="data:image/svg+xml;base64,{picture}" alt="{alt}" style="max-width:100%">'
    pack = player.of_tree(tree, rows=rows, budget=_BUDGET)
    return Html(f"{player.element(pack, 'end-root', fallback)}<script>{player.script()}</script>")
