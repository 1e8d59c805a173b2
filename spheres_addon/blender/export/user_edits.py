"""What people have done to a sphere is carried over to the objects that are exported."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import bpy
from bpy.types import Material, Mesh, Object

from ...building.part import BODY_ROLES, ROOT_KEY, Role
from ...errors import SphereError, warn
from ...looks.look import Look
from ...looks.ramps import Stops
from ...outputs.formats import Format, as_exported
from ...projection.tangents import eastward
from ...settings.dials import dials_of
from ...settings.groups.conditions import has_lat_lon_uvs, has_uvs
from ...settings.sphere import Sphere
from ..materials.library import is_made_for
from ..materials.ramp_edits import edited_ramps_of, ramp_modes, ramps_in
from ..mesh import attributes
from ..mesh.attributes import has_tangents, mesh_of
from ..mesh.writers import UV_LAYER
from ..nodes.modifiers import generated_modifiers
from ..nodes.ownership import has_recipe
from ..state import stored
from ..state.assembly import PARTS, Assembly, Relatives
from ..state.edits import listed, mesh_edits
from ..versions import animated_paths
from .exporting import Level


class UserEdits:
    """This class finds the materials, modifiers and hand edits on a sphere's parts."""

    def __init__(self, original: Assembly, file_format: Format) -> None:
        relatives, is_made = Relatives(), cache(is_made_for)
        self._original, self._format = original, file_format
        self._edits = {key: list(mesh_edits(obj, relatives)) for key, obj in original.meshes.items()}
        self.deleted = _deleted_parts(original, relatives)
        self._user_materials: set[str] = set()
        self._ramps: dict[Look | None, Mapping[str, Stops]] = {}
        for key, obj in original.meshes.items():
            first, *others = [slot.material for slot in obj.material_slots] or [None]
            look = original.built[key].look
            is_as_made = is_made(first, look) if first else look is None
            if any(others):
                self._user_materials.add(key)
            elif first and (ramps := edited_ramps_of(first, look)) and not ramp_modes(first, look):
                self._note_ramps(key, look, ramps)
            elif not is_as_made:
                self._note_changed_material(key, first, look)

    def _note_changed_material(self, key: str, material: Material | None, look: Look | None) -> None:
        if look and look.editable_ramps() and has_recipe(material):
            self._note_ramps(key, look, ramps_in(material, look))
            if not self._format.support.nodes:
                warn(f"of your edits to {material.name!r}, only the stops of its colour ramps are exported")
        else:
            self._user_materials.add(key)

    def _note_ramps(self, key: str, look: Look | None, ramps: Mapping[str, Stops]) -> None:
        self._ramps[look] = ramps
        if self._format.support.nodes:  # it can hold the very material
            self._user_materials.add(key)

    def as_exported(self, sphere: Sphere) -> Sphere:
        body = {key for key, part in self._original.built.items() if part.role in BODY_ROLES}
        if body <= self._user_materials and not (self._format.support.nodes and self._ramps):
            if sphere.bake:
                warn("your own material is exported, and so nothing is baked")
            plain: dict = dict.fromkeys(sphere.images(), "") | {"bake": 0, "tangents": has_uvs(sphere)}
            if "material" in sphere.settings():
                plain["material"] = "FLAT"
            sphere = replace(sphere, **plain)

        built = as_exported(sphere, self._format)
        if built.uv_layout != sphere.uv_layout and any(self._edits.get(key) for key in body):
            raise SphereError(
                f"uv_layout {sphere.uv_layout} cannot carry the colours of a mesh that was edited by hand"
            )
        return built

    def carry_to(self, level: Level, number: int) -> None:
        """Give a level the user's arrangement, materials and modifiers. Only the first gets edited meshes."""
        self._arrange(level.assembly)
        if self._format.support.nodes:
            self._copy_dials(level)
        level.user_materials = self._user_materials
        level.edited_ramps = {
            key: self._ramps.get(part.look, {}) for key, part in self._original.built.items()
        }
        stand_ins = {}
        for key, obj in level.assembly.meshes.items():
            if (source := self._original.objects.get(key)) is None:
                continue
            if key in self._user_materials:
                mesh_of(obj).materials.clear()
                for slot in source.material_slots:
                    mesh_of(obj).materials.append(slot.material)
            edits = self._edits[key]
            if edits and number > 0:
                warn(f"only the first level has {listed(edits)}")
            if edits and number == 0:
                stand_ins[obj] = _stand_in(source, mesh_of(source))
            elif len(source.modifiers) > len(generated_modifiers(source)):
                stand_ins[obj] = _stand_in(source, mesh_of(obj))
        if stand_ins:
            _apply_stand_ins(stand_ins, level)

    def _copy_dials(self, level: Level) -> None:
        root = self._original.root
        for name in dials_of(level.sphere).keys() & root.keys():
            level.assembly.root[name] = root[name]
            if f'["{name}"]' in animated_paths(root):
                warn(f"the dial {name} is exported without its animation: to keep that, append the sphere")

    def _arrange(self, copy: Assembly) -> None:
        """Remove the parts that the user deleted, and put the others where they stand."""
        copy.remove(self.deleted)
        for key in (copy.objects.keys() & self._original.objects.keys()) - {ROOT_KEY}:
            source = self._original.objects[key]
            copy.objects[key].matrix_basis = source.matrix_parent_inverse @ source.matrix_basis


def _deleted_parts(original: Assembly, relatives: Relatives) -> set[str]:
    """Return the keys of the parts that are gone.

    If it has none of its chunks or halves, only the root was duplicated, and all is exported.
    """
    pieces = {key for key, part in original.built.items() if part.role in (Role.CHUNK, Role.HALF)}
    if pieces and pieces.isdisjoint(original.objects):
        return set()
    for obj in original.root.get(PARTS, ()):
        if obj and not stored.root_of(obj) and obj in relatives.in_collections:
            warn(f"{obj.name!r} is left out, since it is no longer a child of {original.root.name!r}")
    return {
        key for key in original.built if key not in original.objects or original.is_deleted(key, relatives)
    }


def _stand_in(source: Object, mesh: Mesh) -> Object:
    """Return a copy of the object that shows this mesh, with only the user's modifiers."""
    copy = source.copy()
    copy.data, copy.hide_viewport = mesh, False
    for modifier in generated_modifiers(copy):
        copy.modifiers.remove(modifier)
    return copy


def _apply_stand_ins(stand_ins: Mapping[Object, Object], level: Level) -> None:
    """Give each object the evaluated mesh of its stand-in, which is then removed."""
    for each in stand_ins.values():
        level.assembly.collections[0].objects.link(each)
    graph = bpy.context.evaluated_depsgraph_get()
    shaped = {
        obj: bpy.data.meshes.new_from_object(
            each.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
        for obj, each in stand_ins.items()
    }
    for obj, mesh in shaped.items():
        old, name = mesh_of(obj), obj.data.name
        obj.data = mesh
        bpy.data.batch_remove([stand_ins[obj], old])
        mesh.name = name
        if level.sphere.bake and not has_tangents(mesh):
            _add_tangents(mesh, level.sphere)


def _add_tangents(mesh: Mesh, sphere: Sphere) -> None:
    """Add the tangents that the bake used, to a mesh that was built without any."""
    if UV_LAYER in mesh.attributes:
        surface = attributes.read_surface(mesh)
        points = surface.positions / (sphere.radius * sphere.signed_scale())
        surface = replace(surface, positions=points, uvs=attributes.read(mesh, UV_LAYER))
        if has_lat_lon_uvs(sphere):
            attributes.write(
                mesh,
                "tangent",
                "FLOAT_VECTOR",
                "CORNER",
                eastward(surface, sphere.map_frame(), sphere.signed_scale()),
            )
