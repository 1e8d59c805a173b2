"""RFC 7946 asks that a shape be cut at the date line, but many files step straight from 179 to −179."""

import numpy as np

from ...mesh.arrays import Bools, Floats

NEAR = 1e-3  # degrees
_JUMP = 350  # degrees of longitude: an edge this long is taken to cross the date line


def spans_map(eastward: Floats, northward: Floats) -> Bools:
    """Return which edges run along a parallel from one side of the map to the other."""
    return (np.abs(northward) < NEAR) & (np.abs(np.abs(eastward) - 360) < 2 * NEAR)


def jumps(eastward: Floats, is_whole_parallel: Bools) -> Floats:
    """Return the whole turns by which each edge's longitude jumps at the date line."""
    return np.where((np.abs(eastward) > _JUMP) & ~is_whole_parallel, np.round(eastward / 360), 0)


def ring_jumps(ring: Floats, *, is_stated: bool) -> Floats:
    """Return what `jumps` does for a ring of longitudes and latitudes, where shorter edges may cross too.

    An edge of over 180° is taken the short way if the file states that the ring crosses, if that makes a
    small cell of it, or if that closes it round a pole. A box that is drawn on a map keeps its long sides.
    """
    eastward, northward = np.diff(ring, axis=0).T
    # An edge from one side of the map to the other is a whole parallel if the ring goes on along that side.
    is_meridian = (np.abs(eastward) < NEAR) & (np.abs(northward) > NEAR)
    is_whole_parallel = spans_map(eastward, northward) & np.roll(is_meridian, 1) & np.roll(is_meridian, -1)
    sure = jumps(eastward, is_whole_parallel)
    is_long = (np.abs(eastward) > 180 + NEAR) & ~spans_map(eastward, northward)
    turns = np.where(is_long, np.round(eastward / 360), sure)
    if is_stated or np.array_equal(turns, sure):
        return turns
    short = eastward - 360 * turns
    if turns.sum():
        is_cap = (np.abs(ring[:, 1]) > 45).all() and ((short >= 0).all() or (short <= 0).all())
        return turns if is_cap and np.abs(short).max() < 150 else sure
    is_box = (np.abs(northward[is_long]) < NEAR).all() and not sure.any()
    return turns if np.ptp(np.cumsum(short)) < 90 and not is_box else sure
