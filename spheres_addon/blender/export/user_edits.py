"""What people have done to a sphere, carried over to the objects that are exported."""

from dataclasses import replace
from functools import cache

import bpy
from bpy.types import Mesh, Object

from ...building.parts import GROUND
from ...errors import SphereError, warn
from ...looks.palettes import Palette
from ...outputs.formats import Format, as_exported
from ...projection.tangents import eastward
from ...settings.groups.conditions import has_lat_lon_uvs, has_uvs
from ...settings.sphere import Sphere
from ..materials.terrain import palette_in
from ..mesh import attributes
from ..mesh.attributes import has_tangents, mesh_of
from ..mesh.writers import UV_LAYER
from ..nodes.ownership import has_recipe
from ..nodes.ripple import ripple_modifiers
from ..state.assembly import Assembly, Relatives
from ..state.edits import listed, mesh_edits
from ..state.slots import is_made_for
from .exporting import Level


class UserEdits:
    """The materials, modifiers and hand edits on a sphere's parts."""

    def __init__(self, original: Assembly, file_format: Format) -> None:
        relatives, is_made = Relatives(), cache(is_made_for)
        self._original, self._format = original, file_format
        self._edits = {key: list(mesh_edits(obj, relatives)) for key, obj in original.meshes.items()}
        self._own_looks: set[str] = set()
        self._palette: Palette | None = None
        for key, obj in original.meshes.items():
            first, *others = [slot.material for slot in obj.material_slots] or [None]
            look = original.built[key].look
            if not any(others) and (is_made(first, look) if first else look is None):
                continue
            if first and look and look.palette and not look.baked and has_recipe(first) and not any(others):
                self._palette = palette_in(first, look.palette)
                warn(f"of your edits to {first.name!r}, only those to its colour ramps are exported")
            else:
                self._own_looks.add(key)

    def as_exported(self, sphere: Sphere) -> Sphere:
        ground = {key for key, part in self._original.built.items() if part.role in GROUND}
        if ground <= self._own_looks:
            if sphere.bake:
                warn("your own material is exported, and so nothing is baked")
            plain: dict = dict.fromkeys(sphere.images(), "") | {"bake": 0, "tangents": has_uvs(sphere)}
            plain |= {"material": "FLAT"} if "material" in sphere.settings() else {}
            sphere = replace(sphere, **plain)

        built = as_exported(sphere, self._format)
        if built.uv_layout != sphere.uv_layout and any(self._edits.get(key) for key in ground):
            raise SphereError(
                f"uv_layout {sphere.uv_layout} cannot carry the colours of a mesh that was edited by hand"
            )
        return built

    def carry_to(self, level: Level, number: int) -> None:
        level.own_looks, level.palette = self._own_looks, self._palette
        stand_ins = {}
        for key, obj in level.assembly.meshes.items():
            if (source := self._original.objects.get(key)) is None:
                continue
            if key in self._own_looks:
                mesh_of(obj).materials.clear()
                for slot in source.material_slots:
                    mesh_of(obj).materials.append(slot.material)
            if (edits := self._edits[key]) and number:
                warn(f"only the first level has {listed(edits)}")
            if (edits and not number) or len(source.modifiers) > len(ripple_modifiers(source)):
                stand_ins[obj] = self._stand_in(source, None if edits and not number else mesh_of(obj))
                level.assembly.collections[0].objects.link(stand_ins[obj])
        graph = bpy.context.evaluated_depsgraph_get() if stand_ins else None
        shaped = {
            obj: bpy.data.meshes.new_from_object(
                each.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
            )
            for obj, each in stand_ins.items()
        }
        for obj, mesh in shaped.items():
            old, name, obj.data = mesh_of(obj), obj.data.name, mesh
            bpy.data.batch_remove([stand_ins[obj], old])
            mesh.name = name
            if level.sphere.bake and not has_tangents(mesh):
                _add_tangents(mesh, level.sphere)

    def _stand_in(self, source: Object, mesh: Mesh | None) -> Object:
        """A copy of the object, with its modifiers, that shows another mesh or its own."""
        copy = source.copy()
        copy.data, copy.hide_viewport = mesh or copy.data, False
        for modifier in ripple_modifiers(copy):
            copy.modifiers.remove(modifier)
        return copy


def _add_tangents(mesh: Mesh, sphere: Sphere) -> None:
    """Those that the bake used, for a mesh that was built without any."""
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
