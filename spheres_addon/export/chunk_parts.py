"""A planet's chunk becomes an asset of its own: with its origin on its ground, and its own baked maps."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..building.finishing import finished
from ..building.inputs import Inputs
from ..layers.site import Files
from ..looks.bodies.baked import BakedLook
from ..looks.bodies.catalogue import look_of
from ..looks.flooding import with_flood
from ..looks.look import Look
from ..looks.map_names import COLOR_MAP
from ..looks.mapping import by_direction
from ..looks.maps.painted import PaintedLook
from ..looks.maps.painting import as_bytes, corners_of, paint_canvas
from ..looks.maps.texture_painting import TextureSources
from ..mesh.arrays import Floats, as_float32, gather, normalised
from ..mesh.measures import shading_normals
from ..mesh.surface import Surface
from ..outputs.formats import map_width
from ..outputs.maps import images_of, paint_sources
from ..part import BODY, ROOT_KEY, Geometry, Part
from ..projection.canvas import Canvas
from ..projection.charts import CUBE_FACES
from ..projection.tangents import along_u
from ..settings.sphere import Sphere

_USUAL_WIDTH = 512  # of a chunk's maps, without `bake`
_MARGIN = 2  # texels round a chunk, so that filtering at its rim finds the ground beyond


class Chunks:
    """This class makes the chunks of one level of detail, one at a time."""

    def __init__(
        self,
        planet: Sphere,
        files: Files,
        level: int,
        ramps: Mapping[str, Any] | None = None,
    ) -> None:
        self._shapes, self._inputs = planet.shapes(), replace(Inputs(planet, files).body, is_exact=True)
        self._width = map_width(planet.bake or _USUAL_WIDTH, level)
        shown = by_direction(planet)
        self._look = (look := look_of(shown)) and look.with_ramps(ramps or {})
        self._planet = replace(planet, tangents=False, bake=0)
        if self._look:
            step = np.pi / 2 / (np.sqrt(len(self._shapes) / 6) * self._width)
            images, inputs = images_of(self._look, files), Inputs(shown, files, (step, step))
            baked = BakedLook.of_source(self._look, shown)
            textures = TextureSources(self._look.textures, shown, images)
            sources = paint_sources(inputs, images)
            painters = [textures.painter(step), *baked.painters(sources, step)]
            self._painters = with_flood(painters, self._look, sources)

    def part(self, key: str, origin: Floats | None = None) -> tuple[Part, Floats]:
        """Return a chunk as the root of a sphere, and its origin: this one, or the middle of its ground."""
        planet, scale = self._planet, self._planet.radius * self._planet.signed_scale()
        middle = normalised(self._shapes[key]().positions.mean(axis=0, keepdims=True))
        origin = (
            middle[0] * planet.true_radii(self._inputs.relief, middle)[0] * scale
            if origin is None
            else origin
        )
        surface, look = finished(self._shapes[key], planet, self._inputs), self._look
        if look and surface.face_count:
            surface = self._with_own_uvs(surface, middle[0], normalised(surface.positions / scale))
            look = self._painted(look, surface)
        surface = replace(surface, positions=as_float32(surface.positions - origin))
        return Part(ROOT_KEY, BODY, Geometry(lambda: surface), look), origin

    def _with_own_uvs(self, surface: Surface, middle: Floats, up: Floats) -> Surface:
        """Return the surface with UVs that fill the square, by its angles on the cube's face."""
        local = up @ CUBE_FACES[np.argmax(CUBE_FACES[:, 2] @ middle)].T
        angles = np.arctan(local[:, :2] / local[:, 2:])
        margin = min(_MARGIN / self._width, 0.2)
        uvs = (angles - angles.min(axis=0)) / np.ptp(angles, axis=0) * (1 - 2 * margin) + margin
        no_seams = np.zeros(len(surface.edges), bool)
        surface = replace(surface, uvs=gather(uvs, surface.corner_verts).astype(np.float32), seams=no_seams)
        return replace(surface, tangents=along_u(surface, shading_normals(surface), np.ones(3)))

    def _painted(self, look: Look, surface: Surface) -> Look:
        uvs, values = corners_of(self._planet, [surface], with_axes=True)
        canvas = Canvas(uvs, values, self._width, self._width, wraps=False)
        plain = np.broadcast_to(as_bytes(COLOR_MAP, np.array(look.color)), (self._width, self._width, 3))
        maps = {COLOR_MAP: plain} | paint_canvas(canvas, self._planet, self._painters, true_normals=True)
        return PaintedLook(
            color=look.color, textures=replace(look.textures, paths={}), source=look, painted=maps
        )
