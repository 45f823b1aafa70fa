"""The two helpers that let big jobs use the cache and the cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

CACHE_CELLS = 400_000  # numbers handled at once: few enough to stay in the processor's cache
THREAD_CELLS = 250_000  # threads cost more than they save on a smaller job
THREADS = min(os.cpu_count() or 1, 4)
_HELPERS = ThreadPoolExecutor(max(THREADS - 1, 1), "treestep")

# glibc gives freed arrays back to the system and faults them in again, which doubles the time to
# grow a small tree, until it has seen a large one freed. This one is never touched, so it is free.
np.empty(30_000_000, dtype=np.uint8)


def chunks(length: int, size: int) -> Iterator[slice]:
    """Cut `range(length)` into slices of at most `size`."""
    size = max(size, 1)
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def each(work: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """Apply `work` to every item, on threads when the whole job has many `cells`.

    The caller does whatever no helper has begun, so it never waits for another caller's job.
    """
    if cells < THREAD_CELLS or len(items) < 2:
        return [work(item) for item in items]
    offered = [_HELPERS.submit(work, item) for item in items]
    own = {i: work(items[i]) for i in reversed(range(len(items))) if offered[i].cancel()}
    return [own[i] if i in own else job.result() for i, job in enumerate(offered)]
