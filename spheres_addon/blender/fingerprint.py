"""Whether a mesh was edited by hand since it was built. The answer is the same in every Blender."""

import json
import zlib
from typing import Any

import bpy
import numpy as np

from ..geometry.arrays import Array
from ..geometry.surface import Surface
from . import attributes
from .versions import SEAM_ATTRIBUTE

_KEY = "_spheres_fingerprint"
_NORMALS_HERE = "relative normals in {}.{}".format(*bpy.app.version)  # other versions round them otherwise
_EMPTY_BY_DEFAULT = "seams", "sharp_face", "sharp_edge", "material_index"
_READABLE = "position", "UVMap", "tile_id", "tangent", "custom_normal", *_EMPTY_BY_DEFAULT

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
    return {"counts": [len(surface.edges), surface.face_count]} | _sums(
        {
            "position": surface.positions,
            "UVMap": surface.uvs,
            "corners": surface.corner_verts if surface.uvs is None else None,  # else the UVs tell
            "seams": surface.seams,
            "sharp_face": surface.flat_faces,
            "sharp_edge": surface.sharp_edges,
            "tile_id": surface.tile_ids,
            "tangent": surface.tangents,
            "custom_normal": surface.corner_normals if surface.normals is None else surface.normals,
        }
    )


def of_mesh(mesh: Any) -> Fingerprint:
    result: Fingerprint = {"counts": [len(mesh.edges), len(mesh.polygons)]}
    for attribute in mesh.attributes:
        name = "seams" if attribute.name == SEAM_ATTRIBUTE else attribute.name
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


def remember(mesh: Any, fingerprint: Fingerprint) -> None:
    if mesh.has_custom_normals and not attributes.is_readable(mesh.attributes.get("custom_normal")):
        fingerprint = of_mesh(mesh)
    mesh[_KEY] = json.dumps(fingerprint)


def is_edited(obj: Any) -> bool:
    """Weights, shape keys and sculpted levels count too, since a rebuild would lose them."""
    sculpted = any(each.type == "MULTIRES" and each.total_levels for each in obj.modifiers)
    if sculpted or obj.vertex_groups or obj.data.shape_keys or _KEY not in obj.data:
        return True
    then, now = json.loads(obj.data[_KEY]), of_mesh(obj.data)
    if _NORMALS_HERE not in then:
        then, now = (
            {name: each[name] for name in each if " normals in " not in name} for each in (then, now)
        )
    return then != now
