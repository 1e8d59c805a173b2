"""For printing, the markers, lines and graticule are fused with the sphere into one solid."""

import bpy
from bpy.types import BooleanModifier, Object

from ...building.part import OVERLAY_ROLES
from ...errors import warn
from ..mesh.attributes import mesh_of
from ..state.assembly import Assembly
from ..versions import HAS_MANIFOLD_SOLVER


def fuse_overlays(assembly: Assembly) -> None:
    """Replace the body's mesh by its union with the overlays. If that cannot be done, say so."""
    overlays = {
        key: obj
        for key, obj in assembly.meshes.items()
        if assembly.built[key].role in OVERLAY_ROLES and mesh_of(obj).polygons
    }
    if not overlays:
        return
    body = assembly.body
    if HAS_MANIFOLD_SOLVER and len(body) == 1 and _is_closed(body[0]):
        closed = {key: obj for key, obj in overlays.items() if _is_closed(obj)}
        _unite(body[0], list(closed.values()))
        assembly.remove(closed)
        if others := [key for key in overlays if key not in closed]:
            warn(f"these have holes, and so only overlap the sphere: {', '.join(others).lower()}")
    else:
        needs = "one closed mesh" if HAS_MANIFOLD_SOLVER else "Blender 4.5 or later"
        warn(f"fusing needs {needs}, so these only overlap the sphere: {', '.join(overlays).lower()}")


def _is_closed(obj: Object) -> bool:
    return len(mesh_of(obj).loops) == 2 * len(mesh_of(obj).edges)


def _unite(body: Object, others: list[Object]) -> None:
    unions = [body.modifiers.new(each.name, "BOOLEAN") for each in others]
    for union, other in zip(unions, others, strict=True):
        assert isinstance(union, BooleanModifier)
        union.operation, union.solver, union.object = "UNION", "MANIFOLD", other
    body.data = bpy.data.meshes.new_from_object(body.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    body.modifiers.clear()
