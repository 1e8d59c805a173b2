"""A dome is built from lists of its struts, its hubs and its panels, and from a plan."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..building.inputs import Inputs
from ..building.joints import hubs_of, panels_of
from ..building.struts import Struts, letters, struts_of
from ..errors import SphereError
from .dome_plan import plan_of

_MOST_STRUTS = 5000  # for all but their own list


def _csv(header: str, rows: Iterable[Iterable[object]]) -> str:
    return "".join(f"{line}\n" for line in (header, *(",".join(map(str, row)) for row in rows)))


def _degrees(angles: Iterable[float]) -> str:
    return " ".join(f"{each:.2f}" for each in angles if not np.isnan(each))


def _strut_list(struts: Struts) -> str:
    columns = struts.lengths, np.bincount(struts.kinds), struts.angles, struts.cut_lengths
    rows = (
        (letters(kind), f"{length:.6g}", count, f"{angle:.2f}", f"{cut:.6g}")
        for kind, (length, count, angle, cut) in enumerate(zip(*columns, strict=True))
    )
    return _csv("strut,length,count,angle,cut_length", rows)


def _hub_list(struts: Struts) -> str:
    rows = (
        (number, hub.count, " ".join(map(letters, hub.struts)), _degrees(hub.angles))
        for number, hub in enumerate(hubs_of(struts)[0], 1)
    )
    return _csv("hub,count,struts,angles", rows)


def _panel_list(struts: Struts) -> str:
    rows = (
        (
            f"P{number}",
            panel.count,
            " ".join(map(letters, panel.struts)),
            " ".join(f"{each:.6g}" for each in struts.lengths[panel.struts]),
            _degrees(panel.angles),
        )
        for number, panel in enumerate(panels_of(struts)[0], 1)
    )
    return _csv("panel,count,struts,sides,angles", rows)


class DomeFile(NamedTuple):
    ending: str
    text_of: Callable[[Struts], str]


DOME_FILES = {
    "struts": DomeFile(".csv", _strut_list),
    "hubs": DomeFile(".csv", _hub_list),
    "panels": DomeFile(".csv", _panel_list),
    "plan": DomeFile(".svg", plan_of),
}


def dome_text(key: str, inputs: Inputs) -> str:
    struts = struts_of(inputs.sphere, inputs.body)
    if struts.cut_lengths[0] <= 0:
        raise SphereError(
            f"hub_allowance {struts.allowance:g} leaves nothing of strut A: "
            f"keep it below {struts.lengths[0] / 2:.4g}"
        )
    if key != "struts" and len(struts.kinds) > _MOST_STRUTS:
        raise SphereError(
            f"{key} is for a dome of up to {_MOST_STRUTS:,} struts, and this has {len(struts.kinds):,}"
        )
    return DOME_FILES[key].text_of(struts)
