"""Labels lie on the surface with north up. Where two would overlap, the weightier one stays."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import Bools, Floats, Ints, cross, dot, lengths, normalised
from ..mesh.surface import Attribute, Surface, empty_surface
from ..mesh.topology import from_faces
from ..projection.coordinates import east_and_north
from .overlays import Ground, check_faces, for_dials
from .regions import Filled

# This returns a text's flat points and triangles, for letters of size 1 that are centred on the origin.
# The number says how far their outlines move outward.
Typesetter = Callable[[str, float], tuple[Floats, Ints]]

_LINE, _SPACE = 1.05, 0.3  # the room that a label takes: its height, and beside its ends
_CLEARANCE = 0.003  # radii
_HALO = 0.04  # how far the white letters reach beyond the black ones on top of them
_LONGEST = 80  # letters


class Anchors(NamedTuple):
    """Each array has an item for each label."""

    texts: list[str]
    up: Floats
    weights: Floats
    lifts: Floats  # above the ground, in radii
    offsets: Floats  # from the place to the label's lower edge, in radii; NaN to centre it on the place


def middles_of(filled: Filled, count: int) -> tuple[Floats, Floats]:
    """Return a place within each region that is near its centre of area, and its area."""
    a, b, c = filled.up[filled.triangles.T]
    middles, areas, owners = (
        normalised(a + b + c),
        lengths(cross(b - a, c - a)) / 2,
        filled.owners[filled.triangles[:, 0]],
    )
    weights, chosen = areas, np.zeros(count, int)
    for _ in range(3):  # Each round counts far islands for less.
        centres = np.stack([np.bincount(owners, each * weights, count) for each in middles.T], axis=1)
        distances = lengths(middles - normalised(centres + 1e-30)[owners])
        spreads = np.bincount(owners, distances * weights, count) / (
            np.bincount(owners, weights, count) + 1e-30
        )
        weights = areas / (1 + (distances / (spreads[owners] + 1e-9)) ** 4)
    order = np.argsort(-distances, kind="stable")
    chosen[owners[order]] = order  # The nearest is assigned last.
    return middles[chosen], np.bincount(owners, areas, count)


def _are_apart(
    offsets: Floats, axes: Floats, half: Floats, other_axes: Floats, other_halves: Floats
) -> Bools:
    """Return whether a line along one of the first box's sides parts it from each other box."""
    reaches = np.abs(other_axes @ axes.swapaxes(-1, -2)) * other_halves[..., None]
    return (np.abs((axes @ offsets[..., None])[..., 0]) > half + reaches.sum(axis=-2)).any(axis=-1)


def _candidates(anchors: Anchors, size: float) -> Ints:
    """Return the labels by weight. Of those that nearly coincide, only the first can stay."""
    order = np.argsort(-np.nan_to_num(anchors.weights, nan=-np.inf), kind="stable")
    order = order[np.array(list(map(bool, anchors.texts)), bool)[order]]
    _, firsts = np.unique(np.floor(anchors.up[order] / (size / 2)), axis=0, return_index=True)
    return order[np.sort(firsts)]


def labels_on(ground: Ground, anchors: Anchors, typeset: Typesetter) -> Surface:
    size, typeset = ground.sphere.label_size, cache(typeset)
    candidates = _candidates(anchors, size)
    candidates = candidates[ground.exists(anchors.up[candidates])]
    all_axes = np.stack(east_and_north(anchors.up[candidates]), axis=1)
    rises = np.nan_to_num(anchors.offsets[candidates] + size * _LINE / 2)
    centres = normalised(anchors.up[candidates] + all_axes[:, 1] * rises[:, None])
    halves, kept, shapes, faces = np.zeros((len(candidates), 2)), np.empty(0, int), [], 0
    for index, (centre, axes) in enumerate(zip(centres, all_axes, strict=True)):
        text = anchors.texts[candidates[index]]
        text = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
        points, triangles = typeset(text, 0)
        halves[index] = size * (np.abs(points[:, 0]).max(initial=0) + _SPACE / 2), size * _LINE / 2
        near = kept[dot(centres[kept], centre) > 0]
        offsets = centres[near] - centre
        is_apart = _are_apart(offsets, axes, halves[index], all_axes[near], halves[near])
        if len(triangles) and is_apart.all():
            kept = np.append(kept, index)
            for flat, corners in (points, triangles), typeset(text, _HALO):
                shapes.append((normalised(centre + flat * size @ axes), corners))
            check_faces(ground.sphere, "labels", faces := faces + 2 * len(triangles))
    kept = np.repeat(kept, 2)
    return _on_ground(ground, shapes, centres[kept], anchors.lifts[candidates[kept]], candidates[kept])


def _on_ground(
    ground: Ground, shapes: list[tuple[Floats, Ints]], centres: Floats, lifts: Floats, numbers: Ints
) -> Surface:
    """Return the labels as one mesh. Each has two shapes: its letters, and then their halo."""
    if not shapes:
        return empty_surface()
    counts = [len(points) for points, _ in shapes]
    starts, up = np.cumsum([0, *counts[:-1]]), np.concatenate([points for points, _ in shapes])
    # A label is level, above the highest ground that it covers.
    is_halo = np.arange(len(shapes)) % 2 == 1
    highest = np.repeat(np.maximum.reduceat(ground.front * ground.radii(up), starts[::2]), 2)
    radii = ground.front * (
        highest + lifts + _CLEARANCE + np.where(is_halo, 0, ground.sphere.label_size / 60)
    )
    triangles = np.concatenate([each + start for (_, each), start in zip(shapes, starts, strict=True)])
    surface = from_faces(ground.placed(up, np.repeat(radii, counts)).astype(np.float32), triangles)
    sizes = [len(each) for _, each in shapes]
    labels, greys = np.repeat(numbers, sizes).astype(np.int32), np.repeat(is_halo, sizes).astype(np.float32)
    surface = replace(surface, value_fractions=greys, extras={Attribute("label", "FACE", "INT"): labels})
    middles = np.repeat(ground.placed(centres, radii), counts, axis=0)
    return for_dials(surface, ground, np.repeat(centres, counts, axis=0), middles)
