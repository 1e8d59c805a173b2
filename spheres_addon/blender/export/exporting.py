"""A sphere's objects are made fit for a format and an engine, and are then written."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from bpy.types import Collection, Material, Mesh
from mathutils import Matrix

from ...building.part import BODY_ROLES, HALVES, ROOT_KEY, SKY_ROLES, Part, Role
from ...errors import warn
from ...files.paths import on_one_line
from ...files.writing import replacing
from ...looks.look import Look
from ...looks.ramps import Stops
from ...outputs import formats
from ...outputs.assets import Asset
from ...outputs.formats import Format, has_corner_colors
from ...progress import NOTICEABLE_FACES, advance
from ...settings.sphere import Sphere
from ..mesh.attributes import has_tangents, mesh_of
from ..nodes.modifiers import remove_generated_modifiers
from ..quiet import silenced
from ..state.assembly import Assembly
from .engines import add_collider, group_levels
from .exporters import EXPORTERS
from .fusing import fuse_overlays
from .map_files import Destination, map_prefix
from .mesh_fitting import add_corner_colors, add_own_tangents, fit_for_gltf, keep_within_cells
from .portable import portable_material


@dataclass
class Level:
    """A level of detail has objects that were made for one export, which changes them."""

    sphere: Sphere
    assembly: Assembly
    user_materials: set[str] = field(default_factory=set)  # the keys of the parts that keep theirs
    edited_ramps: Mapping[str, Mapping[str, Stops]] = field(default_factory=dict)  # by the part's key


def export(
    levels: list[Level],
    name: str,
    path: Path,
    asset: Asset,
    collection: Collection | None = None,
    half: str = "",
) -> None:
    """Write the collection, or else the whole scene. A `half` is written alone, on its flat side."""
    file_format = formats.format_of(path)
    _warn_of_losses(levels, asset, file_format)
    if file_format is formats.OBJ:  # a line break would end the statement that holds the name
        name = on_one_line(name)
        for obj in (obj for level in levels for obj in level.assembly.objects.values()):
            obj.name = on_one_line(obj.name)
    for level in levels:
        _remove_unfit_parts(level.assembly, file_format)
        if half:
            _lay_down(level.assembly, half)
    if asset.has_collider:
        add_collider(levels[0].assembly, name, asset)
    faces = sum(len(mesh_of(obj).polygons) for each in levels for obj in each.assembly.meshes.values())
    if faces > NOTICEABLE_FACES:
        advance(f"writing {faces:,} faces to {path.name}", 0)
    with tempfile.TemporaryDirectory() as images, replacing(path, faces=faces) as draft:
        if not file_format.support.nodes:
            _make_portable(levels, name, asset, file_format, Path(images, map_prefix(draft)))
        if file_format is formats.STL:
            fuse_overlays(levels[0].assembly)
        with silenced():
            EXPORTERS[file_format](draft, levels[0].sphere, collection.name if collection else "")


def _remove_unfit_parts(assembly: Assembly, file_format: Format) -> None:
    unfit = set() if file_format.support.nodes else {Role.LEGEND}  # which must follow a camera
    if not file_format.support.materials:  # The sky would be solid, and would hide the sphere.
        unfit |= set(SKY_ROLES)
    assembly.remove(key for key, part in assembly.built.items() if part.role in unfit)


def _warn_of_losses(levels: list[Level], asset: Asset, file_format: Format) -> None:
    looks = dict.fromkeys(part.look for part in levels[0].assembly.built.values() if part.look)
    for lost in formats.losses(levels[0].sphere, looks, file_format):
        warn(f"{file_format.name} cannot hold {lost}")
    for message in asset.engine_warnings(file_format, len(levels)):
        warn(message)


def _lay_down(assembly: Assembly, half: str) -> None:
    others = [key for key in assembly.objects if key not in (ROOT_KEY, half)]
    if left_out := [key.lower() for key in others if key not in HALVES]:
        warn(f"a half's own file has no {' or '.join(left_out)}")
    assembly.remove(others)
    obj = assembly.objects[half]
    obj.matrix_basis = Matrix.LocRotScale(None, None, obj.scale)  # the user may have moved it aside
    if HALVES[half] < 0:
        assembly.root.matrix_basis @= Matrix.Diagonal((1, -1, -1, 1))


def _make_portable(levels: list[Level], name: str, asset: Asset, file_format: Format, stem: Path) -> None:
    """Replace all that only Blender understands. The images' files start with `stem`."""
    # In glTF and USD the format says which way green points, and the importer follows that.
    green_down = asset.engine == "UNREAL" and file_format not in (formats.GLTF, formats.USD)
    materials = _PortableMaterials(name, Destination(file_format, stem, green_down), len(levels))
    for number, level in enumerate(levels):
        for key, obj in level.assembly.meshes.items():
            mesh, part = mesh_of(obj), level.assembly.built[key]
            remove_generated_modifiers(obj)
            if key not in level.user_materials:
                materials.give_to(mesh, part, level, number)
            if file_format is formats.GLTF:
                if (
                    part.role in BODY_ROLES
                    and formats.needs_tangents(level.sphere)
                    and not has_tangents(mesh)
                ):
                    add_own_tangents(mesh)
                fit_for_gltf(mesh, all_numbers=part.role in (Role.MARKERS, Role.LINES))
    if len(levels) > 1 and asset.engine in ("UNITY", "UNREAL"):
        group_levels([each.assembly for each in levels], name)


class _PortableMaterials:
    """Each material is made once. Body meshes with one look share it, and so do levels unless it is baked."""

    def __init__(self, name: str, destination: Destination, level_count: int) -> None:
        self._name, self._destination, self._level_count = name, destination, level_count
        self._by_ending: dict[str, Material] = {}
        self._main_looks: dict[int, Look] = {}  # by level: that of the body's first mesh

    def give_to(self, mesh: Mesh, part: Part, level: Level, number: int) -> None:
        look, file_format = part.look, self._destination.file_format
        mesh.materials.clear()
        if look and has_corner_colors(look, file_format):
            add_corner_colors(mesh, *look.face_colors())
        if not (look and mesh.polygons and file_format.support.materials):
            return
        sphere = part.uv_settings or level.sphere
        if part.role is Role.CLOUDS:
            sphere = replace(sphere, bake=level.sphere.bake)
        is_main = part.role in BODY_ROLES and look == self._main_looks.setdefault(number, look)
        ending = "" if is_main else f"_{part.key}"
        if look.is_baked and self._level_count > 1:
            ending += f"_LOD{number}"
        if ending not in self._by_ending:
            if ramps := level.edited_ramps.get(part.key):
                look = look.with_ramps(ramps)
            stem = self._destination.stem
            destination = replace(self._destination, stem=stem.with_name(stem.name + ending.lower()))
            self._by_ending[ending] = portable_material(look, sphere, self._name + ending, destination)
        keep_within_cells(mesh, sphere, self._by_ending[ending])
        mesh.materials.append(self._by_ending[ending])
