"""Between a latitude and longitude and the world, on a sphere as it is built."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..errors import SphereError
from ..geometry.coordinates import directions, lat_lon
from ..model.placement import Site
from . import stored
from .rays import outer_points


def frame_at(root: Any, site: Site, *, on_mesh: bool = True) -> Matrix:
    """In world space: on the mesh, or else at the radius, with Z away from the centre and Y to the north."""
    sphere, world = stored.as_built(root), np.array(root.matrix_world)
    latitudes = np.array([site.latitude, site.latitude + 90])
    outward, north = directions(latitudes, np.array(site.longitude)) * sphere.signed_scale()
    if np.linalg.det(world) == 0:
        raise SphereError(f"{root.name!r} is scaled to nothing")
    point = sphere.radius * outward
    if on_mesh:
        (point,) = outer_points(root, list(stored.parts_of(root).values()), outward[None])
    if np.isnan(point).any():
        raise SphereError(
            f"{root.name!r} has no surface at latitude {site.latitude:g}, longitude {site.longitude:g}"
        )
    z = world[:3, :3] @ outward
    x = np.cross(world[:3, :3] @ north, z)
    x, z = x / np.linalg.norm(x), z / np.linalg.norm(z)
    frame = np.eye(4)
    frame[:3] = np.stack([x, np.cross(z, x), z, world[:3] @ [*point, 1] + site.altitude * z], axis=1)
    return Matrix(frame.tolist())


def site_of(root: Any, point: Vector) -> Site:
    """The latitude and longitude of a point in world space."""
    local = np.linalg.pinv(np.array(root.matrix_world)[:3, :3]) @ (
        np.array(point) - root.matrix_world.translation
    )
    latitude, longitude = lat_lon(local / stored.as_built(root).signed_scale())
    return Site(latitude=float(latitude), longitude=float(longitude))


def _frames(root: Any, site: Site) -> dict[bool, Matrix]:
    """By `on_mesh`. Over a gap, or on a disabled sphere, there is no mesh to stand on."""
    frames = {}
    for on_mesh in True, False:
        with suppress(SphereError):
            frames[on_mesh] = frame_at(root, site, on_mesh=on_mesh)
    return frames


@contextmanager
def keeping_placed(root: Any) -> Iterator[None]:
    """What was placed keeps its latitude, longitude, altitude and bearing, however it was moved since."""
    stances = []
    for guest in (child for child in root.children if child.spheres.placed):
        bpy.context.evaluated_depsgraph_get()
        space = root.matrix_world @ guest.matrix_parent_inverse  # a hidden object's own matrix_world is stale
        site = site_of(root, space @ guest.location)
        stances.append((guest, space, site, _frames(root, site)))
    yield
    for guest, space, site, before in stances:
        after = _frames(root, site)
        for kind in [each for each in before if each in after][:1]:
            move = after[kind] @ before[kind].inverted()
            guest.matrix_basis = space.inverted_safe() @ move @ space @ guest.matrix_basis
