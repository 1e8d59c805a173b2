"""Objects that stand on a sphere, by latitude and longitude."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy
import numpy as np
from bpy.types import Context
from mathutils import Matrix, Vector

from ..errors import SphereError
from ..geometry.coordinates import directions, lat_lon
from ..mapping.conversions import checked_lat_lon
from ..model.placement import Site
from . import stored
from .operator_base import RefusingOperator
from .properties import as_property, values_of
from .rays import outer_points


class SPHERES_OT_place(RefusingOperator):
    """Stand the other selected objects on the active sphere or planet, and parent them to it"""

    bl_idname, bl_label = "spheres.place", "Place on Sphere"
    __annotations__ = {name: as_property(each, precision=6) for name, each in Site.settings().items()}

    def run(self, context: Any) -> None:
        site = Site(**values_of(Site, self))
        checked_lat_lon(site.latitude, site.longitude)
        root = stored.active_root(context)
        guests = _guests(context, root)
        frame = frame_at(root, site)
        for guest in guests:
            scale = guest.matrix_world.to_scale()
            guest.parent, guest.parent_type, guest.spheres.placed = root, "OBJECT", True
            _stand(guest, frame @ Matrix.Diagonal(scale).to_4x4())


def _guests(context: Context, root: Any) -> list[Any]:
    """The selected objects, but for the sphere's own and those that a selected parent carries along."""
    if context.mode != "OBJECT":
        raise SphereError("objects can be placed only in Object Mode")
    selected = [each for each in context.selected_objects or () if stored.root_of(each) != root]
    guests = [each for each in selected if not set(_ancestors(each)) & set(selected)]
    if not guests:
        raise SphereError("nothing is selected to place: select the objects, and the sphere last")
    for guest in guests:
        if guest.library or guest in _ancestors(root):
            why = "is linked from another file" if guest.library else "is a parent of the sphere"
            raise SphereError(f"{guest.name!r} {why}, and cannot be placed")
    return guests


def _ancestors(obj: Any) -> Iterator[Any]:
    while obj := obj.parent:
        yield obj


def _stand(guest: Any, world: Matrix) -> None:
    """The parent's inverse keeps a scaled sphere from squashing what stands on it."""
    guest.matrix_parent_inverse = guest.parent.matrix_world.inverted()
    guest.matrix_basis = guest.matrix_world = world


def frame_at(root: Any, site: Site) -> Matrix:
    """In world space: on the surface, with Z away from the centre and Y to the north."""
    scale = stored.as_built(root).signed_scale()
    outward, north = (
        directions(np.array([site.latitude, site.latitude + 90]), np.array(site.longitude)) * scale
    )
    (point,) = outer_points(root, list(stored.parts_of(root).values()), outward[None])
    world = np.array(root.matrix_world)
    if np.linalg.det(world) == 0:
        raise SphereError(f"{root.name!r} is scaled to nothing")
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


@contextmanager
def keeping_placed(root: Any) -> Iterator[None]:
    """What was placed keeps its latitude, longitude, altitude and bearing, however it was moved since."""
    stances = []
    if guests := [child for child in root.children if child.spheres.placed]:
        bpy.context.evaluated_depsgraph_get()
    for guest in guests:
        with suppress(SphereError):  # with no surface below it, it stays where it is
            site = site_of(root, guest.matrix_world.translation)
            stances.append((guest, site, frame_at(root, site).inverted() @ guest.matrix_world))
    yield
    for guest, site, stance in stances:
        with suppress(SphereError):
            _stand(guest, frame_at(root, site) @ stance)
