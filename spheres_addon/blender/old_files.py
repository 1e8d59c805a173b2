"""This module holds all that exists only so that files from earlier releases open whole.

- The first release wrote recipes of version 1, which were Python's `repr` of its records. It also recorded
  less of its materials, cameras and parts.
- The second wrote recipes of version 2, in which every material had the keys of every look.
"""

import ast
import json
from collections.abc import Mapping
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from bpy.types import Object

from ..building.part import CAMERA_KEY, Role
from ..looks import recipes
from ..looks.map_names import ALL_MAPS
from ..looks.recipes import frame_values
from ..projection.frame import MapFrame
from ..settings.declaration import Affects, non_default_settings
from ..settings.framing import Framing
from ..settings.types.catalogue import SPHERE_TYPES
from .versions import is_marked

SUN_RECIPE = recipes.of_facts("sun")
_SUN_NODE = "Towards the Sun"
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


@lru_cache(maxsize=1024)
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


def saved_framing(saved: str, radius: float) -> Framing:
    """Return what a camera was aimed at. The first release kept only this, and not the values that it set."""
    values = json.loads(upgraded_recipe(saved))
    centre, mercator, *fractions = values["frame"]
    frame = MapFrame(centre, bool(mercator), *fractions)
    return Framing(frame, tuple(values["mask"]), tuple(values["axis_scale"]), radius)


def claimed_part(obj: Object, chunk: str) -> tuple[str, str]:
    """Return the key and role of a part from the first release, which marked each role in its own way."""
    if is_marked(obj, "_spheres_framing"):
        return CAMERA_KEY, Role.CAMERA
    return (chunk, Role.CHUNK) if chunk else ("", "")


def upgrade_sun_group(tree: Any, scene_key: str) -> Object | None:
    """Replace the drivers of format 1, which took their lamp along to other files. Return that lamp."""
    if (node := tree.nodes.get(_SUN_NODE)) is None:
        return None
    drivers = tree.animation_data.drivers if tree.animation_data else ()
    curves = [each for each in drivers if each.data_path.startswith(node.path_from_id())]
    lamp = next((each.targets[0].id for curve in curves for each in curve.driver.variables), None)
    direction = tree.nodes.new("ShaderNodeAttribute")
    direction.attribute_type, direction.attribute_name, direction.location = (
        "VIEW_LAYER",
        scene_key,
        node.location,
    )
    for link in node.outputs[0].links:
        tree.links.new(direction.outputs["Vector"], link.to_socket)
    for curve in curves:
        tree.animation_data.drivers.remove(curve)
    tree.nodes.remove(node)
    return lamp


def may_lack_part_list(root: Object) -> bool:
    """Return whether a sphere may have parts that it does not list, as those of the first release have."""
    return not is_marked(root, "_spheres_parts")


def _from_version_2(values: dict[str, Any]) -> str:
    what = values.pop("what")
    del values["version"]
    if what == "material":
        values = {key: value for key, value in values.items() if value != _FILLERS.get(key)}
        if "images" not in values:
            values.pop("roughness_range", None)
        if "baked" in values:
            values["baked"] = _bake_of_material(values)
    elif what in ALL_MAPS and values["facts"][0] in SPHERE_TYPES:
        values["facts"] = _facts_of_baked_map(*values["facts"])
    return recipes.to_json(what, **values)


def _bake_of_material(recipe: dict[str, Any]) -> tuple:
    """Return the type and the settings of a material's bake.

    They were saved without the paths, which decide what a bake reads. The look tells which were in use.
    """
    type_name, settings = recipe["baked"]
    paths = dict(recipe.get("images", {}))
    if "colormap" in recipe:
        paths["data"] = "a file"
    read = _read_by_bake(type_name, settings | paths)
    return type_name, {name: value for name, value in read.items() if name not in paths}


def _read_by_bake(type_name: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Return a bake's settings without those that it does not read. Version 2 listed them all."""
    declared = SPHERE_TYPES[type_name].settings()
    values = {name: each.default for name, each in declared.items()}
    values |= {name: tuple(value) if isinstance(value, list) else value for name, value in settings.items()}
    return non_default_settings(declared, SimpleNamespace(**values), Affects.BAKE)


def _facts_of_baked_map(type_name: str, settings: dict[str, Any], versions: list[str]) -> tuple:
    """Return the facts with the files' versions by setting.

    Version 2 listed one for each file. If a path stands for several, this fails, and the map is baked again.
    """
    read = _read_by_bake(type_name, settings)
    paths = [
        name
        for name, each in SPHERE_TYPES[type_name].settings().items()
        if each.is_path and settings.get(name)
    ]
    return (
        type_name,
        read,
        {name: version for name, version in zip(paths, versions, strict=True) if name in read},
    )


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
