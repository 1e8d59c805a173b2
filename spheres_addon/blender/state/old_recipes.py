"""The recipes and snapshots of earlier releases are put in today's form here, for `old_files`.

- The first release wrote recipes of version 1, which were Python's `repr` of its records. It also recorded
  less of its materials.
- The second wrote recipes of version 2, in which every material had the keys of every look.
"""

import ast
import json
from collections.abc import Mapping
from typing import Any

from ...looks import recipes
from ...looks.recipes import frame_values
from ...projection.frame import MapFrame

# Version 2 wrote these values for a material that made no use of the key.
_FILLERS = {"images": {}, "bump_distance": 0, "scroll": [0, 0], "mask": [0, 0, 1, 1]}

# The first release made materials with these values, and left them out of its snapshots.
_UNRECORDED_VALUES = {
    ": image_user.frame_start": 1,
    ": image_user.frame_offset": 0,
    ": texture_mapping.translation": [0, 0, 0],
    ": texture_mapping.rotation": [0, 0, 0],
    ": texture_mapping.scale": [1, 1, 1],
    "muted links": 0,
    "keys": [],
}
_UNRECORDED_DRIVER = (
    "False SCRIPTED (frame - 1) * fps_base / fps, fps = render.fps, fps_base = render.fps_base"
)


def upgraded_recipe(saved: str) -> str:
    """Return a saved recipe in today's form. One that cannot be read stays as it is, and equals no other."""
    try:
        values = _from_version_1(saved) if _is_version_1(saved) else json.loads(saved)
        return _from_version_2(values) if values["version"] == 2 else saved
    except (SyntaxError, ValueError, TypeError, KeyError):
        return saved


def unrecorded_keys(saved: str, wanted: Mapping[str, Any]) -> set[str]:
    """Return the keys of a wanted material's recipe that a saved recipe cannot be held to."""
    if not _is_version_1(saved):
        return set()
    keys = set(wanted) - {key for key, value in _from_version_1(saved).items() if value is not None}
    if "bump_is_relief" in wanted:  # the first release added these slopes to the mesh's
        keys |= {"bump_distance", "inside"}
    return keys


def completed_snapshot(saved: dict[str, Any], now: Mapping[str, Any]) -> dict[str, Any]:
    """Return a material's saved snapshot, with what the first release left out of it."""
    if "drivers" in saved:
        return saved
    unrecorded = {key: made for key in now for end, made in _UNRECORDED_VALUES.items() if key.endswith(end)}
    return unrecorded | saved | {"drivers": [_UNRECORDED_DRIVER for _ in range(saved["animated"])]}


def _from_version_2(values: dict[str, Any]) -> str:
    what = values.pop("what")
    del values["version"]
    if what == "material":
        values = {key: value for key, value in values.items() if value != _FILLERS.get(key)}
        if "images" not in values:
            values.pop("roughness_range", None)
    return recipes.to_json(what, **values)


def _is_version_1(saved: str) -> bool:
    return not saved.startswith("{")


def _from_version_1(text: str) -> dict[str, Any]:
    """Return the values that version 2 would have written."""
    values: dict[str, Any]
    parsed = (
        None
        if text == "Cube Grid"
        else _literal(ast.parse(text.removeprefix("Lat-Lon Grid"), mode="eval").body)
    )
    match parsed:
        case None | MapFrame():
            values = {"what": "grid", "frame": frame_values(parsed)}
        case (MapFrame() as frame, mask, axis_scale):
            values = {"what": "framing", "frame": frame_values(frame), "mask": mask, "axis_scale": axis_scale}
        case (dict() as look, shader, sizes):
            values = {**look, "what": "material", "shader": shader, "image_sizes": sizes}
            values["frame"] = frame_values(look["frame"])
            if joined := values.pop("joined_ripple"):
                rows, wave = joined
                values["joined_ripple"] = [*wave, rows]
        case (wave, rows, tilts_normals, material):
            # A ripple that also tilts normals is no longer made, so its recipe must equal no new one.
            values = {"what": "ripple", "ripple": [*wave, rows], "material": material, "tilts": tilts_normals}
        case _:
            raise ValueError(text)
    return json.loads(json.dumps(values | {"version": 2}))


def _literal(node: ast.expr) -> Any:
    """Return the value that a `repr` stands for. The text is only parsed: nothing in it is run."""
    match node:
        case ast.Call(args=[number]):  # np.float64(…)
            return _literal(number)
        case ast.Call(func=ast.Name(id=name), keywords=keywords):
            values = {str(each.arg): _literal(each.value) for each in keywords}
            return MapFrame(**values) if name == "MapFrame" else values
        case ast.Tuple(elts=items):
            return tuple(map(_literal, items))
    return ast.literal_eval(node)
