"""The TERRAIN material: its colour ramps, and the one formula that nodes and NumPy both follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..fields.noise import ramp
from ..mesh.arrays import Floats
from ..projection.pixels import decoded

Stops = tuple[tuple[float, ...], ...]  # each a place in 0..1, linear red, green and blue, and alpha


def stops(text: str) -> Stops:
    """From places and sRGB colours in hexadecimal, which may end in an alpha."""
    words = text.split()
    codes = np.array([list(bytes.fromhex(word.ljust(8, "f"))) for word in words[1::2]], np.uint8)
    rows = decoded(codes, is_srgb=True).tolist()
    return tuple((float(place), *row) for place, row in zip(words[::2], rows, strict=True))


@dataclass(frozen=True)
class Palette:
    ramps: Mapping[str, Stops]  # by the label of each one's node
    sea_roughness: float
    glow: float = 0.0  # of the sea


def _palette(sea: str, wet: str, dry: str, rock: str, snow: str, *others: float) -> Palette:
    labels = "Sea by Depth", "Wet Land by Height", "Dry Land by Height", "Rock by Slope", "Snow by Cold"
    ramps = dict(zip(labels, map(stops, (sea, wet, dry, rock, snow)), strict=True))
    belts = stops("0 404040 0.2 858585 0.42 e0e0e0 0.62 a8a8a8 0.8 909090 0.92 d0d0d0")
    return Palette(ramps | {"Dryness by Latitude": belts}, *others)


PALETTES_BY_NAME = {
    "EARTH": _palette(
        "0 2f8c96 0.025 1a6484 0.08 104070 0.3 0b2a58 1 071a40",
        "0 b8ab80 0.007 a8a070 0.014 3f6228 0.08 2a4a1e 0.25 34481f 0.45 57553a 0.7 6c6256",
        "0 c8b88e 0.015 a09a5c 0.07 bfa06a 0.14 c49a62 0.3 96724a 0.6 75604e",
        "0.15 6a5c4c00 0.5 5e544ad0",
        "0.72 dde6ee00 0.8 e2eaf2d8 0.9 f4f7fa",
        0.38,
    ),
    "DESERT": _palette(
        "0 c9a378 0.03 9a6844 0.15 74503a 0.5 5a4034 1 463630",
        "0 c9a378 0.03 b47444 0.15 9e5a34 0.4 7a4630 0.8 b08462",
        "0 d8b890 0.04 d6a466 0.15 c88848 0.4 a8643a 0.8 c8a078",
        "0.15 6a403000 0.55 58382ad0",
        "0.92 f0e2d400 1 f4eee6e0",
        0.95,
    ),
    "ICE": _palette(
        "0 d4e8f0 0.04 a2cce0 0.12 6aa6c8 0.4 3a74a4 0.7 24507e 1 183a62",
        "0 e2eef4 0.05 bcd2e0 0.2 a4bed2 0.5 d4e2ec",
        "0 eef4f8 0.1 e6ecf0 0.5 f4f6f8",
        "0.15 5a6c8000 0.55 44505ee0",
        "0.55 f0f6fa00 0.95 f6fafcf0",
        0.4,
    ),
    "MOON": _palette(
        "0 605e5c 1 4c4b4b",
        "0 525152 1 666464",
        "0 aaa6a0 1 c8c4be",
        "0.1 b4b0aa00 0.9 b4b0aa50",
        "0 ffffff00 1 ffffff00",
        1.0,
    ),
    "LAVA": _palette(
        "0 ffd250 0.012 ff8a14 0.04 e03c06 0.09 8a1604 0.2 3a0c06 0.45 1c0c0a 0.8 6c1204 1 e85008",
        "0 8a2408 0.012 3a1c16 0.05 242020 0.3 302b2a 0.8 4a4440",
        "0 8a2408 0.012 442218 0.06 3c322e 0.3 4e423a 0.8 6a5e54",
        "0.15 1c181800 0.55 1a1616c0",
        "0 ffffff00 1 ffffff00",
        0.7,
        1.4,
    ),
}


class Arithmetic(Protocol):
    """On sockets or on arrays, which have + − × of their own."""

    def ramp(self, label: str, place: Any) -> tuple[Any, Any]:
        """The colour and the alpha."""

    def mix(self, share: Any, start: Any, end: Any) -> Any: ...

    def step(self, value: Any, low: float, high: float) -> Any: ...


class Shade(NamedTuple):
    color: Any
    roughness: Any
    sea: Any  # 1 on open sea


def shade(using: Arithmetic, palette: Palette, ground: Sequence[Any], slope: Any) -> Shade:
    """`ground` is the height, the tint and |sin latitude|. `slope` is the sine of the slope's angle."""
    height, tint, polar = ground
    is_airless = palette.sea_roughness == 1
    belt = 0.35 if is_airless else using.ramp("Dryness by Latitude", polar)[0]
    dryness = using.step(tint + belt, -0.45, 1.0) if is_airless else using.step(tint + belt, 0.2, 0.85)
    land = using.mix(
        dryness, using.ramp("Wet Land by Height", height)[0], using.ramp("Dry Land by Height", height)[0]
    )
    rock, bare = using.ramp("Rock by Slope", slope)
    is_land = using.step(height, -0.001, 0.001)
    color = using.mix(is_land, using.ramp("Sea by Depth", height * -1)[0], using.mix(bare, land, rock))
    cold = polar * polar * polar * (is_land * 0.1 + 0.86) + height * (is_land * 0.93 + 0.02) + tint * 0.09
    snow, cover = using.ramp("Snow by Cold", cold)
    sea = (1 - is_land) * (1 - cover)
    return Shade(using.mix(cover, color, snow), sea * (palette.sea_roughness - 0.95) + 0.95, sea)


class OnArrays:
    """Every value is a column, (n, 1), and a colour (n, 3)."""

    def __init__(self, palette: Palette) -> None:
        places = np.linspace(0, 1, 1025)
        self._tables = {}
        for label, rows in palette.ramps.items():
            at, *channels = np.array(rows).T
            self._tables[label] = np.array([np.interp(places, at, each) for each in channels], np.float32)

    def ramp(self, label: str, place: Floats) -> tuple[Floats, Floats]:
        found = self._tables[label].take((place[:, 0] * 1024 + 0.5).astype(int), axis=1, mode="clip").T
        return found[:, :3], found[:, 3:]

    def mix(self, share: Floats, start: Floats, end: Floats) -> Floats:
        return start + (end - start) * share

    def step(self, value: Floats, low: float, high: float) -> Floats:
        return ramp(value[:, :1], low, high)
