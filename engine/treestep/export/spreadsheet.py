"""Tables as CSV that a spreadsheet opens without running any of it."""

from io import BytesIO

import pandas as pd

_LIKE_A_FORMULA = r"[\t\r]|\s*[=+\-@＝＋－＠]"
_HARMLESS = r"-+|[+-][$€£]?[0-9.,]*[0-9]\.?([eE][+-]?[0-9]+)? ?[%€]?"  # a dash, or a signed number


def to_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """Text that begins like a formula gets an apostrophe in front, in the header too."""
    columns = {place: _guarded(column) for place, (_, column) in enumerate(frame.items())}
    pd.DataFrame(columns, copy=False).to_csv(
        file := BytesIO(),
        index=False,
        header=_guarded(pd.Series([str(name) for name in frame.columns])).tolist(),
        sep=separator,
        decimal=decimal,
        lineterminator="\r\n",
        encoding="utf-8-sig",  # without the mark, Excel garbles accents
    )
    return file.getvalue()


def _guarded(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biufM":
        return column
    text = column.astype("str")
    risky = text.str.match(_LIKE_A_FORMULA) & ~text.str.fullmatch(_HARMLESS)
    return text.mask(risky, "'" + text) if risky.any() else text
