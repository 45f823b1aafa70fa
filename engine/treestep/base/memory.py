"""One budget of memory for all the visitors of a server.

Work says what it will `need` as soon as it knows its size. That is granted if it fits beside the
memory in use and the claims of other work that is under way. A library has no budget.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from weakref import WeakKeyDictionary

import psutil

from treestep.base.limits import setting

MB = 2**20
SLIGHT = 4 * MB  # is never refused, so lessons and small tables work on a full server


class NoRoomError(MemoryError):
    """The message is for the user.

    It is no `TreestepError`, as those blame the input: a step that raises one is dropped.
    """


class Budget:
    def __init__(
        self,
        total: float,
        spares: Sequence[Callable[[], None]] = (),
        used: Callable[[], float] = lambda: psutil.Process().memory_info().rss,
    ) -> None:
        """Each of `spares` gives up some memory. They are tried in turn before a refusal."""
        self.total, self._spares, self._used = total, spares, used
        self._claims: WeakKeyDictionary[object, float] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def claim(self, holder: object, size: float, doing: str) -> None:
        """What the holder claimed before is by now in use, or will not be."""
        with self._lock:
            spares = list(self._spares) if size < self.total else []
            while size > (room := self._room(holder)):
                if not spares:
                    raise NoRoomError(
                        f"{doing} needs about {size / MB:,.0f} MB of memory, and the server has "
                        f"{max(room, 0) / MB:,.0f} MB to spare. "
                        f"Try {'again later, or ' * (size < self.total)}a smaller table."
                    )
                spares.pop(0)()
            self._claims[holder] = max(size, self._claims.get(holder, 0))

    def release(self, holder: object) -> float:
        """Returns what it had claimed. It never waits for another's claim."""
        return self._claims.pop(holder, 0)

    def _room(self, holder: object) -> float:
        holders = [other for ref in self._claims.keyrefs() if (other := ref()) is not holder]
        claimed = sum(self._claims.get(other, 0) for other in holders if other)
        return self.total - claimed - self._used()


budget: Budget | None = None  # the server sets it


def need(size: float, doing: str, holder: object = None) -> None:
    """Claim bytes until `release`, or raise `NoRoomError`. The usual holder is this thread."""
    if budget and size > SLIGHT:
        budget.claim(holder or threading.current_thread(), size, doing)


def need_table(rows: int, columns: int, parsing: float = 0) -> None:
    """Room to read a table, with bytes for `parsing` it, and to rank its first candidates."""
    need(rows * (28 * columns + 100) + parsing, "This table")


def release(holder: object = None) -> float:
    """The work is over. Returns what it had claimed."""
    return budget.release(holder or threading.current_thread()) if budget else 0


def allowed() -> float:
    """Bytes: TREESTEP_MEMORY_MB, or else half of what the machine or its container has."""
    has = min([psutil.virtual_memory().total, *container_limits(Path(os.sep))])
    return setting("TREESTEP_MEMORY_MB", has / 2 / MB) * MB


def container_limits(root: Path) -> Iterator[int]:
    """Those of this process's control group and of the groups above it, in version 2 and 1."""
    with suppress(OSError):  # only Linux has them
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            group = PurePosixPath(path.lstrip("/"))
            for folder in group, *group.parents:
                with suppress(OSError, ValueError):  # no such file, or "max"
                    yield int((root / "sys/fs/cgroup" / controllers / folder / name).read_text())
