"""These settings raise the surface, and put clouds and air over it."""

from dataclasses import dataclass
from math import log2
from typing import TYPE_CHECKING

from ...errors import SphereError
from .. import choices
from ..declaration import Affects, color_setting, fraction_setting, path_setting, setting
from .conditions import has_elevation, has_height_map, has_relief, has_terrain
from .group import Counts, SettingsGroup

if TYPE_CHECKING:
    from ..sphere import Sphere


@dataclass(frozen=True, kw_only=True)
class ReliefSettings(SettingsGroup):
    group = "Relief"

    height_map: str = path_setting(
        "Height Map", "A picture that moves the vertices: lat/lon, or in the image layout"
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
        shown=lambda values: values.height_map or has_terrain(values),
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
        shown=lambda values: has_relief(values) and values.terrain != "CONTINENTS",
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
        "Which world, and which clouds",
        least=0,
        most=2**31 - 1,
        soft=(0, 1000),
        shown=lambda values: has_terrain(values) or values.clouds,
        affects_if=has_terrain,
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
        shown=lambda values: values.terrain == "CONTINENTS",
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
    atmosphere: float = fraction_setting(
        0.0,
        "Atmosphere",
        "The height of the air, as a share of the radius",
        affects=Affects.NO_CACHE,
        zero_means="off",
    )
    atmosphere_color: tuple[float, float, float] = color_setting(
        (0.16, 0.38, 1.0), "Air Color", shown=lambda values: values.atmosphere, affects=Affects.NO_CACHE
    )
    night_map: str = path_setting(
        "Night Map", "Lights that show where the scene's sun does not shine", affects=Affects.BAKE
    )

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if has_terrain(sphere) and 2**sphere.terrain_detail > 2**17 * sphere.terrain_scale:
            raise SphereError(
                f"terrain_detail {sphere.terrain_detail} is finer than single precision at terrain_scale "
                f"{sphere.terrain_scale:g}: at most {int(17 + log2(sphere.terrain_scale))}"
            )

    @staticmethod
    def extra_faces(sphere: "Sphere", counts: Counts) -> int:
        layers = [sphere.has_clouds, sphere.atmosphere]
        return sum(2 * sphere.sky_rings() ** 2 for is_wanted in layers if is_wanted)

    @property
    def has_clouds(self) -> bool:
        return bool(self.clouds or self.cloud_map)
