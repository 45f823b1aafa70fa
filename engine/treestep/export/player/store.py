"""Plain data made small, for store.js to open.

Each long value is kept once, as a line of JSON, and {"@": n} stands for the one on line n. A list
of like records is kept by its columns, as {"$": columns}, and a long column by its figures, as
{"#": ...}. Both compress far better.
"""

import re
import zlib
from base64 import b64encode
from collections.abc import Hashable, Sequence
from itertools import pairwise, zip_longest
from typing import Any

import msgspec

_WORTH_SHARING = 48  # bytes of JSON
_WORTH_TURNING = 6  # records
_MOST_COLUMNS = 8  # of a list of lists
_WORTH_FIGURING = 16  # items
_MOST_FIGURES = 32  # in one of them
_FIGURE = re.compile(r"(0|[1-9][0-9]{0,7})(?:\.([0-9]{1,7}))?")  # 15 digits are exact in a float


class Shared(msgspec.Struct):
    line: int = msgspec.field(name="@")


def steps_of(numbers: Sequence[int]) -> list[int]:
    return [after - before for before, after in pairwise([0, *numbers])]


class Store:
    def __init__(self) -> None:
        self._lines: dict[bytes, Shared] = {}
        self._packer, self._packed = zlib.compressobj(9), bytearray()
        self._points: dict[int, int] = {}
        self._points_size = 0
        self._columns: dict[Hashable, tuple[int, dict[int, Any]]] = {}

    @property
    def size(self) -> int:
        """About how many bytes it would pack to."""
        return len(self._packed) + len(self._packer.copy().flush()) + self._points_size

    def add(self, value: Any) -> Any:
        """What stands for the value in later ones."""
        if not isinstance(value, dict | list | tuple):
            return value
        return self._kept(self._small(value))

    def _kept(self, small: Any) -> Any:
        text = msgspec.json.encode(small)
        if len(text) < _WORTH_SHARING:
            return small
        if text not in self._lines:
            self._lines[text] = Shared(len(self._lines))
            self._packed += self._packer.compress(text + b"\n")
        return self._lines[text]

    def _small(self, value: dict[str, Any] | Sequence[Any]) -> Any:
        if isinstance(value, dict):
            return {key: self.add(item) for key, item in value.items()}
        kinds = set(map(type, value))
        if len(value) >= _WORTH_TURNING and (first := value[0]):
            if kinds == {dict} and all(item.keys() == first.keys() for item in value):
                return {"$": {key: self.add([item[key] for item in value]) for key in first}}
            is_table = kinds <= {list, tuple} and set(map(len, value)) == {len(first)}
            if is_table and len(first) <= _MOST_COLUMNS:
                return {"$": [self.add(column) for column in zip(*value, strict=True)]}
        if len(value) >= _WORTH_FIGURING and dict not in kinds and kinds != {int}:
            return self._by_figures(value)
        return [self.add(item) for item in value]

    def _by_figures(self, items: Sequence[Any]) -> Any:
        """Each item's JSON with a NUL for each figure. Then for the first figures, the second and
        so on: how many decimals each has, and the steps between them in the finest of those.
        """
        parts = [_FIGURE.split(msgspec.json.encode(item).decode()) for item in items]
        if max(map(len, parts)) > 3 * _MOST_FIGURES:
            return items
        figures = []
        for slot in zip_longest(*(zip(part[1::3], part[2::3], strict=True) for part in parts)):
            found = [(whole, rest or "") for whole, rest in filter(None, slot)]
            decimals = [len(rest) for _, rest in found]
            finest = max(decimals)
            scaled = [int(whole + rest.ljust(finest, "0")) for whole, rest in found]
            figures.append([self._kept(decimals), self._kept(steps_of(scaled))])
        return {"#": [self._kept(["\0".join(part[::3]) for part in parts]), figures]}

    def places(self, ids: Sequence[int]) -> list[int]:
        """Of these points, among those of all scenes."""
        return [self._points.setdefault(own, len(self._points)) for own in ids]

    def column(self, name: Hashable, places: Sequence[int], values: Sequence[Any]) -> int:
        """The number of the points' column that has these values at these places."""
        number, known = self._columns.setdefault(name, (len(self._columns), {}))
        new = {at: value for at, value in zip(places, values, strict=True) if at not in known}
        if new:
            known |= new
            self._points_size += len(zlib.compress(msgspec.json.encode(list(new.values())), 1))
        return number

    def packed(self, top: dict[str, Any]) -> str:
        """With `top` as the last line, and the points' columns in it."""
        columns = [
            [known.get(place, 0) for place in range(max(known, default=-1) + 1)]
            for _, known in self._columns.values()
        ]
        last = msgspec.json.encode(self._small(top) | {"points": list(map(self._kept, columns))})
        packer = self._packer.copy()  # so that more can be added
        return b64encode(self._packed + packer.compress(last) + packer.flush()).decode()
