"""A palette gives the terrain look its colour ramps."""

from collections.abc import Mapping
from dataclasses import field

from ..form.form import Form
from ..frozen import frozen
from .ramps import Stops, stops


@frozen()
class Palette:
    name: str
    ramps: Mapping[str, Stops] = field(hash=False)  # by the label of each one's node
    sea_roughness: float
    glow: float = 0.0  # the strength of the sea's own light
    is_airless: bool = False  # it has no belts of climate, and small craters as its finest bumps
    is_dry: bool = False  # The wind shapes its ground, and not the rain.
    has_plants: bool = False
    reads_climate: bool = False  # warmth and rain choose its colours


def _ramps(sea: str, wet: str, dry: str, rock: str, snow: str) -> dict[str, Stops]:
    return {
        "Sea by Depth": stops(sea),
        "Wet Land by Height": stops(wet),
        "Dry Land by Height": stops(dry),
        "Rock by Slope": stops(rock),
        "Snow by Cold": stops(snow),
        "Dryness by Latitude": stops("0 404040 0.2 858585 0.42 e0e0e0 0.62 a8a8a8 0.8 909090 0.92 d0d0d0"),
    }


_PALETTES = (
    Palette(
        "EARTH",
        _ramps(
            "0 2f8c96 0.025 1a6484 0.08 104070 0.3 0b2a58 1 071a40",
            "0 b8ab80 0.007 a8a070 0.014 3f6228 0.08 2a4a1e 0.25 34481f 0.45 57553a 0.7 6c6256",
            "0 c8b88e 0.015 a09a5c 0.07 bfa06a 0.14 c49a62 0.3 96724a 0.6 75604e",
            "0.15 6a5c4c00 0.5 5e544ad0",
            "0.72 dde6ee00 0.8 e2eaf2d8 0.9 f4f7fa",
        ),
        sea_roughness=0.38,
        has_plants=True,
    ),
    Palette(
        "DESERT",
        _ramps(
            "0 c9a378 0.03 9a6844 0.15 74503a 0.5 5a4034 1 463630",
            "0 c9a378 0.03 b47444 0.15 9e5a34 0.4 7a4630 0.8 b08462",
            "0 d8b890 0.04 d6a466 0.15 c88848 0.4 a8643a 0.8 c8a078",
            "0.15 6a403000 0.55 58382ad0",
            "0.92 f0e2d400 1 f4eee6e0",
        ),
        sea_roughness=0.95,
        is_dry=True,
    ),
    Palette(
        "ICE",
        _ramps(
            "0 d4e8f0 0.04 a2cce0 0.12 6aa6c8 0.4 3a74a4 0.7 24507e 1 183a62",
            "0 e2eef4 0.05 bcd2e0 0.2 a4bed2 0.5 d4e2ec",
            "0 eef4f8 0.1 e6ecf0 0.5 f4f6f8",
            "0.15 5a6c8000 0.55 44505ee0",
            "0.55 f0f6fa00 0.95 f6fafcf0",
        ),
        sea_roughness=0.4,
    ),
    Palette(
        "MOON",
        _ramps(
            "0 605e5c 1 4c4b4b",
            "0 525152 1 666464",
            "0 aaa6a0 1 c8c4be",
            "0.1 b4b0aa00 0.9 b4b0aa50",
            "0 ffffff00 1 ffffff00",
        ),
        sea_roughness=1.0,
        is_airless=True,
    ),
    Palette(
        "LAVA",
        _ramps(
            "0 ffd250 0.012 ff8a14 0.04 e03c06 0.09 8a1604 0.2 3a0c06 0.45 1c0c0a 0.8 6c1204 1 e85008",
            "0 8a2408 0.012 3a1c16 0.05 242020 0.3 302b2a 0.8 4a4440",
            "0 8a2408 0.012 442218 0.06 3c322e 0.3 4e423a 0.8 6a5e54",
            "0.15 1c181800 0.55 1a1616c0",
            "0 ffffff00 1 ffffff00",
        ),
        sea_roughness=0.7,
        glow=1.4,
    ),
    Palette(
        "CLIMATE",
        {
            "Sea by Depth": stops("0 246c7c 0.008 185272 0.04 123e68 0.2 0c2a56 0.7 06163a"),
            "Forest by Warmth": stops(
                "0.1 6e6a58 0.22 565434 0.33 28371c 0.55 2e451a 0.75 2a4618 0.92 1d3a12"
            ),
            "Grass by Warmth": stops("0.1 7c7464 0.3 6c6844 0.55 7a7444 0.75 7d7240 0.92 6e6a32"),
            "Dry Land by Height": stops("0 dcc294 0.06 d2b07c 0.13 c09462 0.25 a8865e 0.5 8c7658"),
            "Rock by Slope": stops("0.12 6a5c4c00 0.45 5e544ab0"),
            "Snow by Cold": stops("0.785 dde6ee00 0.805 dce5eee0 0.9 f4f7fa"),
        },
        sea_roughness=0.38,
        has_plants=True,
        reads_climate=True,
    ),
)


def palette_of(sphere: Form) -> Palette:
    name = sphere.palette
    if name == "AUTO":
        name = "MOON" if sphere.traits.is_barren else "EARTH"
    return next(each for each in _PALETTES if each.name == name)
