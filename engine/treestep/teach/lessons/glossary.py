"""Short definitions of the terms, from glossary.toml."""

import tomllib
from functools import cache
from html import escape
from pathlib import Path
from typing import Any


@cache
def _entries() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def define(word: str) -> str:
    """The meaning of a term, in any of its listed forms."""
    for term, entry in _entries().items():
        if word.lower() in map(str.lower, [term, *entry.get("also", [])]):
            return str(entry["means"])
    raise KeyError(f"glossary.toml does not define {word!r}")


def glossary_html() -> str:
    terms = sorted(_entries(), key=str.lower)
    items = "".join(f"<dt>{escape(term)}</dt><dd>{escape(define(term))}</dd>" for term in terms)
    return f'<dl class="ts-glossary" tabindex="0" aria-label="Glossary">{items}</dl>'
