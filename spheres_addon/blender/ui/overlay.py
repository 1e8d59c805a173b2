"""The overlay draws the active mesh's vertices, normals and tangents in the viewport."""

from dataclasses import replace
from functools import cache, partial
from typing import Any, cast

import bpy
import gpu
import numpy as np
from bpy.props import BoolProperty
from bpy.types import Context, Mesh, Object, Panel, PropertyGroup
from gpu_extras.batch import batch_for_shader

from ...mesh.arrays import Floats, gather
from ...projection.tangents import along_u
from ..mesh import attributes
from ..state.changes import until_changed
from ..versions import HAS_POINT_SHADER

COLORS = {"vertices": (0, 1, 1, 1), "normals": (0, 1, 0, 1), "tangents": (1, 0, 0, 1)}


def _redraw(settings: PropertyGroup, context: Context) -> None:
    if context.screen:
        for area in context.screen.areas:
            area.tag_redraw()


class SpheresOverlay(PropertyGroup):
    vertices: BoolProperty(name="Vertices", description="Show vertices as cyan dots", update=_redraw)  # type: ignore[valid-type]
    normals: BoolProperty(name="Normals", description="Show normals as green lines", update=_redraw)  # type: ignore[valid-type]
    tangents: BoolProperty(name="Tangents", description="Show tangents as red lines", update=_redraw)  # type: ignore[valid-type]


def _switches(context: Context) -> SpheresOverlay:
    return context.scene.spheres_overlay  # type: ignore[attr-defined]


def _shows_overlays(context: Context) -> bool:
    return cast(bpy.types.SpaceView3D, context.space_data).overlay.show_overlays


class SPHERES_PT_overlay(Panel):
    bl_space_type, bl_region_type, bl_parent_id = "VIEW_3D", "HEADER", "VIEW3D_PT_overlay"
    bl_label = "Spheres"

    def draw(self, context: Context) -> None:
        layout = self.layout
        row = layout.row()
        row.active = _shows_overlays(context)
        for name in COLORS:
            row.prop(_switches(context), name)


def overlay_points(mesh: Mesh, kind: str) -> Floats:
    """Return the dots, or the two ends of each line, in the object's space."""
    if not mesh.polygons:
        return attributes.read(mesh, "position") if kind == "vertices" and mesh.vertices else np.empty((0, 3))
    surface = attributes.read_surface(mesh)
    sample = surface.positions[surface.edges[:: 1 + len(surface.edges) // 1000]]
    length = 0.5 * np.median(np.linalg.norm(sample[:, 0] - sample[:, 1], axis=1))
    if kind == "vertices":  # lifted, so that the faces round a dot do not hide it
        return surface.positions + attributes.read_normals(mesh.vertex_normals) * (0.02 * length)
    normals = attributes.read_normals(mesh.corner_normals)
    if kind == "normals":
        vectors = normals
    elif attributes.has_tangents(mesh):
        vectors = attributes.read(mesh, "tangent")
    elif mesh.uv_layers.active:
        uvs, anywhere = attributes.read(mesh, mesh.uv_layers.active.name), np.ones(len(surface.edges), bool)
        with np.errstate(invalid="ignore"):
            vectors = along_u(replace(surface, uvs=uvs, seams=anywhere), normals, np.ones(3))
    else:
        return np.empty((0, 3))

    # Each vertex gets one line, and more only where its corners disagree.
    first_corner = np.zeros(len(surface.positions), np.int32)
    first_corner[surface.corner_verts] = np.arange(len(vectors))
    first_corner = gather(first_corner, surface.corner_verts)
    shown = (first_corner == np.arange(len(vectors))) | (vectors != gather(vectors, first_corner)).any(axis=1)
    starts = surface.positions[surface.corner_verts[shown]] + normals[shown] * (0.02 * length)
    return np.stack([starts, starts + vectors[shown] * length], axis=1).reshape(-1, 3)


@cache
def _shader(kind: str) -> Any:
    points = kind == "vertices" and HAS_POINT_SHADER
    name: Any = "POINT_UNIFORM_COLOR" if points else "UNIFORM_COLOR"
    return gpu.shader.from_builtin(name)


def _batch(obj: Object, kind: str) -> Any:
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    try:
        points: Any = np.ascontiguousarray(overlay_points(evaluated.to_mesh(), kind), np.float32)
    finally:
        evaluated.to_mesh_clear()
    shape = "POINTS" if kind == "vertices" else "LINES"
    return batch_for_shader(_shader(kind), shape, {"pos": points}) if len(points) else None


def draw() -> None:
    context = bpy.context
    obj, shown = context.active_object, _shows_overlays(context)
    kinds = [kind for kind in COLORS if shown and getattr(_switches(context), kind)]
    if not (kinds and obj and obj.type == "MESH" and obj.visible_get()):
        return
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.point_size_set(4 * context.preferences.system.ui_scale)
    matrices: Any = gpu.matrix
    with matrices.push_pop():
        matrices.multiply_matrix(obj.matrix_world)
        for kind in kinds:
            if batch := until_changed(obj, kind, partial(_batch, obj, kind)):
                _shader(kind).bind()
                _shader(kind).uniform_float("color", COLORS[kind])
                batch.draw(_shader(kind))
    gpu.state.depth_test_set("NONE")
