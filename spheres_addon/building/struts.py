"""The edges of a dome are its struts, which are sorted into kinds by length."""

from dataclasses import replace

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats, Ints, dot, lengths, matching, unit_or_up
from ..mesh.surface import Surface
from ..settings.sphere import Sphere
from .finishing import BodyInputs, whole_surface

TOLERANCE = 1e-4  # radii: struts that differ by less are one kind


@frozen(eq=False)
class Struts:
    frame: Surface  # whose edges they are
    kinds: Ints
    # These are by kind, shortest first.
    lengths: Floats
    angles: Floats  # in degrees, by which each end is bent from the plane that is square to its hub's axis
    allowance: float  # that a hub takes from each end

    @property
    def cut_lengths(self) -> Floats:
        return self.lengths - 2 * self.allowance

    def marked(self, surface: Surface) -> Surface:
        """Return the surface with each edge's kind of strut. An edge that is no strut gets −1."""
        kinds = np.append(self.kinds, -1).astype(np.int32)
        return replace(surface, struts=kinds[matching(_middles(surface), _middles(self.frame))])


def _middles(surface: Surface) -> Floats:
    return surface.positions[surface.edges].sum(axis=1) / 2


def letters(kind: int) -> str:
    """Return A to Z, and then AA and on."""
    return (letters(kind // 26 - 1) if kind >= 26 else "") + chr(ord("A") + kind % 26)


def kinds_of(values: Floats, tolerance: float) -> Ints:
    """Return each value's kind, from the least up. Each kind starts at the least value that is left."""
    ordered, firsts, place = np.sort(values), [], 0
    while place < len(ordered):
        firsts.append(ordered[place])
        place = int(np.searchsorted(ordered, ordered[place] + tolerance, "right"))
    return np.searchsorted(firsts, values, "right") - 1


def struts_of(sphere: Sphere, inputs: BodyInputs) -> Struts:
    """Return the edges of the outer wall, without a cap, and without those that only its UVs need."""
    plain: dict = {"thickness": 0, "bake": 0, "material": "NONE", "uv_layout": "NONE"}
    plain |= dict.fromkeys(("cap", "halves", "split_seams", "tangents", "lightmap", "solid"), False)
    plain = {key: value for key, value in plain.items() if key in sphere.settings()}
    frame = whole_surface(sphere.changed(plain | {"layers": ()}), inputs)
    a, b = frame.positions[frame.edges.T].astype(float)
    sizes = lengths(b - a)
    kinds, ways = kinds_of(sizes, TOLERANCE * sphere.radius), (b - a) / sizes[:, None]
    bends = sum(np.arcsin(np.abs(dot(ways, unit_or_up(each))).clip(0, 1)) for each in (a, b))
    mean_lengths, end_angles = (
        np.bincount(kinds, each) / np.bincount(kinds) for each in (sizes, np.degrees(bends) / 2)
    )
    return Struts(frame, kinds, mean_lengths, end_angles, sphere.hub_allowance)
