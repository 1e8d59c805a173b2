"""Data is one value for each face or tile. It is a field, and can be put on a mesh."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..fields.field import FRACTION, Bounds, Field, Sampler, Steps, Values
from ..mesh.arrays import Floats, normalised
from ..mesh.columns import with_columns
from ..mesh.surface import Surface
from ..mesh.tiling import tile_centres
from ..mesh.triangulation import triangulated
from ..projection.coordinates import lat_lon
from ..projection.seams import with_uv_seams
from ..settings.sphere import Sphere
from .faces import Faces
from .scales import Scale, scale_of
from .series import with_series

VALUE = "value"  # the channel with the values themselves, which are NaN where there is none


@dataclass(frozen=True, eq=False)
class Data(Field):
    faces: Faces
    values: Floats  # by bin; NaN where there is none
    title: str = ""
    unit: str = ""
    classes: tuple[str, ...] = ()  # if the values are indices into these
    series: Floats | None = None  # (steps, bins) with `data_frames`. The values are its first step.

    @cached_property
    def bounds(self) -> Mapping[str, Bounds]:
        low, high = (float(np.nan_to_num(each.reduce(self.values))) for each in (np.fmin, np.fmax))
        return {VALUE: Bounds(low, high), FRACTION: Bounds(-1.0, max(float(self._fractions.max()), 1.0))}

    @property
    def finest(self) -> float:
        return min(self.faces.sphere.steps())

    @property
    def all_values(self) -> Floats:
        return self.values if self.series is None else self.series

    @cached_property
    def scale(self) -> Scale:
        return scale_of(self.faces.sphere, self.all_values, self.title or "Value", self.unit, self.classes)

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

    def onto(self, shape: Surface) -> Surface:
        """Return the bare shape with each face's value and fraction."""
        if shape.hints.is_chunk or shape.hints.is_refined:
            bins = self.faces.at(tile_centres(shape))
        else:
            bins = np.arange(shape.face_count) if shape.tile_ids is None else shape.tile_ids
        if self.faces.sphere.data_height and shape.tile_ids is None:  # so that a face's pieces rise together
            shape = replace(shape, tile_ids=np.arange(shape.face_count, dtype=np.int32))
        if self.series is not None:
            shape = with_series(shape, self.series, self.scale, bins)
        return replace(
            shape, values=self.values[bins].astype(np.float32), value_fractions=self._fractions[bins]
        )


def with_data_columns(surface: Surface, sphere: Sphere, outer_faces: int) -> Surface:
    """Return the surface with each of its outer faces or tiles raised as a column, by its value."""
    assert surface.value_fractions is not None
    assert surface.tile_ids is not None
    lifts, scale = (
        np.minimum(surface.value_fractions, 1) * sphere.data_height,
        sphere.radius * sphere.signed_scale(),
    )
    rises = (lifts > 1e-5) & (np.arange(surface.face_count) < outer_faces)
    lifts = np.maximum(-lifts, -0.99) if sphere.inside else lifts
    surface = with_columns(
        replace(surface, normals=None, corner_normals=None, flat_faces=np.ones(surface.face_count, bool)),
        np.where(rises, surface.tile_ids, -1),
        lambda points, faces: points + normalised(points / scale) * lifts[faces, None] * scale,
    )
    surface = triangulated(surface) if sphere.triangulate else surface
    return with_uv_seams(surface if sphere.has_tiles else replace(surface, tile_ids=None))
