"""Many files mark a missing value with a number such as −9999."""

import numpy as np

from ...errors import SphereError, warn
from ...mesh.arrays import Bools, Floats
from .numbers import numbers_listed

_NINES = 99.9, 99.99, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999, 9999999
_HUGE = 1e20, 1e30, 1e35, 1e36, 9.96921e36, 1e38, 3.4028235e38
_MARKS = np.array(
    [-99, -999, -32768, -32767, 32767, *(sign * each for each in _NINES + _HUGE for sign in (1, -1))]
)
_FAR = 5  # times the size of the other values


def marks_in(setting: str) -> list[float]:
    """Return the numbers that the setting `no_data` lists."""
    marks = [] if setting.strip().lower() == "none" else numbers_listed("no_data", setting)
    if np.isnan(marks).any():
        raise SphereError(f"no_data must be numbers, or none, not {setting!r}")
    return marks


def is_usual_mark(values: Floats) -> Bools:
    result = np.abs(values) >= np.abs(_MARKS).min()
    # Single precision rounds away the digits in which files differ.
    with np.errstate(over="ignore"):
        result[result] = np.isin(values[result].astype(np.float32), _MARKS.astype(np.float32))
    return result


def without_marks(what: str, values: Floats, setting: str) -> Floats:
    """Return the values with NaN for the given marks, or else for usual ones that lie far from all others."""
    if setting.strip():
        return np.where(np.isin(values, marks_in(setting)), np.nan, values)
    if not (is_mark := is_usual_mark(values)).any() or np.isnan(others := values[~is_mark]).all():
        return values
    is_mark &= np.abs(values) > _FAR * np.nanmax(np.abs(others))
    if is_mark.any():
        shown = ", ".join(f"{each:g}" for each in sorted(set(values[is_mark].tolist())))
        warn(
            f"{what}: {shown} is taken for no data in {np.count_nonzero(is_mark):,} of the rows. "
            "If it is a value, set no_data to none"
        )
    return np.where(is_mark, np.nan, values)
