"""The bytes of a file, and of text as UTF-8."""

import codecs
import mmap
import os
import re
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
import pyarrow as pa

from treestep.errors import TableError
from treestep.tables.limits import Limits, check_size
from treestep.wording import quoted

Input: TypeAlias = str | os.PathLike[str] | IO[bytes] | bytes
Data: TypeAlias = bytes | mmap.mmap

_MAPPED_FROM = 2**23  # copying a large file into memory takes a tenth of the time of reading it
_SAMPLE = 2**17
_CONTROL = bytes([*range(9), *range(14, 27), *range(28, 32)])
_GUESSED = ["utf_8", "utf_16", "cp1252"]


def load(source: Input) -> Data:
    if isinstance(source, str | os.PathLike):
        return _load_path(Path(source))
    if not isinstance(source, bytes | bytearray | memoryview):
        if source.seekable():  # an upload may have been read before
            source.seek(0)
        source = source.read(Limits.current().bytes + 1)
    if isinstance(source, str):
        raise TableError("The file must be opened in binary mode.")
    check_size(len(source))
    return bytes(source)


def _load_path(path: Path) -> Data:
    try:
        check_size(size := path.stat().st_size)
        with path.open("rb") as file:
            if size < _MAPPED_FROM:
                return load(file)
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise TableError(f"{quoted(path.name)} cannot be opened: {error.strerror}.") from None


def decode(data: Data, encoding: str | None) -> tuple[Data, str]:
    """The text as UTF-8 with lines that end in a line feed, and the encoding that it had."""
    raw = np.frombuffer(data, np.int8)  # bytes past ASCII are negative here
    telling = (at for at in range(0, len(raw), _SAMPLE) if raw[at : at + _SAMPLE].min() < 0)
    start = next(telling, None)
    encoding = encoding or _guess_encoding(_lines_from(data, start or 0))
    try:
        encoding = codecs.lookup(encoding).name
        if encoding != "utf-8":
            data = str(data, encoding).encode()
        elif start is not None:
            _check_utf8(data)
    except (LookupError, ValueError):
        raise TableError(
            f"The file is not {quoted(encoding)} text. Choose another encoding."
        ) from None
    sample = data[:_SAMPLE]
    if len(sample) - len(sample.translate(None, _CONTROL)) > max(2, len(sample) / 50):
        raise TableError("The file holds binary data. If it is a text table, choose its encoding.")
    if sample.startswith(codecs.BOM_UTF8) or b"\0" in sample or data[-1:] in b"\0\x1a":
        data = data[:].removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a").replace(b"\0", b"")
    if re.search(rb"\r[^\n]", sample):
        data = data[:].replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data, encoding


def _lines_from(data: Data, position: int) -> bytes:
    if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # its lines end in two bytes
        return data[:]
    start = data.rfind(b"\n", 0, position) + 1
    return data[start : data.find(b"\n", position + _SAMPLE) + 1 or len(data)]


def _check_utf8(data: Data) -> None:
    """Raise ValueError unless it is UTF-8. Decoding would make a copy up to four times as large."""
    offsets = pa.py_buffer(np.array([0, len(data)], np.int32))
    pa.StringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)


def _guess_encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Its ranking can prefer cp1252 for good UTF-8, so take the first of ours that fits.
    matches = from_bytes(data, cp_isolation=_GUESSED, threshold=1e9, preemptive_behaviour=False)
    fitting = [name for match in matches for name in match.could_be_from_charset]
    if not fitting:
        raise TableError("The file is not text in UTF-8, UTF-16 or cp1252. Choose its encoding.")
    return min(fitting, key=_GUESSED.index)
