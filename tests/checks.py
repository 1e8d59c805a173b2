"""What every sphere must satisfy, worked out without the product's own helpers."""

import numpy as np


def following(surface):
    result = np.arange(1, len(surface.corner_verts) + 1)
    result[surface.face_starts[1:] - 1] = surface.face_starts[:-1]
    return result


def per_face(surface, values):
    return np.add.reduceat(values, surface.face_starts[:-1])


def per_corner(surface, values):
    return np.repeat(values, np.diff(surface.face_starts), axis=0)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def corner_points(surface):
    return surface.positions.astype(float)[surface.corner_verts]


def face_vectors(surface):
    points = corner_points(surface)
    spokes = points - per_corner(surface, points[surface.face_starts[:-1]])
    return per_face(surface, np.cross(spokes, spokes[following(surface)])) / 2


def volume(surface):
    return np.sum(face_vectors(surface) * corner_points(surface)[surface.face_starts[:-1]]) / 3


def uv_areas(surface):
    uvs = surface.uvs.astype(float)
    uvs = uvs - per_corner(surface, uvs[surface.face_starts[:-1]])
    onward = uvs[following(surface)]
    return per_face(surface, uvs[:, 0] * onward[:, 1] - uvs[:, 1] * onward[:, 0]) / 2


def directions(surface, sphere):
    """Each corner's direction on the unscaled, unmirrored shape."""
    return unit(corner_points(surface) / sphere.axis_scale * (1, -1 if sphere.inside else 1, 1))


def lat_lon(points):
    x, y, z = np.moveaxis(points, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def check_edges(surface):
    verts = surface.corner_verts
    sides = np.sort(np.stack([verts, verts[following(surface)]], axis=1), axis=1)
    edges = np.sort(surface.edges, axis=1)
    assert (edges[surface.corner_edges] == sides).all()
    assert (edges[:, 0] < edges[:, 1]).all()
    assert len(np.unique(edges, axis=0)) == len(edges) == len(np.unique(surface.corner_edges))
    assert len(np.unique(verts)) == len(surface.positions)


def check_closed(surface, euler=2):
    """Manifold and consistently turned, once vertices at the very same place are welded."""
    places, welded = np.unique(surface.positions + 0.0, axis=0, return_inverse=True)
    starts = welded.ravel()[surface.corner_verts].astype(np.int64)
    ends = starts[following(surface)]
    forth, back = np.sort(starts * len(places) + ends), np.sort(ends * len(places) + starts)
    assert (np.diff(forth) > 0).all()
    assert (forth == back).all()
    assert len(places) - len(forth) // 2 + len(surface.face_starts) - 1 == euler


def check_facing(surface, inside=False):
    outward = np.sum(face_vectors(surface) * per_face(surface, corner_points(surface)), axis=1)
    assert (outward < 0).all() if inside else (outward > 0).all()


def check_seams(surface):
    """Edges are marked exactly where the UVs part."""
    onward = following(surface)
    forward = (surface.corner_verts < surface.corner_verts[onward])[:, None]
    ends = np.where(
        forward, np.hstack([surface.uvs, surface.uvs[onward]]), np.hstack([surface.uvs[onward], surface.uvs])
    )
    one_side = np.empty((len(surface.edges), 4), np.float32)
    one_side[surface.corner_edges] = ends
    parted = np.bincount(surface.corner_edges, (one_side[surface.corner_edges] != ends).any(axis=1)) > 0
    assert (parted == surface.seams).all()


def check_split(surface):
    pairs = np.hstack([surface.positions[surface.corner_verts] + 0.0, surface.uvs])
    assert len(np.unique(pairs, axis=0)) == len(surface.positions)
    assert len(np.unique(np.column_stack([surface.corner_verts, surface.uvs]), axis=0)) == len(
        surface.positions
    )


def check_lat_lon(surface, points, centre=0.0, cut=False):
    """Each corner's UV is its latitude and longitude, and no face is smeared or mirrored."""
    latitude, longitude = lat_lon(points)
    u, v = surface.uvs.astype(float).T
    from_axis = np.hypot(points[:, 0], points[:, 1])
    pole = from_axis < 1e-6
    assert np.abs(v - (0.5 + latitude / 180)).max() < 1e-6
    off = (u - (longitude - centre) / 360) % 1 - 0.5
    assert (np.abs(off) * 2 * np.pi * from_axis)[~pole].max() < 1.2e-5

    onward = following(surface)
    before = np.argsort(onward)
    assert np.allclose(u[pole], (u[onward] + u[before])[pole] / 2, atol=1e-6)
    starts = surface.face_starts[:-1]
    assert (np.maximum.reduceat(u, starts) - np.minimum.reduceat(u, starts) < 0.5).all()
    assert (uv_areas(surface) > 0).all()
    assert u.min() >= 0
    assert u.max() <= (1 if cut else 1.5)
    assert (np.minimum.reduceat(u, starts) < 1).all()


def check_sphere(surface, sphere):
    check_edges(surface)
    check_closed(surface)
    check_facing(surface, sphere.inside)
    if sphere.triangulate:
        assert (np.diff(surface.face_starts) == 3).all()
    if sphere.type_name != "polar_solid":
        radii = np.linalg.norm(surface.positions / np.array(sphere.axis_scale), axis=1)
        assert np.allclose(radii, sphere.radius, rtol=3e-7, atol=0)
    if sphere.uv_layout == "NONE":
        assert surface.uvs is None
        return
    if sphere.split_seams:
        check_split(surface)
    else:
        check_seams(surface)
        assert 2 * len(surface.edges) == len(surface.corner_verts)
    if sphere.uv_layout == "EQUIRECT":
        check_lat_lon(surface, directions(surface, sphere), sphere.map_center, sphere.seam == "CUT")
    if sphere.tangents:
        assert np.allclose(np.linalg.norm(surface.tangents, axis=1), 1, atol=1e-6)


def fans(surface, per_corner):
    sizes, starts = np.diff(surface.face_starts), surface.face_starts[:-1]
    return per_corner[
        np.concatenate([starts[sizes > k + 1, None] + [0, k, k + 1] for k in range(1, sizes.max() - 1)])
    ]
