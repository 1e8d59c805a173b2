"""Latitude and longitude are in degrees: Z is north, longitude 0 is +X and 90° east is +Y."""

import numpy as np

from ..mesh.arrays import Floats, blocks
from ..parallel import in_shares

# A vertex this many radii from the seam or from a pole counts as on it.
NEAR = 1e-5

Range = tuple[float, float]  # of latitudes or longitudes


def cos_sin(degrees: Floats) -> tuple[Floats, Floats]:
    """Return the cosine and sine, exact at right angles so that points lie on the axes and the seam."""
    radians = np.radians(degrees)
    half_turn = np.abs(degrees) % 180
    return np.where(half_turn == 90, 0.0, np.cos(radians)), np.where(half_turn == 0, 0.0, np.sin(radians))


def map_points(positions: Floats) -> Floats:
    """Return float32 UVs on the lat/lon map about longitude 0. At a pole u is NaN."""
    result = np.empty((len(positions), 2), np.float32)

    def fill(share: slice) -> None:
        for block in blocks(share):
            x, y, z = (positions[block, axis] for axis in range(3))
            from_axis = np.sqrt(x * x + y * y)
            with np.errstate(divide="ignore", invalid="ignore"):  # arctan is twice as quick as arctan2
                u = np.arctan(y / x) * (0.5 / np.pi) + (0.5 + np.copysign(0.5, y) * np.signbit(x))
                v = np.arctan(z / from_axis) * (1 / np.pi) + 0.5
            poles = from_axis <= NEAR * np.abs(z)
            u[poles], v[poles] = np.nan, z[poles] > 0
            result[block, 0], result[block, 1] = u, v

    in_shares(len(positions), fill)
    return result


def signed_scale(axis_scale: Floats, inside: bool) -> Floats:
    """Return the scale, with Y mirrored for an inside view.

    Mirroring turns the faces inward, and leaves the image unmirrored as seen from the centre.
    """
    return axis_scale * (1, -1 if inside else 1, 1)


def directions(latitude: Floats, longitude: Floats) -> Floats:
    across, up = cos_sin(latitude)
    x, y = cos_sin(longitude)
    return np.stack(np.broadcast_arrays(across * x, across * y, up), axis=-1)


def lat_lon(points: Floats) -> tuple[Floats, Floats]:
    x, y, z = np.moveaxis(points, -1, 0) + 0.0  # a −0 would turn a pole's longitude to 180
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def east_and_north(up: Floats) -> tuple[Floats, Floats]:
    """Return the unit east and north vectors at unit vectors, (n, 3). A pole counts as on the plane y = 0."""
    x, y, z = up.T
    across = np.sqrt(x * x + y * y)
    on_axis = across == 0
    cos, sin = (x + np.copysign(on_axis, x)) / (across + on_axis), y / (across + on_axis)
    return np.stack([-sin, cos, np.zeros_like(x)]).T, np.stack([-z * cos, -z * sin, across]).T
