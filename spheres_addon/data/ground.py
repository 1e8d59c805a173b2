"""The ground says where an overlay lies: on the true surface, the mesh or the columns of data."""

import hashlib
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..errors import SphereError
from ..fields.field import FRACTION, HEIGHT, Field, sample
from ..fields.ground.relief import Relief
from ..form.form import FACE_LIMIT, Form
from ..frozen import frozen
from ..mesh.arrays import Bools, Floats, cross, dot, lengths
from ..mesh.surface import Surface
from ..parallel import in_blocks
from .faces import Faces

_MOST_KEPT_PLACES = 1_000_000
_kept_radii: dict[tuple[str, bytes], Floats] = {}  # the latest comes last


@frozen(eq=False)
class Ground:
    """The ground is what overlays lie on: the true surface or the mesh, whichever is in front.

    Overlays that are embedded lie on the mesh, since only that is printed.
    """

    faces: Faces
    relief: Relief | None = None
    columns: Field | None = None  # with the channel FRACTION
    is_embedded: bool = False
    digest: str = ""  # of all that decides the mesh

    @property
    def sphere(self) -> Form:
        return self.faces.sphere

    @property
    def front(self) -> int:
        return -1 if self.sphere.inside else 1

    @property
    def is_even(self) -> bool:
        return not (self.relief or self.columns or self.sphere.inside or self.is_embedded)

    def bare_shape(self) -> Surface:
        return self.sphere.fitted_shape(self.relief)

    def relief_radii(self, up: Floats) -> Floats:
        """Return the factors by which the relief moves the bare shape's vertices."""
        return self.relief.radii(self.sphere.raised_at()(up)) if self.relief else np.ones(len(up))

    def radii(self, up: Floats) -> Floats:
        """Return the radii as fractions of the sphere's."""
        radii = self._radii_without_columns(up)
        if self.columns:
            fractions = self.columns.sampler(self.sphere.steps())(up)[FRACTION]
            radii += self.front * self.sphere.traits.column_height * np.clip(fractions, 0, 1)
        return radii

    def dial_heights(self, up: Floats, repeats: int) -> Floats | None:
        """Return the ground's dial height, for `repeats` vertices in each direction."""
        if not ((relief := self.relief) and relief.gain):
            return None
        rises = (self._radii_without_columns(up) - 1) / relief.gain
        true_heights = sample(relief.sampler, self.sphere.raised_at()(up))[HEIGHT]
        is_at_sea = relief.flat_sea & (rises < 1e-9)  # where the radius does not tell the depth
        heights = np.where(is_at_sea, true_heights, rises + relief.zero)
        return np.repeat(relief.fractions_of(heights).astype(np.float32), repeats)

    def _radii_without_columns(self, up: Floats) -> Floats:
        sphere = self.sphere
        radii = sphere.true_radii(self.relief, up)
        if not sphere.has_exact_counts:  # Its mesh is the true surface, wherever that is seen.
            return radii
        if self.is_embedded:
            on_mesh = self._of_mesh(up)
            radii = np.where(np.isnan(on_mesh), radii, on_mesh)
        elif (self.relief or sphere.inside) and not sphere.has_gaps:
            radii = self.front * np.fmax(self.front * radii, self.front * self._of_mesh(up))
        return radii

    def _of_mesh(self, up: Floats) -> Floats:
        """Return the mesh's radii. They are kept, since a dense mesh is as slow to search as to build."""
        if not self.digest or len(up) > _MOST_KEPT_PLACES:
            return self._searched(up)
        key = self.digest, hashlib.sha256(up.tobytes()).digest()
        radii = _kept_radii.pop(key) if key in _kept_radii else self._searched(up)
        _kept_radii[key] = radii
        while sum(map(len, _kept_radii.values())) > _MOST_KEPT_PLACES:
            del _kept_radii[next(iter(_kept_radii))]
        return radii

    def _searched(self, up: Floats) -> Floats:
        """Return the mesh's radii. A bent face counts as the foremost of its triangles' planes."""
        shape = self.faces.shape
        table = self.faces.corners[self.faces.at(up)]
        points = shape.positions
        lift: Floats | float = 1
        if self.sphere.has_gaps:  # each tile rises as a whole
            lift = self.sphere.true_radii(self.relief, up)
        elif self.relief:
            used = np.flatnonzero(np.bincount(table.ravel()))
            points = points.astype(float)
            points[used] *= self.relief.radii(shape.positions[used])[:, None]

        def foremost(block: slice) -> Floats:
            first, *others = (points[each] for each in table[block].T)
            normals = [cross(a - first, b - first) for a, b in pairwise(others)]
            with np.errstate(divide="ignore", invalid="ignore"):  # where a smaller face's row starts over
                found = np.array([dot(each, first) / dot(each, up[block]) for each in normals])
            corners = lengths(np.array([first, *others])).max(axis=0)
            return np.minimum(self.front * np.fmax.reduce(self.front * found), corners)

        return in_blocks(len(up), foremost) * lift

    def exists(self, up: Floats) -> Bools:
        is_above = up[:, 2] >= self.sphere.base_level - 1e-9
        return is_above & (self.faces.at(up) >= 0) if self.sphere.is_partial else is_above

    def placed(self, up: Floats, radii: Floats) -> Floats:
        return up * radii[:, None] * (self.sphere.radius * self.sphere.signed_scale())


def for_dials(surface: Surface, ground: Ground, up: Floats, middles: Floats) -> Surface:
    """Add what lets the dials carry an overlay, with equally many vertices round each of its `middles`."""
    if not ground.sphere.dials:
        return surface
    repeats = len(surface.positions) // len(up)
    offsets = (surface.positions - np.repeat(middles, repeats, axis=0)).astype(np.float32)
    return replace(surface, dial_heights=ground.dial_heights(up, repeats), dial_offsets=offsets)


def above_base(surface: Surface, ground: Ground) -> Surface:
    """Flatten what an embedded overlay has below the base, so that a print stands level."""
    if not (ground.is_embedded and ground.sphere.base):
        return surface
    lowest = np.array([-np.inf, -np.inf, ground.sphere.base_z], surface.positions.dtype)
    return replace(surface, positions=np.maximum(surface.positions, lowest))


def check_faces(sphere: Form, setting: str, faces: float) -> None:
    if faces + sphere.faces_in_all() > FACE_LIMIT:
        raise SphereError(f"{setting} would add {int(faces):,} faces; the limit is {FACE_LIMIT:,} in all")
