"""Timing two things side by side."""

import time
from collections.abc import Callable
from statistics import median

Clock = Callable[[], float]
Row = tuple[str, str, float, float]  # the work, the peer, our seconds, the peer's


def seconds(work: Callable[[], object], clock: Clock = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def race(
    ours: Callable[[], object], peer: Callable[[], object], clock: Clock = time.perf_counter
) -> tuple[float, float]:
    """Medians of runs in turn: up to 25 each, until 4 seconds are spent."""
    times: list[tuple[float, float]] = []
    while len(times) < 25 and sum(map(sum, times)) < 4:
        times.append((seconds(ours, clock), seconds(peer, clock)))
    return median(t for t, _ in times), median(t for _, t in times)
