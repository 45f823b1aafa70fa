"""Fields of a dataclass that outlast a refresh: `tab: Kept[str] = ""`.

What comes back from the browser may be anything, so a field's type states all that it may hold.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec

T = TypeVar("T")

_MARK = "kept"
Kept = Annotated[T, _MARK]


@dataclass(frozen=True)
class File:
    """Among a part's kept values, one that is sent only once, and is kept as a table is."""

    name: str
    content: bytes
    made: Any = field(default=None, compare=False)  # of it, and lent with it after a refresh


def one_of(texts: Iterable[str]) -> msgspec.Meta:
    return msgspec.Meta(pattern=rf"^({'|'.join(map(re.escape, texts))})\Z")


def dump(owner: Any) -> dict[str, Any]:
    """The kept fields that are not as they began, as plain values."""
    changed = {
        name: value
        for name, (_, usual) in _fields(owner.__class__).items()
        if (value := getattr(owner, name)) != usual
    }
    plain: dict[str, Any] = msgspec.to_builtins(changed, str_keys=True)
    return plain


def load(owner: Any, plain: dict[str, Any]) -> None:
    """A value that does not fit its field is passed over."""
    for name, (kind, _) in _fields(owner.__class__).items():
        with suppress(KeyError, msgspec.ValidationError):
            setattr(owner, name, msgspec.convert(plain[name], kind, str_keys=True))


@cache
def _fields(owner: Any) -> dict[str, tuple[Any, Any]]:
    """Each kept field's type and first value."""
    return {
        f.name: (f.type, f.default if f.default_factory is MISSING else f.default_factory())
        for f in fields(owner)
        if _MARK in getattr(f.type, "__metadata__", ())
    }
