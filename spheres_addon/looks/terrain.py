"""The terrain look colours by height, slope and latitude. Nodes and NumPy follow one formula, `shade`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..errors import warn
from ..fields.combined import Constant
from ..fields.field import HEIGHT, TINT, Values
from ..fields.noise import ramp
from ..fields.relief import Relief
from ..mesh.arrays import Floats, lengths
from ..settings.groups.conditions import has_relief
from ..settings.sphere import Sphere
from .look import Look
from .map_names import COLOR_MAP, GLOW_MAP, ROUGHNESS_MAP
from .mapping import ImageMapping
from .painting import RELIEF_TILT, Painter, PaintSources
from .palettes import Palette, palette_of
from .ramps import Stops
from .space import SphereSpace

TERRAIN_ATTRIBUTE = "terrain"

_ALL_SEA = Relief(Constant({HEIGHT: -0.3}), (1.0, 1.0), zero=0, gain=0)
_RAMP_STEPS = 1024


@dataclass(frozen=True, kw_only=True)
class TerrainLook(Look):
    kind = "TERRAIN"
    reads_terrain = True
    is_emissive = True  # its palette may glow

    palette: Palette
    is_tiled: bool = False  # each tile has one colour
    edited_ramps: Mapping[str, Stops] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, sphere: Sphere, matrix: Floats | None = None) -> Look:
        if not has_relief(sphere):
            warn("material TERRAIN needs a terrain or heights: without them, all is sea")
        return cls.with_mapping(
            sphere,
            matrix,
            ImageMapping.of(sphere),
            space=SphereSpace.of(sphere, matrix),
            palette=palette_of(sphere),
            is_tiled=sphere.has_gaps,
        )

    def recipe(self) -> dict[str, Any]:
        own = {"palette": self.palette.name, "is_tiled": self.is_tiled, "ramps": self.edited_ramps or None}
        return super().recipe() | own

    def editable_ramps(self) -> Mapping[str, Stops]:
        return {**self.palette.ramps, **self.edited_ramps}

    def with_ramps(self, ramps: Mapping[str, Stops]) -> Look:
        return replace(self, edited_ramps=dict(ramps))

    @property
    def painted_maps(self) -> tuple[str, ...]:
        return (COLOR_MAP, ROUGHNESS_MAP, GLOW_MAP) if self.palette.glow else (COLOR_MAP, ROUGHNESS_MAP)

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        relief = sources.relief or _ALL_SEA
        if not self.is_tiled:  # a tile takes the height that its mesh has
            relief = relief.at_step(step)
        relief.prepare()
        raised_at, arithmetic = sources.sphere.raised_at(), _OnArrays(self.editable_ramps())

        def paint(up: Floats) -> dict[str, Floats]:
            tilts = np.zeros_like(up) if self.is_tiled else relief.tilts(up)
            steepness = lengths(tilts)[:, None]
            points = raised_at(up)
            height, tint, polar = terrain_attribute(relief, relief.sampler(points), points).T[..., None]
            shown = shade(
                arithmetic, self.palette, height, tint, polar, steepness / np.sqrt(1 + steepness**2)
            )
            maps = {RELIEF_TILT: tilts, COLOR_MAP: shown.color, ROUGHNESS_MAP: shown.roughness}
            if self.palette.glow:
                maps[GLOW_MAP] = shown.color * shown.sea * self.palette.glow
            return maps

        return [paint]


def terrain_attribute(relief: Relief, values: Values, points: Floats) -> Floats:
    """Return what `shade` reads at each point: the height for a palette, the tint and |sin latitude|."""
    attribute = np.zeros((len(points), 3), np.float32)
    attribute[:, 0] = relief.to_palette(values[HEIGHT])
    attribute[:, 1] = values.get(TINT, 0)
    attribute[:, 2] = np.abs(points[:, 2]) / lengths(points)
    return attribute


class Arithmetic(Protocol):
    """An arithmetic works on sockets or on arrays, which have + − × of their own."""

    def ramp(self, label: str, place: Any) -> tuple[Any, Any]:
        """Return the colour and the alpha of the ramp with this label."""

    def mix(self, fraction: Any, start: Any, end: Any) -> Any: ...

    def smoothstep(self, value: Any, low: float, high: float) -> Any: ...


class Shade(NamedTuple):
    color: Any
    roughness: Any
    sea: Any  # 1 on open sea


def shade(using: Arithmetic, palette: Palette, height: Any, tint: Any, polar: Any, slope: Any) -> Shade:
    """Return the terrain's surface. `polar` is |sin latitude|, and `slope` the sine of the slope's angle."""
    if palette.is_airless:
        dryness = using.smoothstep(tint + 0.35, -0.45, 1.0)
    else:
        belt, _ = using.ramp("Dryness by Latitude", polar)
        dryness = using.smoothstep(tint + belt, 0.2, 0.85)
    wet, _ = using.ramp("Wet Land by Height", height)
    dry, _ = using.ramp("Dry Land by Height", height)
    land = using.mix(dryness, wet, dry)
    rock, bareness = using.ramp("Rock by Slope", slope)
    is_land = using.smoothstep(height, -0.001, 0.001)
    water, _ = using.ramp("Sea by Depth", height * -1)
    color = using.mix(is_land, water, using.mix(bareness, land, rock))
    cold = polar * polar * polar * (is_land * 0.1 + 0.86) + height * (is_land * 0.93 + 0.02) + tint * 0.09
    snow, snow_cover = using.ramp("Snow by Cold", cold)
    sea = (1 - is_land) * (1 - snow_cover)
    return Shade(using.mix(snow_cover, color, snow), sea * (palette.sea_roughness - 0.95) + 0.95, sea)


class _OnArrays:
    """Every number is a column, (n, 1), and every colour is (n, 3)."""

    def __init__(self, ramps: Mapping[str, Stops]) -> None:
        places = np.linspace(0, 1, _RAMP_STEPS + 1)
        self._tables = {}
        for label, rows in ramps.items():
            at, *channels = np.array(rows).T
            self._tables[label] = np.array([np.interp(places, at, each) for each in channels], np.float32)

    def ramp(self, label: str, place: Floats) -> tuple[Floats, Floats]:
        nearest = (place[:, 0] * _RAMP_STEPS + 0.5).astype(int)
        found = self._tables[label].take(nearest, axis=1, mode="clip").T
        return found[:, :3], found[:, 3:]

    def mix(self, fraction: Floats, start: Floats, end: Floats) -> Floats:
        return start + (end - start) * fraction

    def smoothstep(self, value: Floats, low: float, high: float) -> Floats:
        return ramp(value[:, :1], low, high)
