"""These settings raise the surface, and put clouds and air over it."""

from dataclasses import dataclass
from math import log2
from typing import TYPE_CHECKING, Any

from ...errors import SphereError
from .. import choices
from ..declaration import Affects, color_setting, fraction_setting, path_setting, setting
from .conditions import (
    has_elevation,
    has_height_map,
    has_ocean,
    has_relief,
    has_rings,
    has_terrain,
    scatters,
    uses_seed,
)
from .group import Counts, SettingsGroup

if TYPE_CHECKING:
    from ..sphere import Sphere


RING_SEGMENTS = 512


def _air_factor(label: str, tooltip: str) -> Any:
    return setting(
        1.0, label, tooltip, least=0, most=1000, soft=(0, 10), shown=scatters, affects=Affects.NO_CACHE
    )


@dataclass(frozen=True, kw_only=True)
class ReliefSettings(SettingsGroup):
    group = "Relief"

    height_map: str = path_setting(
        "Height Map", "A picture that moves the vertices: lat/lon, or in the image layout", takes_image=True
    )
    height_channel: str = setting(
        "RED",
        "Channel",
        "What in the height map is the height",
        choices=choices.HEIGHT_CHANNELS,
        shown=has_height_map,
    )
    relief: float = setting(
        0.05,
        "Relief",
        "How far one height span moves the surface, in radii",
        soft=(-0.5, 0.5),
        shown=lambda values: has_relief(values) and not values.elevation,
    )
    height_zero: float = setting(
        0.0, "Base Height", "The value in the height map that stays at the radius", shown=has_height_map
    )
    height_span: float = setting(
        1.0,
        "Height Range",
        "The height that Relief stands for. With the real planet's radius, Relief is the exaggeration",
        positive=True,
        shown=has_height_map,
    )
    elevation: str = path_setting(
        "Elevation", "A grid of heights: GeoTIFF, NetCDF, PDS, ISIS, or NPY in metres"
    )
    elevation_field: str = setting("", "Variable", "Which one, if the grid has several", shown=has_elevation)
    exaggeration: float = setting(
        1.0, "Exaggeration", "The factor on the grid's heights", soft=(0, 100), shown=has_elevation
    )
    body_radius: float = setting(
        0.0,
        "Body Radius",
        "In metres. 0 means that of the file's body, or else the Earth's",
        least=0,
        shown=has_elevation,
        zero_means="auto",
    )
    flat_sea: bool = setting(
        False,
        "Flat Sea",
        "Raise what lies below zero to it",
        shown=lambda values: has_relief(values) and not (has_ocean(values) or values.land_mask),
    )

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if len(sources := sphere.sources_of_relief()) > 1:
            raise SphereError(f"a sphere has one source of relief: give {' or '.join(sources)}, not both")


@dataclass(frozen=True, kw_only=True)
class WorldSettings(SettingsGroup):
    group = "World"

    terrain: str = setting("NONE", "Terrain", "Relief from a seed", choices=choices.TERRAINS)
    seed: int = setting(
        0,
        "Seed",
        "Which world, and which clouds and rings",
        least=0,
        most=2**31 - 1,
        soft=(0, 1000),
        shown=lambda values: uses_seed(values) or values.clouds or has_rings(values),
        affects_if=uses_seed,
    )
    terrain_scale: float = setting(
        1.0,
        "Scale",
        "The size of the largest features",
        least=0.001,
        most=100,
        soft=(0.1, 3),
        shown=has_terrain,
        affects_if=has_terrain,
    )
    terrain_detail: int = setting(
        8,
        "Detail",
        "Octaves, each half the size of the one before. Single precision holds 16",
        least=1,
        most=16,
        soft=(1, 12),
        shown=has_terrain,
        affects_if=has_terrain,
    )
    terrain_roughness: float = fraction_setting(
        0.5,
        "Roughness",
        "How much each octave keeps of the one before",
        shown=has_terrain,
        affects_if=has_terrain,
    )
    ocean: float = fraction_setting(
        0.6,
        "Ocean",
        "The share of the area that is level sea",
        shown=has_ocean,
        affects_if=has_terrain,
    )
    clouds: float = fraction_setting(
        0.0,
        "Clouds",
        "The share of the sky under seeded clouds",
        shown=lambda values: not values.cloud_map,
        affects=Affects.NO_CACHE,
        zero_means="off",
    )
    cloud_map: str = path_setting(
        "Cloud Map", "A picture of clouds: its alpha, or else its brightness", affects=Affects.NO_CACHE
    )
    cloud_height: float = fraction_setting(
        0.0,
        "Cloud Height",
        "Above the radius, in radii. 0 means just above the highest ground",
        shown=lambda values: values.clouds or values.cloud_map,
        affects=Affects.NO_CACHE,
        zero_means="auto",
    )
    atmosphere: float = fraction_setting(
        0.0,
        "Atmosphere",
        "The height of the air, as a share of the radius",
        affects=Affects.NO_CACHE,
        zero_means="off",
    )
    air_model: str = setting(
        "GLOW",
        "Air Model",
        "How the air is shown. An inside-out sphere always has Glow",
        choices=choices.AIR_MODELS,
        shown=lambda values: values.atmosphere,
        affects=Affects.NO_CACHE,
    )
    air_density: float = _air_factor("Air Density", "A factor on the Earth's vertical optical depth of gas")
    air_haze: float = _air_factor("Haze", "A factor on the Earth's vertical optical depth of dust")
    atmosphere_color: tuple[float, float, float] = color_setting(
        (0.16, 0.38, 1.0), "Air Color", shown=lambda values: values.atmosphere, affects=Affects.NO_CACHE
    )
    night_map: str = path_setting(
        "Night Map", "Lights that show where the scene's sun does not shine", affects=Affects.BAKE
    )
    night_strength: float = setting(
        1.0,
        "Night Strength",
        "A factor on the night map",
        least=0,
        soft=(0, 5),
        shown=lambda values: values.night_map,
        affects=Affects.NO_CACHE,
    )
    night_black: float = setting(
        0.0,
        "Night Black",
        "The linear level in the night map that counts as dark. About 0.04 hides moonlit deserts",
        least=0,
        most=0.99,
        soft=(0, 0.2),
        shown=lambda values: values.night_map,
        affects=Affects.BAKE,
    )
    ring_span: tuple[float, float] = setting(
        (0.0, 0.0),
        "Rings",
        "Their edges, in radii. An inner edge of 0 is halfway out from the ground, and 0, 0 is off",
        least=0,
        most=1000,
        soft=(0, 4),
        components=("Inner", "Outer"),
        affects=Affects.NO_CACHE,
        zero_means="off",
    )
    ring_map: str = path_setting(
        "Ring Map",
        "A strip from the inner to the outer edge, whose alpha is their opacity. Without one they are seeded",
        shown=has_rings,
        affects=Affects.NO_CACHE,
    )

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if has_terrain(sphere) and 2**sphere.terrain_detail > 2**17 * sphere.terrain_scale:
            raise SphereError(
                f"terrain_detail {sphere.terrain_detail} is finer than single precision at terrain_scale "
                f"{sphere.terrain_scale:g}: at most {int(17 + log2(sphere.terrain_scale))}"
            )
        inner, outer = sphere.ring_span
        if has_rings(sphere) and inner >= outer:
            raise SphereError(f"ring_span must go from an inner edge to an outer, not {sphere.ring_span}")
        if 0 < inner <= 1:
            raise SphereError(f"the rings touch the ground: ring_span must start above 1, not at {inner:g}")

    @staticmethod
    def extra_faces(sphere: "Sphere", counts: Counts) -> int:
        layers = [sphere.has_clouds, sphere.atmosphere]
        return sum(2 * sphere.sky_rings() ** 2 for is_wanted in layers if is_wanted) + (
            RING_SEGMENTS if has_rings(sphere) else 0
        )

    @property
    def has_clouds(self) -> bool:
        return bool(self.clouds or self.cloud_map)
