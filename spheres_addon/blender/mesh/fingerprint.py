"""This module finds which of a mesh's layers were changed since it was built, alike in every Blender.

A fingerprint has a checksum for each layer that Spheres writes, and None for any other. Saved meshes are
compared with it, so what it computes for a given key never changes.
"""

import json
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh

from ...mesh.arrays import Array
from ...mesh.surface import ATTRIBUTES, Surface, attributes_of
from ...parallel import in_shares
from ..versions import HAS_FREESTYLE_ATTRIBUTES, is_marked
from . import attributes

_KEY = "_spheres_fingerprint"
_SOURCE = "_spheres_source"  # the fingerprint of the surface, where Blender stores that in another form
_WITHOUT_NAN = "_spheres_without_nan"  # the checksums of the layers that hold NaN, with 0 in its place

TOPOLOGY, NORMALS = "topology", "custom_normal"
_RELATIVE, _ENCODED = "relative normals", "encoded normals"
# Other versions round relative normals differently, so the key names this one.
_NORMALS_IN_THIS_VERSION = "relative normals in {}.{}".format(*bpy.app.version)
_IGNORED_PREFIXES = ".select_", ".uv_select_", ".vs.", ".es.", ".edge_verts", ".corner_vert", ".corner_edge"

Fingerprint = dict[str, Any]


def key_of(layer: str) -> str:
    """Return a layer's key in a fingerprint. The seams' layer has had two names."""
    return "seams" if layer.lstrip(".") == "uv_seam" else layer


_WRITTEN = {key_of(each.layer) for each in ATTRIBUTES} | {"material_index"}
_EMPTY_BY_DEFAULT = {key_of(each.layer) for each in ATTRIBUTES if each.optional} | {"material_index"}


def _checksum(values: Array) -> int:
    """Return a CRC of the array. Columns of words are summed first, which runs at the speed of memory."""
    data = np.ascontiguousarray(values).reshape(-1).view(np.uint8)
    whole = len(data) // (8 * 1021) * 8 * 1021
    rows = data[:whole].view("<u8").reshape(-1, 1021)
    sums = reduce(np.add, in_shares(len(rows), lambda share: rows[share].sum(axis=0), 256))
    return zlib.crc32(data[whole:].tobytes(), zlib.crc32(sums.tobytes()))


def _checksums(arrays: dict[str, Array | None]) -> Fingerprint:
    return {
        name: _checksum(values)
        for name, values in arrays.items()
        if values is not None and values.size and (name not in _EMPTY_BY_DEFAULT or values.any())
    }


def of_surface(surface: Surface) -> Fingerprint:
    """Return what `of_mesh` will find, normals aside, without the cost of reading it back."""
    arrays: dict[str, Array | None] = {
        key_of(each.layer): values for each, values in attributes_of(surface).items()
    }
    arrays["corners"] = surface.corner_verts if surface.uvs is None else None  # else the UVs tell
    return {"counts": [len(surface.edges), surface.face_count]} | _checksums(arrays)


def of_mesh(mesh: Mesh) -> Fingerprint:
    result: Fingerprint = {"counts": [len(mesh.edges), len(mesh.polygons)]}
    written = _WRITTEN | {key for key, value in json.loads(mesh.get(_KEY, "{}")).items() if value is not None}
    for attribute in mesh.attributes:
        name = key_of(attribute.name)
        if name in written and name != NORMALS and attributes.is_readable(attribute):
            result |= _checksums({name: attributes.read(mesh, attribute.name)})
        elif name != NORMALS and _holds_user_data(mesh, attribute):
            result[name] = None
    if "UVMap" not in result and mesh.loops:
        result |= _checksums({"corners": attributes.read(mesh, ".corner_vert")})
    return result | _normals(mesh) | dict.fromkeys(_other_layers(mesh))


def _holds_user_data(mesh: Mesh, attribute: bpy.types.Attribute) -> bool:
    """Return whether a layer holds data. Blender adds empty hidden layers on merely entering a mode."""
    name = attribute.name
    if name.startswith(_IGNORED_PREFIXES):
        return False
    if not (name.startswith(".") and attributes.is_readable(attribute)):
        return True
    default = 1 if name == ".sculpt_face_set" else 0
    return bool((attributes.read(mesh, name) != default).any())


def _other_layers(mesh: Mesh) -> Iterator[str]:
    """Yield the names of the layers that are not attributes."""
    if mesh.skin_vertices:
        yield "skin radii"
    if HAS_FREESTYLE_ATTRIBUTES:
        return
    for elements in mesh.edges, mesh.polygons:
        if len(elements) and hasattr(elements[0], "use_freestyle_mark"):
            marks = np.zeros(len(elements), bool)
            elements.foreach_get("use_freestyle_mark", marks)
            if marks.any():
                yield "Freestyle marks"


def _normals(mesh: Mesh) -> Fingerprint:
    attribute: bpy.types.Attribute | None = mesh.attributes.get(NORMALS)
    if attributes.is_readable(attribute):
        checksum = _checksum(attributes.read(mesh, NORMALS))
        return (
            {_RELATIVE: None, _ENCODED: checksum}
            if attribute.data_type == "INT16_2D"
            else {NORMALS: checksum}
        )
    if mesh.has_custom_normals:
        return {
            _RELATIVE: None,
            _NORMALS_IN_THIS_VERSION: _checksum(attributes.read_normals(mesh.corner_normals)),
        }
    return {}


def remember(mesh: Mesh, source: Fingerprint) -> None:
    """Store the fingerprint of a mesh that has just been written from a surface with this fingerprint."""
    found = source
    if NORMALS in source:  # setting them may have marked edges as sharp
        sharp = attributes.read(mesh, "sharp_edge") if "sharp_edge" in mesh.attributes else None
        found = (
            {key: source[key] for key in source if key != NORMALS}
            | _normals(mesh)
            | _checksums({"sharp_edge": sharp})
        )
    _store(mesh, found, source)


def store_keeping_edits(mesh: Mesh, source: Fingerprint, edited: set[str]) -> None:
    """Store the fingerprint of a mesh whose `edited` layers were left as they are.

    They still count as edited.
    """
    stored = json.loads(mesh[_KEY])
    found = {key: value for key, value in of_mesh(mesh).items() if _layer(key) not in edited}
    _store(mesh, found | {key: value for key, value in stored.items() if _layer(key) in edited}, source)


def _store(mesh: Mesh, found: Fingerprint, source: Fingerprint) -> None:
    mesh[_KEY] = json.dumps(found)
    mesh[_SOURCE] = "" if found == source else json.dumps(source)


def edited_layers(mesh: Mesh) -> set[str]:
    if not is_marked(mesh, _KEY):
        return {TOPOLOGY, "position"}
    stored, current = json.loads(mesh[_KEY]), of_mesh(mesh)
    # Another version's checksum of relative normals cannot be compared.
    incomparable = {key for key in stored.keys() ^ current.keys() if key == _ENCODED or " normals in " in key}
    differing = _differences(stored, current, incomparable)
    return {
        layer
        for layer in differing
        if not _has_only_lost_nan(mesh, layer, stored.get(layer), current.get(layer))
    }


def remember_nan(mesh: Mesh, surface: Surface) -> None:
    """Store what the layers with NaN become in `Mesh.validate`, which Blender's exporters call unasked."""
    layers = {
        each.layer: values for each, values in attributes_of(surface).items() if each.data_type == "FLOAT"
    }
    zeroed = {name: _checksum(np.nan_to_num(each)) for name, each in layers.items() if np.isnan(each).any()}
    if zeroed or is_marked(mesh, _WITHOUT_NAN):
        mesh[_WITHOUT_NAN] = json.dumps(zeroed)


def _has_only_lost_nan(mesh: Mesh, layer: str, built: int | None, now: int | None) -> bool:
    if now is None:
        return False
    if layer != "value" or is_marked(mesh, _WITHOUT_NAN) or "value_share" not in mesh.attributes:
        return json.loads(mesh.get(_WITHOUT_NAN, "{}")).get(layer) == now
    # Format 1 stored no such checksum, but the faces without data are known. Their NaN had either sign.
    values, is_missing = attributes.read(mesh, layer), attributes.read(mesh, "value_share") < 0
    restored = (np.where(is_missing & (values == 0), np.float32(nan), values) for nan in (np.nan, -np.nan))
    return built in map(_checksum, restored)


def outdated_layers(mesh: Mesh, source: Fingerprint) -> set[str]:
    """Return the layers in which a new surface differs from the one that the mesh was built from."""
    return _differences(json.loads(mesh.get(_SOURCE) or mesh.get(_KEY, "{}")), source, set())


def _differences(one: Fingerprint, other: Fingerprint, ignored: set[str]) -> set[str]:
    keys = (one.keys() | other.keys()) - ignored
    # "corners" comes and goes with the UVs, which is no change of topology.
    keys -= {"corners"} & (one.keys() ^ other.keys())
    return {_layer(key) for key in keys if one.get(key, "none") != other.get(key, "none")}


def _layer(key: str) -> str:
    if key == _ENCODED or key.startswith(_RELATIVE):
        return NORMALS
    return TOPOLOGY if key in ("counts", "corners") else key


def saved_checksum(mesh: Mesh) -> int:
    """Return a checksum of the saved fingerprint. It changes whenever any release writes another surface."""
    return zlib.crc32((mesh.get(_KEY, "") + mesh.get(_SOURCE, "")).encode())


def built_face_count(mesh: Mesh) -> int:
    """Return the number of faces that the mesh was built with, whatever was done to it since."""
    _, faces = json.loads(mesh[_KEY])["counts"]
    return faces
