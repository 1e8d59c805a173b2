"""Markers, lines and the graticule are meshes that lie on the ground."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import SphereError, warn
from ..fields.field import FRACTION, HEIGHT, sample
from ..fields.parallel import in_blocks
from ..fields.relief import Relief
from ..files.features import Lines, Markers
from ..files.paths import as_text
from ..files.properties import Properties
from ..mesh.arrays import Array, Bools, Floats, Ints, cross, dot, lengths
from ..mesh.surface import ATTRIBUTES, Attribute, Surface, empty_surface
from ..mesh.tiling import corner_table
from ..mesh.topology import repeated
from ..mesh.tubes import tubes
from ..projection.coordinates import directions
from ..settings.sphere import FACE_LIMIT, Sphere
from ..settings.types.solid_types import Icosphere
from .faces import face_finder
from .line_paths import traced
from .scales import Scale, scale_of
from .values import Data

_LONGEST_STEP = np.radians(1)
_TAKEN = {"id", "material_index", "normal", *(each.layer for each in ATTRIBUTES)} - {"value"}


class Ground:
    """The ground is what overlays lie on: the true surface or the mesh, whichever is in front.

    Overlays that are embedded lie on the mesh, since only that is printed.
    """

    def __init__(self, sphere: Sphere, relief: Relief | None, data: Data | None) -> None:
        self.sphere, self._relief = sphere, relief
        self._columns = data if sphere.has_columns else None
        self._faces = data.faces if data else face_finder(sphere)
        self.front = -1 if sphere.inside else 1

    @property
    def is_even(self) -> bool:
        return not (self._relief or self._columns or self.sphere.inside or self.sphere.embed_overlays)

    def radii(self, up: Floats) -> Floats:
        """Return the radii as fractions of the sphere's."""
        radii = self._radii_without_columns(up)
        if self._columns:
            fractions = self._columns.sampler(self.sphere.steps())(up)[FRACTION]
            radii += self.front * self.sphere.data_height * np.clip(fractions, 0, 1)
        return radii

    def dial_heights(self, up: Floats, repeats: int) -> Floats | None:
        """Return the ground's dial height, for `repeats` vertices in each direction."""
        if not ((relief := self._relief) and relief.gain):
            return None
        rises = (self._radii_without_columns(up) - 1) / relief.gain
        true_heights = sample(relief.sampler, self.sphere.raised_at()(up))[HEIGHT]
        is_at_sea = relief.flat_sea & (rises < 1e-9)  # where the radius does not tell the depth
        heights = np.where(is_at_sea, true_heights, rises + relief.zero)
        return np.repeat(relief.fractions_of(heights).astype(np.float32), repeats)

    def _radii_without_columns(self, up: Floats) -> Floats:
        sphere = self.sphere
        radii = sphere.true_radii(self._relief, up)
        if not sphere.has_exact_counts:  # Its mesh is the true surface, wherever that is seen.
            return radii
        if sphere.embed_overlays:
            on_mesh = self._of_mesh(up)
            radii = np.where(np.isnan(on_mesh), radii, on_mesh)
        elif (self._relief or sphere.inside) and not sphere.has_gaps:
            radii = self.front * np.fmax(self.front * radii, self.front * self._of_mesh(up))
        return radii

    def _of_mesh(self, up: Floats) -> Floats:
        """Return the mesh's radii. A bent face counts as the foremost of its triangles' planes."""
        shape, relief = self._faces.shape, self._relief
        lift: Floats | float
        if self.sphere.has_gaps:  # each tile rises as a whole
            points, lift = shape.positions, self.sphere.true_radii(relief, up)
        else:
            points, lift = shape.positions * (relief.radii(shape.positions)[:, None] if relief else 1), 1
        table, faces = shape.corner_verts[corner_table(shape)[0]], self._faces.at(up)

        def foremost(block: slice) -> Floats:
            first, *others = (points[each] for each in table[faces[block]].T)
            normals = [cross(a - first, b - first) for a, b in pairwise(others)]
            with np.errstate(divide="ignore", invalid="ignore"):  # where a smaller face's row starts over
                found = np.array([dot(each, first) / dot(each, up[block]) for each in normals])
            corners = lengths(np.array([first, *others])).max(axis=0)
            return np.minimum(self.front * np.fmax.reduce(self.front * found), corners)

        return in_blocks(len(up), foremost) * lift

    def exists(self, up: Floats) -> Bools:
        is_above = up[:, 2] >= 2 * self.sphere.base - 1 - 1e-9
        return is_above & (self._faces.at(up) >= 0) if self.sphere.is_partial else is_above

    def placed(self, up: Floats, radii: Floats) -> Floats:
        return up * radii[:, None] * (self.sphere.radius * self.sphere.signed_scale())


def for_dials(surface: Surface, ground: Ground, up: Floats, middles: Floats) -> Surface:
    """Add what lets the dials carry an overlay, with equally many vertices round each of its `middles`."""
    if not ground.sphere.dials:
        return surface
    repeats = len(surface.positions) // len(up)
    offsets = (surface.positions - np.repeat(middles, repeats, axis=0)).astype(np.float32)
    return replace(surface, dial_heights=ground.dial_heights(up, repeats), dial_offsets=offsets)


def _above_base(surface: Surface, sphere: Sphere) -> Surface:
    """Flatten what an embedded overlay has below the base, so that a print stands level."""
    if not (sphere.embed_overlays and sphere.base):
        return surface
    lowest = np.array([-np.inf, -np.inf, sphere.base_z], surface.positions.dtype)
    return replace(surface, positions=np.maximum(surface.positions, lowest))


def check_faces(sphere: Sphere, setting: str, faces: float) -> None:
    if faces + sphere.faces_in_all() > FACE_LIMIT:
        raise SphereError(f"{setting} would add {int(faces):,} faces; the limit is {FACE_LIMIT:,} in all")


class Colors(NamedTuple):
    """This record holds the value that colours each marker or each line."""

    values: Floats
    scale: Scale


def colors_from(sphere: Sphere, properties: Properties | None, setting: str) -> Colors | None:
    if not (properties and (field := getattr(sphere, setting))):
        return None
    name, values, classes = properties.column(setting, field)
    return Colors(values, scale_of(sphere, values, name, classes=classes))


def _shares(properties: Properties, setting: str, field: str) -> Floats:
    """Return each value over the largest, or 0 for one that has no size."""
    values = properties.numbers(setting, field)
    if not (is_shown := values > 0).any():
        raise SphereError(f"{properties.what} has no value above 0 as {field!r}, for {setting}")
    if count := np.count_nonzero(~is_shown):
        warn(f"{properties.what}: {count:,} have no value above 0 as {field!r}, and are left out")
    return np.where(is_shown, values, 0) / values[is_shown].max()


def marker_sizes(sphere: Sphere, markers: Markers) -> Floats:
    """Return their widths in radii. A marker's area is in proportion to its value."""
    if not sphere.marker_size_field:
        return np.full(len(markers.places), sphere.marker_size)
    return sphere.marker_size * np.sqrt(
        _shares(markers.properties, "marker_size_field", sphere.marker_size_field)
    )


def _with_columns(
    surface: Surface, numbers: Mapping[str, Floats], colors: Colors | None, rows: Ints
) -> Surface:
    """Return the surface with the numbers and the colour of the row that each vertex belongs to."""
    extras: dict[Attribute, Array] = {}
    for name, values in numbers.items():
        layer = as_text(name).replace("\0", "").lstrip("._").encode()[:56].decode(errors="ignore") or "number"
        while layer in _TAKEN or layer.upper() in (each.layer.upper() for each in extras):
            layer += "_"
        extras[Attribute(layer, "POINT", "FLOAT")] = np.clip(values, -3e38, 3e38).astype(np.float32)[rows]
    fractions = (
        colors and colors.scale.fractions(colors.values)[rows[surface.corner_verts[surface.face_starts[:-1]]]]
    )
    return replace(surface, extras=extras, value_fractions=fractions)


def markers_on(ground: Ground, markers: Markers, colors: Colors | None = None) -> Surface:
    sphere, sizes = ground.sphere, marker_sizes(ground.sphere, markers)
    ball = Icosphere(resolution=2 if sphere.marker_size_field else 1).shape()  # Sized ones are larger.
    check_faces(sphere, "markers", ball.face_count * len(markers.places))
    up = directions(*markers.places.T)
    if not len(shown := np.flatnonzero(ground.exists(up) & (sizes > 0))):
        return empty_surface()
    centres = ground.placed(up[shown], ground.radii(up[shown])).astype(np.float32)
    offsets = (ball.positions * (sphere.radius * sphere.marker_size / 2)).astype(np.float32)
    factors = (sizes[shown, None, None] / sphere.marker_size).astype(np.float32)
    balls = repeated(ball, (centres[:, None] + offsets * factors).reshape(-1, 3))
    balls = _with_columns(balls, markers.numbers, colors, np.repeat(shown, len(offsets)))
    return _above_base(for_dials(balls, ground, up[shown], centres), sphere)


def graticule_on(ground: Ground) -> Surface:
    return _tubes_on(ground, _graticule_lines(ground.sphere.graticule), "GREAT_CIRCLE", "graticule")


def _graticule_lines(spacing: float) -> Lines:
    steps = np.arange(-int(180 / spacing), int(180 / spacing) + 1) * spacing
    meridians = steps[(steps > -180 + 1e-6) | (steps[-1] < 180 - 1e-6)]  # the date line is drawn once
    parallels = steps[np.abs(steps) < 90 - 1e-6]
    along, around = np.array([-90.0, 0, 90]), np.linspace(-180, 180, 361)
    places = np.concatenate(
        [
            np.stack(np.broadcast_arrays(along, meridians[:, None]), axis=2).reshape(-1, 2),
            np.stack(np.broadcast_arrays(parallels[:, None], around), axis=2).reshape(-1, 2),
        ]
    )
    return Lines(
        places,
        (places[:, 0] == -90) | ((places[:, 1] == -180) & (np.arange(len(places)) >= 3 * len(meridians))),
        np.ones(len(places), bool),
    )


def lines_on(ground: Ground, lines: Lines, colors: Colors | None = None) -> Surface:
    return _tubes_on(ground, lines, ground.sphere.line_path, "lines", colors)


def _tubes_on(
    ground: Ground, lines: Lines, line_path: str, setting: str, colors: Colors | None = None
) -> Surface:
    sphere = ground.sphere
    step = (
        _LONGEST_STEP
        if ground.is_even
        else min(_LONGEST_STEP, max(min(sphere.steps()) / 2, sphere.line_width / 2))
    )
    up, line, along = traced(lines, line_path, step, lambda points: check_faces(sphere, setting, 4 * points))
    firsts = np.flatnonzero(lines.is_first)
    length = np.maximum.reduceat(along, np.flatnonzero(np.diff(line, prepend=-1)))[line]
    arc = 4 * sphere.arc_height * along * (1 - along / np.maximum(length, 1e-12))
    lift = np.where(lines.is_polygon_border[firsts][line], 0, arc)
    rows = None if lines.features is None else lines.features[firsts][line]
    shares: Floats = np.ones(len(up))
    if lines.properties and sphere.line_width_field:
        shares = _shares(lines.properties, "line_width_field", sphere.line_width_field)[rows]
    shown = np.flatnonzero(ground.exists(up) & (shares > 0))
    is_first = (np.diff(shown, prepend=-2) > 1) | (np.diff(line[shown], prepend=-1) > 0)
    is_alone = is_first & np.append(is_first[1:], True)
    if not len(shown := shown[~is_alone]):
        return empty_surface()
    up, is_first = up[shown], is_first[~is_alone]
    heights = ground.front * ground.radii(up)
    supports: Ints = np.arange(len(up))
    if not sphere.embed_overlays:
        # Each point is as high as its neighbours' ground, so that no ridge comes through between them.
        supports = _highest_neighbours(heights, is_first)
        clearance = 0.55 * sphere.line_width / min(sphere.axis_scale) + step * step / 4
        heights = heights[supports] + clearance
    radii = ground.front * (heights + lift[shown])
    points = ground.placed(up, np.maximum(radii, 0.01))
    surface = tubes(points, is_first, sphere.radius * sphere.line_width * shares[shown, None])
    if rows is not None:
        surface = _with_columns(surface, lines.numbers, colors, np.repeat(rows[shown], 4))
    return _above_base(for_dials(surface, ground, up[supports], points), sphere)


def _highest_neighbours(heights: Floats, is_first: Bools) -> Ints:
    """Return the index of the highest of each point and the two beside it on its line."""
    own = np.arange(len(heights))
    choices = np.stack([own, np.where(is_first, own, own - 1), np.where(np.roll(is_first, -1), own, own + 1)])
    return choices[heights[choices].argmax(axis=0), own]
