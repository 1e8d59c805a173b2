"""A game asset has levels of detail and a collider, with the names that an engine's importer reads."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path

import numpy as np

from ..building.names import with_ending
from ..errors import SphereError
from ..files.paths import filled
from ..form import choices
from ..form.declaration import Declared, setting
from ..frozen import frozen
from ..mesh.arrays import Floats, blocks, dot, normalised
from ..mesh.measures import area_vectors
from ..mesh.surface import Surface
from ..part import HALVES
from ..settings.sphere import Sphere
from ..settings.types.point_types import Fibonacci
from .formats import FBX, Format, format_of

CHUNK = "{chunk}"
_HULL_POINTS = 128  # whose hull has at most 252 triangles
_NOTICEABLE_GAP = 0.1  # in scene units, which engines take as metres


@frozen(kw_only=True)
class Asset(Declared):
    lods: int = setting(
        1,
        "Levels",
        "Levels of detail, each with a quarter of the faces. With {lod} in the output, a file for each",
        least=1,
        soft=(1, 8),
    )
    collider: bool = setting(
        False, "Collider", "Add a convex mesh of at most 255 triangles, with no material"
    )
    collider_shape: str = setting(
        "CONVEX", "Collider Shape", "Mesh adds a collider by itself", choices=choices.COLLIDER_SHAPES
    )
    engine: str = setting("ANY", "Engine", "Whose names and conventions to follow", choices=choices.ENGINES)
    image_format: str = setting("PNG", "Images", "The format of the pictures", choices=choices.IMAGE_FORMATS)

    def __post_init__(self) -> None:
        if str(self.image_format).upper() == "JPG":  # as its files end
            object.__setattr__(self, "image_format", "JPEG")
        super().__post_init__()

    @property
    def has_collider(self) -> bool:
        return self.collider or self.collider_shape == "MESH"

    def check_output(self, output: Path, sphere: Sphere) -> None:
        """Refuse an output that cannot hold the asset. The path may still hold `{lod}`."""
        file_format = format_of(output)
        if "{part}" in str(output) and not sphere.halves:
            raise SphereError("{part} in the output stands for a half: turn halves on")
        if CHUNK in str(output) and not (sphere.in_chunks and not sphere.halves):
            raise SphereError("{chunk} in the output stands for a chunk: use the type planet, without halves")
        if CHUNK in str(output) and file_format.support.nodes:
            raise SphereError("{chunk} in the output is for game engines: use another format than .blend")
        if "objects" not in file_format.holds:
            if self.lods > 1 and "{lod}" not in str(output):
                raise SphereError(f"{file_format.name} holds one level: with lods, put {{lod}} in the output")
            if self.has_collider:
                raise SphereError(f"{file_format.name} cannot hold a collider")

    def files(self, path_with: Callable[[dict[str, str]], Path]) -> dict[Path, tuple[list[int], str]]:
        """Return each output, with the levels that it holds, and its half if it holds only one."""
        found: dict[Path, tuple[list[int], str]] = {}
        is_parted = path_with({"part": "North"}) != path_with({"part": "South"})
        halves = list(HALVES) if is_parted else [""]
        for level, half in product(range(self.lods), halves):
            found.setdefault(path_with({"lod": str(level), "part": half}), ([], half))[0].append(level)
        return found

    def collider_name(self, name: str, mesh_names: list[str]) -> str:
        if self.collider_shape == "MESH":
            return with_ending(name, "-colonly" if self.engine == "GODOT" else "_Collider")
        if self.engine == "UNREAL":
            return f"UCX_{mesh_names[0] if len(mesh_names) == 1 else name}"
        ending = "-convcolonly" if self.engine == "GODOT" else "_Collider"
        return with_ending(name, ending)

    def collider_warnings(self, gap: float, mesh_count: int) -> Iterator[str]:
        """Yield what to know of a collider that lies up to `gap` within a body of this many meshes."""
        if gap > _NOTICEABLE_GAP:
            yield f"the convex collider lies up to {gap:.3g} below the ground: try collider_shape MESH"
        if self.engine == "UNREAL" and mesh_count > 1:
            yield f"the collider is for all {mesh_count} meshes: in Unreal, import with Combine Meshes"

    def engine_warnings(self, file_format: Format, levels: int) -> list[str]:
        if self.collider_shape == "MESH" and self.engine == "UNREAL":
            return ["Unreal imports only convex colliders as such: set these as its Complex Collision Mesh"]
        if levels > 1 and self.engine == "GODOT":
            return ["Godot makes its own levels, and reads only the first: put {lod} in the output"]
        if levels > 1 and self.engine != "ANY" and file_format is not FBX:
            return [f"{self.engine.title()} reads levels from FBX, not from {file_format.name}"]
        return []


def outermost(point_sets: Iterable[Floats]) -> Floats:
    """Return the farthest of all the points in each of some evenly spread directions."""
    axes = Fibonacci(count=_HULL_POINTS).shape().positions.astype(np.float32)

    def farthest(points: Floats) -> Floats:
        return points[(axes @ points.T).argmax(axis=1)]

    found = [farthest(points[block]) for points in point_sets for block in blocks(len(points))]
    return np.unique(farthest(np.concatenate(found)), axis=0)


def hull_gap(hull: Surface, point_sets: Iterable[Floats]) -> float:
    """Return the farthest that any point lies beyond the plane of one of the hull's faces."""
    if not hull.face_count:
        return 0.0
    normals = normalised(area_vectors(hull)).astype(np.float32)
    offsets = dot(normals, hull.positions[hull.corner_verts[hull.face_starts[:-1]]])
    reaches = [
        (normals @ points[block].T).max(axis=1) for points in point_sets for block in blocks(len(points))
    ]
    return float(np.nanmax(np.max(reaches, axis=0) - offsets))


def chunk_files(template: Path, planet: Sphere) -> dict[str, Path]:
    """Return the file of each chunk, by its key."""
    return {key: Path(filled(str(template), {"chunk": key})) for key in planet.shapes()}
