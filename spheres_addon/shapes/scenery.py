"""These rocks and plants are scattered. Each is about 1 high or wide, and stands on the origin."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import Floats, normalised
from . import solids
from .geodesic import geodesic_sphere
from .warps import triangle_warp

BARK = 1.0  # This tone stands for wood. The others run from 0 for the darkest leaf or stone to 0.9.
VARIANTS = 4  # of each shape


class Item(NamedTuple):
    triangles: Floats  # (faces, 3, 3)
    tones: Floats  # (faces,)


def _uniform(seed: int, *shape: int) -> Floats:
    """Return numbers from −1 to 1. NumPy keeps the raw bits of a seed the same in every release."""
    return (np.random.PCG64(seed).random_raw(shape) >> np.uint64(11)) * 2.0**-52 - 1


def _joined(*items: Item) -> Item:
    return Item(*map(np.concatenate, zip(*items, strict=True)))


def _rock(variant: int) -> Item:
    """Break a ball along random planes, and sink it a little into the ground."""
    solid = solids.icosahedron("POLES")
    ball = geodesic_sphere(solid, 3, 0, triangle_warp(solid, "LINEAR", 3, 0))
    planes = normalised(_uniform(variant, 22, 3)) / (0.8 + 0.17 * _uniform(variant + 10, 22, 1))
    points = ball.positions / np.maximum((ball.positions @ planes.T).max(axis=1, keepdims=True), 0.9)
    points = points * ((0.6, 0.48, 0.36) + 0.1 * _uniform(variant + 20, 3)) + (0, 0, 0.1)
    return Item(points[ball.corner_verts].reshape(-1, 3, 3), 0.45 + 0.08 * _uniform(variant, ball.face_count))


def _limbs(starts: Floats, ends: Floats, radius: float) -> Item:
    """Return cones with five sides."""
    turns = np.linspace(0, 2 * np.pi, 6)
    rings = starts[:, None] + radius * np.stack([np.cos(turns), np.sin(turns), 0 * turns], axis=1)
    triangles = np.stack([rings[:, :-1], rings[:, 1:], np.repeat(ends[:, None], 5, axis=1)], axis=2)
    return Item(triangles.reshape(-1, 3, 3), np.full(5 * len(starts), BARK))


def _conifer(variant: int) -> Item:
    """Hang sprays of needles from a trunk, in a spiral that narrows towards the top."""
    count, up = 330, np.array([0, 0, 1.0])
    along, chance = np.linspace(0, 1, count)[:, None] ** 1.35, _uniform(30 + variant, 5, count, 1)
    turns = np.arange(count) * 2.4 + chance[0, :, 0]
    out = np.stack([np.cos(turns), np.sin(turns), 0 * turns], axis=1)
    length = (0.2 * (1.06 - along)) * (0.8 + 0.3 * chance[1])
    root = up * (0.17 + 0.83 * along)
    middle = root + (out - 0.35 * up) * length * (0.3 + 0.2 * chance[2])
    side = (np.cross(up, out) + up * chance[3] * 0.8) * (length * 0.19 + 0.003)
    sprays = np.stack(
        [middle + side, middle - side, root + (out - up * (0.5 + 0.15 * chance[4])) * length], axis=1
    )
    trunk = _limbs(up[None] * -0.12, up[None] * 1.03, 0.017)
    return _joined(trunk, Item(sprays, 0.14 + 0.12 * chance[4, :, 0]))


def _broadleaf(variant: int) -> Item:
    """Put a cloud of leaves round the end of each bough."""
    boughs, leaves, up = 13, 64, np.array([0, 0, 1.0])
    ends = normalised(_uniform(40 + variant, boughs, 3) + 0.15 * up) * (0.23, 0.23, 0.25) + 0.6 * up
    chance = _uniform(50 + variant, 5, boughs, leaves, 3)
    middles = ends[:, None] + normalised(chance[0]) * (0.12, 0.12, 0.09) * (0.85 + 0.3 * chance[1])
    crown = np.stack([middles + 0.036 * normalised(each * (1, 1, 0.6)) for each in chance[2:]], axis=2)
    tones = 0.52 + 0.09 * chance[1, ..., 0] + 0.08 * _uniform(variant, boughs, 1)
    wood = (
        _limbs(up[None] * -0.12, up[None] * 0.75, 0.026),
        _limbs(np.tile(0.28 * up, (boughs, 1)), ends, 0.009),
    )
    return _joined(*wood, Item(crown.reshape(-1, 3, 3), tones.ravel()))


def _tuft(variant: int, tone: float) -> Item:
    chance, up = _uniform(60 + variant, 4, 44, 3), np.array([0, 0, 1.0])
    roots, sides = chance[0] * (0.55, 0.55, 0) - 0.1 * up, normalised(chance[1] * (1, 1, 0)) * 0.017
    tips = roots * 1.25 + chance[2] * (0.25, 0.25, 0.3) + 0.7 * up
    return Item(np.stack([roots - sides, roots + sides, tips], axis=1), tone + 0.07 * chance[3, :, 0])


@cache
def grasses() -> list[Item]:
    """Return the dry tufts, and then the green ones."""
    return [_tuft(each, tone) for tone in (0.82, 0.67) for each in range(VARIANTS)]


@cache
def rocks() -> list[Item]:
    return [_rock(each) for each in range(2 * VARIANTS)]


@cache
def trees() -> list[Item]:
    """Return the conifers, and then the broad-leaved trees."""
    return [shape(each) for shape in (_conifer, _broadleaf) for each in range(VARIANTS)]
