"""Work on a small table of one's own as the fragment of an address: its saved file, compressed.

A browser sends no fragment with its request, so no proxy or log on the way sees the table.
"""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace

from msgspec import Struct

from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.export import saved
from treestep.session import format
from treestep.session.format import WorkRecord
from treestep.session.format_steps import read_step
from treestep.session.format_table import TableRecord
from treestep.session.steps import Lay
from treestep.session.work import Display, Work
from treestep.trees.structure import structure_of

START = "#table="
MOST_CELLS = 2_000
LONGEST = 8_000  # characters
_MOST_UNPACKED = 100_000  # bytes
_MOST_EFFORT = 300  # a link opens unasked, so it gets only seconds
_DAMAGED = "It is cut short or damaged. Ask for the whole link, or for a saved file."


class _Head(Struct):
    version: int


class _Whole(WorkRecord):
    table: TableRecord
    recipe: object


def dump(work: Work) -> str:
    """The fragment, with its #. It holds every column, also those that the tree leaves out."""
    _check_cells(work.table.frame.size)
    work = replace(work, recipe=None, display=Display())
    if format.effort(work.steps, work.setup) > _MOST_EFFORT:
        work = replace(work, steps=(Lay(structure_of(work.tree)),))
    data = saved.dump(work)
    # A last zero keeps a - or _ from the end, where a chat would take it for punctuation.
    fragment = START + urlsafe_b64encode(zlib.compress(data, 9) + b"\0").decode().rstrip("=")
    if len(fragment) > LONGEST or len(data) > _MOST_UNPACKED:
        raise TreestepError(
            f"This table and tree do not fit into a link of {LONGEST:,} characters."
        )
    return fragment


def load(fragment: str, progress: Progress | None = None) -> Work:
    with format.opening("The link"):
        data = _unpacked(fragment)
        _check(format.from_json(data))
    return saved.load(data, progress, "The link")


def _unpacked(fragment: str) -> bytes:
    if len(fragment) > LONGEST:
        raise TreestepError(f"It is longer than the limit of {LONGEST:,} characters.")
    unpacker = zlib.decompressobj()
    try:
        packed = urlsafe_b64decode(fragment.removeprefix(START) + "==")
        data = unpacker.decompress(packed, _MOST_UNPACKED + 1)
    except (ValueError, zlib.error):
        raise TreestepError(_DAMAGED) from None
    if len(data) > _MOST_UNPACKED:
        raise TreestepError(f"It unpacks to more than the limit of {_MOST_UNPACKED:,} bytes.")
    if not unpacker.eof:  # the checksum comes last
        raise TreestepError(_DAMAGED)
    return data


def _check(plain: object) -> None:
    """A saved file may ask for far more: its columns can be packed, and its steps many."""
    format.check_version(format.checked(plain, _Head).version, saved.VERSION)
    record = format.checked(plain, _Whole)
    _check_cells(record.table.rows * len(record.table.columns))
    if record.table.file or record.recipe is not None:
        raise TreestepError("It holds more than a table and its tree.")
    steps = [read_step(line) for line in record.steps]
    format.check_effort(format.effort(steps, format.read_setup(record.setup)), _MOST_EFFORT)


def _check_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        raise TreestepError(
            f"A link holds a table of up to {MOST_CELLS:,} cells, and this one has {cells:,}."
        )
