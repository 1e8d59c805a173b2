"""A look is painted as maps, for a bake or an export."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ..building.finishing import whole_surface
from ..building.inputs import Inputs
from ..building.part import BODY_ROLES
from ..building.parts import parts_of
from ..errors import SphereError
from ..files.image_files import ImageData
from ..looks.look import Look
from ..looks.map_names import Maps
from ..looks.painting import PaintSources
from ..mesh.surface import Surface
from ..settings.sphere import Sphere
from .levels import levels_of

_PROXY_FACES = 100_000  # a denser mesh has the same UVs, to well within a texel


def paint_maps(look: Look, sphere: Sphere, inputs: Inputs, images: Mapping[str, ImageData]) -> Maps:
    return look.paint(paint_sources(sphere, inputs, images))


def paint_sources(sphere: Sphere, inputs: Inputs, images: Mapping[str, ImageData]) -> PaintSources:
    return PaintSources(
        sphere=sphere,
        images=images,
        relief=inputs.relief,
        data=inputs.data,
        surfaces=lambda: (part.surface() for part in parts_of(sphere, inputs) if part.role in BODY_ROLES),
        proxy=partial(_proxy, sphere),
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
