"""A print needs closed meshes: chunks are welded, and in an STL the overlays are fused with the body."""

from dataclasses import replace

import numpy as np

from ..errors import warn
from ..mesh.arrays import matching
from ..mesh.surface import Surface, bare
from ..mesh.topology import border_vertices, from_faces
from ..mesh.triangulation import in_triangles
from ..writers.vertices import facing_out, placed
from .levels import Level, Piece


def placed_surface(level: Level, piece: Piece) -> Surface:
    """Return a piece's bare surface, in the root's space."""
    assert piece.surface
    surface, matrix = bare(piece.surface), level.to_root_space(piece)
    if np.linalg.det(matrix[:3, :3]) < 0:
        return from_faces(
            placed(surface.positions, matrix), facing_out(in_triangles(surface, surface.corner_verts), matrix)
        )
    return replace(surface, positions=placed(surface.positions, matrix))


def weld_chunks(level: Level) -> None:
    """Give the root the chunks and their base as one mesh."""
    if not (level.sphere.in_chunks and not level.sphere.halves and (body := level.body)):
        return
    surfaces = [placed_surface(level, each) for each in body]
    firsts = np.cumsum([0, *(len(each.positions) for each in surfaces)])
    points = np.concatenate([each.positions for each in surfaces])
    borders = np.concatenate(
        [border_vertices(each) + first for each, first in zip(surfaces, firsts, strict=False)]
    )
    triangles = np.concatenate(
        [in_triangles(each, each.corner_verts) + first for each, first in zip(surfaces, firsts, strict=False)]
    )
    twins = np.arange(len(points))
    twins[borders] = borders[matching(points[borders], points[borders])]
    is_kept = twins == np.arange(len(points))
    welded = from_faces(points[is_kept], (np.cumsum(is_kept) - 1)[twins][triangles])
    level.remove(each.part.key for each in body)
    level.root.surface, level.root.part = welded, replace(level.root.part, look=body[0].part.look)


def fuse_overlays(level: Level) -> None:
    """Replace the body's mesh by its union with the overlays. If that cannot be done, say so."""
    overlays = {
        key: each for key, each in level.pieces.items() if each.part.role.is_on_ground and each.has_faces
    }
    if not overlays:
        return
    body, files = level.body, level.inputs.files
    assert files
    needs = "one closed mesh"
    if len(body) == 1 and (surface := placed_surface(level, body[0])).closed:
        found = {key: placed_surface(level, each) for key, each in overlays.items()}
        closed = {key: each for key, each in found.items() if each.closed}
        if union := files.unite([surface, *closed.values()]) if closed else surface:
            body[0].surface = union
            body[0].matrix = body[0].matrix if body[0] is level.root else np.eye(4)
            level.remove(closed)
            if others := [key for key in overlays if key not in closed]:
                warn(f"these have holes, and so only overlap the sphere: {', '.join(others).lower()}")
            return
        needs = "Blender 4.5 or later"
    warn(f"fusing needs {needs}, so these only overlap the sphere: {', '.join(overlays).lower()}")
