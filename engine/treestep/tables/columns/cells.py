"""A column as text. Rules look at its distinct values, or their shapes, never at every cell."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base.caching import cached_property
from treestep.base.errors import TableError
from treestep.tables.columns.spelling import label, plain_digits

_DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"9" * 9)


@dataclass(frozen=True)
class Distinct:
    """Text as its distinct values, and for each cell the position of its value."""

    values: pa.StringArray
    codes: np.ndarray

    @classmethod
    def of(cls, cells: pa.Array | pa.ChunkedArray) -> "Distinct":
        encoded = cells.dictionary_encode()
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        return cls(encoded.dictionary, encoded.indices.to_numpy())

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def shapes(self) -> "Distinct":
        """The values with 9 for every digit: a million prices have a handful of shapes."""
        _, offsets, text = self.values.buffers()
        nines = pa.py_buffer(text.to_pybytes().translate(_DIGITS_TO_NINES))
        return Distinct.of(pa.StringArray.from_buffers(len(self.values), offsets, nines))

    @property
    def in_plain_digits(self) -> "Distinct":
        """With 0 to 9 for the digits of any script. Some values may then be equal."""
        if not pc.all(pc.string_is_ascii(self.values)).as_py() and (
            pc.any(pc.match_substring_regex(self.values, r"[^\P{Nd}0-9]")).as_py()
        ):
            plain = pa.array(map(plain_digits, self.values.to_pylist()), pa.string())
            return Distinct(plain, self.codes)
        return self

    def only(self, chosen: np.ndarray) -> "Distinct | None":
        """With "" for every value but the chosen ones. None if that leaves no text."""
        chosen = chosen & ~self.among(frozenset({""}))
        if not chosen.any():
            return None
        places = (chosen.cumsum() * chosen).astype(np.min_scalar_type(-chosen.sum() - 1))
        values = pa.concat_arrays([pa.array([""]), self.values.filter(chosen)])
        return Distinct(values, places.take(self.codes))

    def among(self, words: frozenset[str]) -> np.ndarray:
        """Which values are one of the words."""
        return mask(pc.is_in(self.values, pa.array(words, pa.string())))

    def where(self, chosen: np.ndarray) -> list[str]:
        return self.values.filter(chosen).to_pylist() if chosen.any() else []


def mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def spelled(value: object) -> str:
    """A value as a person would type it, losing nothing."""
    if isinstance(value, np.float32 | np.float16):
        return str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return label(value).encode(errors="replace").decode().strip()


def factorized(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each cell's place among the column's distinct values, or −1 for a blank; and those values."""
    try:
        codes, values = pd.factorize(column)
    except (TypeError, NotImplementedError) as error:
        raise TableError(f"Column “{column.name}” must hold one plain value a cell.") from error
    return codes, pd.Index(values)


def distinct(column: pd.Series) -> list[Any]:
    """The values that occur in a column, sorted: numbers by size, then the others as text."""
    values = factorized(column)[1].tolist()
    return sorted(values, key=lambda v: (0, v, "") if isinstance(v, Real) else (1, 0, label(v)))


def as_text(column: pd.Series) -> pa.StringArray:
    """Any column as cells of text, with "" for a blank."""
    if isinstance(column.dtype, pd.StringDtype):
        return pc.utf8_trim_whitespace(pa.array(column).cast(pa.string()).fill_null(""))
    if column.dtype == object:  # it may hold lists, which cannot be hashed
        column = column.map(spelled, na_action="ignore")
    codes, values = column.factorize()
    words = pa.array([*map(spelled, values), ""], pa.string())
    return words.take(np.where(codes < 0, len(values), codes))
