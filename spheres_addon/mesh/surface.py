"""A surface is the plain record that every step reads and that the Blender writers take."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

import numpy as np

from ..frozen import frozen
from .arrays import Array, Bools, Floats, Ints, starts_of


@frozen()
class Attribute:
    """An attribute is one row of a surface's table. Steps and writers loop over the table, and name none."""

    layer: str  # its name in Blender
    domain: Literal["POINT", "EDGE", "FACE", "CORNER"]
    data_type: str  # as Blender names it
    vector: Literal["", "DIRECTION", "NORMAL"] = ""  # how it follows a transform
    optional: bool = False  # all zeros mean the same as none
    blank: float | None = None  # for a face that stands for no other
    name: str = ""  # of its field in `Surface`
    is_public: bool = field(default=False, compare=False)  # It is data for users, which an export keeps.


def _declare(*row: Any, **details: Any) -> Any:
    return field(default=None, metadata={"attribute": Attribute(*row, **details)})


@frozen()
class Hints:
    """Hints hold what a shape knows about itself and later steps could not find, or not as quickly."""

    faceted: bool = False  # the faces are the true surface, and not chords of a sphere
    map_points: Callable[[], Floats] | None = None  # a quicker `coordinates.map_points` of the positions
    columns: int = 0  # the faces are rows of this many between the same meridians, with any fans last
    grid_points: Array | None = None  # (vertices, 3) the even grid on the cube, before any warp
    separate_tile_centres: Floats | None = None  # (tiles, 3) when tiles share no vertex
    is_refined: bool = False  # its faces divide those of the type's plain shape
    ground: Mapping[str, Floats] | None = None  # the values of the relief that it was fitted to, by vertex
    is_chunk: bool = False  # other surfaces go on where this one ends
    rim: Ints | None = None  # a quicker `topology.border_vertices`
    divided: bool = False  # a pole fan or a cut has made some faces uneven
    thinnest_wall: float | None = None  # of a shell
    opening: float | None = None  # the width of the hole that a base cuts in a shell; 0 if it cuts none
    uv_layer: str = "UVMap"  # the name that `uvs` had on a mesh that the user edited
    triangle_corners: Ints | None = None  # three for each triangle, where a face may be concave
    normals_at_borders: bool = False  # elsewhere, Blender's own will do for the custom ones


@dataclass(eq=False)
class Surface:
    """A surface is a polygon mesh, laid out as Blender lays out its own. Indices are int32.

    A step takes a surface and returns another. The two may share arrays, so neither is changed in place.
    """

    # The shape is (vertices, 3). The type is loose because a patch that is yet to be placed holds integers.
    positions: Array = field(metadata={"attribute": Attribute("position", "POINT", "FLOAT_VECTOR")})
    corner_verts: Ints  # (corners,) anticlockwise, seen from the front
    face_starts: Ints  # (faces + 1,) face f has the corners face_starts[f]:face_starts[f + 1]
    edges: Ints  # (edges, 2)
    corner_edges: Ints  # (corners,) the edge from each corner to the next

    uvs: Floats | None = _declare("UVMap", "CORNER", "FLOAT2")
    seams: Bools | None = _declare("uv_seam", "EDGE", "BOOLEAN", optional=True)
    normals: Floats | None = _declare("custom_normal", "POINT", "FLOAT_VECTOR", "NORMAL")
    corner_normals: Floats | None = _declare("custom_normal", "CORNER", "FLOAT_VECTOR", "NORMAL")
    tangents: Floats | None = _declare("tangent", "CORNER", "FLOAT_VECTOR", "DIRECTION")
    tile_ids: Ints | None = _declare("tile_id", "FACE", "INT", blank=-1, is_public=True)
    flat_faces: Bools | None = _declare("sharp_face", "FACE", "BOOLEAN", optional=True)
    sharp_edges: Bools | None = _declare("sharp_edge", "EDGE", "BOOLEAN", optional=True)
    creases: Floats | None = _declare("crease_vert", "POINT", "FLOAT", optional=True)

    lightmap_uvs: Floats | None = _declare("Lightmap", "CORNER", "FLOAT2")
    values: Floats | None = _declare("value", "FACE", "FLOAT", blank=np.nan, is_public=True)
    value_fractions: Floats | None = _declare("value_share", "FACE", "FLOAT", blank=-1)  # of the range, or −1
    struts: Ints | None = _declare("strut", "EDGE", "INT")
    terrain: Floats | None = _declare("terrain", "POINT", "FLOAT_VECTOR")
    dial_heights: Floats | None = _declare("dial_height", "POINT", "FLOAT")  # of the ground, from −1 to 1
    dial_offsets: Floats | None = _declare("dial_offset", "POINT", "FLOAT_VECTOR", "DIRECTION")
    extras: Mapping[Attribute, Array] = field(default_factory=dict)  # that a file names
    hints: Hints = field(default=Hints(), repr=False)

    @property
    def face_count(self) -> int:
        return len(self.face_starts) - 1

    @property
    def face_sizes(self) -> Ints:
        return np.diff(self.face_starts)

    @property
    def closed(self) -> bool:
        return 2 * len(self.edges) == len(self.corner_verts)


ATTRIBUTES = tuple(
    replace(each.metadata["attribute"], name=each.name) for each in fields(Surface) if each.metadata
)

Change = Callable[[Array], Array]


def attributes_of(surface: Surface) -> dict[Attribute, Array]:
    declared = {each: values for each in ATTRIBUTES if (values := getattr(surface, each.name)) is not None}
    return {**declared, **surface.extras}


def with_attributes(surface: Surface, table: Mapping[Attribute, Array], **others: Any) -> Surface:
    changes: dict[str, Any] = {each.name: values for each, values in table.items() if each.name}
    changes["extras"] = {each: table.get(each, values) for each, values in surface.extras.items()}
    return replace(surface, **changes | others)


def remapped(surface: Surface, changes: Mapping[str, Change], **others: Any) -> Surface:
    """Apply to each attribute the change for its kind of vector, or else for its domain.

    `others` are set outright.
    """
    table = {
        each: change(values)
        for each, values in attributes_of(surface).items()
        if each.name not in others and (change := changes.get(each.vector) or changes.get(each.domain))
    }
    return with_attributes(surface, table, **others)


def hinted(surface: Surface, **hints: Any) -> Surface:
    return replace(surface, hints=replace(surface.hints, **hints))


def even_starts(face_count: int, size: int) -> Ints:
    return np.arange(0, (face_count + 1) * size, size, dtype=np.int32)


def faces_by_size(surface: Surface) -> Iterator[tuple[int, Array | slice, Array | slice]]:
    """Yield each face size that occurs, with selectors for those faces and for their corners."""
    sizes = surface.face_sizes
    if not len(sizes):
        return
    least, most = int(sizes.min()), int(sizes.max())
    candidates = range(least, most + 1) if most - least < 8 else np.flatnonzero(np.bincount(sizes)).tolist()
    for size in candidates:
        chosen = sizes == size
        first, count = int(chosen.argmax()), int(np.count_nonzero(chosen))
        if count and chosen[first : first + count].all():
            starts = surface.face_starts
            yield size, slice(first, first + count), slice(starts[first], starts[first + count])
        elif count:
            yield size, chosen, np.repeat(chosen, sizes)


class Loops:
    """This lists the corners of some faces in one array, with each corner's neighbours in its face."""

    def __init__(self, face_starts: Ints, faces: Ints | None = None) -> None:
        self.faces = np.arange(len(face_starts) - 1) if faces is None else faces
        self.sizes = face_starts[self.faces + 1] - face_starts[self.faces]
        bounds = starts_of(self.sizes)
        self.firsts, lasts = bounds[:-1], bounds[1:] - 1
        indices = np.arange(bounds[-1])
        self.corners = indices + self.spread(face_starts[self.faces] - self.firsts)
        self.following, self.preceding = indices + 1, indices - 1
        self.following[lasts], self.preceding[self.firsts] = self.firsts, lasts

    def spread(self, per_face: Array) -> Array:
        return np.repeat(per_face, self.sizes, axis=0)

    def reduce(self, operation: np.ufunc, per_corner: Array) -> Array:
        return operation.reduceat(per_corner, self.firsts)

    def count(self, flags: Bools) -> Ints:
        return self.reduce(np.add, flags.astype(np.int32))


def faces_of(surface: Surface, corners: Array) -> Ints:
    """Return the faces that hold the given ascending corners, once each."""
    faces = np.searchsorted(surface.face_starts, corners.astype(np.int32), side="right") - 1
    return faces[np.diff(faces, prepend=-1) != 0]


def empty_surface() -> Surface:
    none = np.empty(0, np.int32)
    return Surface(np.empty((0, 3), np.float32), none, np.zeros(1, np.int32), none.reshape(0, 2), none)


def bare(surface: Surface) -> Surface:
    """Return the faces and positions alone."""
    arrays = surface.positions, surface.corner_verts, surface.face_starts, surface.edges, surface.corner_edges
    return Surface(*arrays, hints=Hints(triangle_corners=surface.hints.triangle_corners))
