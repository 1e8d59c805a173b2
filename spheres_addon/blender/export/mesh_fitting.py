"""A mesh is changed here when it is about to be exported."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from bpy.types import Material, Mesh

from ...errors import warn
from ...mesh.arrays import Floats, cross, lengths, normalised
from ...mesh.surface import Loops
from ...projection.charts import CELLS, columns_and_rows
from ...settings.sphere import Sphere
from ..mesh import attributes
from ..mesh.writers import UV_LAYER

EXACT_FLOATS = 1 << 24
COLOR_LAYER = "Color"


def keep_within_cells(mesh: Mesh, sphere: Sphere, material: Material) -> None:
    """Stop the UVs half a pixel inside each cell of a cube map, since a viewer blends across the cells."""
    nodes: Any = material.node_tree.nodes
    sizes = [node.image.size[:] for node in nodes if getattr(node, "image", None)]
    if not sizes or sphere.uv_layout not in ("CUBE_STRIP", "CUBE_CROSS") or UV_LAYER not in mesh.attributes:
        return
    cells = np.array(columns_and_rows(CELLS[sphere.uv_layout]))
    loops = Loops(attributes.read_surface(mesh).face_starts)
    places = attributes.read(mesh, UV_LAYER) * cells
    corners = loops.spread(np.floor(loops.reduce(np.add, places) / loops.sizes[:, None]))
    edge = 0.5 * cells / min(sizes)
    within = (places - corners - 0.5) * np.maximum(1 - 2 * edge, 0.5) + 0.5
    attributes.write(mesh, UV_LAYER, "FLOAT2", "CORNER", (corners + within) / cells)


def y_up(vectors: Floats) -> Floats:
    return vectors[:, [0, 2, 1]] * np.array([1, 1, -1], np.float32)


def corner_axes(mesh: Mesh) -> tuple[Floats, Floats, Floats]:
    """Return tangents that are square to the normals, bitangents, and signs that are −1 on mirrored UVs."""
    normals = attributes.read_normals(mesh.corner_normals)
    loops = Loops(attributes.read_surface(mesh).face_starts)
    sideways = cross(normals, attributes.read(mesh, "tangent"))
    along_normal = lengths(sideways) < 1e-6
    sideways[along_normal] = cross(normals[along_normal], np.array([[0.48, 0.6, 0.64]], np.float32))
    sideways, signs = normalised(sideways), np.ones(len(normals), np.float32)
    if mesh.uv_layers:
        uvs = attributes.read(mesh, mesh.uv_layers[0].name).astype(float)
        u, v = (uvs - loops.spread(uvs[loops.firsts])).T
        signs[loops.spread(loops.reduce(np.add, u * v[loops.following] - v * u[loops.following]) < 0)] = -1
    return normalised(cross(sideways, normals)), sideways * signs[:, None], signs


def add_own_tangents(mesh: Mesh) -> None:
    """Store Blender's tangents, for a mesh that has none of ours."""
    with suppress(RuntimeError):  # it has faces of over four corners, or no UVs
        mesh.calc_tangents()
        mesh.loops.foreach_get("tangent", values := np.empty(3 * len(mesh.loops), np.float32))
        attributes.write(mesh, "tangent", "FLOAT_VECTOR", "CORNER", values)


def add_corner_colors(mesh: Mesh, face_attribute: str, to_colors: Callable[[Floats], Floats]) -> None:
    if face_attribute in mesh.attributes:
        colors = to_colors(attributes.read(mesh, face_attribute))
        sizes = attributes.read_surface(mesh).face_sizes
        attributes.write(mesh, COLOR_LAYER, "FLOAT_COLOR", "CORNER", np.repeat(colors, sizes, axis=0))
        layers: Any = mesh.color_attributes
        layers.active_color_name = layers.default_color_name = COLOR_LAYER


def fit_for_gltf(mesh: Mesh, *, all_numbers: bool) -> None:
    """Rename the attributes for glTF, whose exporter needs a leading `_` and writes only floats."""
    if attributes.has_tangents(mesh) and mesh.polygons:
        tangents, _, signs = corner_axes(mesh)
        attributes.write(mesh, "_TANGENT", "FLOAT_COLOR", "CORNER", np.column_stack([y_up(tangents), signs]))
    for name, domain in [(each.name, each.domain) for each in mesh.attributes if each.data_type == "FLOAT"]:
        if all_numbers or name == "value":
            values = attributes.read(mesh, name)
            attributes.write(mesh, f"_{name}", "FLOAT", domain, np.nan_to_num(values))
            if np.isnan(values).any():  # which glTF forbids
                attributes.write(mesh, f"_HAS_{name}", "FLOAT", domain, ~np.isnan(values))
    region: Any = mesh.attributes.get("region")
    if region and region.data_type == "INT":
        region.name = "_REGION"
    if "tile_id" in mesh.attributes:
        if (ids := attributes.read(mesh, "tile_id")).max(initial=0) > EXACT_FLOATS:
            warn(
                f"glTF rounds _TILE_ID above {EXACT_FLOATS:,}: the id is 4096 × _TILE_ID_HIGH + _TILE_ID_LOW"
            )
            for name, part in zip(("_TILE_ID_HIGH", "_TILE_ID_LOW"), np.divmod(ids, 4096), strict=True):
                attributes.write(mesh, name, "INT", "FACE", part)
        mesh.attributes["tile_id"].name = "_TILE_ID"
