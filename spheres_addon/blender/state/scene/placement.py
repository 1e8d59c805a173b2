"""Things stand on a sphere as it is built, at a latitude and longitude that they keep when it changes."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....errors import SphereError
from ....looks.air import CENTRE_KEY
from ....mesh.arrays import Floats, normalised
from ....projection.coordinates import directions, lat_lon
from ....settings.placement import GlobePosition
from ...images.inputs import inputs_for
from ...mesh.rays import outer_points
from .. import stored
from ..assembly import Assembly, Relatives
from ..dials import at_rest
from .placed_dials import follow_dials


def sphere_matrix(root: Object) -> Floats:
    """Return the matrix from the sphere's own space, which has its centre at the origin, to the world's."""
    return np.array(root.matrix_world) @ own_frame(root)


def own_frame(root: Object) -> Floats:
    """Return the matrix from the sphere's own space to the root's."""
    sphere = stored.as_built(root)
    matrix = sphere.applied_matrix()
    if (axes := sphere.focus_axes()) is not None:
        matrix[:3, :3], matrix[:3, 3] = matrix[:3, :3] @ axes, root.get(CENTRE_KEY, (0, 0, 0))
    return matrix


def frame_at(assembly: Assembly, position: GlobePosition) -> Matrix:
    """Return the frame of a place on the mesh, in world space."""
    place = np.array([position.latitude]), np.array([position.longitude])
    (frame,) = frames_at(assembly, *place, on_mesh=True)
    if np.isnan(frame).any():
        raise SphereError(
            f"{assembly.root.name!r} has no surface at "
            f"latitude {position.latitude:g}, longitude {position.longitude:g}"
        )
    frame[:3, 3] += position.altitude * frame[:3, 2]
    return Matrix(frame.tolist())


def frames_at(assembly: Assembly, latitudes: Floats, longitudes: Floats, *, on_mesh: bool) -> Floats:
    """Return a 4 × 4 for each place, on the mesh or else at the radius. Z is outward, and Y is north."""
    root = assembly.root
    sphere, world = stored.as_built(root), sphere_matrix(root)
    if np.linalg.det(world) == 0:
        raise SphereError(f"{root.name!r} is scaled to nothing")
    outward, north = (directions(latitudes + turn, longitudes) * sphere.signed_scale() for turn in (0, 90))
    points: Floats = sphere.radius * outward
    if on_mesh and sphere.is_seen_up_close:  # A ray from outside would be metres off, on a real planet.
        points = (
            points * sphere.true_radii(inputs_for(sphere).relief, directions(latitudes, longitudes))[:, None]
        )
    elif on_mesh:
        with at_rest(assembly.body if sphere.dials else []):
            points = outer_points(root, assembly.body, outward, own_frame(root))
    z = normalised(outward @ world[:3, :3].T)
    x = normalised(np.cross(north @ world[:3, :3].T, z))
    frames = np.tile(np.eye(4), (len(z), 1, 1))
    frames[:, :3] = np.stack([x, np.cross(z, x), z, points @ world[:3, :3].T + world[:3, 3]], axis=2)
    return frames


def lat_lon_on(root: Object, points: Floats) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of points in world space."""
    world = sphere_matrix(root)
    return lat_lon(
        (points - world[:3, 3]) @ np.linalg.pinv(world[:3, :3]).T / stored.as_built(root).signed_scale()
    )


def _both_frames(assembly: Assembly, place: tuple[Floats, Floats]) -> Floats:
    """Return the frames on the mesh and at the radius. Over a gap, or if it is disabled, the first is NaN."""
    frames = np.full((2, len(place[0]), 4, 4), np.nan)
    for row, on_mesh in enumerate((True, False)):
        with suppress(SphereError):
            frames[row] = frames_at(assembly, *place, on_mesh=on_mesh)
    return frames


def placed_among(objects: list[Object]) -> list[Object]:
    return [each for each in objects if stored.record_of(each).placed]


@contextmanager
def keeping_placed(assemblies: list[Assembly], relatives: Relatives) -> Iterator[None]:
    """Keep each placed object's latitude, longitude, altitude and bearing while the meshes change."""
    with ExitStack() as afterwards:
        for assembly in assemblies:
            children = relatives.children[assembly.root]
            if placed_objects := placed_among(children):
                afterwards.enter_context(_carrying(assembly, placed_objects))
        yield


@contextmanager
def _carrying(assembly: Assembly, placed_objects: list[Object]) -> Iterator[None]:
    """Move the objects with the surface. All rays are cast first, as each move re-evaluates the scene."""
    bpy.context.evaluated_depsgraph_get()
    # A hidden object's own matrix_world is stale.
    spaces = [assembly.root.matrix_world @ placed.matrix_parent_inverse for placed in placed_objects]
    points = [space @ placed.location for space, placed in zip(spaces, placed_objects, strict=True)]
    place = lat_lon_on(assembly.root, np.array(points))
    before = _both_frames(assembly, place)
    yield
    after = _both_frames(assembly, place)
    usable = ~np.logical_or.reduce(np.isnan(before + after), axis=(2, 3))
    for index in np.flatnonzero(usable.any(axis=0)).tolist():
        row, space, placed = usable[:, index].argmax(), spaces[index], placed_objects[index]
        move = Matrix((after[row, index] @ np.linalg.inv(before[row, index])).tolist())
        placed.matrix_basis = space.inverted_safe() @ move @ space @ placed.matrix_basis
    follow_dials(assembly, placed_objects)
