"""Makes the scene match a sphere's list of parts. Only this creates, reuses or removes a part.

Everything that can be refused comes first, then the meshes, then the objects. That order also keeps the
time linear: Blender looks through all objects whenever a mesh gets a material.
"""

from collections.abc import Iterable, Mapping, Sequence

import bpy
from bpy.types import ID, Collection, Material, Mesh, NodeTree, Object
from mathutils import Matrix

from ...errors import SphereError
from ...pipeline.look import Look
from ...pipeline.parts import ROOT_KEY, Part, Role, parts_of
from ...progress import NOTICEABLE_FACES, advance
from ...settings.sphere import Sphere
from ..materials.height_maps import relief_for
from ..materials.library import material_for
from ..materials.ripple import ripple_group, update_ripple
from ..mesh import attributes, fingerprint
from ..mesh.attributes import mesh_of
from ..mesh.writers import MeshWriter
from ..transaction import NewBlocks, all_or_nothing
from . import stored
from .assembly import Assembly, Relatives, name_for
from .camera import new_camera, update_camera
from .slots import restyle
from .standing import keeping_placed


def create(sphere: Sphere, name: str, collection: Collection, matrix: Matrix) -> Assembly:
    sphere = stored.anchored(sphere)
    with all_or_nothing() as new_blocks:
        parts = parts_of(sphere, relief_for(sphere))
        materials = _materials(parts, new_blocks)
        data = {
            part.key: _new_mesh(part, name, [materials[part.look]] if part.look else [], new_blocks)
            for part in parts
        }
        _fill(parts, {key: [each] for key, each in data.items() if each}, task=_task(sphere, parts))
        root = new_blocks.add(bpy.data.objects.new(name_for(name, parts[0]), data[ROOT_KEY]))
        root.matrix_world = matrix
        if parts[0].role is Role.HOLDER:
            root.empty_display_size = 1.25 * sphere.radius
        collection.objects.link(root)
        assembly = Assembly(root, {}, {ROOT_KEY: root})
        assembly.collections = [collection]
        _match(assembly, sphere, parts, data, new_blocks)
    return assembly


def rebuild(root: Object, sphere: Sphere, *, asked: bool = False) -> None:
    relatives = Relatives()
    own = Assembly.of(root, relatives)
    if root.library or any(obj.data.library for obj in own.meshes.values()):
        raise SphereError(f"{root.name!r} is linked from another file, and cannot be changed")
    sphere, old, assemblies = (
        stored.anchored(sphere),
        stored.as_built(root),
        [own, *own.linked_duplicates(relatives)],
    )
    with all_or_nothing() as new_blocks:
        parts = parts_of(sphere, relief_for(sphere))
        meshes = _meshes_by_key(assemblies)
        changed = {
            part.key
            for part in parts
            if part.key in meshes and part.look != own.built.get(part.key, part).look
        }
        slots = {own.built[key].role: mesh_of(obj).materials[:] for key, obj in own.meshes.items()}
        restyled = [part for part in parts if part.surface and (asked or changed or part.role not in slots)]
        materials = _materials(restyled, new_blocks)
        data: dict[str, ID | None] = {key: found[0] for key, found in meshes.items()}
        for part in parts:
            if part.surface and part.key not in meshes:  # it looks as its fellows do
                data[part.key] = mesh = _new_mesh(part, root.name, slots.get(part.role, []), new_blocks)
                meshes[part.key] = [mesh]
        with keeping_placed(assemblies, relatives):
            for obj in own.meshes.values():
                if mesh_of(obj).shape_keys or obj.vertex_groups:
                    obj.shape_key_clear()
                    obj.vertex_groups.clear()
            _refill(parts, meshes, old, _task(sphere, parts))
            for each in assemblies:
                _remove_surplus(each, parts, relatives)
                _match(each, sphere, parts, data, new_blocks)
    wanted = {mesh: materials.get(part.look) for part in restyled for mesh in meshes[part.key]}
    restyle(wanted, changed=bool(changed))


def is_edited(root: Object) -> bool:
    assembly = Assembly.of(root)
    lacks_a_mesh = any(part.surface and key not in assembly.objects for key, part in assembly.built.items())
    return lacks_a_mesh or any(map(fingerprint.differs, assembly.meshes.values()))


def _materials(parts: list[Part], new_blocks: NewBlocks) -> dict[Look | None, Material]:
    return {
        look: material_for(look, new_blocks) for look in dict.fromkeys(part.look for part in parts) if look
    }


def _meshes_by_key(assemblies: list[Assembly]) -> dict[str, list[Mesh]]:
    found: dict[str, list[Mesh]] = {}
    for assembly in assemblies:
        for key, obj in assembly.meshes.items():
            if obj.data not in found.setdefault(key, []) and not obj.data.library:
                found[key].append(mesh_of(obj))
    return found


def _new_mesh(
    part: Part, root_name: str, materials: Sequence[Material], new_blocks: NewBlocks
) -> Mesh | None:
    if not part.surface:
        return None
    mesh = new_blocks.add(bpy.data.meshes.new(name_for(root_name, part)))
    for material in materials:
        mesh.materials.append(material)
    return mesh


def _fill(parts: Iterable[Part], meshes: Mapping[str, list[Mesh]], *, task: str = "") -> None:
    work = [(part.surface, mesh) for part in parts if part.surface for mesh in meshes.get(part.key, ())]
    for done, (build, mesh) in enumerate(work):
        if task:
            advance(task, done / len(work))
        surface = build()
        expected, writer = fingerprint.of_surface(surface), MeshWriter(surface)
        del surface
        if mesh.vertices:
            mesh.clear_geometry()
        writer.write(mesh)
        fingerprint.remember(mesh, expected)
    if task:
        advance(task, 1)


def _task(sphere: Sphere, parts: list[Part]) -> str:
    is_slow = sum(bool(part.surface) for part in parts) > 1 or sphere.face_count() > NOTICEABLE_FACES
    return f"building {sphere.face_count():,} faces" if is_slow else ""


def _refill(parts: list[Part], meshes: Mapping[str, list[Mesh]], old: Sphere, task: str) -> None:
    """Meshes are replaced one by one. If memory runs out midway, the old ones are built again."""
    try:
        _fill(parts, meshes, task=task)
    except MemoryError:
        _fill(parts_of(old, relief_for(old)), meshes)
        raise


def _remove_surplus(assembly: Assembly, parts: list[Part], relatives: Relatives) -> None:
    surplus = [assembly.objects.pop(key) for key in assembly.objects.keys() - {part.key for part in parts}]
    for obj in surplus:
        for child in relatives.children[obj]:
            inverse = obj.matrix_local @ child.matrix_parent_inverse
            child.parent = assembly.root
            child.matrix_parent_inverse = inverse
    if surplus:
        bpy.data.batch_remove([*surplus, *(obj.data for obj in surplus if obj.data.users == 1)])


def _match(
    assembly: Assembly,
    sphere: Sphere,
    parts: list[Part],
    data: Mapping[str, ID | None],
    new_blocks: NewBlocks,
) -> None:
    """Adds the missing objects, and brings all but meshes and materials in line with the parts."""
    groups: dict[tuple, NodeTree] = {}
    for part in parts:
        if part.key not in assembly.objects:
            own = (
                new_camera(name_for(assembly.root.name, part), new_blocks) if part.framing else data[part.key]
            )
            assembly.add(part, own, new_blocks)
        obj = assembly.objects[part.key]
        if part.framing:
            update_camera(obj, part.framing, sphere.radius)
        if part.ripple:
            tilt = (
                sphere.inside
                if attributes.is_readable(mesh_of(obj).attributes.get("custom_normal"))
                else None
            )
            if (part.ripple, tilt) not in groups:
                groups[part.ripple, tilt] = ripple_group(part.ripple, new_blocks, tilt_inside=tilt)
            update_ripple(obj, groups[part.ripple, tilt])
        elif part.surface:
            update_ripple(obj, None)
    assembly.built = {part.key: part for part in parts}
    stored.store(assembly.root, sphere)
