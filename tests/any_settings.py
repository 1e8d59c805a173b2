"""Seeded mixtures of all declared settings, so that a new setting joins the tests by being declared."""

import json
import random
from contextlib import suppress
from itertools import islice
from pathlib import Path

import bpy
import numpy as np
from pictures import directions_in, saved_in

from spheres_addon import SphereError
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

_CHANCE = 0.2  # that a setting leaves its default
_MOST_DRAWS = 200  # for each type
_DENSITY_STEPS = {"chunks": 1}  # above the least, and else 3, so that every mesh is small
# Where the slider's range would be slow, or would nearly always be refused.
_NARROWER = {
    "bake": (8, 48),
    "tolerance": (0.05, 0.1),
    "graticule": (30, 90),
    "skew": (0, 2),
    "gap": (0, 0.3),
    "ring_span": (2.5, 4),
    "body_radius": (1e6, 1e7),
    "edge_angle": (20, 20),
    "altitude": (0.1, 2),
    "label_size": (0.02, 0.1),
    "classes": (2, 9),
}
_NAMES_IN_FILES = {
    "data_field": ["size"],
    "elevation_field": ["height"],
    "data_at": ["time=1"],
    "region_key": ["code"],
    "time": ["3"],
    "colors": ["#000 #f80"],
    "pattern_colors": ["#000 #f80"],
    "breaks": ["1 4"],
    "encoding": ["cp1250"],
    "no_data": ["none"],
}
_NAMES_IN_FILES |= {
    f"{name}_field": ["size"]
    for name in ("marker_size", "marker_color", "line_width", "line_color", "region", "label", "data_time")
}


def _feature(geometry):
    return {"type": "Feature", "geometry": geometry, "properties": {"size": 2, "code": "A"}}


class Files:
    """Small input files, written into a folder when they are first asked for."""

    def __init__(self, folder):
        self._folder, self._pictures = folder, {}
        (folder / "places.csv").write_text("lat,lon,size\n10,20,3\n-50,170,8\n0,-90,5\n60,-30,1\n")
        route = {"type": "LineString", "coordinates": [[0, 0], [30, 20], [-170, -40]]}
        (folder / "route.geojson").write_text(json.dumps(_feature(route)))
        region = {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 0]]]}
        (folder / "region.geojson").write_text(json.dumps(_feature(region)))
        (folder / "sizes.csv").write_text("code,size\nA,4\n")
        (folder / "winds.csv").write_text("lat,lon,u,v\n10,20,3,4\n")
        heights = directions_in("EQUIRECT", 4)
        np.save(folder / "metres.npy", 4000 * heights[..., 1])
        np.save(folder / "bands.npy", np.tile(np.moveaxis(heights, -1, 0), (4, 1, 1)))

    def choose(self, name, values, chance):
        """Return a file that suits the setting. Any setting that is not listed here gets a picture."""
        others = {
            "elevation": ["metres.npy"],
            "data": ["places.csv", "bands.npy"],
            "markers": ["places.csv"],
            "lines": ["route.geojson"],
            "regions": ["region.geojson"],
            "region_table": ["sizes.csv"],
            "arrows": ["winds.csv"],
        }
        if name == "font":
            return str(Path(bpy.utils.system_resource("DATAFILES", path="fonts"), "DejaVuSansMono.woff2"))
        if name in others:
            return str(self._folder / chance.choice(others[name]))
        layout = values.get("image_layout", "UV")
        if name == "land_mask":
            layout = "EQUIRECT"
        elif layout == "UV":
            layout = "CUBE_STRIP" if values.get("material") == "CUBEMAP" else "EQUIRECT"
        return self._picture(layout, "normals" if name == "normal_map" else chance.choice(["a", "b"]))

    def _picture(self, layout, kind):
        if (layout, kind) not in self._pictures:
            up = directions_in(layout, 4)
            colors = {
                "a": up,
                "b": np.concatenate([-up, up[..., :1]], axis=-1),
                "normals": up * 0.1 + (0, 0, 0.9),
            }
            path = saved_in(layout, self._folder, colors[kind] / 2 + 0.5, f"{layout.lower()}_{kind}")
            self._pictures[layout, kind] = path
        return self._pictures[layout, kind]


def _number(name, setting, default, chance):
    """Return a value within the slider's range, with few digits, so that single precision keeps them."""
    low, high = _NARROWER.get(name) or setting.soft or (default - 1, default + 1)
    if isinstance(default, int):
        return chance.randint(int(low), int(high))
    # Most draws lie near the default, since the far ends of several sliders at once are mostly refused.
    start = min(max(default, low), high)
    return float(f"{start + (chance.uniform(low, high) - start) * chance.random() ** 2:.3g}")


def _value(name, setting, chance):
    if setting.record:
        fields = setting.record.settings()
        return [{key: _value(key, each, chance) for key, each in fields.items()} for _ in range(2)]
    if setting.choices:
        return chance.choice([choice.key for choice in setting.choices if choice.key != setting.default])
    if isinstance(setting.default, bool):
        return not setting.default
    if isinstance(setting.default, str):
        return chance.choice(_NAMES_IN_FILES.get(name, ["a name"]))
    if isinstance(setting.default, tuple):
        return tuple(_number(name, setting, each, chance) for each in setting.default)
    return _number(name, setting, setting.default, chance)


def draw(cls, seed, files):
    """Return values for some of the type's settings. They may not suit each other.

    Each setting has random numbers of its own, so declaring a new one changes no other's values.
    """
    values = {}
    for name, setting in sorted(cls.settings().items(), key=lambda item: item[1].is_path):
        chance = random.Random(f"{cls.type_name} {seed} {name}")
        if name in cls.density:
            values[name] = setting.least + chance.randint(0, _DENSITY_STEPS.get(name, 3))
        elif chance.random() > _CHANCE and name != "edge_angle":  # Its default is slow.
            continue
        elif setting.is_path:  # Files come last, since they must suit the layout.
            values[name] = files.choose(name, values, chance)
        else:
            values[name] = _value(name, setting, chance)
    return values


def _allowed(cls, seed, files):
    """Yield spheres whose settings are allowed together. Building one may still be refused."""
    for number in range(_MOST_DRAWS):
        with suppress(SphereError):
            yield cls(**draw(cls, (seed, number), files))


def full_mixtures(count, files, can_be_built, seed=1):
    """Return a list of spheres for each type: `count` of them, and then more until every setting is used.

    If too many draws are refused, there are fewer.
    """
    streams = {cls: _allowed(cls, seed, files) for cls in SPHERE_TYPES.values()}
    mixtures = {cls: list(islice(filter(can_be_built, stream), count)) for cls, stream in streams.items()}
    used = {name for spheres in mixtures.values() for sphere in spheres for name in changed(sphere)}
    for cls, stream in streams.items():
        for sphere in stream:
            if changed(sphere).keys() - used and can_be_built(sphere):
                mixtures[cls].append(sphere)
                used |= changed(sphere).keys()
            if cls.settings().keys() <= used:
                break
    return mixtures


def changed(sphere):
    """Return the settings that differ from their defaults."""
    return {
        name: value for name, value in sphere.values().items() if value != sphere.settings()[name].default
    }
