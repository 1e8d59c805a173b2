"""A look is painted as maps, for a bake or an export."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..building.finishing import whole_surface
from ..building.inputs import Inputs
from ..building.parts import body_parts
from ..errors import SphereError
from ..files.image_files import ImageData
from ..files.image_reading import read_image
from ..form.dials import DATA_STEP
from ..layers.site import Files
from ..looks.look import Look
from ..looks.map_names import SRGB_MAPS, Maps
from ..looks.maps.painting import PaintSources
from ..mesh.surface import Surface
from ..settings.sphere import Sphere
from .levels import levels_of

_PROXY_FACES = 100_000  # a denser mesh has the same UVs, to well within a texel


def read_map(name: str, file: Path, *, as_faces: bool) -> ImageData:
    """Return a look's file. One that holds colours is in sRGB, whatever its profile."""
    data = read_image(name, file, as_faces=as_faces)
    return data.in_srgb(data.profile.gamut()) if data.profile and name in SRGB_MAPS else data


def images_of(look: Look, files: Files, skip: Iterable[str] = ()) -> dict[str, ImageData]:
    """Return the pixels that a look is painted from: of its files, or of Blender's where those differ."""
    as_faces, found = look.textures.mapping.has_six_files, {}
    for name, path in look.textures.paths.items():
        if name not in skip:
            held = None if as_faces else files.held_pixels(name, path)
            found[name] = held or read_map(name, files.resolve(path), as_faces=as_faces)
    if grid := look.test_grid():
        found["texture"] = ImageData(grid.draw())
    return found


def paint_maps(look: Look, inputs: Inputs, images: Mapping[str, ImageData]) -> Maps:
    return look.paint(paint_sources(inputs, images))


def paint_sources(inputs: Inputs, images: Mapping[str, ImageData]) -> PaintSources:
    return PaintSources(
        sphere=inputs.sphere,
        images=images,
        relief=inputs.relief,
        data=inputs.data and inputs.data.at_step(inputs.sphere.posed_value(DATA_STEP)),
        surfaces=lambda: (part.surface() for part in body_parts(inputs) if part.geometry),
        proxy=partial(_proxy, inputs.sphere),
    )


def _proxy(sphere: Sphere) -> Surface:
    """Return a smooth level of detail that is quick to build, with tangents."""
    level, count = sphere, 1
    while level.counts().faces > _PROXY_FACES:
        count += 1
        try:
            level = levels_of(sphere, count)[-1]
        except SphereError:  # it has no coarser level
            break
    return whole_surface(replace(level, tangents=True, thickness=0.0, lightmap=False, halves=False))
