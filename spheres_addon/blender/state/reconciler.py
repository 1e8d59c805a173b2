"""The reconciler makes the scene match a sphere's list of parts, and touches only what has changed.

Nothing else creates, reuses or removes a part. Everything that can be refused or held comes first, then
the meshes, then the objects. That order also keeps the time linear: Blender looks through all objects
whenever a mesh gets a material.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import bpy
from bpy.types import Collection, Material, Mesh, Object
from mathutils import Matrix

from ...building.checking import MeshFacts, checked_parts
from ...building.part import BODY_ROLES, HALVES, ROOT_KEY, Part
from ...building.parts import parts_of
from ...errors import SphereError, warn
from ...looks.look import Look
from ...looks.ramps import Stops
from ...progress import NOTICEABLE_FACES, advance
from ...settings.sphere import Sphere
from ..images.inputs import inputs_for
from ..materials.library import is_made_for, material_for
from ..mesh.attributes import mesh_of
from ..mesh.updating import facts_of, is_written_from, write_part
from ..nodes.modifiers import generated_modifiers
from ..transaction import NewBlocks, all_or_nothing
from . import edits, stored
from .assembly import Assembly, Relatives, configure, name_for
from .dials import check_dials
from .edits import Held
from .objects import match_objects, remove_surplus, restore_deleted
from .own_materials import RampCarrier, first_materials, separate_materials
from .placement import keeping_placed
from .removals import part_edits
from .slots import Restyling, restyle


@dataclass(frozen=True)
class _MeshUpdate:
    part: Part
    mesh: Mesh
    edited: set[str] | None = None  # the layers that stay; with None, all is replaced


def create(sphere: Sphere, name: str, collection: Collection, matrix: Matrix) -> Assembly:
    sphere = stored.anchored(sphere)
    with all_or_nothing() as new_blocks:
        parts = checked_parts(sphere, inputs_for(sphere))
        materials = _materials(parts, new_blocks)
        meshes = {
            part.key: _new_mesh(name_for(name, part), _slots_for(part, materials), new_blocks)
            for part in parts
            if part.geometry
        }
        _write([_MeshUpdate(part, meshes[part.key]) for part in parts if part.geometry], sphere)
        root = new_blocks.add(bpy.data.objects.new(name_for(name, parts[0]), meshes.get(ROOT_KEY)))
        root.matrix_world = matrix
        configure(root, parts[0])
        collection.objects.link(root)
        assembly = Assembly(root, {}, {ROOT_KEY: root})
        assembly.collections = [collection]
        match_objects(assembly, sphere, parts, meshes, new_blocks)
    return assembly


def add_part(assembly: Assembly, part: Part, name: str) -> None:
    """Add a mesh that the sphere's settings do not ask for, such as an export's collider."""
    with all_or_nothing() as new_blocks:
        mesh = _new_mesh(name, _slots_for(part, _materials([part], new_blocks)), new_blocks)
        write_part(mesh, part, None)
        assembly.add(part, name, mesh, new_blocks)
    assembly.built[part.key] = part


def rebuild(root: Object, sphere: Sphere, *, discard: bool = False, reread: bool = False) -> None:
    """Make a sphere and its linked duplicates match new settings.

    It raises `Held` if an edit would be lost, unless `discard` is set. With `reread`, it makes every mesh and
    material again, for files that have changed.
    """
    _Rebuild(root, stored.anchored(sphere), discard=discard, redo_all=discard or reread).run()


class _Rebuild:
    """The constructor plans the change, and may refuse it. Only `run` touches the scene."""

    def __init__(self, root: Object, sphere: Sphere, *, discard: bool, redo_all: bool) -> None:
        self._sphere, self._discard, self._redo_all = sphere, discard, redo_all
        self._relatives = Relatives()
        self._assembly = Assembly.of(root, self._relatives)
        if root.library or any(obj.data.library for obj in self._assembly.meshes.values()):
            raise SphereError(f"{root.name!r} is linked from another file, and cannot be changed")
        self._assemblies = [self._assembly, *self._assembly.linked_duplicates(self._relatives)]
        for each in self._assemblies:
            check_dials(each.root, sphere)
        self._users = _mesh_users(self._assemblies)
        self._parts = checked_parts(sphere, inputs_for(sphere), self._facts_if_unchanged)
        self._wanted = {part.key: part for part in self._parts}
        if not discard:
            self._check_removals()
        self._updates = [
            _MeshUpdate(part, mesh_of(obj), self._edited_layers(obj, part))
            for part in self._parts
            for obj in self._users.get(part.key, ())
            if self._is_outdated(obj, part)
        ]
        self._predecessors = _predecessors(self._assembly, self._parts)
        # A part that the sphere was built to have may lack its object here, as on a copy of just the root.
        self._old_looks = {key: self._assembly.built[old].look for key, old in self._predecessors.items()}
        self._old_looks |= {key: part.look for key, part in self._assembly.built.items()}

    def run(self) -> None:
        self._warn_of_stranded_modifiers()
        separate_materials(self._assembly, edited_too=False)
        restyled, present, carrier = self._parts_to_restyle(), first_materials(self._assembly), RampCarrier()
        for key, part in restyled.items():
            carrier.note(present.get(self._predecessors.get(key, key)), self._old_looks.get(key), part)
        with all_or_nothing() as new_blocks:
            materials = _materials(restyled.values(), new_blocks, set(present.values()), carrier.ramps)
            meshes = self._add_missing_meshes(materials, new_blocks)
            with keeping_placed(self._assemblies, self._relatives):
                self._write_meshes()
                for each in self._assemblies:
                    restore_deleted(each, self._wanted, self._relatives)
                    remove_surplus(each, self._wanted, self._relatives)
                    match_objects(each, self._sphere, self._parts, meshes, new_blocks, discard=self._discard)
        carrier.finish(materials)
        changes = [
            Restyling(
                obj,
                self._old_looks.get(key),
                materials.get(restyled[key].look),
                self._has_new_look(restyled[key]),
            )
            for each in self._assemblies
            for key, obj in each.meshes.items()
            if key in restyled and not obj.data.library
        ]
        restyle(changes, Relatives())

    def _warn_of_stranded_modifiers(self) -> None:
        """Warn if the root's faces are about to pass to its halves, where its modifiers do not reach."""
        root = self._assembly.root
        if self._sphere.halves and not HALVES.keys() & self._assembly.built.keys():
            ours = generated_modifiers(root)
            if theirs := [repr(each.name) for each in root.modifiers if each not in ours]:
                warn(f"the halves lack the modifiers of {root.name!r}: add {edits.listed(theirs)} to each")

    def _is_outdated(self, obj: Object, part: Part) -> bool:
        return self._redo_all or not is_written_from(mesh_of(obj), part.geometry)

    def _facts_if_unchanged(self, part: Part) -> MeshFacts | None:
        users = self._users.get(part.key)
        if not users or any(self._is_outdated(obj, part) for obj in users):
            return None
        return facts_of(mesh_of(users[0]))

    def _check_removals(self) -> None:
        """Raise `Held` if a part that must go has work on it, or if deleted chunks would come back."""
        for each in self._assemblies:
            if edits.has_deleted_chunks(each, self._relatives):
                raise Held(each.root, [edits.DELETED_CHUNKS])
            surplus = [
                key
                for key in each.objects
                if key not in self._wanted and not each.is_deleted(key, self._relatives)
            ]
            for obj, found in part_edits(each, surplus, self._relatives):
                raise Held(obj, found)

    def _edited_layers(self, obj: Object, part: Part) -> set[str] | None:
        """Return the layers that stay, or None if all can be replaced. Raise `Held` for a lost edit."""
        if self._discard or not (found := edits.mesh_edits(obj, self._relatives)):
            return None
        edits.check_mesh(obj, found, part.local_surface())
        return found.layers

    def _has_new_look(self, part: Part) -> bool:
        return self._old_looks.get(part.key, part.look) != part.look

    def _parts_to_restyle(self) -> dict[str, Part]:
        is_ours = cache(is_made_for)

        def needs_material(part: Part) -> bool:
            if self._redo_all or part.key not in self._predecessors or self._has_new_look(part):
                return True
            if not (part.look and (part.look.is_baked or part.look.nature_images()[1])):
                return False
            # The files behind its images may have changed under the same settings. If not, those are kept.
            slots = mesh_of(self._assembly.objects[self._predecessors[part.key]]).materials
            return not slots or slots[0] is None or is_ours(slots[0], part.look)

        return {part.key: part for part in self._parts if part.geometry and needs_material(part)}

    def _add_missing_meshes(
        self, materials: Mapping[Look | None, Material], new_blocks: NewBlocks
    ) -> dict[str, Mesh]:
        """Return a mesh for each key. A new one gets its predecessor's materials and an update."""
        meshes = {key: mesh_of(users[0]) for key, users in self._users.items() if key in self._wanted}
        for part in self._parts:
            if part.geometry and part.key not in meshes:
                old_key = self._predecessors.get(part.key)
                if old_key is None:
                    slots = _slots_for(part, materials)
                else:
                    slots = mesh_of(self._assembly.objects[old_key]).materials[:]
                meshes[part.key] = _new_mesh(name_for(self._assembly.root.name, part), slots, new_blocks)
                self._updates.append(_MeshUpdate(part, meshes[part.key]))
        return meshes

    def _write_meshes(self) -> None:
        """Replace the meshes one by one. If memory runs out midway, build the old ones again."""
        if self._discard:
            for key in self._users.keys() & self._wanted.keys():
                for obj in self._users[key]:
                    edits.discard(obj, self._relatives)
        try:
            _write(self._updates, self._sphere)
        except MemoryError:
            old = stored.as_built(self._assembly.root)
            before = {part.key: part for part in parts_of(old, inputs_for(old))}
            _write(
                [
                    replace(each, part=before[each.part.key])
                    for each in self._updates
                    if each.part.key in before
                ],
                old,
            )
            raise


def _mesh_users(assemblies: list[Assembly]) -> dict[str, list[Object]]:
    """Return one object for each mesh that can be changed, by its part's key."""
    users: dict[str, list[Object]] = {}
    seen: set[Mesh] = set()
    for assembly in assemblies:
        for key, obj in assembly.meshes.items():
            if (mesh := mesh_of(obj)) not in seen and not mesh.library:
                seen.add(mesh)
                users.setdefault(key, []).append(obj)
    return users


def _predecessors(assembly: Assembly, parts: list[Part]) -> dict[str, str]:
    """Return the key of the old mesh whose materials each part takes over, if there is one.

    That is the part's own. A new part takes those of another with its role, so new chunks match the old.
    Any mesh of the body will do for another, so halves match the whole.
    """
    meshes = assembly.meshes
    by_role = {assembly.built[key].role: key for key in meshes}
    if body := [by_role[role] for role in BODY_ROLES if role in by_role]:
        by_role = dict.fromkeys(BODY_ROLES, body[0]) | by_role
    found = {part.key: part.key if part.key in meshes else by_role.get(part.role) for part in parts}
    return {key: old_key for key, old_key in found.items() if old_key is not None}


def _materials(
    parts: Iterable[Part],
    new_blocks: NewBlocks,
    own: Iterable[Material] = (),
    ramps: Mapping[Look, Mapping[str, Stops]] | None = None,
) -> dict[Look | None, Material]:
    """Return a material for each look, with the user's `ramps` for it. The sphere's `own` may be reused."""
    looks = {part.look: part.look for part in parts if part.look}
    looks |= {look: look.with_ramps(edited) for look, edited in (ramps or {}).items() if edited}
    return {look: material_for(shown, new_blocks, own) for look, shown in looks.items()}


def _slots_for(part: Part, materials: Mapping[Look | None, Material]) -> list[Material]:
    return [materials[part.look]] if part.look else []


def _new_mesh(name: str, materials: Sequence[Material], new_blocks: NewBlocks) -> Mesh:
    mesh = new_blocks.add(bpy.data.meshes.new(name))
    for material in materials:
        mesh.materials.append(material)
    return mesh


def _write(updates: list[_MeshUpdate], sphere: Sphere) -> None:
    if not updates:
        return
    faces = sphere.face_count()
    report = advance if len(updates) > 1 or faces > NOTICEABLE_FACES else lambda task, fraction: None
    for done, update in enumerate(updates):
        report(f"building {faces:,} faces", done / len(updates))
        write_part(update.mesh, update.part, update.edited)
    report(f"building {faces:,} faces", 1)
