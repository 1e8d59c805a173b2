"""Labels lie on the surface with north up. Where two would overlap, the weightier one stays."""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ...mesh.arrays import Bools, Floats, Ints, cross, lengths, normalised
from ...mesh.surface import Attribute, Surface, empty_surface
from ...mesh.topology import from_faces
from ...projection.coordinates import east_and_north
from ..ground import Ground, check_faces, for_dials
from ..regions import Filled
from ..series import with_spans
from ..timeline import ALWAYS
from .lettering import MIDDLE, Flat, Lettering, together

TOLERANCE = 0.013  # ems, by which a letter's outline may stray
_LINE, _SPACE = 1.25, 0.5  # the room that a label takes: its height, and beside its ends
_CLEARANCE = 0.003  # radii
_LONGEST = 80  # letters
_NEIGHBOURS = list(product((-1, 0, 1), repeat=3))


class Anchors(NamedTuple):
    """Each array has an item for each label."""

    texts: list[str]
    up: Floats
    weights: Floats
    lifts: Floats  # above the ground, in radii
    offsets: Floats  # from the place to the label's lower edge, in radii; NaN to centre it on the place
    sizes: Floats  # of the letters, in radii
    spans: Floats  # the first and the last step at which it shows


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
    return middles[chosen], np.bincount(owners, areas, count).astype(float)


def highest_near(up: Floats, lifts: Floats, reach: float) -> Floats:
    """Return the greatest lift within this many radians of each place, so that no prism hides a label."""
    blocks = np.array_split(up, len(up) // 256 + 1)
    return np.concatenate(
        [np.where(each @ up.T > np.cos(min(reach, 1)), lifts, 0).max(axis=1) for each in blocks]
    )


def _are_apart(
    offsets: Floats, axes: Floats, half: Floats, other_axes: Floats, other_halves: Floats
) -> Bools:
    """Return whether a line along one of the first box's sides parts it from each other box."""
    reaches = np.abs(other_axes @ axes.swapaxes(-1, -2)) * other_halves[..., None]
    return (np.abs((axes @ offsets[..., None])[..., 0]) > half + reaches.sum(axis=-2)).any(axis=-1)


def _candidates(anchors: Anchors) -> Ints:
    """Return the labels by weight. Of those that nearly coincide, only the first can stay."""
    order = np.argsort(-np.nan_to_num(anchors.weights, nan=-np.inf), kind="stable")
    order = order[np.array(list(map(bool, anchors.texts)), bool)[order] & (anchors.spans[order, 1] > 0)]
    cells = np.floor(anchors.up[order] / (anchors.sizes[order, None] / 2))
    _, firsts = np.unique(np.hstack([cells, anchors.spans[order]]), axis=0, return_index=True)
    return order[np.sort(firsts)]


def labels_on(ground: Ground, anchors: Anchors, lettering: Lettering) -> Surface:
    candidates = _candidates(anchors)
    candidates = candidates[ground.exists(anchors.up[candidates])]
    texts = [anchors.texts[each] for each in candidates]
    texts = [each if len(each) <= _LONGEST else each[: _LONGEST - 1] + "…" for each in texts]
    sizes, widths = anchors.sizes[candidates], np.array(list(map(lettering.width, texts)))
    axes = np.stack(east_and_north(anchors.up[candidates]), axis=1)
    rises = np.nan_to_num(anchors.offsets[candidates] + sizes * _LINE / 2)
    centres = normalised(anchors.up[candidates] + axes[:, 1] * rises[:, None])
    halves = np.stack([sizes * (widths + _SPACE), sizes * _LINE], axis=1) / 2
    kept, shapes, faces = [], [], 0
    for index in _without_overlaps(centres, axes, halves, anchors.spans[candidates]):
        pair = lettering.letters(texts[index]), lettering.halo(texts[index])
        if all(len(each.triangles) for each in pair):
            check_faces(ground.sphere, "labels", faces := faces + sum(len(each.triangles) for each in pair))
            for points, triangles in pair:
                flat = (points - (widths[index] / 2, MIDDLE)) * sizes[index]
                shapes.append(Flat((centres[index] + flat @ axes[index]).astype(np.float32), triangles))
            kept += [index, index]
    return _on_ground(ground, shapes, centres[kept], anchors, candidates[kept])


def _without_overlaps(centres: Floats, axes: Floats, halves: Floats, spans: Floats) -> list[int]:
    """Return the labels that overlap no earlier one. Each is held against those in the cells round it."""
    size = 2 * np.hypot(*halves.T).max(initial=1e-9)
    kept: list[int] = []
    near_cell: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for index, (x, y, z) in enumerate(np.floor(centres / size).astype(int).tolist()):
        if others := near_cell.get((x, y, z)):
            near = np.array(others)
            near = near[(spans[near, 0] <= spans[index, 1]) & (spans[near, 1] >= spans[index, 0])]
            near = near[centres[near] @ centres[index] > max(1 - size * size / 2, 0)]
            if (
                len(near)
                and not _are_apart(
                    centres[near] - centres[index], axes[index], halves[index], axes[near], halves[near]
                ).all()
            ):
                continue
        kept.append(index)
        for a, b, c in _NEIGHBOURS:
            near_cell[x + a, y + b, z + c].append(index)
    return kept


def _on_ground(
    ground: Ground, shapes: list[Flat], centres: Floats, anchors: Anchors, numbers: Ints
) -> Surface:
    """Return the labels as one mesh. Each has two shapes: its letters, and then their halo."""
    if not shapes:
        return empty_surface()
    counts = [len(points) for points, _ in shapes]
    starts, (up, triangles) = np.cumsum([0, *counts[:-1]]), together(shapes)
    up = normalised(up)
    # A label is level, above the highest ground that it covers.
    is_halo = np.arange(len(shapes)) % 2 == 1
    highest = np.repeat(np.maximum.reduceat(ground.front * ground.radii(up), starts[::2]), 2)
    radii = ground.front * (
        highest + anchors.lifts[numbers] + _CLEARANCE + np.where(is_halo, 0, anchors.sizes[numbers] / 60)
    )
    surface = from_faces(ground.placed(up, np.repeat(radii, counts)).astype(np.float32), triangles)
    sizes = [len(each) for _, each in shapes]
    labels, greys = np.repeat(numbers, sizes).astype(np.int32), np.repeat(is_halo, sizes).astype(np.float32)
    surface = replace(surface, value_fractions=greys, extras={Attribute("label", "FACE", "INT"): labels})
    if (anchors.spans != ALWAYS).any():
        surface = with_spans(surface, anchors.spans, labels)
    if not ground.sphere.dials:
        return surface
    middles = np.repeat(ground.placed(centres, radii), counts, axis=0)
    return for_dials(surface, ground, np.repeat(centres, counts, axis=0), middles)
