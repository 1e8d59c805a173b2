"""A series holds every step in time of some values, and stores them on a mesh for the dial `data_step`."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil, floor

import numpy as np

from ..errors import SphereError
from ..looks.bodies.flat import SHADE
from ..looks.dial_modifier import STEP_COUNT, STEP_PACKING, STEP_PREFIX, STEP_RISE, STEP_SPAN
from ..mesh.arrays import Bools, Floats, Ints, cross, dot, normalised
from ..mesh.surface import Attribute, Surface, empty_surface
from ..mesh.topology import only_faces
from .scales import Scale
from .tally import Tally

_MOST_VALUES, _MOST_STEPS = 100_000_000, 20_000
_MOST_LAYERS = 5000  # of a mesh
_PACKED_FROM = 3_000_000  # values on faces
_SPAN = Attribute(STEP_SPAN, "FACE", "FLOAT2")


def check_steps(what: str, steps: int) -> None:
    if steps > _MOST_STEPS:
        raise SphereError(f"{what} has {steps:,} steps, and the limit is {_MOST_STEPS:,}: set time_step")


def check_series(what: str, steps: int, count: int) -> None:
    check_steps(what, steps)
    if steps * count > _MOST_VALUES:
        raise SphereError(
            f"{what} has {steps:,} steps for {count:,} faces or regions, and data_frames holds "
            f"{_MOST_VALUES:,} values: set time_step, or use a coarser sphere"
        )


def reduced(bins: Ints, steps: Ints, shape: tuple[int, int], values: Floats, reduction: str) -> Floats:
    """Return the reduction of the rows for each step and bin, as an array of that shape. −1 is neither."""
    is_used = (bins >= 0) & (steps >= 0) & ~np.isnan(values)
    tally = Tally(shape[0] * shape[1], reduction)
    cells = (steps * shape[1] + bins)[is_used]
    tally.add(cells, values[is_used], np.broadcast_to(1.0, len(cells)))
    return tally.result().reshape(shape)


def with_series(
    surface: Surface, series: Floats, scale: Scale, bins: Ints, *, may_pack: bool = False
) -> Surface:
    """Return the surface with a value and its place on the scale for each step, from its faces' `bins`.

    Each step is a layer on the faces. A long series for few bins is packed instead: a layer is then a table
    of as many steps as fit, which holds only for as long as the faces stay as they are.
    """
    faces, (steps, count) = len(bins), series.shape
    is_packed = may_pack and steps * faces > _PACKED_FROM and 2 * count <= faces
    per_layer = faces // count if is_packed else 1
    if (layers := ceil(steps / per_layer)) > _MOST_LAYERS:
        raise SphereError(
            f"{scale.title} has {steps:,} steps, and faces hold {_MOST_LAYERS:,}: set time_step"
        )
    check_series(scale.title, layers, faces)
    extras = {Attribute(STEP_COUNT, "FACE", "FLOAT"): np.full(faces, steps, np.float32)}
    if is_packed:
        packing = np.stack(np.broadcast_arrays(bins, count, faces), axis=1).astype(np.float32)
        extras[Attribute(STEP_PACKING, "FACE", "FLOAT_VECTOR")] = packing
    for layer in range(layers):
        values = series[layer * per_layer : (layer + 1) * per_layer].ravel()
        pairs = np.stack([np.nan_to_num(values), scale.fractions(values)], axis=1, dtype=np.float32)
        pairs = np.resize(pairs, (faces, 2)) if is_packed else pairs.take(bins, axis=0)
        extras[Attribute(f"{STEP_PREFIX}{layer + 1}", "FACE", "FLOAT2")] = pairs
    return replace(surface, extras={**surface.extras, **extras})


def with_prisms(surface: Surface, rises: Floats) -> Surface:
    """Return it with darker sides, and tops that follow the dial. `rises` is zero for all other vertices."""
    is_top = np.any(rises, axis=1)[surface.corner_verts]
    starts, points = surface.face_starts[:-1], surface.positions + rises
    is_side = np.logical_or.reduceat(is_top, starts) & ~np.logical_and.reduceat(is_top, starts)
    a, b, c = (points[surface.corner_verts[starts + each]].astype(float) for each in range(3))
    # Sides that face north are darker than those that face south, so that their edges show.
    northward = dot(normalised(cross(b - a, c - a) + 1e-30), np.array([0.3, 0.3, 0.9]))
    extras = {Attribute(SHADE, "FACE", "FLOAT"): (is_side * (0.45 + 0.2 * northward)).astype(np.float32)}
    if any(each.layer == STEP_COUNT for each in surface.extras):
        extras[Attribute(STEP_RISE, "POINT", "FLOAT_VECTOR")] = rises.astype(np.float32)
    return replace(surface, extras={**surface.extras, **extras})


def with_spans(surface: Surface, spans: Floats | None, rows: Ints) -> Surface:
    """Return it with faces that each show only within the span of steps that their row has."""
    if spans is None:
        return surface
    return replace(surface, extras={**surface.extras, _SPAN: spans.astype(np.float32)[rows]})


def is_within(spans: Floats, step: float) -> Bools:
    nearest = ceil(step - 0.5)
    return (spans[:, 0] <= nearest) & (nearest <= spans[:, 1])


def shown_at(surface: Surface, step: float) -> Surface:
    """Return the faces that show at a step."""
    if (spans := surface.extras.get(_SPAN)) is None:
        return surface
    return only_faces(surface, kept) if (kept := is_within(spans, step)).any() else empty_surface()


def values_at(series: Floats, step: float, *, can_blend: bool) -> Floats:
    """Return the values at a step, from 1. Between two, they blend as the dial's do."""
    place = min(step, len(series)) - 1
    before, after, blend = series[floor(place)], series[ceil(place)], place % 1
    nearer, blended = after if blend > 0.5 else before, before + (after - before) * blend
    return np.where(np.isnan(blended) | (not can_blend), nearer, blended)


def fractions_at(layers: Mapping[str, Floats], step: float, still: Floats) -> Floats:
    """Return the places on the scale that the dial shows, from a mesh's layers. Without steps, `still`."""
    if STEP_COUNT not in layers:
        return still

    def stored_at(number: int) -> Floats:
        if STEP_PACKING not in layers:
            return layers[f"{STEP_PREFIX}{number}"][:, 1]
        bins, count, faces = layers[STEP_PACKING].astype(int).T
        layer, slot = divmod(number - 1, faces[0] // count[0])
        return layers[f"{STEP_PREFIX}{layer + 1}"][slot * count + bins, 1]

    step = min(step, float(layers[STEP_COUNT].max()))
    before, after = stored_at(floor(step)), stored_at(ceil(step))
    can_blend = (np.minimum(before, after) >= 0) & (np.maximum(before, after) <= 1)
    return before + (after - before) * np.where(can_blend, step % 1, step % 1 > 0.5)
