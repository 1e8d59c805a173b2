"""The pole fix makes each pole a vertex, where each corner takes its u from its neighbours."""

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats, Ints, distinct, dot, lengths, normalised
from ..mesh.surface import Loops, Surface
from ..mesh.topology import divide_faces
from .coordinates import NEAR


@frozen()
class HiddenPole:
    """A hidden pole is a point where the axis passes through the surface, but not through a vertex."""

    point: Floats
    faces: Ints  # the face that holds it, or those beside the edge that does
    edge: int | None


def hidden_poles(surface: Surface, suspects: Loops, vertex_uvs: Floats) -> list[HiddenPole]:
    verts = surface.corner_verts[suspects.corners]
    start = surface.positions[verts].astype(float)
    end = start[suspects.following]
    has_pole = suspects.count(np.isnan(vertex_uvs[verts, 0])) > 0

    flat_start, step = start * [1, 1, 0], (end - start) * [1, 1, 0]
    fraction = np.clip(-dot(flat_start, step) / np.maximum(dot(step, step), 1e-300), 0, 1)
    nearest = start + fraction[:, None] * (end - start)
    on_edge = lengths(nearest * [1, 1, 0]) <= NEAR * np.abs(nearest[:, 2])
    on_edge &= ~suspects.spread(has_pole)
    turns = np.arctan2(np.cross(start, end)[:, 2], dot(flat_start, end))
    encircles = (np.abs(suspects.reduce(np.add, turns)) > np.pi) & ~has_pole & (suspects.count(on_edge) == 0)

    poles = []
    edges, faces = surface.corner_edges[suspects.corners], suspects.spread(suspects.faces)
    for edge in distinct(edges[on_edge]):
        sides = on_edge & (edges == edge)
        poles.append(HiddenPole(nearest[sides][0] * [0, 0, 1], faces[sides], int(edge)))
    for face in suspects.faces[encircles]:
        own = faces == face
        normal = np.cross(start[own], end[own]).sum(axis=0)
        height = start[own].mean(axis=0) @ normal / normal[2]
        poles.append(HiddenPole(np.array([0, 0, height]), np.array([face]), None))
    return poles


def fan_poles(surface: Surface, poles: list[HiddenPole]) -> Surface:
    parents, triangles = [], []
    for number, pole in enumerate(poles):
        loops = Loops(surface.face_starts, pole.faces)
        verts = surface.corner_verts[loops.corners]
        kept = surface.corner_edges[loops.corners] != pole.edge
        apex = np.full(len(verts), len(surface.positions) + number)
        triangles.append(np.stack([verts, verts[loops.following], apex], axis=1)[kept])
        parents.append(loops.spread(loops.faces)[kept])
    points, fans = np.array([pole.point for pole in poles]), np.concatenate(triangles)
    points = points if surface.hints.faceted else normalised(points)
    return divide_faces(surface, points, np.concatenate(parents), np.full(len(fans), 3), fans.ravel())


def centred(u: Floats, loops: Loops) -> Floats:
    """Return `u` with each NaN, a corner at a pole, replaced by the mean of its neighbours in the face."""
    poles = np.flatnonzero(np.isnan(u))
    before, after = u[loops.preceding[poles]], u[loops.following[poles]]
    u = u.copy()
    # Other people's globes end in quads with two corners at the pole, each with one true neighbour.
    u[poles] = np.nan_to_num((np.fmin(before, after) + np.fmax(before, after)) / 2)
    return u


def pole_corners(surface: Surface) -> Ints:
    x, y, z = surface.positions.T
    near_axis = np.flatnonzero(np.abs(x) <= NEAR)
    poles = near_axis[np.hypot(x[near_axis], y[near_axis]) <= NEAR * np.abs(z[near_axis])]
    at_pole = np.zeros(len(surface.corner_verts), bool)
    for pole in poles.tolist():
        at_pole |= surface.corner_verts == pole
    return np.flatnonzero(at_pole)
