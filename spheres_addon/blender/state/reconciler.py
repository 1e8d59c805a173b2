"""Makes the scene match a sphere's list of parts. Only this creates, reuses or removes a part.

Everything that can be refused or held comes first, then the meshes, then the objects. That order also keeps
the time linear: Blender looks through all objects whenever a mesh gets a material.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import bpy
from bpy.types import Collection, Material, Mesh, Object
from mathutils import Matrix

from ...building.parts import ROOT_KEY, Part, Role, checked_parts, parts_of
from ...errors import SphereError
from ...looks.look import Look
from ...progress import NOTICEABLE_FACES, advance
from ...settings.sphere import Sphere
from ..images.inputs import inputs_for
from ..materials.library import material_for
from ..mesh.attributes import mesh_of
from ..mesh.updating import replace_geometry, update_layers
from ..nodes import ownership
from ..nodes.ripple import ripple_group, update_ripple
from ..transaction import NewBlocks, all_or_nothing
from . import edits, stored
from .assembly import Assembly, Relatives, configure, name_for
from .camera import new_camera, update_camera
from .edits import Held
from .placement import keeping_placed
from .slots import Restyling, restyle

_HOLDER_SIZE = 1.25  # radii


@dataclass(frozen=True)
class _MeshUpdate:
    part: Part
    mesh: Mesh
    kept: set[str] | None = None  # the edited layers that stay; with None, all is replaced


def create(sphere: Sphere, name: str, collection: Collection, matrix: Matrix) -> Assembly:
    sphere = stored.anchored(sphere)
    with all_or_nothing() as new_blocks:
        parts = checked_parts(sphere, inputs_for(sphere))
        materials = _materials(parts, new_blocks)
        meshes = {
            part.key: _new_mesh(part, name, [materials[part.look]] if part.look else [], new_blocks)
            for part in parts
            if part.surface
        }
        _write([_MeshUpdate(part, meshes[part.key]) for part in parts if part.surface], sphere)
        root = new_blocks.add(bpy.data.objects.new(name_for(name, parts[0]), meshes.get(ROOT_KEY)))
        root.matrix_world = matrix
        configure(root, parts[0])
        collection.objects.link(root)
        assembly = Assembly(root, {}, {ROOT_KEY: root})
        assembly.collections = [collection]
        _match(assembly, sphere, parts, meshes, new_blocks)
    return assembly


def rebuild(root: Object, sphere: Sphere, *, discard: bool = False, reread: bool = False) -> None:
    """With its linked duplicates. Unless told to `discard` edits, it raises `Held` sooner than lose one.

    To `reread` is to make the materials anew too, for files that have changed.
    """
    relatives = Relatives()
    own = Assembly.of(root, relatives)
    if root.library or any(obj.data.library for obj in own.meshes.values()):
        raise SphereError(f"{root.name!r} is linked from another file, and cannot be changed")
    sphere, old = stored.anchored(sphere), stored.as_built(root)
    assemblies = [own, *own.linked_duplicates(relatives)]
    parts = checked_parts(sphere, inputs_for(sphere))
    wanted = {part.key: part for part in parts}
    shown = {
        mesh_of(obj): (obj, wanted[key])
        for each in reversed(assemblies)
        for key, obj in each.meshes.items()
        if key in wanted and not obj.data.library
    }
    if not discard:
        _check_parts(assemblies, wanted, relatives)
    updates = [
        _MeshUpdate(part, mesh, None if discard else _kept(obj, part, relatives))
        for mesh, (obj, part) in shown.items()
    ]
    old_looks = {part.role: part.look for part in own.built.values()}
    new_looks = {part.role for part in parts if part.look != old_looks.get(part.role, part.look)}

    with all_or_nothing() as new_blocks:
        fellows = {own.built[key].role: mesh_of(obj).materials[:] for key, obj in own.meshes.items()}
        restyled = {
            part.role
            for part in parts
            if discard or reread or part.role in new_looks or part.role not in fellows
        }
        materials = _materials([part for part in parts if part.role in restyled], new_blocks)
        meshes = {update.part.key: update.mesh for update in updates}
        for part in parts:
            if part.surface and part.key not in meshes:
                slots = fellows.get(part.role, [materials[part.look]] if part.look in materials else [])
                meshes[part.key] = _new_mesh(part, root.name, slots, new_blocks)
                updates.append(_MeshUpdate(part, meshes[part.key]))
        with keeping_placed(assemblies, relatives):
            for obj, _ in shown.values() if discard else ():
                edits.discard(obj, relatives)
            _rewrite(updates, sphere, old)
            for each in assemblies:
                for key in [key for key in each.objects if key in wanted and each.is_deleted(key, relatives)]:
                    each.link(key)
                _remove_surplus(each, wanted, relatives)
                _match(each, sphere, parts, meshes, new_blocks, discard=discard)
    changes = [
        Restyling(obj, old_looks.get(wanted[key].role), materials.get(wanted[key].look))
        for each in assemblies
        for key, obj in each.meshes.items()
        if wanted[key].role in restyled and not obj.data.library
    ]
    restyle(changes, Relatives(), explain=bool(new_looks))


def _check_parts(assemblies: list[Assembly], wanted: Mapping[str, Part], relatives: Relatives) -> None:
    for each in assemblies:
        if deleted := edits.deleted_chunks(each, relatives):
            raise Held(each.root, deleted)
        surplus = [key for key in each.objects if key not in wanted and not each.is_deleted(key, relatives)]
        for obj, found in edits.part_edits(each, surplus, relatives):
            raise Held(obj, found)


def _kept(obj: Object, part: Part, relatives: Relatives) -> set[str] | None:
    if not (found := edits.mesh_edits(obj, relatives)):
        return None
    edits.check_mesh(obj, found, part.surface())
    return found.layers


def _materials(parts: list[Part], new_blocks: NewBlocks) -> dict[Look | None, Material]:
    return {
        look: material_for(look, new_blocks) for look in dict.fromkeys(part.look for part in parts) if look
    }


def _new_mesh(part: Part, root_name: str, materials: Sequence[Material], new_blocks: NewBlocks) -> Mesh:
    mesh = new_blocks.add(bpy.data.meshes.new(name_for(root_name, part)))
    for material in materials:
        mesh.materials.append(material)
    return mesh


def _write(updates: list[_MeshUpdate], sphere: Sphere) -> None:
    faces = sphere.face_count()
    report = advance if len(updates) > 1 or faces > NOTICEABLE_FACES else lambda task, share: None
    for done, update in enumerate(updates):
        report(f"building {faces:,} faces", done / len(updates))
        if update.kept is None:
            replace_geometry(update.mesh, update.part.surface)
        else:
            update_layers(update.mesh, update.part.surface(), update.kept)
    report(f"building {faces:,} faces", 1)


def _rewrite(updates: list[_MeshUpdate], sphere: Sphere, old: Sphere) -> None:
    """Meshes are replaced one by one. If memory runs out midway, the old ones are built again."""
    try:
        _write(updates, sphere)
    except MemoryError:
        before = {part.key: part for part in parts_of(old, inputs_for(old))}
        _write(
            [replace(each, part=before[each.part.key]) for each in updates if each.part.key in before], old
        )
        raise


def _remove_surplus(assembly: Assembly, wanted: Mapping[str, Part], relatives: Relatives) -> None:
    surplus = [assembly.objects.pop(key) for key in assembly.objects.keys() - wanted.keys()]
    if not surplus:
        return
    for obj in surplus:
        for child in relatives.children[obj]:
            world = child.matrix_world.copy()
            child.parent, child.parent_type = assembly.root, "OBJECT"
            child.matrix_parent_inverse = (
                assembly.root.matrix_world.inverted_safe() @ world @ child.matrix_basis.inverted_safe()
            )
    looks = {slot.material for obj in surplus for slot in obj.material_slots}
    bpy.data.batch_remove([*surplus, *(obj.data for obj in surplus if obj.data.users == 1)])
    for material in looks:
        ownership.release(material)


def _match(
    assembly: Assembly,
    sphere: Sphere,
    parts: list[Part],
    meshes: Mapping[str, Mesh],
    new_blocks: NewBlocks,
    *,
    discard: bool = False,
) -> None:
    """Adds the missing objects, and brings all but meshes and materials in line with the parts."""
    root, is_unedited = assembly.root, cache(ownership.is_unedited)
    old_radius = stored.as_built(root).radius if assembly.built else root.empty_display_size / _HOLDER_SIZE
    if parts[0].role is Role.HOLDER and math.isclose(
        root.empty_display_size, _HOLDER_SIZE * old_radius, rel_tol=1e-5
    ):
        root.empty_display_size = _HOLDER_SIZE * sphere.radius
    groups = {each: ripple_group(each, new_blocks) for each in {part.ripple for part in parts} if each}
    for part in parts:
        is_new = part.key not in assembly.objects
        if is_new:
            data = new_camera(name_for(root.name, part), new_blocks) if part.framing else meshes[part.key]
            assembly.add(part, data, new_blocks)
        obj, before = assembly.objects[part.key], assembly.built.get(part.key)
        if part.framing:
            update_camera(obj, part.framing, sphere.radius, old_radius, discard=discard)
        elif part.surface and (is_new or discard or not before or before.ripple != part.ripple):
            update_ripple(obj, groups.get(part.ripple), is_unedited)
    for group in groups.values():
        ownership.release(group)
    assembly.built = {part.key: part for part in parts}
    assembly.list_parts()
    stored.store(root, sphere)
