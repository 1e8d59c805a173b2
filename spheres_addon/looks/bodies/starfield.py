"""The starfield look has a galactic band, and stars that stay sharp at any zoom.

A catalogue is a small cube strip, with one star in each pixel: its place within that cell, its magnitude and
its temperature. A star keeps within its cell, so a direction needs just one pixel of each catalogue.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...fields.field import Field
from ...fields.noise import Lattice, SeededRandom, as_points
from ...fields.stars import BRIGHTNESS, GalacticBand
from ...frozen import frozen
from ...mesh.arrays import Array, Floats
from ...projection.image_layouts import projection_named
from ...projection.pixels import encoded
from .. import recipes
from ..look import GeneratedImage, PlainMaterial
from ..map_names import COLOR_MAP
from ..maps.painting import Painter, PaintSources
from .seeded import SeededLook

CUBE_STRIP = projection_named("CUBE_STRIP")
STAR_SIZE = 0.00045  # radians: the standard deviation of a star's spot
_STOPS = 14  # from the faintest star that a catalogue can hold to the brightest


class Catalogue(NamedTuple):
    name: str
    cells: int  # along a cube's edge
    margin: float  # of a cell, which a star's middle keeps clear of
    faintest: float  # the peak of its faintest star
    range: float  # from that to its brightest
    evenness: float  # the chance of a star far from the galactic band


CATALOGUES = (
    Catalogue("bright_stars", 24, 0.2, 1.1, 200, 0.75),
    Catalogue("stars", 72, 0.12, 0.16, 8, 0.6),
    Catalogue("faint_stars", 220, 0.2, 0.035, 5, 0.22),
)


@frozen(kw_only=True)
class StarfieldLook(SeededLook):
    kind = "STARFIELD"
    is_emissive = True
    casts_shadow = False
    usual_color = 0.02, 0.02, 0.03  # only for Solid view
    rows = 512

    @property
    def field(self) -> Field:
        return GalacticBand(self.seed)

    def colored(self, *channels: Any) -> list[Any]:
        glow, warmth = channels[0] * channels[0] * 0.16, channels[1]
        return [
            glow * (warmth * (warm - cool) + cool) for cool, warm in ((0.72, 1.15), (0.84, 0.84), (1.1, 0.58))
        ]

    def catalogue_pixels(self, catalogue: Catalogue) -> Array:
        """Return a catalogue's pixels. A magnitude of 0 stands for no star."""
        cells = catalogue.cells
        u, v = (np.arange(cells) + 0.5) / cells, (np.arange(cells)[:, None] + 0.5) / cells
        up = np.stack(
            [CUBE_STRIP.directions(face, u, v).reshape(cells, cells, 3) for face in range(6)], axis=1
        ).reshape(-1, 3)
        generator = SeededRandom(self.seed, catalogue.name)
        first, second = (Lattice(generator, 5000).cell_randoms(as_points(up))[2] / 2 + 0.5 for _ in range(2))
        crowding = self.field.sampler((1, 1))(up)[BRIGHTNESS]
        # A cell at a cube's corner covers a fifth of the sky that one in the middle does.
        area = np.abs(up).max(axis=1) ** 3
        exists = second[0] < area * np.minimum(catalogue.evenness + 1.3 * crowding, 1)
        # In the real sky, each magnitude has about three times the stars of the one before.
        peak = np.minimum(np.maximum(first[2], 1e-6) ** -0.85, catalogue.range)
        places = catalogue.margin + first[:2] * (1 - 2 * catalogue.margin)
        magnitude = (1 + np.log2(peak)) / _STOPS * exists
        pixels = np.stack([*places, (first[3] + second[1]) / 2, magnitude], axis=1)
        return encoded(pixels.reshape(cells, 6 * cells, 4), np.uint8)

    def generated_images(self) -> dict[str, GeneratedImage]:
        return super().generated_images() | {
            each.name: GeneratedImage(
                "Stars",
                recipes.of_facts(each.name, self.seed),
                partial(self.catalogue_pixels, each),
                is_data=True,
            )
            for each in CATALOGUES
        }

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        (band,) = super().painters(sources, step)
        tables = {each: self.catalogue_pixels(each) / np.float32(255) for each in CATALOGUES}

        def paint(up: Floats) -> dict[str, Floats]:
            colors, (face, u, v) = band(up)[COLOR_MAP], CUBE_STRIP.places(up)
            for catalogue, table in tables.items():
                column, row = (
                    np.clip((each * catalogue.cells).astype(int), 0, catalogue.cells - 1) for each in (u, v)
                )
                star = table[row, face * catalogue.cells + column].T
                colors = colors + np.stack(
                    starlight(catalogue, u, v, star, max(STAR_SIZE, 0.45 * step)), axis=1
                )
            return {COLOR_MAP: colors}

        return [paint]

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True, is_unlit=True)


def starlight(catalogue: Catalogue, u: Any, v: Any, star: Any, size: float = STAR_SIZE) -> list[Any]:
    """Return a star's red, green and blue at (u, v) on its cube face. These may be arrays or sockets.

    A star that is spread over a larger `size` keeps its total light.
    """
    own_u, own_v, temperature, magnitude = star
    s, t, cell = u * 2 - 1, v * 2 - 1, 2 / catalogue.cells
    across, up = (
        (np.remainder(each * catalogue.cells, 1) - own) * cell for each, own in ((u, own_u), (v, own_v))
    )
    # The cube's face is seen at a slant, which shortens steps away from its middle.
    stretch, outward = s * s + t * t + 1, across * s + up * t
    squared = ((across * across + up * up) * stretch - outward * outward) / (stretch * stretch)
    peak = np.exp(magnitude * (_STOPS * np.log(2))) * (magnitude > 0) * (catalogue.faintest / 2)
    light = np.exp(squared * (-0.5 / size**2)) * (STAR_SIZE / size) ** 2
    if catalogue.range > 10:  # the brightest have a halo
        light = light + np.exp(squared * (-0.5 / (3.2 * STAR_SIZE) ** 2)) * 0.012
    return [
        light * peak * (temperature * (hot - cool) + cool)
        for cool, hot in ((1.4, 0.55), (0.82, 0.98), (0.25, 1.6))
    ]
