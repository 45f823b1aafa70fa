"""The bytes of a file, and of text as UTF-8."""

import codecs
import io
import os
import re
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO, TypeAlias

import chardet

from treestep.base.errors import TableError
from treestep.base.limits import Limits, check_size
from treestep.base.wording import quoted

Input: TypeAlias = str | os.PathLike[str] | IO[bytes] | bytes

# Without cp1250, which would take Spanish, Italian and Danish words for Czech ones.
_GUESSED = (
    *("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5"),
)
_TELLING = re.compile(rb"(?<![@-\xff])[@-\x7f]*+[\x80-\xff][@-\xff]*")
_ENGLISH = b" the table of the data"  # outweighs a lone £ or à, but no word of another script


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
    name = encoding or chardet.detect(_telling_words(data), include_encodings=_GUESSED)["encoding"]
    try:
        codec = codecs.lookup(name or "utf-8").name.removesuffix("-sig")
        text = data.decode(codec)
        return data if codec == "utf-8" else text.encode(), codec  # a needless copy is slow
    except (LookupError, ValueError):
        cause = f"is not {quoted(encoding)} text" if encoding else "is not text in one encoding"
        raise TableError(
            f"The file {cause}. Choose its encoding.", settings=("encoding",)
        ) from None


def _telling_words(data: bytes) -> bytes:
    """The first words that are not ASCII. chardet knows prose, and numbers would drown them."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # it cannot be cut into words
        return data[:2]
    stream = io.BytesIO(data)
    blocks = filterfalse(bytes.isascii, iter(lambda: stream.read(2**14) + stream.readline(), b""))
    lines = (line for block in blocks for line in filterfalse(bytes.isascii, block.splitlines()))
    found = (match[0] for line in lines for match in _TELLING.finditer(line))
    words = dict.fromkeys(islice(found, 2000))
    return b",".join([*words, _ENGLISH]) if words else b""
