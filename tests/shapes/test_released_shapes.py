"""For given settings, a mesh is the same in every release. The fixture was written by format 1's code."""

import json
import zlib
from pathlib import Path

import pytest
from released import CASES, digest

from spheres_addon.shapes import fitted

FIXTURE = Path(__file__).resolve().parents[1] / "fixtures" / "shapes_v1.jsonl"


@pytest.mark.every_version
def test_every_pinned_mesh_is_as_it_was_released():
    pinned = [json.loads(line) for line in FIXTURE.read_text().splitlines()]
    assert [(name, settings) for name, settings, _ in pinned] == CASES
    for name, settings, expected in pinned:
        assert digest(name, settings) == pytest.approx(expected, abs=3e-7, rel=0), (name, settings)


@pytest.mark.every_version
def test_no_fitted_coefficient_has_changed():
    """A change in a last digit can move the vertices by less than a digest shows."""
    fits = fitted.ROUNDEST_OCTAHEDRON, fitted.ROUNDEST_ICOSAHEDRON, fitted.EQUAL_AREA_CUBE, fitted.EVEN_TILES
    assert (
        zlib.crc32(json.dumps([[sorted(part.items()) for part in each] for each in fits]).encode())
        == 726711236
    )
