"""A corner's tangent is the direction on the surface in which u grows."""

import numpy as np

from ..mesh.arrays import Floats, as_float32, blocks, cross, dot, gather, lengths, normalised
from ..mesh.measures import summed_at
from ..mesh.surface import Loops, Surface, faces_by_size
from .charts import CUBE_FACES
from .frame import MapFrame
from .poles import pole_corners
from .seams import split_vertices


def onto_surface(directions: Floats, points: Floats, normals: Floats | None, scale: Floats) -> Floats:
    """Slide the directions along the radius into the tangent plane. Return them scaled and normalised."""
    result = np.empty(directions.shape, np.float32)
    for block in blocks(len(result)):
        along = directions[block]
        if normals is not None:
            lift = dot(along, normals[block]) / dot(points[block], normals[block])
            along = along - lift[:, None] * points[block]
        result[block] = as_float32(normalised(along * scale))
    return result


def eastward(surface: Surface, frame: MapFrame, scale: Floats) -> Floats:
    """Return the tangents of a lat/lon layout, from the unscaled surface.

    Each corner at a pole points east of its own u.
    """
    assert surface.uvs is not None
    poles = pole_corners(surface)
    pole_verts = surface.corner_verts[poles]
    longitudes = np.radians(frame.longitude(surface.uvs[poles, 0].astype(float)))
    at_poles = np.stack([-np.sin(longitudes), np.cos(longitudes), np.zeros(len(poles))], axis=1)
    points = surface.positions
    east = np.zeros_like(points)
    east[:, 0], east[:, 1] = -points[:, 1], points[:, 0]
    east[pole_verts] = 1, 0, 0

    if surface.corner_normals is not None:
        east = gather(east, surface.corner_verts)
        east[poles] = at_poles
        return onto_surface(east, gather(points, surface.corner_verts), surface.corner_normals, scale)
    tangents = gather(onto_surface(east, points, surface.normals, scale), surface.corner_verts)
    normals = None if surface.normals is None else surface.normals[pole_verts]
    tangents[poles] = onto_surface(at_poles, points[pole_verts], normals, scale)
    return tangents


def along_u(surface: Surface, normals: Floats, scale: Floats) -> Floats:
    """Return tangents for any layout, from the faces, averaged where they share a vertex and its UV.

    `normals` has one for each corner. Where the UVs have no area, a tangent follows the face's edge.
    """
    assert surface.uvs is not None
    loops = Loops(surface.face_starts)
    points = gather(surface.positions, surface.corner_verts)
    sides = points[loops.following] - points
    u, v = surface.uvs.astype(float).T
    # By Green's theorem, the mean of ∂P/∂u over a face is −∮ v dP over its signed area in the map.
    heights = v + v[loops.following] - 2 * loops.spread(v[loops.firsts])
    turn = np.sign(loops.reduce(np.add, heights * (u[loops.following] - u)))
    own = loops.spread(loops.reduce(np.add, sides * heights[:, None]) * turn[:, None])

    groups = surface.corner_verts.copy()
    corners, copies, originals = split_vertices(surface)
    groups[corners] = copies
    sums = gather(summed_at(groups, own, len(surface.positions) + len(originals)), groups)
    sums, own = (each - normals * dot(each, normals)[:, None] for each in (sums, own))
    # Tiles can meet at one UV and still run in opposite directions.
    opposed = np.flatnonzero(dot(sums, own) <= 0.5 * dot(own, own))
    sides = sides[opposed] - normals[opposed] * dot(sides[opposed], normals[opposed])[:, None]
    sums[opposed] = np.where(own[opposed].any(axis=1, keepdims=True), own[opposed], sides)
    return as_float32(normalised(sums * scale))


def along_cube_face(surface: Surface, normals: Floats, scale: Floats) -> Floats:
    """Return a chunk's tangents in a cube layout.

    They depend on no neighbour, so chunks agree at their rims.
    """
    points = gather(surface.positions, surface.corner_verts)
    right = CUBE_FACES[(CUBE_FACES[:, 2] @ surface.positions.sum(axis=0)).argmax(), 0]
    return onto_surface(np.broadcast_to(right.astype(float), points.shape), points, normals, scale)


def square_to(normals: Floats, tangents: Floats) -> Floats:
    """Return unit tangents that are square to the normals, as engines want them."""
    sideways = cross(normals, tangents)
    along_normal = lengths(sideways) < 1e-6
    sideways[along_normal] = cross(normals[along_normal], np.array([[0.48, 0.6, 0.64]], np.float32))
    return normalised(cross(sideways, normals))


def handedness(surface: Surface) -> Floats:
    """Return −1 for each face whose UVs are mirrored, and else 1."""
    signs = np.ones(surface.face_count, np.float32)
    for size, faces, corners in faces_by_size(surface) if surface.uvs is not None else ():
        assert surface.uvs is not None
        uvs = surface.uvs[corners].reshape(-1, size, 2)
        u, v = np.moveaxis(uvs[:, 1:] - uvs[:, :1], 2, 0)
        signs[faces] = np.where((u[:, :-1] * v[:, 1:] - v[:, :-1] * u[:, 1:]).sum(axis=1) < 0, -1, 1)
    return signs
