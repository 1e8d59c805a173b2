"""Data is one value for each face or tile. It is a field, and can be put on a mesh."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, reduce

import numpy as np

from ..fields.field import FRACTION, Bounds, Field, Sampler, Steps, Values
from ..files.times import Times
from ..form.form import Form
from ..frozen import frozen
from ..looks.dial_modifier import STEP_PREFIX
from ..mesh.arrays import Floats, Ints, lengths, normalised
from ..mesh.columns import with_columns
from ..mesh.surface import Surface, empty_surface, hinted
from ..mesh.tiling import tile_centres
from ..mesh.topology import only_faces
from ..mesh.triangulation import triangulated
from ..projection.coordinates import lat_lon
from ..projection.seams import with_uv_seams
from .faces import Faces
from .ground import Ground, for_dials
from .scales import Scale
from .series import values_at, with_prisms, with_series
from .timeline import on_timeline

VALUE = "value"  # the channel with the values themselves, which are NaN where there is none


@frozen(eq=False)
class Data(Field):
    faces: Faces
    values: Floats  # by bin; NaN where there is none
    scale: Scale
    series: Floats | None = None  # (steps, bins) if every step is kept. The values are its first step.
    times: Times | None = None  # of the series, or of the one step that was chosen

    @cached_property
    def bounds(self) -> Mapping[str, Bounds]:
        low, high = (float(np.nan_to_num(each.reduce(self.values))) for each in (np.fmin, np.fmax))
        return {VALUE: Bounds(low, high), FRACTION: Bounds(-1.0, max(float(self._fractions.max()), 1.0))}

    @property
    def finest(self) -> float:
        return min(self.faces.sphere.steps())

    @cached_property
    def _fractions(self) -> Floats:
        """Return each bin's place on the scale, or −1. One more −1 comes last, for the bin −1."""
        return np.append(self.scale.fractions(self.values), np.float32(-1))

    def sampler(self, steps: Steps) -> Sampler:
        values, fractions = np.append(self.values, np.nan), self._fractions

        def at(up: Floats) -> Values:
            bins = self.faces.bins_at(*lat_lon(up.astype(float)))
            return {VALUE: values[bins], FRACTION: fractions[bins]}

        at(np.eye(3))  # this builds the search tables, before several threads need them
        return at

    def at_step(self, step: float) -> "Data":
        """Return the values at a step in time, from 1. Between two, they blend as the dial's do."""
        if self.series is None or step == 1:
            return self
        return replace(self, values=values_at(self.series, step, can_blend=not self.scale.classes))

    def on(self, timeline: Times) -> "Data":
        """Return it with the timeline's steps."""
        if self.series is None or self.times is None:
            return self
        series = on_timeline(timeline, self.times, self.series)
        return replace(self, values=series[0].astype(float), series=series)

    def at_its_highest(self) -> "Data":
        return self if self.series is None else replace(self, values=np.fmax.reduce(self.series))

    def bins_of(self, shape: Surface) -> Ints:
        if shape.hints.is_chunk or shape.hints.is_refined:
            return self.faces.at(tile_centres(shape))
        return np.arange(shape.face_count) if shape.tile_ids is None else shape.tile_ids

    def onto(self, shape: Surface, *, for_columns: bool) -> Surface:
        """Return the bare shape with each face's value and fraction."""
        bins = self.bins_of(shape)
        if for_columns and shape.tile_ids is None:  # so that a face's pieces rise together
            shape = replace(shape, tile_ids=np.arange(shape.face_count, dtype=np.int32))
        if self.series is not None:
            shape = with_series(shape, self.series, self.scale, bins)
        return replace(
            shape, values=self.values[bins].astype(np.float32), value_fractions=self._fractions[bins]
        )


def with_data_columns(surface: Surface, sphere: Form, height: float, outer_faces: int) -> Surface:
    """Return the surface with each of its outer faces or tiles raised as a column, by its value."""
    assert surface.value_fractions is not None
    assert surface.tile_ids is not None
    lifts, scale = np.clip(surface.value_fractions, 0, 1) * height, sphere.radius * sphere.signed_scale()
    steps = (values[:, 1] for each, values in surface.extras.items() if each.layer.startswith(STEP_PREFIX))
    highest = reduce(np.maximum, steps, surface.value_fractions)
    rises = (np.minimum(highest, 1) * height > 1e-5) & (np.arange(surface.face_count) < outer_faces)
    lifts, height = (np.maximum(-lifts, -0.99), max(-height, -0.99)) if sphere.inside else (lifts, height)
    outward = [np.empty((0, 3))]

    def raised(points: Floats, faces: Ints) -> Floats:
        outward[0] = normalised(points / scale)
        return points + outward[0] * lifts[faces, None] * scale

    surface = with_columns(
        replace(surface, normals=None, corner_normals=None, flat_faces=np.ones(surface.face_count, bool)),
        np.where(rises, surface.tile_ids, -1),
        raised,
    )
    # The columns' tops are the last vertices.
    unmoved = np.zeros((len(surface.positions) - len(outward[0]), 3))
    surface = with_prisms(surface, np.vstack([unmoved, outward[0] * height * scale]))
    surface = triangulated(surface) if sphere.triangulate else surface
    return with_uv_seams(surface if sphere.has_tiles else replace(surface, tile_ids=None))


def sheet_on(ground: Ground, data: Data, lift: float, height: float) -> Surface:
    """Return the faces that have a value, `lift` radii above the ground. They may rise as columns."""
    sphere = ground.sphere
    shape = data.onto(ground.bare_shape(), for_columns=bool(height))
    assert shape.value_fractions is not None
    is_shown = shape.value_fractions >= 0
    if data.series is not None:  # A face stays if it has a value at any step.
        is_shown = ~np.logical_and.reduce(np.isnan(data.series))[data.bins_of(shape)]
    if not is_shown.any():
        return empty_surface()
    shape = only_faces(hinted(shape, map_points=None, grid_points=None), is_shown)
    up, distances = normalised(shape.positions), lengths(shape.positions)
    radii = ground.relief_radii(up) * distances + ground.front * lift
    positions = ground.placed(up, radii).astype(np.float32)
    sheet = for_dials(replace(shape, positions=positions, normals=None), ground, up, positions)
    return with_data_columns(sheet, sphere, height, sheet.face_count) if height else sheet
