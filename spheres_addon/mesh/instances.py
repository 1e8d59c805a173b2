"""A mesh of instances has one small triangle for each, and the faces of the items that those stand for.

A triangle's middle, normal and first corner give its instance's place, turn and size. So instances follow
whatever moves the mesh. The items keep their shapes in an attribute, which nothing moves.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from .arrays import Array, Floats, Ints, cross, lengths, normalised, runs, starts_of
from .surface import Attribute, Surface, even_starts

ITEM = Attribute(
    "scatter_item", "FACE", "INT"
)  # which one an instance shows. An item's own is −1 less its number.
SHAPE = Attribute("scatter_shape", "POINT", "FLOAT_VECTOR")
TONE = Attribute("scatter_tone", "FACE", "FLOAT")  # of an item's face


def _apart(triangles: Floats, extras: Mapping[Attribute, Array]) -> Surface:
    """Return triangles that share no vertex."""
    corners = np.arange(3 * len(triangles), dtype=np.int32)
    edges = np.stack([corners, np.roll(corners.reshape(-1, 3), -1, axis=1).ravel()], axis=1)
    surface = Surface(triangles.reshape(-1, 3), corners, even_starts(len(triangles), 3), edges, corners)
    return replace(surface, flat_faces=np.ones(len(triangles), bool), extras=extras)


def instances(
    middles: Floats,
    forward: Floats,
    up: Floats,
    chosen: Ints,
    items: Sequence[tuple[Floats, Floats]],
    extras: Mapping[Attribute, Floats],
) -> Surface:
    """Return the mesh. `forward` is as long as each is large. An item is triangles and their tones."""
    left = cross(up, forward) * 0.75**0.5
    carriers = middles[:, None] + np.stack([forward, left - forward / 2, -left - forward / 2], axis=1)
    shapes = np.concatenate([np.zeros((0, 3, 3)), *(each for each, _ in items)])
    numbers = np.repeat(-1 - np.arange(len(items)), [len(each) for each, _ in items])
    table = {
        ITEM: np.concatenate([chosen, numbers]).astype(np.int32),
        SHAPE: np.concatenate([0 * carriers, shapes], dtype=np.float32).reshape(-1, 3),
        TONE: np.concatenate([np.zeros(len(chosen)), *(each for _, each in items)], dtype=np.float32),
    }
    for attribute, values in extras.items():
        table[attribute] = np.concatenate([values, np.zeros((len(shapes), 3))], dtype=np.float32)
    return _apart(np.concatenate([carriers, middles[0] + shapes * lengths(forward[0]) / 100]), table)


def realised(surface: Surface, most_faces: int) -> tuple[Surface, int]:
    """Return real copies of as many instances as fit, from the first on, and the number that are left out."""
    items, triangles = surface.extras[ITEM], surface.positions[surface.corner_verts].reshape(-1, 3, 3)
    count = int(np.count_nonzero(items >= 0))
    sizes = np.bincount(-1 - items[count:])
    chosen = items[: count if len(sizes) else 0]
    chosen = chosen[np.cumsum(sizes[chosen]) <= most_faces]
    carriers = triangles[: len(chosen)].astype(float)
    middles = carriers.mean(axis=1)
    forward = carriers[:, 0] - middles
    left = (carriers[:, 1] - carriers[:, 2]) / 3**0.5
    axes = np.stack([forward, left, normalised(cross(forward, left)) * lengths(forward)[:, None]], axis=1)
    owners, faces = runs(starts_of(sizes)[chosen] + count, sizes[chosen])
    shapes = surface.extras[SHAPE][surface.corner_verts].reshape(-1, 3, 3)[faces]
    copies = middles.astype(np.float32)[owners, None] + shapes @ axes.astype(np.float32)[owners]
    return _apart(copies, {TONE: surface.extras[TONE][faces]}), count - len(chosen)
