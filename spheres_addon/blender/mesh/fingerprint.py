"""Whether a mesh was edited by hand since it was built. The answer is the same in every Blender."""

import json
import zlib
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...mesh.arrays import Array
from ...mesh.surface import ATTRIBUTES, Surface, attributes_of
from ..versions import is_marked
from . import attributes
from .attributes import mesh_of

_KEY = "_spheres_fingerprint"
_NORMALS_HERE = "relative normals in {}.{}".format(*bpy.app.version)  # other versions round them otherwise


def _key(layer: str) -> str:
    """The seams' layer has had two names."""
    return "seams" if layer.lstrip(".") == "uv_seam" else layer


_READABLE = {_key(each.layer) for each in ATTRIBUTES} | {"material_index"}
_EMPTY_BY_DEFAULT = {_key(each.layer) for each in ATTRIBUTES if each.optional} | {"material_index"}

Fingerprint = dict[str, Any]


def _checksum(values: Array) -> int:
    """Columns of words are summed first, which runs at the speed of memory."""
    data = np.ascontiguousarray(values).reshape(-1).view(np.uint8)
    whole = len(data) // (8 * 1021) * 8 * 1021
    sums = data[:whole].view("<u8").reshape(-1, 1021).sum(axis=0)
    return zlib.crc32(data[whole:].tobytes(), zlib.crc32(sums.tobytes()))


def _sums(arrays: dict[str, Array | None]) -> Fingerprint:
    return {
        name: _checksum(values)
        for name, values in arrays.items()
        if values is not None and (name not in _EMPTY_BY_DEFAULT or values.any())
    }


def of_surface(surface: Surface) -> Fingerprint:
    """What `of_mesh` will find, with normals stored as vectors, and without the cost of reading it back."""
    arrays: dict[str, Array | None] = {
        _key(each.layer): values for each, values in attributes_of(surface).items()
    }
    arrays["corners"] = surface.corner_verts if surface.uvs is None else None  # else the UVs tell
    return {"counts": [len(surface.edges), surface.face_count]} | _sums(arrays)


def of_mesh(mesh: Mesh) -> Fingerprint:
    result: Fingerprint = {"counts": [len(mesh.edges), len(mesh.polygons)]}
    for attribute in mesh.attributes:
        name = _key(attribute.name)
        if name in _READABLE and attributes.is_readable(attribute):
            result |= _sums({name: attributes.read(mesh, attribute.name)})
        elif not name.startswith(".") and name != "custom_normal":
            result[name] = None
    if "UVMap" not in result and mesh.loops:
        result |= _sums({"corners": attributes.read(mesh, ".corner_vert")})
    if mesh.has_custom_normals and "custom_normal" not in result:
        result["relative normals"] = None
        result[_NORMALS_HERE] = _checksum(attributes.read_normals(mesh.corner_normals))
    return result


def remember(mesh: Mesh, fingerprint: Fingerprint) -> None:
    if mesh.has_custom_normals and not attributes.is_readable(mesh.attributes.get("custom_normal")):
        fingerprint = of_mesh(mesh)
    mesh[_KEY] = json.dumps(fingerprint)


def differs(obj: Object) -> bool:
    """Weights, shape keys and sculpted levels count too, since a rebuild would lose them."""
    sculpted = any(
        isinstance(each, bpy.types.MultiresModifier) and each.total_levels for each in obj.modifiers
    )
    if sculpted or obj.vertex_groups or mesh_of(obj).shape_keys or not is_marked(obj.data, _KEY):
        return True
    then, now = json.loads(obj.data[_KEY]), of_mesh(attributes.mesh_of(obj))
    if _NORMALS_HERE not in then:
        then, now = (
            {name: each[name] for name in each if " normals in " not in name} for each in (then, now)
        )
    return then != now
