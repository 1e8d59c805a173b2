"""Apply and Set Origin move a transform between an object and its mesh. A sphere then stays a sphere.

Blender does not report those commands. They are known by their effect: the root's transform has changed, and
its vertices have stayed where they were.
"""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene
from mathutils import Matrix

from ....building.parts import parts_of, warn_of_notices
from ....errors import SphereError, warn, warnings_to
from ....mesh.arrays import Floats
from ....mesh.surface import Surface
from ...feedback import reason_for
from ...images.inputs import inputs_for
from ...mesh import attributes
from ...mesh.attributes import mesh_of
from ...mesh.fingerprint import NORMALS
from ...mesh.updating import accept_transformed, has_positions, write_part
from ...nodes.drivers import has_user_animation
from .. import saving, stored
from ..assembly import PARTS, Assembly, Relatives
from ..edits import mesh_edits
from ..reconciler import reframe
from .placed_dials import follow_dials
from .placement import placed_among

# The root's matrix and a few vertices, as they were last seen. The file holds them so that Undo does too.
_SEEN = "_spheres_seen"
_WAITING = "_spheres_applied"  # a matrix that the sphere could not follow yet
_PROBES = 0, 0.23, 0.61, 0.87  # as shares of the vertices
_ROUNDING = 1e-5  # a share of a length, which is well above what single precision loses


def _probes(root: Any) -> Floats | None:
    """Return a few vertices in the root's space, as homogeneous columns."""
    meshes = (each for each in (root, *root.get(PARTS, ())) if each and each.type == "MESH")
    if (obj := next((each for each in meshes if each.data.vertices), None)) is None:
        return None
    vertices, matrix = obj.data.vertices, np.eye(4) if obj == root else _own_matrix(obj)
    return matrix @ np.array([vertices[int(share * len(vertices))].co.to_4d() for share in _PROBES]).T


def _own_matrix(obj: Object) -> Floats:
    return np.array(obj.matrix_parent_inverse) @ np.array(obj.matrix_basis)


def _are_same(points: Floats, others: Floats) -> bool:
    return bool(np.abs(points - others)[:3].max() <= _ROUNDING * np.abs(points[:3]).max())


def notice(root: Any) -> None:
    """Follow any transform that was applied since the last call."""
    if root.library or root.override_library or root.mode != "OBJECT" or (probes := _probes(root)) is None:
        return
    now = np.array([root.matrix_basis, probes])
    before = np.array(root.get(_SEEN, now)).reshape(now.shape)
    if _SEEN not in root or not np.array_equal(before, now, equal_nan=True):
        root[_SEEN] = now.ravel().tolist()
    (matrix, _), (old_matrix, old_probes) = now, before
    has_stayed = _are_same(matrix @ probes, old_matrix @ old_probes) and not _are_same(probes, old_probes)
    if has_stayed and not np.array_equal(matrix, old_matrix) and np.linalg.det(matrix @ old_matrix):
        earlier = np.array(root.get(_WAITING, np.eye(4))).reshape(4, 4)
        root[_WAITING] = (np.linalg.inv(matrix) @ old_matrix @ earlier).ravel().tolist()
    if _WAITING in root:
        record, warnings = stored.record_of(root), list[str]()
        try:
            with warnings_to(warnings.append):
                _follow(root)
        except Exception as error:
            record.error = reason_for(error)
        record.warning = "; ".join(warnings)


def _follow(root: Any) -> None:
    saving.adopt(root)
    relatives, accepted, built = Relatives(), stored.as_accepted(root), stored.as_built(root)
    matrix = np.array(root[_WAITING]).reshape(4, 4)
    total = matrix @ built.applied_matrix()
    applied = () if np.allclose(total, np.eye(4), atol=1e-6) else tuple(map(tuple, total.tolist()))
    assembly, sphere = Assembly.of(root, relatives), replace(built, applied=applied)
    parts = {part.key: part for part in parts_of(inputs_for(sphere))}
    if any(part.geometry and part.geometry.has_lost_file for part in parts.values()):
        raise SphereError("the applied transform waits for a file that cannot be found")
    del root[_WAITING]
    for key, obj in assembly.meshes.items():
        surface = parts[key].local_surface() if key in parts else None
        if obj != root:
            _settle(obj, None if surface is None else surface.positions, matrix)
            if assembly.built[key].role.follows_camera:  # It must not go with the sphere.
                obj.matrix_basis = obj.matrix_parent_inverse = Matrix()
        if surface is None:
            continue
        if np.linalg.det(matrix) < 0 and _is_only_mirrored(obj, surface, relatives):
            write_part(mesh_of(obj), parts[key], None)
        else:
            accept_transformed(mesh_of(obj), parts[key], surface)
    reframe(root, sphere)
    stored.accept(root, replace(accepted, applied=applied))
    warn_of_notices(sphere)
    if placed := placed_among(relatives.children[root]):
        follow_dials(Assembly.of(root, relatives), placed)


def _is_only_mirrored(obj: Object, surface: Surface, relatives: Relatives) -> bool:
    """Return whether it has no other edit. Some Blenders flip its faces, and others leave them inside out."""
    for _ in range(2 if has_positions(mesh_of(obj), surface) else 0):
        found = mesh_edits(obj, relatives)
        if not (found.layers - {"position", NORMALS} or found.shaped or found.tied):
            return True
        mesh_of(obj).flip_normals()
    return False


def _settle(obj: Object, wanted: Floats | None, applied: Floats) -> None:
    """Give a part the vertices that are wanted, with any transform of its own that keeps them in place.

    Blender transforms the mesh of a part that is selected, and the object of one that is not.
    """
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    if has_user_animation(obj) and not np.allclose(applied[:3], np.eye(4)[:3] * applied[0, 0], atol=1e-6):
        warn(f"the keys of {obj.name!r} now act from the new origin and axes: check them, or undo")
    present, own = _own_matrix(obj), np.eye(4)
    if wanted is not None and 0 < len(wanted) == len(mesh_of(obj).vertices):
        stride = 1 + len(wanted) // 1000
        sources, found = (
            np.insert(each[::stride], 3, 1, axis=1).T.astype(float)
            for each in (wanted, attributes.read(mesh_of(obj), "position"))
        )
        targets = present @ found
        fitted = own + (targets - sources) @ np.linalg.pinv(sources, _ROUNDING)
        if not _are_same(sources, targets) and _are_same(fitted @ sources, targets):
            own = fitted
    change = np.linalg.inv(own) @ present
    mesh_of(obj).transform(Matrix(change.tolist()), shape_keys=True)
    for child in obj.children:
        child.matrix_parent_inverse = Matrix(change.tolist()) @ child.matrix_parent_inverse
    obj.matrix_basis = Matrix(own.tolist())
    obj.matrix_parent_inverse = Matrix(own.tolist()) @ obj.matrix_basis.inverted()  # which is any shear


@persistent
def _after_update(scene: Scene, graph: Depsgraph) -> None:
    if graph.id_type_updated("OBJECT"):
        updated = [each.id.original for each in graph.updates if isinstance(each.id, Object)]
        for root in (each for each in updated if stored.record_of(each).built):
            notice(root)


@persistent
def _after_loading(*arguments: object) -> None:
    for root in (each for each in bpy.data.objects if stored.record_of(each).built):
        notice(root)


_handlers: Any = bpy.app.handlers
HANDLERS = (_handlers.depsgraph_update_post, _after_update), (_handlers.load_post, _after_loading)
