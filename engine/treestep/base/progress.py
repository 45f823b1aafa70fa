"""How long work tells its caller how far it has come."""

from collections.abc import Callable, Iterator

Progress = Callable[[float], object]  # hears the share of the work done; may raise to abandon it


def counting(total: int, progress: Progress | None) -> Iterator[int]:
    """`range(total)`, telling `progress` how far it has come."""
    for done in range(total):
        if progress:
            progress(done / total)
        yield done
