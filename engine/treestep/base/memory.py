"""One budget of memory for all the visitors of a server.

Work says what it will `need` as soon as it knows its size. That is granted if it fits beside the
memory in use and the claims of other work that is under way. A new table must also leave the room
that was promised for work on the others. A library has no budget.
"""

import ctypes
import os
import platform
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import psutil

from treestep.base.limits import setting

T = TypeVar("T")

MB = 2**20
SLIGHT = 4 * MB  # is never refused, so lessons and small tables work on a full server
LARGE = 50 * MB  # around such work, freed memory is worth giving back to the system

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_THREAD = threading.local()
_MAKING_LEVELS = threading.Lock()


class NoRoomError(MemoryError):
    """The message is for the user.

    It is no `TreestepError`, as those blame the input: a step that raises one is dropped.
    """


class Promise(NamedTuple):
    """Bytes that work on a table will need: to keep, and only while it lasts."""

    lasting: float
    passing: float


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
        self.promises: WeakKeyDictionary[object, Promise] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def claim(self, holder: object, size: float, doing: str) -> None:
        """What the holder claimed before is by now in use, or will not be."""
        with self._lock:
            self._make_room(size, lambda: self._room(holder), doing)
            self._claims[holder] = max(size, self._claims.get(holder, 0))

    def admit(self, holder: object, owner: object, own: Promise) -> None:
        """Visitors can take turns to work, so one room for the largest work serves them all."""

        def room() -> float:
            others = _of_others(self.promises, owner)
            larger = max([0, *(other.passing - own.passing for other in others)])
            return self._room(holder) - sum(other.lasting for other in others) - larger

        with self._lock:
            self._make_room(sum(own), room, "Work on this table")
            self.promises[owner] = own

    def release(self, holder: object) -> float:
        """Returns what it had claimed. It never waits for another's claim."""
        return self._claims.pop(holder, 0)

    def _room(self, holder: object) -> float:
        return self.total - sum(_of_others(self._claims, holder)) - self._used()

    def _make_room(self, size: float, room: Callable[[], float], doing: str) -> None:
        spares = list(self._spares) if size < self.total else []
        while size > (left := room()):
            if not spares:
                raise NoRoomError(
                    f"{doing} needs about {size / MB:,.0f} MB of memory, and the server has "
                    f"{max(left, 0) / MB:,.0f} MB to spare. "
                    f"Try {'again later, or ' if size < self.total else ''}a smaller table."
                )
            spares.pop(0)()


def _of_others(values: WeakKeyDictionary[object, T], own: object) -> list[T]:
    """Other threads may change them meanwhile."""
    keys = [key for ref in values.keyrefs() if (key := ref()) is not None and key is not own]
    return [value for value in map(values.get, keys) if value is not None]


budget: Budget | None = None  # the server sets it


def need(size: float, doing: str, holder: object = None) -> None:
    """Claim bytes until `release`, or raise `NoRoomError`. The usual holder is this thread."""
    if budget and size > SLIGHT:
        if size > LARGE:  # such arrays do not reuse the gaps that smaller ones have left
            trim()
        budget.claim(holder or _holder(), size, doing)


def need_table(rows: int, columns: int, parsing: float = 0) -> None:
    """Room to read a table, with bytes for `parsing` it, and to rank its first candidates."""
    need(rows * (28 * columns + 100) + parsing, "This table")


@contextmanager
def for_levels(count: int, text: float = 0) -> Iterator[None]:
    """Room to hold levels as Python strings and look them up. Threads that make many take turns."""
    size = 160 * count + 2 * text
    with _MAKING_LEVELS if budget and size > SLIGHT else nullcontext():
        need(size, "This table")
        yield


def promise(owner: object, room: Promise, new: bool = False) -> None:
    """While `owner` lives, new tables leave it this room. A `new` one may be refused instead."""
    if budget and sum(room) > SLIGHT:
        if new:
            budget.admit(_holder(), owner, room)
        else:
            budget.promises[owner] = room


def settle(owner: object) -> None:
    """The lasting part of its promise is in use by now."""
    if budget and (room := budget.promises.get(owner)):
        budget.promises[owner] = room._replace(lasting=0)


def work_for(thread: threading.Thread) -> None:
    """What this thread claims from now on is that one's."""
    _THREAD.holder = thread


def _holder() -> object:
    return getattr(_THREAD, "holder", threading.current_thread())


def release(holder: object = None) -> float:
    """The work is over. Returns what it had claimed."""
    return budget.release(holder or _holder()) if budget else 0


def use_one_heap() -> bool:
    """If the system allows. Threads that began earlier keep theirs, which `trim` cannot shorten."""
    return bool(_GLIBC and _GLIBC.mallopt(_M_ARENA_MAX, 1))


def trim() -> None:
    """Give what was freed back to the system."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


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
