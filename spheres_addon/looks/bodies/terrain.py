"""The terrain look colours by height, slope and latitude. Nodes and NumPy follow one formula, `shade`."""

from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...errors import warn
from ...fields.combined import Constant
from ...fields.field import HEIGHT, TINT, Values, evaluate
from ...fields.ground.climate import COOLING, RAIN, SEA_LEVEL_TEMPERATURE, TOP_METRES, wetness
from ...fields.ground.relief import Relief
from ...fields.noise import smoothstep
from ...form.conditions import has_covers
from ...form.form import Form
from ...frozen import frozen
from ...mesh.arrays import Floats, lengths, normalised
from ..look import FormatSupport, Look, PlainMaterial
from ..map_names import COLOR_MAP, GLOW_MAP, ROUGHNESS_MAP
from ..mapping import ImageMapping
from ..maps.painting import RELIEF_TILT, Painter, PaintSources
from ..nature_maps import CLIMATE_MAP, MADE_FROM, RIVER_MAP, Weather
from ..palettes import Palette, palette_of
from ..ramps import Stops
from ..space import SphereSpace

TERRAIN_ATTRIBUTE, RIVER_ATTRIBUTE = "terrain", "river"
COVER_ATTRIBUTE = "ground_cover"  # how damp, sandy, stony and wooded it is
WEATHER_ATTRIBUTE = "weather"  # of parted tiles: the rain, and the temperature at sea level

_ALL_SEA = Relief(Constant({HEIGHT: -0.3}), (1.0, 1.0), zero=0, gain=0)
_RAMP_STEPS = 1024
_RIVER_DEPTH = 0.05  # where the sea's ramp gives the colour of rivers and lakes


@frozen(kw_only=True)
class TerrainLook(Look):
    kind = "TERRAIN"
    reads_terrain = True
    is_emissive = True  # its palette may glow

    palette: Palette
    is_tiled: bool = False  # each tile has one colour
    edited_ramps: Mapping[str, Stops] = field(default_factory=dict, hash=False)
    has_rivers: bool = False
    has_climate: bool = False
    # With either, these are the settings that they come from, and a sphere that has those.
    nature: Mapping[str, Any] = field(default_factory=dict, hash=False)
    nature_sphere: Form | None = field(default=None, compare=False)
    # These are for ground that is seen up close, and has a human scale.
    landforms: str = ""
    metre: float = 0.0  # in radii
    ground_materials: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> Look:
        if not sphere.traits.has_relief:
            warn("material TERRAIN needs a terrain or heights: without them, all is sea")
        has_rivers = sphere.traits.has_rivers
        has_climate = sphere.traits.has_relief and palette_of(sphere).reads_climate
        close: dict[str, Any] = {
            "landforms": sphere.traits.landforms,
            "metre": sphere.metre,
            "ground_materials": sphere.traits.ground_materials,
        }
        return cls.with_mapping(
            sphere,
            matrix,
            ImageMapping.of(sphere),
            space=SphereSpace.of(sphere, matrix),
            palette=palette_of(sphere),
            is_tiled=sphere.has_gaps,
            has_rivers=has_rivers,
            has_climate=has_climate,
            nature=sphere.body_facts(MADE_FROM[RIVER_MAP]) if has_rivers or has_climate else {},
            nature_sphere=sphere,
            **(close if has_covers(sphere) else {}),
        )

    def recipe(self) -> dict[str, Any]:
        own: dict[str, Any] = {
            "palette": self.palette.name,
            "is_tiled": self.is_tiled,
            "ramps": self.edited_ramps or None,
        }
        own["climate_by_tile"] = self.is_tiled and self.has_climate
        own["landforms"] = (self.landforms, self.metre, self.ground_materials) if self.landforms else None
        return super().recipe() | own | {"rivers": self.has_rivers, "climate": self.has_climate}

    def nature_images(self) -> tuple[Form | None, tuple[str, ...]]:
        wanted = {RIVER_MAP: self.has_rivers, CLIMATE_MAP: self.has_climate and not self.is_tiled}
        return self.nature_sphere, tuple(name for name, is_wanted in wanted.items() if is_wanted)

    def borrowed_materials(self) -> tuple[str, ...]:
        return tuple(name for _, name in self.ground_materials)

    def export_losses(self, support: FormatSupport) -> list[str]:
        is_lost = self.landforms and support.materials and not support.nodes
        return super().export_losses(support) + [
            "the ground's close colours: it has one map of the globe"
        ] * bool(is_lost)

    def editable_ramps(self) -> Mapping[str, Stops]:
        return {**self.palette.ramps, **self.edited_ramps}

    def with_ramps(self, ramps: Mapping[str, Stops]) -> Look:
        return replace(self, edited_ramps=dict(ramps))

    def plain_material(self) -> PlainMaterial:
        """Only its water shines, but a plain material has one level for all."""
        return PlainMaterial(has_alpha=self.textures.has_alpha, specular=0.2)

    @property
    def painted_maps(self) -> tuple[str, ...]:
        return (COLOR_MAP, ROUGHNESS_MAP, GLOW_MAP) if self.palette.glow else (COLOR_MAP, ROUGHNESS_MAP)

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        relief = sources.relief or _ALL_SEA
        if not self.is_tiled:  # a tile takes the height that its mesh has
            relief = replace(relief.at_step(step), has_soft_tilts=not sources.makes_normals)
        shader = self._shader(sources.sphere, relief, step)

        def paint(up: Floats) -> dict[str, Floats]:
            shown, tilts = shader(up)
            maps = {RELIEF_TILT: tilts, COLOR_MAP: shown.color, ROUGHNESS_MAP: shown.roughness}
            if self.palette.glow:
                maps[GLOW_MAP] = shown.color * shown.sea * self.palette.glow
            return maps

        return [paint]

    def _shader(
        self, sphere: Form, relief: Relief, step: float
    ) -> Callable[[Floats], tuple["Shade", Floats]]:
        """Return a function for the surface and the tilts in some directions."""
        relief.prepare()
        raised_at, arithmetic = sphere.raised_at(), _OnArrays(self.editable_ramps())
        rivers = relief.nature.rivers if self.has_rivers else None
        water = rivers and rivers.pixel_sampler((step, step))
        climate = relief.nature.climate.sampler((step, step)) if self.has_climate else None

        def shaded(up: Floats) -> tuple[Shade, Floats]:
            tilts = np.zeros_like(up) if self.is_tiled else relief.tilts(up)
            steepness, points = lengths(tilts)[:, None], raised_at(up)
            height, tint, polar = terrain_attribute(relief, relief.sampler(points), points).T[..., None]
            place = SurfacePoint(
                height, tint, polar, steepness / np.sqrt(1 + steepness**2), is_tile=self.is_tiled
            )
            if water:
                place = replace(place, river=water(normalised(points)))
            if climate:
                found = climate(normalised(points))
                place = replace(
                    place, weather=Weather(found[RAIN][:, None], found[SEA_LEVEL_TEMPERATURE][:, None])
                )
            return shade(arithmetic, self.palette, place), tilts

        return shaded

    def plain_colors(self, terrain: Floats, weather: Weather | None = None) -> Floats:
        """Return the linear colours for values of the attribute `terrain`, as if on level ground."""
        height, tint, polar = terrain.T[..., None]
        place = SurfacePoint(
            height, tint, polar, 0 * height, weather=weather and Weather(*(each[:, None] for each in weather))
        )
        return shade(_OnArrays(self.editable_ramps()), self.palette, place).color

    def colors(self, sphere: Form, relief: Relief, points: Floats) -> Floats:
        """Return its linear colour at each vertex or tile."""
        shader = self._shader(sphere, relief, min(relief.steps))
        return evaluate(lambda up: shader(up)[0].color, points)


def terrain_colors(sphere: Form, relief: Relief, points: Floats) -> Floats:
    """Return the colours of the sphere's palette, whatever its material. Rivers are too thin to show."""
    palette = palette_of(sphere)
    look = TerrainLook(palette=palette, is_tiled=sphere.has_gaps, has_climate=palette.reads_climate)
    return look.colors(sphere, relief, points)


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
    snow: Any  # the share that it covers
    rock: Any  # its colour


@frozen()
class SurfacePoint:
    """This record holds what the surface depends on, as arrays or as sockets."""

    height: Any
    tint: Any
    polar: Any  # |sin latitude|
    slope: Any  # the sine of the slope's angle
    river: Any = None  # the share that a river or a lake covers
    weather: Weather | None = None
    sharpness: Any = None  # a factor that narrows the blur of the coast, for a near eye
    is_tile: bool = False  # It then has the colour of its one biome, with no blend and no mottle.


def shade(using: Arithmetic, palette: Palette, place: SurfacePoint) -> Shade:
    height, tint, polar, river = place.height, place.tint, place.polar, place.river
    if palette.reads_climate:
        rain, temperature = place.weather or Weather(height * 0 + 900, 27 - polar * polar * 48)
        temperature = temperature - np.maximum(height, 0) * (COOLING * TOP_METRES)
        tint = tint * 0 if place.is_tile else tint
        land = _by_climate(using, place, tint, rain, temperature)
    else:
        land = _by_latitude(using, palette, place)
    rock, bareness = using.ramp("Rock by Slope", place.slope)
    is_land = using.smoothstep(height if place.sharpness is None else height * place.sharpness, -0.001, 0.001)
    depth, is_dry = height * -1, is_land
    if river is not None:
        depth, is_dry = np.maximum(depth, is_land * _RIVER_DEPTH), is_land * (1 - river)
    water, _ = using.ramp("Sea by Depth", depth)
    color = using.mix(is_dry, water, using.mix(bareness, land, rock))
    if palette.reads_climate:
        cold = 0.54 - temperature / 50 + tint * 0.1
    else:
        cold = polar * polar * polar * (is_land * 0.1 + 0.86) + height * (is_land * 0.93 + 0.02) + tint * 0.09
    snow, snow_cover = using.ramp("Snow by Cold", cold)
    sea = (1 - is_dry) * (1 - snow_cover)
    return Shade(
        using.mix(snow_cover, color, snow), sea * (palette.sea_roughness - 0.95) + 0.95, sea, snow_cover, rock
    )


def _by_latitude(using: Arithmetic, palette: Palette, place: SurfacePoint) -> Any:
    if palette.is_airless:
        dryness = using.smoothstep(place.tint + 0.35, -0.45, 1.0)
    else:
        belt, _ = using.ramp("Dryness by Latitude", place.polar)
        dryness = using.smoothstep(place.tint + belt, 0.2, 0.85)
    wet, _ = using.ramp("Wet Land by Height", place.height)
    dry, _ = using.ramp("Dry Land by Height", place.height)
    return using.mix(dryness, wet, dry)


def _by_climate(using: Arithmetic, place: SurfacePoint, tint: Any, rain: Any, temperature: Any) -> Any:
    warmth, wet = (temperature + 15) / 45, wetness(rain, temperature) * (1 - tint * 0.55)
    forest, _ = using.ramp("Forest by Warmth", warmth)
    grass, _ = using.ramp("Grass by Warmth", warmth)
    desert, _ = using.ramp("Dry Land by Height", place.height + tint * 0.07)
    to_grass, to_forest = ((0.33, 0.34), (0.75, 0.95)) if place.is_tile else ((0.14, 0.55), (0.5, 1.2))
    open_land = using.mix(using.smoothstep(wet, *to_grass), desert, grass)
    return using.mix(using.smoothstep(wet, *to_forest), open_land, forest)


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
        return smoothstep(value[:, :1], low, high)
