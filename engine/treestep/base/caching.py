"""`cached_property` as it is from Python 3.12 on."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

T = TypeVar("T")


def cached_property(compute: Callable[[Any], T]) -> "functools.cached_property[T]":
    """In 3.11 all instances share one lock, so one visitor's large table would hold up the rest."""
    cached = functools.cached_property(compute)
    vars(cached)["lock"] = nullcontext()
    return cached
