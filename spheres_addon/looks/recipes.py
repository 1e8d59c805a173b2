"""A recipe is the written form of what a material, a node group, an image or a camera was made from.

It is saved in the .blend file, and equal recipes mean equal results. It is a JSON object with sorted keys and
a `version`. A key whose value is None or False is left out, so a new option changes no old recipe.
"""

from typing import Any

from ..form.declaration import as_json
from ..form.framing import Framing
from ..projection.frame import MapFrame

VERSION = 3  # `blender/old_files.py` reads the earlier ones


def to_json(what: str, /, **values: Any) -> str:
    present = {key: value for key, value in values.items() if value is not None and value is not False}
    return as_json({"version": VERSION, "what": what, **present}, sort_keys=True)


def frame_values(frame: MapFrame | None) -> list[float] | None:
    if frame is None:
        return None
    return [float(each) for each in (frame.centre, frame.mercator, frame.width, frame.bottom, frame.height)]


def of_framing(framing: Framing) -> str:
    """Return the recipe of a camera's aim, which does not depend on the radius."""
    return to_json(
        "framing", frame=frame_values(framing.frame), mask=framing.mask, axis_scale=framing.axis_scale
    )


def of_grid(frame: MapFrame | None) -> str:
    """Return the recipe of a lat/lon test grid, or of the cube's if there is no frame."""
    return to_json("grid", frame=frame_values(frame))


def of_facts(what: str, *facts: object) -> str:
    """Return the recipe of something that is worked out from these plain values."""
    return to_json(what, facts=facts)
