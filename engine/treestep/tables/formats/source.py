"""The bytes of a file, and of text as UTF-8."""

import codecs
import os
from pathlib import Path
from typing import IO, TypeAlias

from charset_normalizer import from_bytes

from treestep.base.errors import TableError
from treestep.base.limits import Limits, check_size
from treestep.base.wording import quoted

Input: TypeAlias = str | os.PathLike[str] | IO[bytes] | bytes


def load(source: Input) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        try:
            with path.open("rb") as file:
                return load(file)
        except OSError as error:
            raise TableError(f"{quoted(path.name)} cannot be opened: {error.strerror}.") from None
    if not isinstance(source, bytes | bytearray | memoryview):
        if source.seekable():  # an upload may have been read before
            source.seek(0)
        source = source.read(Limits.current().bytes + 1)
    if isinstance(source, str):
        raise TableError("The file must be opened in binary mode.")
    check_size(len(source))
    return bytes(source)


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it had."""
    if encoding:
        try:
            return data.decode(encoding).encode(), codecs.lookup(encoding).name
        except (LookupError, ValueError):
            raise TableError(
                f"The file is not {quoted(encoding)} text. Choose another encoding."
            ) from None
    # Tables are not prose. The other options stop the library from judging them as prose,
    # which would refuse some good files and take some UTF-8 for cp1252.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
    ).best()
    if match is None:
        raise TableError("The file is not text in UTF-8, UTF-16 or cp1252. Choose its encoding.")
    name = codecs.lookup(match.encoding).name
    return data if name == "utf-8" else match.output(), name  # a needless copy is slow
