"""Makes objects fit for a format, and writes them."""

import tempfile
from pathlib import Path
from typing import Any

import bpy

from ..blender.ripple import remove_ripple
from ..errors import warn
from ..files import replacing
from ..model.look import look_of
from ..model.sphere import Sphere
from ..progress import NOTICEABLE_FACES, advance
from . import formats
from .exporters import EXPORTERS
from .portable import portable_material


def export(sphere: Sphere, objects: list[Any], path: Path) -> None:
    """Writes the scene. `objects` are its meshes, which are left changed."""
    file_format = formats.format_of(path)
    for name in formats.losses(sphere, file_format):
        warn(f"{file_format.name} cannot hold {name}")
    if (faces := sum(len(obj.data.polygons) for obj in objects)) > NOTICEABLE_FACES:
        advance(f"writing {faces:,} faces to {path.name}", 0)
    with tempfile.TemporaryDirectory() as images, replacing(path) as draft:
        if file_format is formats.BLEND:
            _pack_images()
        else:
            _simplify(sphere, objects, file_format, Path(images, f"{path.stem}_{path.suffix[1:].lower()}"))
        EXPORTERS[file_format](draft, sphere)


def _pack_images() -> None:
    for image in bpy.data.images:
        if image.source == "FILE" and not image.packed_file:
            image.pack()


def _simplify(sphere: Sphere, objects: list[Any], file_format: formats.Format, stem: Path) -> None:
    look = look_of(sphere) if "materials" in file_format.holds else None
    material = portable_material(look, sphere, file_format, stem) if look else None
    for obj in objects:
        remove_ripple(obj)
        if file_format is formats.GLTF and "tile_id" in obj.data.attributes:
            obj.data.attributes["tile_id"].name = "_TILE_ID"  # the exporter drops any other name
        obj.data.materials.clear()
        if material:
            obj.data.materials.append(material)
