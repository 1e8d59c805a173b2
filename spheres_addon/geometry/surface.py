"""The plain record that every step reads and that the Blender writers take."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import Array, starts_of

VERTEX_DATA = ("positions", "normals")
CORNER_DATA = ("uvs", "corner_normals", "tangents")
FACE_DATA = ("tile_ids", "flat_faces")


@dataclass(eq=False)
class Surface:
    """A polygon mesh, laid out as Blender lays out its own. Indices are int32."""

    positions: Array  # (vertices, 3)
    corner_verts: Array  # (corners,) anticlockwise, seen from the front
    face_starts: Array  # (faces + 1,) face f has the corners face_starts[f]:face_starts[f + 1]
    edges: Array  # (edges, 2)
    corner_edges: Array  # (corners,) the edge from each corner to the next

    uvs: Array | None = None  # (corners, 2) float32
    seams: Array | None = None  # (edges,) bool
    normals: Array | None = None  # (vertices, 3) custom normals
    corner_normals: Array | None = None  # (corners, 3) custom normals, where they part at a vertex
    tangents: Array | None = None  # (corners, 3)
    tile_ids: Array | None = None  # (faces,)
    flat_faces: Array | None = None  # (faces,) bool; none means all smooth
    sharp_edges: Array | None = None  # (edges,) bool; set last, where flat faces meet smooth ones

    # What a shape knows about itself and later steps could not find, or not as quickly.
    _faceted: bool = False  # the faces are the true surface, and not chords of a sphere
    _map_points: Array | None = None  # (vertices, 2) as `coordinates.map_points` gives them
    _columns: int = 0  # the faces are rows of this many between the same meridians, with any fans last
    _grid_points: Array | None = None  # (vertices, 3) the even grid on the cube, before any warp
    _parted_centres: Array | None = None  # (tiles, 3) when tiles share no vertex
    _chunk: bool = False  # other surfaces go on where this one ends
    _divided: bool = False  # a pole fan or a cut has made some faces uneven

    @property
    def face_count(self) -> int:
        return len(self.face_starts) - 1

    @property
    def face_sizes(self) -> Array:
        return np.diff(self.face_starts)

    @property
    def closed(self) -> bool:
        return 2 * len(self.edges) == len(self.corner_verts)

    def _carried(self, names: tuple[str, ...], change: Callable[[Array], Array]) -> dict:
        """The named optional arrays, each changed in the same way, as arguments for `replace`."""
        return {name: change(values) for name in names if (values := getattr(self, name)) is not None}


def even_starts(face_count: int, size: int) -> Array:
    return np.arange(0, (face_count + 1) * size, size, dtype=np.int32)


def faces_by_size(surface: Surface) -> Iterator[tuple[int, Array | slice, Array | slice]]:
    """Each face size that occurs, with selectors for those faces and for their corners."""
    sizes = surface.face_sizes
    if not len(sizes):
        return
    for size in range(sizes.min(), sizes.max() + 1):
        chosen = sizes == size
        first, count = int(chosen.argmax()), int(np.count_nonzero(chosen))
        if count and chosen[first : first + count].all():
            starts = surface.face_starts
            yield size, slice(first, first + count), slice(starts[first], starts[first + count])
        elif count:
            yield size, chosen, np.repeat(chosen, sizes)


class Loops:
    """The corners of some faces, in a row, with the steps from one to another."""

    def __init__(self, face_starts: Array, faces: Array | None = None) -> None:
        self.faces = np.arange(len(face_starts) - 1) if faces is None else faces
        self.sizes = face_starts[self.faces + 1] - face_starts[self.faces]
        bounds = starts_of(self.sizes)
        self.firsts, lasts = bounds[:-1], bounds[1:] - 1
        places = np.arange(bounds[-1])
        self.corners = places + self.spread(face_starts[self.faces] - self.firsts)
        self.following, self.preceding = places + 1, places - 1
        self.following[lasts], self.preceding[self.firsts] = self.firsts, lasts

    def spread(self, per_face: Array) -> Array:
        return np.repeat(per_face, self.sizes, axis=0)

    def reduce(self, operation: np.ufunc, per_corner: Array) -> Array:
        return operation.reduceat(per_corner, self.firsts)

    def count(self, flags: Array) -> Array:
        return self.reduce(np.add, flags.astype(np.int32))


def faces_of(surface: Surface, corners: Array) -> Array:
    """The faces that hold the given ascending corners, once each."""
    faces = np.searchsorted(surface.face_starts, corners.astype(np.int32), side="right") - 1
    return faces[np.diff(faces, prepend=-1) != 0]
