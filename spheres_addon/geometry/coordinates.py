"""Latitude and longitude in degrees: Z is north, longitude 0 is +X and 90° east is +Y."""

import numpy as np

from .arrays import Array, blocks

# A vertex this many radii from the seam or from a pole counts as on it.
NEAR = 1e-5


def cos_sin(degrees: Array) -> tuple[Array, Array]:
    """Exact at the right angles, so that points on an axis or on the seam are really there."""
    radians = np.radians(degrees)
    half_turn = np.abs(degrees) % 180
    return np.where(half_turn == 90, 0.0, np.cos(radians)), np.where(half_turn == 0, 0.0, np.sin(radians))


def map_points(positions: Array) -> Array:
    """Float32 places on the lat/lon map about longitude 0. At a pole u is NaN."""
    result = np.empty((len(positions), 2), np.float32)
    for block in blocks(len(positions)):
        x, y, z = (positions[block, axis] for axis in range(3))
        from_axis = np.sqrt(x * x + y * y)
        with np.errstate(divide="ignore", invalid="ignore"):  # arctan is twice as quick as arctan2
            u = np.arctan(y / x) * (0.5 / np.pi) + (0.5 + np.copysign(0.5, y) * np.signbit(x))
            v = np.arctan(z / from_axis) * (1 / np.pi) + 0.5
        poles = from_axis <= NEAR * np.abs(z)
        u[poles], v[poles] = np.nan, z[poles] > 0
        result[block, 0], result[block, 1] = u, v
    return result


def signed_scale(axis_scale: Array, inside: bool) -> Array:
    """Mirroring Y turns the faces inward, and leaves the picture unmirrored from the centre."""
    return axis_scale * (1, -1 if inside else 1, 1)


def directions(latitude: Array, longitude: Array) -> Array:
    (across, up), (x, y) = cos_sin(latitude), cos_sin(longitude)
    return np.stack(np.broadcast_arrays(across * x, across * y, up), axis=-1)


def lat_lon(points: Array) -> tuple[Array, Array]:
    x, y, z = np.moveaxis(points, -1, 0) + 0.0  # a −0 would turn a pole's longitude to 180
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))
