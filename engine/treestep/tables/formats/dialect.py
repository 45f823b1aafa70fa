"""How a text file is written: its separator and quotes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from treestep.base.errors import TableError
from treestep.tables.columns.numbers import is_number
from treestep.tables.formats.aligned import widen_gaps
from treestep.tables.options import SEPARATORS, WIDE_GAP

_SAMPLE_BYTES = 2**17
_SAMPLE_LINES = 100
_RARE_SEPARATORS = ":~^"
_ONE_VALUE = re.compile(
    r"(?i)^[\W\d]*$|://|\b(h+:mm?|mm?:ss?)\b|(^|[ T])\d\d?:\d\d(:\d\d)?([ .+Z]|[ap]m|$)"
)


@dataclass(frozen=True)
class Dialect:
    separator: str  # a space stands for any run of spaces and tabs
    quote: str = '"'
    width: int = 1  # how many cells most lines have
    agreement: float = 0  # the share of lines that have that many

    def reader(self, lines: Iterable[str], **rules: Any) -> Iterator[list[str]]:
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        elif self.separator == WIDE_GAP:
            lines = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in lines)
        mark = "\t" if self.separator == WIDE_GAP else self.separator
        return csv.reader(
            lines, delimiter=mark, quotechar=self.quote, skipinitialspace=True, **rules
        )

    def split(self, line: str, **rules: Any) -> list[str]:
        """The cells of one line, or none if it cannot be read by these rules."""
        try:
            return next(self.reader([line], **rules))
        except csv.Error:
            return []


def find_dialect(data: bytes, separator: str | None) -> tuple[bytes, Dialect]:
    """The text less Excel's "sep=" line, and its dialect."""
    if declared := re.match(rb'"?sep=([\t !#-~])"?[\t,;]*(?=\r?\n)', data):
        data, separator = data[declared.end() :], separator or declared[1].decode()
    lines = _sample(data)
    dialect = _guessed(lines) if separator is None else _measured(separator, lines)
    spaced = dialect.separator.isspace() or dialect.width == 1
    uneven = len({len(line.split()) for line in lines}) > 1
    if separator in (None, WIDE_GAP) and spaced and uneven and (widened := widen_gaps(data)):
        return widened, _measured(WIDE_GAP, _sample(widened))
    if dialect.separator == " ":
        data = _uncommented(data, dialect, lines[0])
    return data, dialect


def _guessed(lines: list[str]) -> Dialect:
    """The dialect that makes the most lines equally wide."""
    text = "".join(lines)
    tried = [_measured(mark, lines) for mark in SEPARATORS if mark in text and mark.strip(" ")]
    best = _best([dialect for dialect in tried if dialect.width > 1], text)
    if _may_be_spaced(best, text):
        for gap in (" ", WIDE_GAP):
            spaced = _measured(gap, lines)
            rival = best or Dialect(",", agreement=0.6)
            # Lined-up columns may have a single tab among their spaces.
            finer = WIDE_GAP in text and spaced.width > rival.width > 1
            if spaced.width > 1 and (spaced.agreement, finer) > (rival.agreement, False):
                best = spaced
    for mark in _RARE_SEPARATORS:
        if mark in lines[0] and _parts_cells(rare := _measured(mark, lines), best, lines[0]):
            return rare
    if best is None or _is_one_column(best, lines):
        return Dialect(next((mark for mark in ",;\t|" if mark not in text), ","))
    return best


def _parts_cells(rare: Dialect, rival: Dialect | None, first: str) -> bool:
    """Whether a mark that values hold too, as in 12:30 and 3:1, is the separator."""
    if rare.agreement < 0.8 or len(rare.split(first)) != rare.width or _ONE_VALUE.search(first):
        return False
    if rival is None or rival.separator == " ":
        return rival is None or rare.agreement > rival.agreement or not re.search(r"\d", first)
    return len(rival.split(first)) == 1 and rare.agreement > rival.agreement


def _uncommented(data: bytes, dialect: Dialect, first_line: str) -> bytes:
    """NumPy and gnuplot write "# x y" above rows of numbers: a header, but one cell too long."""
    comment = re.match(rb"(?:#.*\n){0,50}?(# )(.*)\n(?!#)", data)
    if comment is None or not all(map(is_number, dialect.split(first_line))):
        return data
    if len(dialect.split(comment[2].decode())) != dialect.width:
        return data
    return data[: comment.start(1)] + data[comment.end(1) :]


def _sample(data: bytes) -> list[str]:
    head = io.BytesIO(data[: 32 * _SAMPLE_BYTES])
    lines = (line.rstrip(b"\r\n").decode(errors="ignore") + "\n" for line in head if line.strip())
    first = list(islice(lines, _SAMPLE_LINES))
    if not first:
        raise TableError("The file is empty.")
    uncommented = (line for line in chain(first, lines) if line[0] not in "#%")
    sample = list(islice(uncommented, _SAMPLE_LINES)) or first
    return sample[: max(3, _SAMPLE_BYTES // max(map(len, sample)))]


def _measured(separator: str, lines: list[str]) -> Dialect:
    text, edge = "".join(lines), re.escape(separator)
    dialect = Dialect(separator)
    if '"' not in text and "'" in text and separator != "'":
        single_quoted = re.findall(rf"(?m)(?:^|{edge}) ?'[^'\n]*'(?={edge}|$)", text)
        names_only = len(single_quoted) == lines[0].count("'") / 2 > 1
        if names_only or 2 * len(single_quoted) >= len(lines):
            dialect = Dialect(separator, "'")
    try:
        widths = [len(row) for row in dialect.reader(lines, strict=True)]
    except csv.Error:
        widths = [len(dialect.split(line)) for line in lines]
    counts = Counter(widths)
    # Lines without a separator are titles and notes, unless nearly all lines are like that.
    wide = [width for width in counts if width > 1 and 4 * counts[width] >= counts[1]]
    width = max(wide, key=lambda width: (counts[width], width), default=1)
    return replace(dialect, width=width, agreement=counts[width] / len(widths))


def _best(dialects: list[Dialect], text: str) -> Dialect | None:
    top = max((dialect.agreement for dialect in dialects), default=0)
    tied = {dialect.separator: dialect for dialect in dialects if dialect.agreement == top}
    if len(tied) > 1 and "\t" not in tied:
        from clevercsv import Detector

        # As in "1,5;2,5": clevercsv prefers the separator that leaves recognisable values.
        found = Detector().detect(text[:2000], delimiters=list(tied))
        if found is not None and found.delimiter in tied:
            return tied[found.delimiter]
    return next(iter(tied.values()), None)


def _may_be_spaced(rival: Dialect | None, text: str) -> bool:
    if rival is None or rival.agreement < 0.5:
        return True
    if rival.separator == "\t":
        return WIDE_GAP in text or "\t\t" in text
    unquoted = re.sub(r'"[^"\n]*"', "", text)
    return rival.separator == "," and not re.search(r"\D,|,\D", unquoted)  # decimal commas only


def _is_one_column(dialect: Dialect, lines: list[str]) -> bool:
    """Whether a lone name heads values such as "1,5" or "New York"."""
    if len(lines) < 2 or len(dialect.split(lines[0])) > 1:
        return False
    if dialect.separator == " ":
        last = [cell for line in lines[1:] for cell in dialect.split(line)[-1:]]
        like_names = dialect.width == 2 or len(set(last)) == len(last)  # classes would repeat
        return like_names and not any(map(is_number, last))
    return dialect.separator == "," and all(is_number(line.strip()) for line in lines[1:])
