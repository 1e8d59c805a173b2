"""A sphere's inputs are read with paths and images as Blender finds them."""

from pathlib import Path

import bpy

from ...building.inputs import Inputs
from ...errors import SphereError
from ...fields.field import Steps
from ...fields.ground.height_files import heights_of, read_heights
from ...fields.ground.height_map import HeightGrid
from ...files.image_files import ImageData, is_movie
from ...layers.site import Files
from ...projection.image_layouts import Projection
from ...settings.sphere import Sphere
from ..linked_files import readable
from ..mesh.flat_shapes import font_for, triangulate
from ..mesh.union import unite
from ..transaction import NewBlocks
from . import datablocks
from .painted import held_image, held_version, values_of

_held: dict[str, tuple[tuple, HeightGrid]] = {}  # the last painted image of each setting, with what it was


def _height_grid(setting: str, path: str, channel: str, named: Projection | None) -> HeightGrid:
    if not (image := held_image(path)):
        return read_heights(setting, readable(path), channel, named)
    if not all(image.size):
        raise SphereError(f"{setting}: the image {image.name!r} has no pixels. Is its file missing?")
    key = datablocks.pixel_version(image), tuple(image.size), channel, named
    if setting not in _held or _held[setting][0] != key:
        _held[setting] = (
            key,
            heights_of(setting, f"{setting} {image.name!r}", values_of(image), channel, named),
        )
    return _held[setting][1]


def held_pixels(setting: str, path: str) -> ImageData | None:
    """Return the pixels of an image that is packed or painted on, or a movie's first frame."""
    if image := datablocks.image_in_memory(path):
        return datablocks.held_pixels(image).in_srgb(datablocks.header_of(image).gamut)
    if not is_movie(Path(path)):
        return None
    new_blocks = NewBlocks()
    try:
        return datablocks.held_pixels(datablocks.load(setting, path, new_blocks))
    finally:
        bpy.data.batch_remove(new_blocks.blocks)


BLENDER_FILES = Files(
    resolve=readable,
    held_version=held_version,
    held_pixels=held_pixels,
    height_grid=_height_grid,
    triangulate=triangulate,
    font=font_for,
    unite=unite,
)


def inputs_for(sphere: Sphere, steps: Steps | None = None) -> Inputs:
    return Inputs(sphere, BLENDER_FILES, steps)
