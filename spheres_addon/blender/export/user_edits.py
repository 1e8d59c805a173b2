"""What people have done to a sphere is carried over to the objects that are exported."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Material, Mesh, Object

from ...building.parts import parts_of
from ...errors import SphereError, listed, warn, warnings_to
from ...export.levels import Level, OwnMaterial
from ...form.conditions import has_lat_lon_uvs, has_uvs
from ...form.dials import DATA_STEP, UNFOLD
from ...looks.look import Look
from ...looks.ramps import Stops
from ...mesh.arrays import Floats
from ...outputs import formats
from ...outputs.formats import Format, as_exported
from ...part import ROOT_KEY
from ...projection.tangents import eastward
from ...settings.sphere import Sphere
from ...writers.model import MATERIAL_INDEX, Camera
from ..images.inputs import inputs_for
from ..materials.library import is_made_for
from ..materials.ramp_edits import edited_ramps_of, ramp_modes, ramps_in
from ..mesh import attributes, fingerprint
from ..mesh.attributes import has_tangents, mesh_of
from ..mesh.updating import is_written_from
from ..mesh.writers import UV_LAYER
from ..nodes.drivers import has_user_animation, user_animated_paths
from ..nodes.modifiers import generated_modifiers
from ..nodes.ownership import has_recipe
from ..state import stored
from ..state.assembly import PARTS, Assembly, Relatives
from ..state.dials import dial_modifiers
from ..state.edits import mesh_edits
from ..state.reconciler import create
from ..state.scene.camera import render_aspect
from .baking import baked_colors, procedural_color, single_color
from .objects import read_edited

_STRIP_OPTIONS = (
    "action_frame_start",
    "action_frame_end",
    "repeat",
    "scale",
    "blend_type",
    "extrapolation",
    "mute",
)


class UserEdits:
    """This class finds the materials, modifiers and hand edits on a sphere's parts."""

    def __init__(self, original: Assembly, file_format: Format, bake: int) -> None:
        relatives, is_made = Relatives(), cache(is_made_for)
        self._original, self._format = original, file_format
        self._edits = {key: list(mesh_edits(obj, relatives)) for key, obj in original.meshes.items()}
        self._stale = _stale_parts(original)
        self.deleted = deleted_parts(original, relatives)
        if not file_format.support.nodes:
            self.deleted |= hidden_parts(original, self.deleted)
        self._user_materials: set[str] = set()
        self._needs_baking = False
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
        self._own_colors = self._baked_colors(bake)

    def _baked_colors(self, width: int) -> Floats | None:
        """Return the body's colours as a lat/lon image, if an exporter could not follow the user's nodes."""
        original, file_format = self._original, self._format
        body = [key for key in original.meshes if original.built[key].role.is_body]
        own = (
            slot.material
            for key in self._user_materials & set(body)
            for slot in original.objects[key].material_slots
        )
        # Hand edits may have moved the UVs from where a bake would paint.
        if any(map(procedural_color, own)) and stored.as_built(original.root).uv_layout not in (
            "NONE",
            "TILE",
        ):
            self._needs_baking |= not any(self._edits[key] for key in body)
        is_portable = file_format.support.materials and not file_format.support.nodes
        return (
            baked_colors(original, width or formats.USUAL_BAKE)
            if self._needs_baking and is_portable
            else None
        )

    def _note_changed_material(self, key: str, material: Material | None, look: Look | None) -> None:
        if look and look.editable_ramps() and has_recipe(material):
            self._note_ramps(key, look, ramps_in(material, look))
            if not self._format.support.nodes:
                self._needs_baking = True
                warn(f"of your edits to {material.name!r}, only those to its colour are exported")
        else:
            self._user_materials.add(key)

    def _note_ramps(self, key: str, look: Look | None, ramps: Mapping[str, Stops]) -> None:
        self._ramps[look] = ramps
        if self._format.support.nodes:  # it can hold the very material
            self._user_materials.add(key)

    def as_exported(self, sphere: Sphere, number: int) -> Sphere:
        body = {key for key, part in self._original.built.items() if part.role.is_body}
        if body <= self._user_materials and not (self._format.support.nodes and self._ramps):
            if sphere.bake and self._own_colors is None:
                warn("your own material is exported, and so nothing is baked")
            plain: dict = dict.fromkeys(sphere.images(), "") | {"bake": 0}
            if "tangents" in self._format.holds:  # The material may have a normal map.
                plain["tangents"] = has_uvs(sphere)
            if "material" in sphere.settings():
                plain["material"] = "FLAT"
            sphere = sphere.changed(
                plain if sphere.terrain_attributes or sphere.is_unlit else plain | {"palette": "AUTO"}
            )

        built = as_exported(sphere, self._format, number)
        if built.uv_layout != sphere.uv_layout and any(self._edits.get(key) for key in body):
            raise SphereError(
                f"uv_layout {sphere.uv_layout} cannot carry the colours of a mesh that was edited by hand"
            )
        return built

    def carry_to(self, level: Level, collection: Collection) -> None:
        """Give a level the user's arrangement, materials and modifiers. Only the first gets edited meshes."""
        level.remove(self.deleted - {ROOT_KEY})
        level.own_colors = self._own_colors
        for key in level.pieces.keys() & self._original.objects.keys():
            piece, source = level.pieces[key], self._original.objects[key]
            piece.ramps = self._ramps.get(self._original.built[key].look, {})
            if key != ROOT_KEY:
                piece.matrix = np.array(source.matrix_parent_inverse @ source.matrix_basis)
            if key in self._user_materials:
                piece.own_materials = _as_own(slot.material for slot in source.material_slots)
            if piece.camera:
                lens: Any = source.data
                piece.camera = Camera(lens.angle_x, render_aspect(), lens.clip_start, lens.clip_end)
        if self._needs_modifiers(level):
            self._evaluate(level, collection)

    def _needs_modifiers(self, level: Level) -> bool:
        """Return whether only Blender can tell one of the level's meshes."""
        is_edited = (
            any(self._edits.values())
            or self._stale
            or any(map(_has_own_modifiers, self._original.meshes.values()))
        )
        return bool(is_edited or _dials_in_meshes(level.sphere))

    def _evaluate(self, level: Level, collection: Collection) -> None:
        """Make the level's objects, and read back the meshes that edits, modifiers or dials change."""
        copy = create(level.sphere, "~level", collection, self._original.root.matrix_world.copy())
        self._arrange(copy)
        changed = _apply_pose(copy, level.sphere) | self._carry_meshes(copy, level.sphere, level.number)
        for key in changed & level.pieces.keys():
            piece, mesh = level.pieces[key], mesh_of(copy.objects[key])
            piece.surface = read_edited(
                mesh,
                piece.surface,
                needs_tangents=piece.part.role.is_body and formats.needs_tangents(level.sphere),
                all_attributes=not self._format.writer,
            )
            if key in self._user_materials:  # A modifier may have added some.
                piece.own_materials = _as_own(each and each.original for each in mesh.materials)
            else:
                piece.surface.extras.pop(MATERIAL_INDEX, None)  # type: ignore[attr-defined]

    def carry_to_objects(self, copy: Assembly, sphere: Sphere, number: int) -> None:
        """Do as `carry_to` does for the objects of a .blend file, which keep their dials and keys."""
        self._arrange(copy)
        self._copy_dials_and_keys(copy, sphere)
        self._carry_meshes(copy, sphere, number)

    def _carry_meshes(self, copy: Assembly, sphere: Sphere, number: int) -> set[str]:
        """Give the copy the user's materials, modifiers and edits. Return the changed meshes' keys."""
        stand_ins = {}
        for key, obj in copy.meshes.items():
            if (source := self._original.objects.get(key)) is None:
                continue
            if key in self._user_materials:
                mesh_of(obj).materials.clear()
                for slot in source.material_slots:
                    mesh_of(obj).materials.append(slot.material)
            edits = self._edits[key]
            if edits and number > 0:
                warn(f"only the first level has {listed(edits)}")
            if (edits or key in self._stale) and number == 0:
                stand_ins[key] = _stand_in(source, mesh_of(source), with_dials=bool(sphere.pose))
            elif _has_own_modifiers(source):
                stand_ins[key] = _stand_in(source, mesh_of(obj))
        return _apply_stand_ins(stand_ins, copy, sphere)

    def _copy_dials_and_keys(self, assembly: Assembly, sphere: Sphere) -> None:
        root, copies = self._original.root, dict[Any, Any]()
        for name in sphere.dials_in_use().keys() & root.keys():
            assembly.root[name] = root[name]
        for key in assembly.objects.keys() & self._original.objects.keys():
            source, copy = self._original.objects[key], assembly.objects[key]
            copy.hide_render, copy.hide_viewport = (
                source.hide_render,
                source.hide_viewport or source.hide_get(),
            )
            _copy_animation(source, copy)
            copies[source] = copy
        if has_user_animation(root):  # Its keys start from its parents.
            _copy_parents(root, copies, assembly.collections[0])
        for curve in (
            each for copy in copies.values() if copy.animation_data for each in copy.animation_data.drivers
        ):
            for target in (each for variable in curve.driver.variables for each in variable.targets):
                target.id = copies.get(target.id, target.id)

    def _arrange(self, copy: Assembly) -> None:
        """Remove the parts that the user deleted, and put the others where they stand."""
        copy.remove(self.deleted)
        for key in (copy.objects.keys() & self._original.objects.keys()) - {ROOT_KEY}:
            source = self._original.objects[key]
            copy.objects[key].matrix_basis = source.matrix_parent_inverse @ source.matrix_basis


def _stale_parts(original: Assembly) -> set[str]:
    """Return the keys of the parts that their files would now make otherwise. The scene's meshes count."""
    sphere = stored.as_built(original.root)
    if not sphere.paths():
        return set()
    with warnings_to(lambda message: None):
        stale = {
            part.key
            for part in parts_of(inputs_for(sphere))
            if (obj := original.meshes.get(part.key)) and not is_written_from(mesh_of(obj), part.geometry)
            if fingerprint.outdated_layers(mesh_of(obj), fingerprint.of_surface(part.local_surface()))
        }
    if stale:
        warn(
            "a file has changed since the build. The meshes go as the scene has them, but painted maps and "
            "further levels follow the file: press Reload Files"
        )
    return stale


def hidden_parts(original: Assembly, deleted: set[str]) -> set[str]:
    parts = {key: obj for key, obj in original.objects.items() if key != ROOT_KEY and key not in deleted}
    hidden = {
        key: obj for key, obj in parts.items() if obj.hide_render or obj.hide_viewport or obj.hide_get()
    }
    if hidden:
        warn(f"what is hidden is left out: {listed(repr(obj.name) for obj in hidden.values())}")
    return set(hidden)


def _as_own(materials: Iterable[Material | None]) -> tuple[OwnMaterial | None, ...]:
    return tuple(
        OwnMaterial(each.name, each, single_color(each), bool(procedural_color(each))) if each else None
        for each in materials
    )


def _has_own_modifiers(obj: Object) -> bool:
    return len(obj.modifiers) > len(generated_modifiers(obj))


def _dials_in_meshes(sphere: Sphere) -> dict[str, float]:
    """Return the part of its pose that only the dials' modifier can make."""
    return {name: value for name, value in sphere.pose if name in (UNFOLD.name, DATA_STEP.name)}


def _apply_pose(assembly: Assembly, sphere: Sphere) -> set[str]:
    if not (pose := _dials_in_meshes(sphere)):
        return set()
    for name, value in pose.items():
        assembly.root[name] = value
    assembly.root.update_tag()
    moved = {key: obj for key, obj in assembly.meshes.items() if dial_modifiers([obj])}
    stand_ins = {key: _stand_in(obj, mesh_of(obj), with_dials=True) for key, obj in moved.items()}
    return _apply_stand_ins(stand_ins, assembly, sphere)


def _copy_parents(child: Object, copies: dict[Any, Any], collection: Collection) -> None:
    """Give the child's copy an empty for each of its parents, with their keys."""
    while parent := child.parent:
        copies[parent] = bpy.data.objects.new(f"{parent.name} Parent", None)
        collection.objects.link(copies[parent])
        copies[parent].matrix_basis, copies[child].matrix_basis = parent.matrix_basis, child.matrix_basis
        copies[child].parent = copies[parent]
        copies[child].matrix_parent_inverse = child.matrix_parent_inverse
        _copy_animation(parent, copies[parent])
        child = parent


def _copy_animation(source: Any, copy: Any) -> None:
    """Give the copy the keys and the drivers that the user gave the source."""
    if not has_user_animation(source):
        return
    old, new = source.animation_data, copy.animation_data_create()
    copy.rotation_mode, new.action = source.rotation_mode, old.action
    if getattr(old, "action_slot", None):  # from Blender 4.4
        new.action_slot = old.action_slot
    for track in old.nla_tracks:
        strips = new.nla_tracks.new().strips
        for strip in (each for each in track.strips if each.action):
            added = strips.new(strip.name, int(strip.frame_start), strip.action)
            for name in _STRIP_OPTIONS:
                setattr(added, name, getattr(strip, name))
    for curve in (each for each in old.drivers if each.data_path in user_animated_paths(source)):
        new.drivers.from_existing(src_driver=curve)


def deleted_parts(original: Assembly, relatives: Relatives) -> set[str]:
    """Return the keys of the parts that are gone.

    If it has none of its chunks or halves, only the root was duplicated, and all is exported.
    """
    pieces = {key for key, part in original.built.items() if part.role.is_piece}
    if pieces and pieces.isdisjoint(original.objects):
        return set()
    for obj in original.root.get(PARTS, ()):
        if obj and not stored.root_of(obj) and obj in relatives.in_collections:
            warn(f"{obj.name!r} is left out, since it is no longer a child of {original.root.name!r}")
    return {
        key for key in original.built if key not in original.objects or original.is_deleted(key, relatives)
    }


def _stand_in(source: Object, mesh: Mesh, *, with_dials: bool = False) -> Object:
    """Return a copy of the object that shows this mesh, with the user's modifiers and perhaps the dials."""
    copy = source.copy()
    copy.data, copy.hide_viewport = mesh, False
    kept = dial_modifiers([copy]) if with_dials else []
    for modifier in (each for each in generated_modifiers(copy) if each not in kept):
        copy.modifiers.remove(modifier)
    return copy


def _apply_stand_ins(stand_ins: Mapping[str, Object], assembly: Assembly, sphere: Sphere) -> set[str]:
    """Give each part the evaluated mesh of its stand-in, which is then removed. Return the parts' keys."""
    if not stand_ins:
        return set()
    for each in stand_ins.values():
        assembly.collections[0].objects.link(each)
    graph = bpy.context.evaluated_depsgraph_get()
    shaped = {
        key: bpy.data.meshes.new_from_object(
            each.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
        for key, each in stand_ins.items()
    }
    for key, mesh in shaped.items():
        obj = assembly.objects[key]
        old, name = mesh_of(obj), obj.data.name
        obj.data = mesh
        bpy.data.batch_remove([stand_ins[key], old])
        mesh.name = name
        if sphere.bake and not has_tangents(mesh):
            _add_tangents(mesh, sphere)
    return set(shaped)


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
