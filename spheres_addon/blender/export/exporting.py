"""Makes a sphere's objects fit for a format and an engine, and writes them."""

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy
from bpy.types import Collection, Material
from mathutils import Matrix

from ...building.parts import GROUND, HALVES, ROOT_KEY, SKY, Role
from ...errors import warn
from ...files.writing import replacing
from ...looks.palettes import Palette
from ...outputs import formats
from ...outputs.assets import Asset
from ...outputs.formats import has_corner_colors
from ...progress import NOTICEABLE_FACES, advance
from ...settings.sphere import Sphere
from ..mesh.attributes import has_tangents, mesh_of
from ..nodes.ripple import remove_ripple
from ..quiet import silenced
from ..state.assembly import Assembly
from .engines import add_collider, group_levels
from .exporters import EXPORTERS
from .mesh_fitting import add_corner_colors, add_own_tangents, fit_for_gltf, keep_within_cells
from .portable import Destination, portable_material


@dataclass
class Level:
    """Objects that were made for one export, and are left changed by it."""

    sphere: Sphere
    assembly: Assembly
    own_looks: set[str] = field(default_factory=set)  # the keys of the parts that keep a user's material
    palette: Palette | None = None  # as the user has edited it


def export(
    levels: list[Level],
    name: str,
    path: Path,
    asset: Asset,
    collection: Collection | None = None,
    half: str = "",
) -> None:
    """Writes the collection, or else the whole scene. A `half` is written alone, on its flat side."""
    file_format, sphere = formats.format_of(path), levels[0].sphere
    for lost in formats.losses(sphere, file_format):
        warn(f"{file_format.name} cannot hold {lost}")
    for message in asset.engine_warnings(file_format, len(levels)):
        warn(message)
    for assembly in (each.assembly for each in levels if "materials" not in file_format.holds):
        sky = [key for key, part in assembly.built.items() if part.role in SKY]
        bpy.data.batch_remove([assembly.objects.pop(key) for key in sky])
    for level in levels if half else ():
        _lay_down(level.assembly, half)
    objects = [obj for each in levels for obj in each.assembly.meshes.values()]
    if asset.collider:
        objects.append(add_collider(levels[0].assembly, name, asset))
    if (faces := sum(len(mesh_of(obj).polygons) for obj in objects)) > NOTICEABLE_FACES:
        advance(f"writing {faces:,} faces to {path.name}", 0)
    with tempfile.TemporaryDirectory() as images, replacing(path, faces=faces) as draft:
        if file_format is not formats.BLEND:
            stem = Path(images, f"{draft.stem}_{path.suffix[1:].lower()}")
            green_down = asset.engine == "UNREAL" and file_format is not formats.GLTF
            _simplify(levels, name, Destination(file_format, stem, green_down))
            if len(levels) > 1 and asset.engine in ("UNITY", "UNREAL"):
                group_levels([each.assembly for each in levels], name)
        with silenced():
            EXPORTERS[file_format](draft, sphere, collection.name if collection else "")


def _lay_down(assembly: Assembly, half: str) -> None:
    others = [key for key in assembly.objects if key not in (ROOT_KEY, half)]
    if left_out := [key.lower() for key in others if key not in HALVES]:
        warn(f"a half's own file has no {' or '.join(left_out)}")
    bpy.data.batch_remove([assembly.objects.pop(key) for key in others])
    if HALVES[half] < 0:
        assembly.root.matrix_basis @= Matrix.Diagonal((1, -1, -1, 1))


def _simplify(levels: list[Level], name: str, to: Destination) -> None:
    """Levels share the materials of the finest, but for those that are baked."""
    materials: dict[tuple[str, int], Material] = {}
    for number, level in enumerate(levels):
        for key, obj in level.assembly.meshes.items():
            mesh, part = mesh_of(obj), level.assembly.built[key]
            remove_ripple(obj)
            has_own_look = key not in level.own_looks
            if has_own_look:
                if part.look and has_corner_colors(part.look, to.file_format):
                    add_corner_colors(mesh, level.sphere.colormap)
                mesh.materials.clear()
            if has_own_look and part.look and mesh.polygons and "materials" in to.file_format.holds:
                which = "" if part.role in GROUND else f"_{key}", number if part.look.baked else 0
                if which not in materials:
                    ending = which[0] + f"_LOD{number}" * bool(part.look.baked and len(levels) > 1)
                    own = replace(to, stem=to.stem.with_name(to.stem.name + ending.lower()))
                    palette = level.palette if part.look.palette else None
                    materials[which] = portable_material(
                        part.look, part.sphere or level.sphere, name + ending, own, palette
                    )
                keep_within_cells(mesh, part.sphere or level.sphere, materials[which])
                mesh.materials.append(materials[which])
            if to.file_format is formats.GLTF:
                if part.role in GROUND and formats.needs_tangents(level.sphere) and not has_tangents(mesh):
                    add_own_tangents(mesh)
                fit_for_gltf(mesh, all_numbers=part.role is Role.MARKERS)
