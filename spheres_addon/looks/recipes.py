"""The written form of what a material, a node group, a test grid or a camera was made from.

A recipe is saved in the .blend file, and equal recipes mean equal results. It is a JSON object with sorted
keys and a `version`. A key whose value is null is left out, so a new option changes no old recipe.
"""

import ast
import json
from collections.abc import Sequence
from dataclasses import astuple
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import Any

from ..building.parts import Framing
from ..projection.frame import MapFrame
from ..settings.sphere import Sphere
from .look import Look, Ripple

VERSION = 2  # 1 was Python's `repr` of the records


def _written(what: str, **values: Any) -> str:
    present = {key: value for key, value in values.items() if value is not None}
    return json.dumps({"version": VERSION, "what": what, **present}, sort_keys=True)


def _frame(frame: MapFrame) -> list[float]:
    return [float(each) for each in (frame.centre, frame.mercator, frame.width, frame.bottom, frame.height)]


def _ripple(ripple: Ripple) -> list[Any]:
    return [ripple.period, ripple.speed, ripple.amplitude, ripple.radius, ripple.to_sphere]


def _changed(sphere: Sphere) -> dict[str, Any]:
    """Without paths, which may be mended, or defaults, which a later release has more of."""
    declared = sphere.settings()
    return {
        key: value
        for key, value in sphere.values().items()
        if value != declared[key].default and not declared[key].is_path
    }


def of_material(look: Look, shader: str, image_sizes: Sequence[Sequence[Any]]) -> str:
    return _written(
        "material",
        shader=shader,
        image_sizes=image_sizes,
        kind=look.kind,
        images=look.images,
        color=look.color,
        frame=look.frame and _frame(look.frame),
        per_pixel=look.per_pixel,
        to_sphere=look.to_sphere,
        inside=look.inside,
        bump_distance=look.bump_distance,
        scroll=look.scroll,
        mask=look.mask,
        joined_ripple=look.joined_ripple and _ripple(look.joined_ripple),
        projection=look.projection and astuple(look.projection),
        cells=look.cells,
        alpha=look.alpha or None,
        stereo=look.stereo,
        roughness_range=None if look.roughness_range == (0, 1) else look.roughness_range,
        palette=look.palette,
        colormap=look.colormap,
        is_tiled=look.is_tiled or None,
        weather=look.weather,
        baked=look.baked and [look.baked.type_name, _changed(look.baked)],
        bump_is_relief=look.bump_is_relief or None,
    )


def shows(recipe: str, look: Look) -> bool:
    """Whether a material was made for this look. A path from the .blend file may since have been mended."""
    if not recipe.startswith("{"):
        return False
    saved, wanted = json.loads(recipe), json.loads(of_material(look, "shader", []))
    for name, path in saved.get("images", {}).items():
        if (
            path.startswith("//")
            and PureWindowsPath(path[2:]).name == PureWindowsPath(look.images.get(name, "").lstrip("/")).name
        ):
            wanted["images"][name] = path
    ignored = {"image_sizes"}
    if look.bump_is_relief and "bump_is_relief" not in saved:  # format 1 added its slopes to the mesh's
        ignored |= {"bump_distance", "inside"}
    return all(wanted.get(key) == value for key, value in saved.items() if key not in ignored)


def of_ripple(ripple: Ripple, material: str | None) -> str:
    return _written("ripple", ripple=_ripple(ripple), material=material)


def of_framing(framing: Framing) -> str:
    return _written("framing", frame=_frame(framing.frame), mask=framing.mask, axis_scale=framing.axis_scale)


def as_framing(saved: str) -> Framing:
    values = json.loads(current(saved))
    centre, mercator, *shares = values["frame"]
    return Framing(
        MapFrame(centre, bool(mercator), *shares), tuple(values["mask"]), tuple(values["axis_scale"])
    )


def of_grid(frame: MapFrame | None) -> str:
    """Without a frame, the cube's."""
    return _written("grid", frame=frame and _frame(frame))


@lru_cache(maxsize=1024)
def current(saved: str) -> str:
    """A saved recipe in today's form. One that cannot be read is returned as it is, and equals no other."""
    if saved.startswith("{"):
        return saved
    try:
        return _from_version_1(saved)
    except (SyntaxError, ValueError, TypeError, KeyError):
        return saved


def _from_version_1(text: str) -> str:
    if text == "Cube Grid":
        return of_grid(None)
    match _literal(ast.parse(text.removeprefix("Lat-Lon Grid"), mode="eval").body):
        case MapFrame() as frame:
            return of_grid(frame)
        case (MapFrame() as frame, mask, axis_scale):
            return of_framing(Framing(frame, mask, axis_scale))
        case (dict() as look, shader, sizes):
            joined = look.pop("joined_ripple")
            ripple = Ripple(*(*joined[1], joined[0])) if joined else None
            return of_material(Look(**look, joined_ripple=ripple), shader, sizes)
        case (wave, rows, False, material):  # one that also tilts normals is no longer made
            return of_ripple(Ripple(*(*wave, rows)), material)
    return text


def _literal(node: ast.expr) -> Any:
    """The text is only parsed: nothing in it is run."""
    match node:
        case ast.Call(args=[number]):  # np.float64(…)
            return _literal(number)
        case ast.Call(func=ast.Name(id=name), keywords=keywords):
            values = {str(each.arg): _literal(each.value) for each in keywords}
            return MapFrame(**values) if name == "MapFrame" else values
        case ast.Tuple(elts=items):
            return tuple(map(_literal, items))
    return ast.literal_eval(node)


def of_picture(what: str, *facts: object) -> str:
    """For one that is worked out from these plain values."""
    return _written(what, facts=facts)
