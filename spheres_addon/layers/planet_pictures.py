"""A folder of the usual pictures of a planet becomes its settings. Their names say what each is."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import SphereError, listed
from ..fields.air.medium import EARTH
from ..files.image_files import IMAGE_FORMATS
from ..files.image_reading import checked_header, read_image
from ..mesh.arrays import Floats
from ..projection.pixels import decoded, grey, resized
from . import Air, Clouds, HeightMap, NightLights

# The first pattern that a name matches gives its role. One without a role is not of the planet's surface.
_ROLES = (
    ("", r"^\.|(?<![a-z])(sky|stars?|starmap|starfield|milky|preview|thumb)|maptrans"),
    ("night", r"night|(?<!day)(?<!sun)light|black.?marble|cities|emissi|dnb"),
    ("water", r"^(?!.*cloud).*mask"),
    ("day", r"no.?cloud|cloud.?(less|free)|^world\.(topo|\d)|land.ocean.ice|land.shallow"),
    ("cloud", r"cloud"),
    ("normal", r"normal|(?<![a-z])nrm"),
    ("water", r"water|spec|ocean|(?<![a-z])sea(?![a-z])|rough"),
    ("height", r"height|elev|bump|topo|(?<![a-z])l?dem(?![a-z])|disp|relief"),
    ("", r"bath"),
    ("day", r"day|colou?r|albedo|diffuse|marble"),
)
_EARTH_RELIEF = 8848 / 6_371_000
_CLOUD_HEIGHT = 7 / 6371
_SAMPLE = 128, 256


def pictures_in(folder: Path, day: str = "") -> dict[str, Path]:
    """Return the picture for each role that the folder has. `day` names one of several day pictures."""
    if not folder.is_dir():
        raise SphereError(f"directory {str(folder)!r} is not a folder")
    files = sorted(
        each for each in folder.iterdir() if each.suffix.lower() in IMAGE_FORMATS and each.is_file()
    )
    found = defaultdict(list)
    for file in files:
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", file.stem).lower()
        found[next((role for role, pattern in _ROLES if re.search(pattern, name)), "unknown")].append(file)
    found.pop("", None)
    unknown = found.pop("unknown", [])
    days = found["day"] = found["day"] or unknown
    if chosen := [each for each in days if each.name == day]:
        days = found["day"] = chosen
    if len(days) > 1:
        raise SphereError(f"{_names(days)} could each be the day picture: choose one as the filename")
    if not days:
        raise SphereError(
            f"{str(folder)!r} has no day picture{f', only {_names(files)}' if files else ''}: "
            'put "day" in the name of the one that is'
        )
    return {role: _widest(role, each) for role, each in found.items()}


def _names(files: list[Path]) -> str:
    return listed([repr(each.name) for each in files])


def _widest(role: str, files: list[Path]) -> Path:
    if len(files) == 1:
        return files[0]
    return max(files, key=lambda file: checked_header(f"the {role} picture", file).size[0])


def _sample(role: str, file: Path, *, is_averaged: bool = True) -> Floats:
    """Return a small copy of the picture, in linear RGB."""
    pixels = read_image(f"the {role} picture", file).pixels
    pixels = pixels[:: max(len(pixels) // 512, 1), :: max(pixels.shape[1] // 1024, 1)]
    values = decoded(pixels[..., :3] if pixels.shape[2] > 2 else pixels[..., [0, 0, 0]], is_srgb=True)
    return resized(values, *_SAMPLE) if is_averaged else values


def planet_settings(pictures: dict[str, Path]) -> dict[str, Any]:
    """Return a planet with the Earth's air, and with its clouds and mountains at their real heights."""
    paths = {role: str(file) for role, file in pictures.items()}
    settings: dict[str, Any] = {"texture": paths["day"]}
    layers: list[Any] = []
    if "height" in paths:
        layers.append(HeightMap(file=paths["height"], relief=_EARTH_RELIEF, zero=0.0))
        settings["bump_map"] = "" if "normal" in paths else paths["height"]
    if "normal" in paths:
        settings["normal_map"] = paths["normal"]
    if "water" in paths:
        settings["specular_map" if _is_white_on_water(pictures) else "roughness_map"] = paths["water"]
        settings["roughness_range"] = 0.35, 1.0
    if "cloud" in paths:
        layers.append(Clouds(file=paths["cloud"], height=_CLOUD_HEIGHT))
    if "night" in paths:
        layers.append(NightLights(file=paths["night"], warmth=1.0, **_night_levels(pictures["night"])))
    return settings | {"layers": [*layers, Air(height=EARTH.depth)]}


def _is_white_on_water(pictures: dict[str, Path]) -> bool:
    """Return whether the mask is white where the day picture is bluer."""
    day, mask = _sample("day", pictures["day"]), grey(_sample("water", pictures["water"]))
    blueness = day[..., 2] / (day.sum(axis=2) + 1e-4)
    return float(np.mean((mask - mask.mean()) * blueness)) >= 0


def _night_levels(file: Path) -> dict[str, Any]:
    """Return a black level above the moonlit ground, and a strength that makes up for it.

    Cities cover little of the map, so whatever is as widespread as deserts or ice is not a city.
    """
    red = _sample("night", file, is_averaged=False)[..., 0]
    black = min(float(np.quantile(red, 0.975)) * 1.25, 0.5)
    brightest = (float(np.quantile(red, 0.9997)) - black) / (1 - black)
    return {"black": round(black, 3), "strength": round(float(np.clip(1 / max(brightest, 1e-3), 1, 5)), 1)}
