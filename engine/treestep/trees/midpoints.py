"""The threshold between two neighbouring values, in the form in which it is shown."""

import numpy as np

from treestep.base.arrays import Floats

_DAY, _MINUTE, _SECOND = 86_400e6, 60e6, 1e6  # in microseconds
_DIGITS = np.array([[9.0], [14.0], [4.0]])  # after the first: of a short, exact and near midpoint


def midpoint(low: Floats, high: Floats) -> Floats:
    """Halfway from `low` to `high`, with `low ≤ t < high`: 0.3, not 0.30000000000000004.

    Values that were typed or measured get their exact midpoint. Computed values, whose midpoint
    has over ten digits, get it to a ten-thousandth of their distance.
    """
    with np.errstate(all="ignore"):
        middle = low / 2 + high / 2  # their sum could overflow
        size = np.maximum(-low, high)
        places = np.floor(np.log10([size, size, high / 2 - low / 2])) - _DIGITS
        short, exact, near = _rounded(middle, places)
        clean = np.where((short == exact) | (places[2] < places[1]), exact, near)
    for fallback in middle, low:  # neighbours may be too close for anything to fit between them
        if (fits := (low <= clean) & (clean < high)).all():
            break
        clean = np.where(fits, clean, fallback)
    return clean


def date_midpoint(low: Floats, high: Floats) -> Floats:
    """Halfway between two moments, cut back to a whole day, minute or second if one is between."""
    middle = clean = np.maximum(np.floor(low / 2 + high / 2), low)
    for unit in _SECOND, _MINUTE, _DAY:
        whole = middle // unit * unit
        dates_only = (low % unit == 0) & (high % unit == 0)
        clean = np.where((whole >= low) & (dates_only | (unit < _DAY)), whole, clean)
    return np.where(clean < high, clean, low)


def _rounded(x: Floats, place: Floats) -> Floats:
    """`x` to a multiple of 10**place. Dividing by an exact power of ten gives a clean decimal."""
    power = 10.0 ** np.abs(place)
    return np.where(place < 0, np.rint(x * power) / power, np.rint(x / power) * power)
