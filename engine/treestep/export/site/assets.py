"""The files beside the page. Data comes as scripts, since a page on disk may fetch nothing."""

import json
from hashlib import sha256
from typing import Any, NamedTuple

Files = dict[str, bytes]  # by their paths in the site


class Part(NamedTuple):
    """One entry of the site's menu, and the files that it loads."""

    entry: dict[str, Any]
    files: Files


def asset(stem: str, suffix: str, text: str) -> tuple[str, Files]:
    """The name changes with the content, so no cache can mix two editions of a site."""
    content = text.encode()
    name = f"assets/{stem}.{sha256(content).hexdigest()[:10]}{suffix}"
    return name, {name: content}


def part(stem: str, data: Any, **entry: Any) -> Part:
    name, files = asset(stem, ".js", f"document.currentScript.data = {to_json(data)};\n")
    return Part(entry | {"file": name}, files)


def to_json(data: Any) -> str:
    """In ASCII, whatever encoding a host declares, and safe inside a <script>."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
