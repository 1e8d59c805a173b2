"""The edges of a dome are its struts, which are sorted into kinds by length."""

from dataclasses import replace

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats, Ints, lengths, matching
from ..mesh.surface import Surface
from ..settings.sphere import Sphere
from .finishing import BodyInputs, whole_surface

TOLERANCE = 1e-4  # radii: struts that differ by less are one kind


@frozen(eq=False)
class Struts:
    lengths: Floats  # of each kind, shortest first
    middles: Floats  # of each strut
    kinds: Ints

    def marked(self, surface: Surface) -> Surface:
        """Return the surface with each edge's kind of strut. An edge that is no strut gets −1."""
        kinds = np.append(self.kinds, -1).astype(np.int32)
        return replace(surface, struts=kinds[matching(_middles(surface), self.middles)])


def _middles(surface: Surface) -> Floats:
    return surface.positions[surface.edges].sum(axis=1) / 2


def struts_of(sphere: Sphere, inputs: BodyInputs) -> Struts:
    """Return the edges of the outer wall, without a cap, and without those that only its UVs need."""
    plain: dict = {"thickness": 0, "bake": 0, "material": "NONE", "uv_layout": "NONE"}
    plain |= dict.fromkeys(("cap", "halves", "split_seams", "tangents", "lightmap"), False)
    plain = {key: value for key, value in plain.items() if key in sphere.settings()}
    frame = whole_surface(sphere.changed(plain | {"layers": ()}), inputs)
    a, b = frame.positions[frame.edges.T].astype(float)
    sizes = lengths(b - a)
    ordered, firsts, place = np.sort(sizes), [], 0
    while place < len(ordered):  # each kind starts at the shortest that is left
        firsts.append(ordered[place])
        place = int(np.searchsorted(ordered, ordered[place] + TOLERANCE * sphere.radius, "right"))
    kinds = np.searchsorted(firsts, sizes, "right") - 1
    return Struts(np.bincount(kinds, sizes) / np.bincount(kinds), _middles(frame), kinds)
