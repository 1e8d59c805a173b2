"""A dome's parts list gives the length and count of each kind of strut."""

import numpy as np

from ..building.inputs import Inputs
from ..building.struts import struts_of
from ..settings.sphere import Sphere


def strut_list(sphere: Sphere, inputs: Inputs) -> str:
    """Return the list as CSV."""
    struts = struts_of(sphere, inputs.body)
    rows = zip(struts.lengths.tolist(), np.bincount(struts.kinds).tolist(), strict=True)
    lines = (f"{_letters(kind)},{length:.6g},{count}\n" for kind, (length, count) in enumerate(rows))
    return "strut,length,count\n" + "".join(lines)


def _letters(number: int) -> str:
    """Return A to Z, and then AA and on."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
