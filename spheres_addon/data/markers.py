"""Markers are balls that lie half in the ground."""

import numpy as np

from ..files.vector.features import Markers
from ..mesh.arrays import Floats
from ..mesh.surface import Surface, empty_surface
from ..mesh.topology import repeated
from ..projection.coordinates import directions
from ..shapes import solids
from ..shapes.geodesic import geodesic_sphere
from ..shapes.warps import triangle_warp
from .ground import Ground, above_base, check_faces, for_dials
from .rows import RowValues, with_row_values


def markers_on(
    ground: Ground, markers: Markers, size: float, shares: Floats, values: RowValues, *, is_sized: bool
) -> Surface:
    """Return balls that are each their share of `size` radii across."""
    sphere, solid = ground.sphere, solids.icosahedron("POLES")
    level = 2 if is_sized else 1  # Sized ones are larger.
    ball = geodesic_sphere(solid, level, 0, triangle_warp(solid, "ROUNDEST", level, 0))
    check_faces(sphere, "markers", ball.face_count * len(markers.places))
    up = directions(*markers.places.T)
    if not len(shown := np.flatnonzero(ground.exists(up) & (shares > 0))):
        return empty_surface()
    centres = ground.placed(up[shown], ground.radii(up[shown])).astype(np.float32)
    offsets = (ball.positions * (sphere.radius * size / 2)).astype(np.float32)
    factors = shares[shown, None, None].astype(np.float32)
    balls = repeated(ball, (centres[:, None] + offsets * factors).reshape(-1, 3))
    balls = with_row_values(balls, values, np.repeat(shown, len(offsets)))
    return above_base(for_dials(balls, ground, up[shown], centres), ground)
