"""A column as text. Rules look at its distinct values, or their shapes, never at every cell."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base.caching import cached_property

Kind = Literal["number", "date", "category", "ranked"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"9" * 9)


def kind_of(column: pd.Series) -> Kind:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "ranked" if column.dtype.ordered else "category"
    if column.dtype.kind == "M":
        return "date"
    return "number" if column.dtype.kind in "iuf" else "category"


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

    def among(self, words: frozenset[str]) -> np.ndarray:
        """Which values are one of the words."""
        return mask(pc.is_in(self.values, pa.array(words, pa.string())))

    def where(self, chosen: np.ndarray) -> list[str]:
        return self.values.filter(chosen).to_pylist() if chosen.any() else []


def mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def shape_of(text: str) -> str:
    return text.encode().translate(_DIGITS_TO_NINES).decode()


def spelled(value: object) -> str:
    """A value as a person would type it, losing nothing."""
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value).encode(errors="replace").decode().strip()


def as_text(column: pd.Series) -> pa.StringArray:
    """Any column as cells of text, with "" for a blank."""
    if isinstance(column.dtype, pd.StringDtype):
        return pc.utf8_trim_whitespace(pa.array(column).cast(pa.string()).fill_null(""))
    if column.dtype == object:  # it may hold lists, which cannot be hashed
        column = column.map(spelled, na_action="ignore")
    codes, values = column.factorize()
    words = pa.array([*map(spelled, values), ""], pa.string())
    return words.take(np.where(codes < 0, len(values), codes))
