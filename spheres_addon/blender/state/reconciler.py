"""The reconciler makes the scene match a sphere's list of parts, and touches only what has changed.

Nothing else creates, reuses or removes a part. Everything that can be refused or held comes first, then
the meshes, then the objects. That order also keeps the time linear: Blender looks through all objects
whenever a mesh gets a material.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import bpy
from bpy.types import Collection, Material, Mesh, Object
from mathutils import Matrix

from ...building.checking import MeshFacts, checked_parts
from ...building.names import name_for
from ...building.parts import parts_of
from ...errors import SphereError, listed, warn
from ...frozen import frozen
from ...looks.look import Look
from ...looks.ramps import Stops
from ...part import HALVES, ROOT_KEY, Part
from ...progress import NOTICEABLE_FACES, advance
from ...settings.sphere import Sphere
from ..images.inputs import inputs_for
from ..materials.hazing import out_of_air
from ..materials.library import is_made_for, material_for
from ..mesh.attributes import mesh_of
from ..mesh.updating import facts_of, is_written_from, write_part
from ..nodes import ownership
from ..nodes.modifiers import generated_modifiers
from ..transaction import NewBlocks, all_or_nothing
from . import edits, stored
from .assembly import PARTS, Assembly, Relatives, configure
from .dials import check_dials
from .edits import Held
from .objects import match_objects, remove_surplus, restore_deleted, shelve
from .own_materials import RampCarrier, first_materials, separate_materials
from .removals import part_edits
from .scene.air import match_air
from .scene.placement import keeping_placed
from .slots import Restyling, restyle


@frozen()
class _MeshUpdate:
    part: Part
    mesh: Mesh
    edited: set[str] | None = None  # the layers that stay; with None, all is replaced


def create(sphere: Sphere, name: str, collection: Collection, matrix: Matrix) -> Assembly:
    sphere = stored.anchored(sphere)
    with all_or_nothing() as new_blocks:
        parts = checked_parts(inputs := inputs_for(sphere))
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
        match_air(assembly, new_blocks)
        stored.note_extent(root, inputs)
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
    with out_of_air([root, *filter(None, root.get(PARTS, ()))]):
        _Rebuild(root, stored.anchored(sphere), discard=discard, redo_all=discard or reread).run_or_restore()


def reframe(root: Object, sphere: Sphere) -> None:
    """Make all else match meshes that have been transformed already. Placed objects have gone with those."""
    _Rebuild(root, sphere, discard=False, redo_all=False).run(carry_placed=False)


class _Rebuild:
    """The constructor plans the change, and may refuse it. Only `run` touches the scene."""

    def __init__(self, root: Object, sphere: Sphere, *, discard: bool, redo_all: bool) -> None:
        self._sphere, self._discard, self._redo_all = sphere, discard, redo_all
        self._relatives = Relatives()
        # These say how far it has run.
        self._has_written, self._has_carried, self._material_ids = False, False, set[int]()
        self._assembly = Assembly.of(root, self._relatives)
        if root.library or any(obj.data.library for obj in self._assembly.meshes.values()):
            raise SphereError(f"{root.name!r} is linked from another file, and cannot be changed")
        self._assemblies = [self._assembly, *self._assembly.linked_duplicates(self._relatives)]
        for each in self._assemblies:
            check_dials(each.root, sphere)
        self._users = _mesh_users(self._assemblies)
        self._inputs = replace(inputs_for(sphere), last_extent=None if redo_all else stored.extent_of(root))
        self._parts = checked_parts(self._inputs, self._facts_if_unchanged)
        self._wanted = {part.key: part for part in self._parts}
        if not discard:
            self._check_removals()
        self._shelved = [self._to_shelve(each) for each in self._assemblies]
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

    def run_or_restore(self) -> None:
        """Run it. Whatever stops that, the sphere is not left half changed."""
        root = self._assembly.root
        old, accepted, updates = stored.as_built(root), stored.as_accepted(root), list(self._updates)
        try:
            self.run()
        except Exception:
            if not self._has_written:
                raise
            if not self._has_carried:  # A mesh may be half written, which would pass for an edit.
                before = {part.key: part for part in parts_of(inputs_for(old))}
                _write(
                    [
                        replace(each, part=before[each.part.key])
                        for each in updates
                        if each.part.key in before
                    ],
                    old,
                )
            _Rebuild(root, old, discard=False, redo_all=False).run(carry_placed=self._has_carried)
            stored.accept(root, accepted)
            for material in [each for each in bpy.data.materials if each.session_uid in self._material_ids]:
                ownership.release(material)
            raise

    def run(self, *, carry_placed: bool = True) -> None:
        self._warn_of_stranded_modifiers()
        separate_materials(self._assembly, edited_too=False)
        restyled, present, carrier = self._parts_to_restyle(), first_materials(self._assembly), RampCarrier()
        for key, part in restyled.items():
            carrier.note(present.get(self._predecessors.get(key, key)), self._old_looks.get(key), part)
        with all_or_nothing() as new_blocks:
            materials = _materials(restyled.values(), new_blocks, set(present.values()), carrier.ramps)
            meshes = self._add_missing_meshes(materials, new_blocks)
            carried = self._assemblies if carry_placed else []
            with keeping_placed(carried, self._relatives), ownership.held(materials.values()):
                self._has_written = True
                self._material_ids = {each.session_uid for each in materials.values()}
                self._write_meshes()
                for each, shelved in zip(self._assemblies, self._shelved, strict=True):
                    shelve(each, shelved)
                    restore_deleted(each, self._wanted, self._relatives)
                    remove_surplus(each, self._wanted.keys() | shelved, self._relatives)
                    match_objects(each, self._sphere, self._parts, meshes, new_blocks, discard=self._discard)
                    if any(update.part.role.is_body for update in self._updates):
                        stored.note_extent(each.root, self._inputs)
        self._has_carried = True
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
        for each in self._assemblies:
            match_air(each, NewBlocks())

    def _warn_of_stranded_modifiers(self) -> None:
        """Warn if the root's faces are about to pass to its halves, where its modifiers do not reach."""
        root = self._assembly.root
        if self._sphere.halves and not HALVES.keys() & self._assembly.built.keys():
            ours = generated_modifiers(root)
            if theirs := [repr(each.name) for each in root.modifiers if each not in ours]:
                warn(f"the halves lack the modifiers of {root.name!r}: add {listed(theirs)} to each")

    def _is_outdated(self, obj: Object, part: Part) -> bool:
        if self._redo_all:
            return True
        if part.geometry.has_lost_file and part.key in self._assembly.built:
            # What a missing file gave stays, for as long as no setting asks for more of it.
            return part.geometry.digest != self._assembly.built[part.key].geometry.digest
        return not is_written_from(mesh_of(obj), part.geometry)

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
            surplus = [key for key in self._surplus(each) if key not in self._sphere.stack.names]
            for obj, found in part_edits(each, surplus, self._relatives):
                raise Held(obj, found)

    def _surplus(self, assembly: Assembly) -> list[str]:
        """Return the keys of the parts that are not wanted, without those that the user deleted."""
        return [
            key
            for key, obj in assembly.objects.items()
            if key not in self._wanted
            and (stored.record_of(obj).shelved or not assembly.is_deleted(key, self._relatives))
        ]

    def _to_shelve(self, assembly: Assembly) -> set[str]:
        """Return the keys of idle layers' parts that are edited, or whose files are missing."""
        surplus = self._surplus(assembly)
        idle = [entry for entry in self._sphere.entries if entry.name in surplus]
        edited = [obj for obj, _ in part_edits(assembly, [entry.name for entry in idle], self._relatives)]
        return {
            each.name
            for each in idle
            if assembly.objects[each.name] in edited or "" in self._inputs.versions_of([each])
        }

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
        if self._discard:
            for key in self._users.keys() & self._wanted.keys():
                for obj in self._users[key]:
                    edits.discard(obj, self._relatives)
        _write(self._updates, self._sphere)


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

    That is the part's own. Any mesh of the body will do for another, so new chunks and halves match the old.
    """
    meshes = assembly.meshes
    body = {assembly.built[key].role: key for key in meshes if assembly.built[key].role.is_body}
    of_body = {
        part.key: body.get(part.role, next(iter(body.values()), None)) for part in parts if part.role.is_body
    }
    found = {part.key: part.key if part.key in meshes else of_body.get(part.key) for part in parts}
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
