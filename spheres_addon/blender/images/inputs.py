"""A sphere's inputs are read with paths and images as Blender finds them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...building.inputs import Inputs, inputs_of
from ...building.relief_stack import ReliefFiles
from ...fields.field import Steps
from ...fields.height_map import HeightGrid
from ...files.cache import file_version
from ...files.image_files import ImageData
from ...looks.look import Look
from ...settings.declaration import Affects
from ...settings.sphere import Sphere
from ..mesh.flat_shapes import triangulate, typeset
from ..paths import resolved
from . import datablocks
from .height_maps import height_grid, mask_grid
from .painted import held_image
from .reading import read_image

_SHAPING = Affects.MESH | Affects.MARKERS | Affects.LINES | Affects.REGIONS


def inputs_for(sphere: Sphere, steps: Steps | None = None) -> Inputs:
    # The versions come first, so that a file which changes meanwhile is read again next time.
    versions = file_versions(sphere, _SHAPING)
    files = relief_files(sphere, height_grid(sphere) if sphere.height_map else None)
    return replace(
        inputs_of(sphere, files, steps), file_versions=versions, triangulate=triangulate, typeset=typeset
    )


def relief_files(sphere: Sphere, heights: HeightGrid | None) -> ReliefFiles:
    return ReliefFiles(resolved, heights, mask_grid(sphere) if sphere.land_mask else None)


def file_versions(sphere: Sphere, affecting: Affects) -> dict[str, str]:
    """Return a text for each path that affects something. It changes whenever the path's files do."""
    versions = {}
    for name, path in sphere.paths().items():
        if not sphere.settings()[name].affects & affecting:
            continue
        if image := held_image(sphere, name):
            versions[name] = datablocks.pixel_version(image)
        else:
            # A missing file is refused by its reader, unless Blender holds its pixels.
            files = filter(Path.is_file, sphere.files(name, resolved(path)))
            versions[name] = ", ".join(file_version(name, each) for each in files)
    return versions


def images_of(look: Look, skip: Iterable[str] = ()) -> dict[str, ImageData]:
    """Return the pixels that a look is painted from: of its files, or of Blender's where those differ."""
    as_faces, found = look.textures.mapping.has_six_files, {}
    for name, path in look.textures.paths.items():
        if name in skip:
            continue
        if not as_faces and (image := datablocks.image_in_memory(path)):
            found[name] = datablocks.image_data_of(name, image)
        else:
            found[name] = read_image(name, resolved(path), as_faces=as_faces)
    if grid := look.test_grid():
        found["texture"] = ImageData(grid.draw())
    return found
