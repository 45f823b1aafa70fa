"""The stage: a node's rows, its candidates and the tree, as plain data and a script that draws it.

The script computes no score and chooses no split: a scene holds all that it can show.
"""

import re
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
_MODULES = "svg ribbons layout tree stacks cut gestures rows candidates stage"
STYLE = _HERE / "stage.css"


@cache
def script() -> str:
    """The modules as one script. It defines the elements <ts-stage> and <ts-tree>."""
    return joined([_HERE / f"{name}.js" for name in _MODULES.split()], "ts-stage")


def joined(modules: list[Path], element: str = "", first: str = "") -> str:
    """A script that leaves no names behind, and runs only if its element is not yet defined."""
    text = "".join(module.read_text(encoding="utf-8") for module in modules)
    text = re.sub(r"^import [^;]*;\n|^export ", "", text, flags=re.MULTILINE)
    guard = f'if (!customElements.get("{element}")) ' if element else ""
    return f'{guard}(() => {{\n"use strict";\n{first}{text}}})();\n'
