"""These shapes lie on a grid of meridians and parallels."""

import numpy as np

from ..mesh.arrays import Array, Floats, empty_points
from ..mesh.grids import quad_grid
from ..mesh.surface import Surface, hinted
from ..projection.coordinates import Range, cos_sin


def uv_sphere(
    segments: int, rings: int, latitudes: Range = (-90, 90), longitudes: Range = (-180, 180)
) -> Surface:
    """Return a UV sphere.

    Its vertices are the rings from south to north, each running east, and then the poles. Quads come before
    the fans.
    """
    wrap = longitudes[1] - longitudes[0] > 360 - 1e-9
    meridians = np.linspace(*longitudes, segments + 1)[: -1 if wrap else None]
    parallels = np.linspace(*latitudes, rings + 1)
    poles = [latitude / 90 for latitude in latitudes if abs(latitude) == 90]
    parallels = parallels[np.abs(parallels) < 90]
    shape = len(parallels), len(meridians)
    count = shape[0] * shape[1]

    across, up = cos_sin(parallels)
    x, y = cos_sin(meridians)
    positions = empty_points(count + len(poles))
    for axis, by_ring, by_meridian in (0, across, x), (1, across, y), (2, up, np.ones_like(x)):
        np.multiply(by_ring[:, None], by_meridian, out=positions[:count, axis].reshape(shape))

    def map_points() -> Floats:
        result = np.empty((count + len(poles), 2), np.float32)
        np.add(  # as complex numbers, u and v are written in one pass
            ((0.5 + meridians / 360) % 1).astype(np.complex64),
            (1j * (0.5 + parallels / 180)).astype(np.complex64)[:, None],
            out=result[:count].view(np.complex64).reshape(shape),
        )
        result[count:, 0], result[count:, 1] = np.nan, np.greater(poles, 0)
        return result

    surface = quad_grid(positions, shape[0] - 1, segments, wrap=wrap, fans=len(poles))
    for index, z in enumerate(poles):
        positions[count + index] = 0, 0, z
        _fill_fan(surface, shape, segments, len(poles) - index, north=z > 0)
    return hinted(surface, map_points=map_points, columns=segments)


def _fill_fan(surface: Surface, shape: tuple[int, int], segments: int, from_end: int, *, north: bool) -> None:
    rings, width = shape
    ring = rings - 1 if north else 0
    pole = np.full(segments, len(surface.positions) - from_end)
    first_spoke = len(surface.edges) - from_end * width
    spokes = surface.edges[first_spoke : first_spoke + width]
    spokes[:, 0], spokes[:, 1] = ring * width + np.arange(width), pole[0]

    west = np.arange(segments)
    start, end = (west, (west + 1) % width) if north else ((west + 1) % width, west)
    corners = slice(len(surface.corner_verts) - 3 * segments * from_end, None)
    for target, columns in (
        (surface.corner_verts, [ring * width + start, ring * width + end, pole]),
        (surface.corner_edges, [ring * segments + west, first_spoke + end, first_spoke + start]),
    ):
        target[corners][: 3 * segments] = np.stack(columns, axis=1).ravel()


def polar_solid(segments: int, rings: int, sides: int) -> Surface:
    """Return the UV sphere's grid on a bipyramid with a corner at longitude −180°.

    `segments` is a multiple of `sides` and `rings` is even, so that the ridges are edges.
    """
    surface = uv_sphere(segments, rings)
    per_side = segments // sides
    from_middle = (np.arange(segments) % per_side / per_side - 0.5) * 2 * np.pi / sides
    across, up = cos_sin(np.linspace(-90, 90, rings + 1)[1:-1, None])
    reach: Array = np.abs(up) + across * (np.cos(from_middle) / np.cos(np.pi / sides))
    surface.positions[:-2] /= reach.reshape(-1, 1)
    return hinted(surface, faceted=True)
