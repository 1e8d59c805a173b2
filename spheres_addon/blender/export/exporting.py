"""Makes objects fit for a format, and writes them."""

import tempfile
from pathlib import Path

import bpy
from bpy.types import Object

from ...errors import warn
from ...files.writing import replacing
from ...pipeline import formats
from ...pipeline.look import look_of
from ...progress import NOTICEABLE_FACES, advance
from ...settings.sphere import Sphere
from ..materials.ripple import remove_ripple
from ..mesh.attributes import mesh_of
from ..quiet import silenced
from .exporters import EXPORTERS
from .mesh_fitting import keep_within_cells
from .portable import portable_material


def export(sphere: Sphere, objects: list[Object], path: Path) -> None:
    """Writes the scene. `objects` are its meshes, which are left changed."""
    file_format = formats.format_of(path)
    for name in formats.losses(sphere, file_format):
        warn(f"{file_format.name} cannot hold {name}")
    if (faces := sum(len(mesh_of(obj).polygons) for obj in objects)) > NOTICEABLE_FACES:
        advance(f"writing {faces:,} faces to {path.name}", 0)
    with tempfile.TemporaryDirectory() as images, replacing(path, faces=faces) as draft:
        if file_format is formats.BLEND:
            _pack_images()
        else:
            _simplify(sphere, objects, file_format, Path(images, f"{draft.stem}_{path.suffix[1:].lower()}"))
        with silenced():
            EXPORTERS[file_format](draft, sphere)


def _pack_images() -> None:
    for image in bpy.data.images:
        if image.source == "FILE" and not image.packed_file:
            image.pack()


def _simplify(sphere: Sphere, objects: list[Object], file_format: formats.Format, stem: Path) -> None:
    look = look_of(sphere) if "materials" in file_format.holds else None
    material = portable_material(look, sphere, file_format, stem) if look else None
    for obj in objects:
        remove_ripple(obj)
        if file_format is formats.GLTF and "tile_id" in mesh_of(obj).attributes:
            mesh_of(obj).attributes["tile_id"].name = "_TILE_ID"  # the exporter drops any other name
        mesh_of(obj).materials.clear()
        if material:
            keep_within_cells(mesh_of(obj), sphere, material)
            mesh_of(obj).materials.append(material)
