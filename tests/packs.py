"""A second reader of the player's packs, so that tests need no browser to look inside one."""

import json
import re
import zlib
from base64 import b64decode
from decimal import Decimal
from itertools import accumulate


def opened(text):
    """Of a pack, or of the first one in a page."""
    pack = found[1] if (found := re.search(r' pack="([^"]*)"', text)) else text
    lines = []

    def revive(record):
        match record:
            case {"@": line}:
                return lines[line]
            case {"$": dict(columns)}:
                rows = zip(*columns.values(), strict=True)
                return [dict(zip(columns, row, strict=True)) for row in rows]
            case {"$": columns}:
                return list(map(list, zip(*columns, strict=True)))
            case {"#": [templates, figures]}:
                slots = [_figures(*slot) for slot in figures]
                return [json.loads(_filled(one, slots), object_hook=revive) for one in templates]
        return record

    for line in zlib.decompress(b64decode(pack)).split(b"\n"):
        lines.append(json.loads(line, object_hook=revive))
    return lines[-1]


def _figures(decimals, steps):
    finest = max(decimals)
    for places, scaled in zip(decimals, accumulate(steps), strict=True):
        yield f"{Decimal(scaled).scaleb(-finest):.{places}f}"


def _filled(template, slots):
    first, *rest = template.split("\0")
    return first + "".join(next(slot) + part for part, slot in zip(rest, slots, strict=False))


def words_in(text):
    """All that the pack can show, as one text."""
    return json.dumps(opened(text), ensure_ascii=False)
