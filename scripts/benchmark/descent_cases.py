"""These cases measure the adaptive sphere, on an Earth-sized world."""

import json
import os
import subprocess
import sys
from functools import cache

import bpy
import numpy as np
from cases import ours
from figures import Results, Target, times
from measuring import Case
from running import HERE, RELEASE, checkout_of
from scipy.ndimage import minimum_filter
from workloads import SCRATCH

import spheres_addon as spheres

_EARTH = {"radius": 6_371_000, "terrain": "CONTINENTS", "relief": 0.002, "fine_relief": 1, "material": "NONE"}
_LANDING, _DESCENT, _ICOSPHERE = "adaptive, from 2 m", "adaptive, a descent", "icosphere, as many faces"


def _viewpoints(altitudes: list[float]) -> list[dict]:
    place = {"name": "", "latitude": 35, "longitude": 20, "heading": 0, "field": 360}
    return [place | {"altitude": each} for each in altitudes]


def _time_for_each_face(results: Results) -> float:
    return times(_LANDING, _ICOSPHERE)(results) * results(_ICOSPHERE).faces / results(_LANDING).faces


@cache
def _landings() -> tuple[dict[str, float], dict[str, float]]:
    """Return the figures of Land Here, and of the release's Fit to Camera on the same path."""
    found = []
    with checkout_of(RELEASE) as release:
        for tree, task in (HERE.parents[1], "land"), (release, "fit"):
            command = [sys.executable, HERE / "landing_shot.py", f"{SCRATCH.name}/path.json", task]
            output = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tree)}, text=True)
            found.append(json.loads(output.splitlines()[-1]))
    print(found, file=sys.stderr)
    return found[0], found[1]


def _over_release(name: str) -> float:
    now, then = _landings()
    return now[name] / then[name]


def _hollows(metres: float) -> float:
    """Return the percent of Terra's land that would hold water, in six windows of 340 × 340 samples."""
    terra = spheres.preset("terra", radius=6_371_000, relief=0.0014, fine_relief=1, landforms="VALLEYS")
    step, counts = np.degrees(metres / terra.radius), np.zeros(2)
    north, east = (np.indices((340, 340)) - 170) * step
    for latitude, longitude in (-21, -71), (-1, 97), (-38, -116), (-47, 167), (34, 112), (22, -157):
        place = latitude + north, longitude + east / np.cos(np.radians(latitude))
        ground = spheres.radius_at(terra, *place, spacing=step) - terra.radius
        water, before = np.where(ground > 0, np.inf, ground), None
        water[[0, -1]], water[:, [0, -1]] = ground[[0, -1]], ground[:, [0, -1]]
        while not np.array_equal(water, before):
            water, before = np.maximum(ground, minimum_filter(water, 3)), water
        counts += (water > ground).sum(), (ground > 0).sum()
    return 100 * counts[0] / counts[1]


def _rocks(radius: float) -> Case:
    def prepare() -> None:
        ours("adaptive", radius=radius, origin="FOCUS", viewpoints=_viewpoints([2]), edge_angle=20).run()

    return Case(lambda: bpy.ops.spheres.add_layer(kind="SCATTER"), prepare)


CASES = {
    "scatter, on 200 km": _rocks(2e5),
    "scatter, on 20,000 km": _rocks(2e7),
    _LANDING: ours("adaptive", origin="FOCUS", viewpoints=_viewpoints([2]), **_EARTH),
    _DESCENT: ours(
        "adaptive", origin="FOCUS", viewpoints=_viewpoints(np.geomspace(2e7, 2, 250).tolist()), **_EARTH
    ),
    _ICOSPHERE: ours("icosphere", resolution=293, **_EARTH),
}
TARGETS = [
    Target(
        "Landing: percent of the land in closed hollows, at 900 m",
        "≤",
        8,
        lambda _: _hollows(900),
    ),
    Target(
        "Landing: the same at 85 m",
        "≤",
        8,
        lambda _: _hollows(85),
    ),
    Target(
        f"Landing: Land Here's time over {RELEASE}'s Fit to Camera",
        "≤",
        1.5,
        lambda _: _over_release("seconds"),
    ),
    Target(
        "Landing: its peak GB",
        "≤",
        2,
        lambda _: _landings()[0]["peak"] / 1e9,
    ),
    Target(
        "Landing: tiles that a second fit simulates",
        "≤",
        0,
        lambda _: _landings()[0]["tiles again"],
    ),
    Target(
        f"Landing: a frame at eye level, time over {RELEASE}'s", "≤", 1.5, lambda _: _over_release("frame")
    ),
    Target(
        "Landing: a scatter's time on 100 times the radius",
        "≤",
        1.5,
        times("scatter, on 20,000 km", "scatter, on 200 km"),
    ),
    Target("Descent: triangles, seen from 2 m", "≤", 2_500_000, lambda results: results(_LANDING).faces),
    Target(
        "Descent: faces for 250 viewpoints, over those for the last",
        "≤",
        1.5,
        lambda results: results(_DESCENT).faces / results(_LANDING).faces,
    ),
    Target("Descent: time over an icosphere's with as many faces", "≤", 8, _time_for_each_face),
    Target(
        "Descent: bytes for each face",
        "≤",
        400,
        lambda results: results(_LANDING).peak / results(_LANDING).faces,
    ),
]
