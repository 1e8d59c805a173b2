"""An inner wall, a base and halves make a sphere a thing to print or to build."""

from collections.abc import Callable, Iterable

import numpy as np

from ..errors import SphereError, warn
from ..fields.ground.relief import Relief
from ..mesh.arrays import Bools, Floats, Ints, lengths, matching
from ..mesh.closing.shell import both_walls
from ..mesh.closing.walls import eroded, thinnest
from ..mesh.cutting import Plane, capped, cut
from ..mesh.snapping import snapped, with_ring_in_plane
from ..mesh.surface import Surface, hinted
from ..settings.sphere import Sphere
from .shading import wall_of

_NEAR = 0.02  # of an edge: a vertex that near the plane goes on to it
_THIN = 1 / 3  # of the thickness that was asked for
# This gives a planet's bare vertices, and how far each one's inner wall lies.
Whole = Callable[[], tuple[Floats, Floats]]


def dome_of(shape: Surface, sphere: Sphere) -> tuple[Surface, Ints]:
    if (found := snapped(shape, sphere.base_level, max(sphere.steps()))) is None:
        raise SphereError(
            f"base_fit SNAP finds no ring of vertices near base {sphere.base:g}: try another base, or CUT"
        )
    return found


def on_base_plane(wall: Surface, ring: Ints | None, sphere: Sphere) -> Surface:
    """Return the wall with its snapped ring back on the base's plane, after relief or thickness moved it."""
    if ring is None:
        return wall
    if (result := with_ring_in_plane(wall, ring, sphere.base_z)) is None:
        raise SphereError("base_fit SNAP cannot level a wall with this much relief or thickness: use CUT")
    return result


def _is_built(sphere: Sphere, *walls: Surface) -> Bools:
    """Return a mask of the vertices that the base leaves, on any of these walls."""
    lowest = sphere.base_z if sphere.base else -np.inf
    return np.any([wall.positions[:, 2] >= lowest for wall in walls], axis=0)


def check_depth(bare: Surface, radii: Floats | None, sphere: Sphere, relief: Relief | None) -> None:
    if relief and radii is not None and relief.bounds[0] <= 1e-6:
        is_above = bare.positions[:, 2] >= sphere.base_level
        if radii[is_above].min(initial=1) <= 1e-6:
            raise SphereError(f"relief reaches the centre: {relief.description}")


def shell_of(
    bare: Surface,
    outer: Surface,
    ring: Ints | None,
    sphere: Sphere,
    relief: Relief | None,
    whole: Whole | None,
) -> Surface:
    owners: Ints = np.arange(len(bare.positions))
    if sphere.wall == "SMOOTH":
        inner = wall_of(bare, sphere, sphere.radius - sphere.thickness, None, None)
    else:
        if whole:  # what is nearest may lie in another chunk
            places, reach = whole()
            reach = reach[matching(bare.positions.astype(np.float32), places)]
        else:
            reach, owners = eroded(outer, sphere.thickness)
        if reach[_is_built(sphere, outer)].min(initial=np.inf) <= 1e-6 * sphere.radius:
            raise SphereError(
                f"wall EVEN would cross itself: thickness {sphere.thickness:g} reaches the centre"
            )
        radii = np.maximum(reach, 1e-6 * sphere.radius) / lengths(
            bare.positions * sphere.signed_scale() * sphere.radius
        )
        inner = wall_of(bare, sphere, sphere.radius, relief, radii)
    inner = on_base_plane(inner, ring, sphere)
    if relief:
        _check_walls_apart(outer, inner, sphere, relief)
    least = thinnest(outer, inner, owners, _is_built(sphere, outer) & _is_built(sphere, inner))
    if sphere.base and (floor := inner.positions[:, 2].min() - sphere.base_z) > 0 and not whole:
        least = min(least, float(floor))
    return hinted(
        both_walls(outer, inner),
        thinnest_wall=least if np.isfinite(least) else None,
        opening=_opening(inner, sphere),
    )


def _opening(inner: Surface, sphere: Sphere) -> float | None:
    """Return the width of the widest rod that passes up the axis through the base, or 0 if it is sealed."""
    if not sphere.base or sphere.has_gaps or sphere.is_partial:
        return None
    is_above = inner.positions[:, 2] > np.float32(sphere.base_z)
    if not is_above.any():
        return None
    # Each edge that the plane crosses gives one point of the rim.
    is_crossed = is_above[inner.edges[:, 0]] != is_above[inner.edges[:, 1]]
    if not is_crossed.any():
        return 0.0
    start, end = inner.positions[inner.edges[is_crossed].T].astype(float)
    rim = start + (end - start) * ((sphere.base_z - start[:, 2]) / (end[:, 2] - start[:, 2]))[:, None]
    points = rim[:, 0] + 1j * rim[:, 1]
    if inner.hints.is_chunk:  # it has only an arc of the rim
        return 2 * float(np.abs(points).min())
    points = points[np.argsort(np.angle(points))]
    sides = np.roll(points, -1) - points
    along = np.clip(-(points * sides.conj()).real / np.maximum(np.abs(sides) ** 2, 1e-300), 0, 1)
    return 2 * float(np.abs(points + along * sides).min())


def narrowest_opening(openings: Iterable[float | None]) -> float | None:
    """Return a sphere's opening from those of its meshes. A chunk that the base does not reach gives 0."""
    known = [each for each in openings if each is not None]
    return min((each for each in known if each), default=0.0) if known else None


def _check_walls_apart(outer: Surface, inner: Surface, sphere: Sphere, relief: Relief) -> None:
    scale = sphere.signed_scale().astype(np.float32)
    touches = lengths(outer.positions / scale) <= lengths(inner.positions / scale) + 1e-6 * sphere.radius
    if (touches & _is_built(sphere, outer, inner)).any():
        raise SphereError(
            f"relief reaches the inner wall: {relief.description}; give more thickness, or wall EVEN"
        )


def trimmed(surface: Surface, sphere: Sphere, half: int) -> Surface:
    """Return the surface cut at its base, and at the equator for a half. Only a chunk may come out empty."""
    near = _NEAR * sphere.steps()[1] * sphere.radius * sphere.axis_scale[2]
    if sphere.thickness:
        near = min(near, sphere.thickness / 10)
    is_chunk = surface.hints.is_chunk
    if sphere.base and half < 1:
        cap = bool(sphere.cap or sphere.thickness) and not is_chunk
        if not sphere.snaps:
            surface = cut(surface, Plane(sphere.base_z, 1, near), cap=cap, triangulate=sphere.triangulate)
        elif cap:
            surface = capped(surface, sphere.base_z, triangulate=sphere.triangulate)
        if not (surface.face_count or is_chunk):
            raise SphereError(f"base {sphere.base:g} leaves nothing")
    if half and surface.face_count:
        surface = cut(surface, Plane(0, half, near), cap=not is_chunk, triangulate=sphere.triangulate)
        if not (surface.face_count or is_chunk):
            raise SphereError("halves needs both hemispheres")
    return surface


def warn_if_thin(sphere: Sphere, thinnest_walls: Iterable[float | None]) -> None:
    least = min((each or np.inf for each in thinnest_walls), default=np.inf)
    if least < _THIN * sphere.thickness * min(*sphere.axis_scale, 1):
        warn(f"the wall is only {least:.3g} at its thinnest, where thickness is {sphere.thickness:g}")


def warn_if_sealed(sphere: Sphere, openings: Iterable[float | None]) -> None:
    if narrowest_opening(openings) == 0 and not sphere.halves:
        warn(f"base {sphere.base:g} lies within the wall, so the cavity is sealed: raise base to open it")
