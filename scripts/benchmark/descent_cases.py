"""These cases measure the adaptive sphere, on an Earth-sized world."""

import numpy as np
from cases import ours
from figures import Results, Target, times

_EARTH = {"radius": 6_371_000, "terrain": "CONTINENTS", "relief": 0.002, "fine_relief": 1, "material": "NONE"}
_LANDING, _DESCENT, _ICOSPHERE = "adaptive, from 2 m", "adaptive, a descent", "icosphere, as many faces"


def _viewpoints(altitudes: list[float]) -> list[dict]:
    place = {"name": "", "latitude": 35, "longitude": 20, "heading": 0, "field": 360}
    return [place | {"altitude": each} for each in altitudes]


def _time_for_each_face(results: Results) -> float:
    return times(_LANDING, _ICOSPHERE)(results) * results(_ICOSPHERE).faces / results(_LANDING).faces


CASES = {
    _LANDING: ours("adaptive", origin="FOCUS", viewpoints=_viewpoints([2]), **_EARTH),
    _DESCENT: ours(
        "adaptive", origin="FOCUS", viewpoints=_viewpoints(np.geomspace(2e7, 2, 250).tolist()), **_EARTH
    ),
    _ICOSPHERE: ours("icosphere", resolution=293, **_EARTH),
}
TARGETS = [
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
