"""A job's files are read without Blender. It is loaded only for a step that nothing else can do."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from ..data.polygons import triangulate_without_blender
from ..files.image_files import ImageData, is_movie
from ..installed import has_blender, require_blender
from ..layers.site import Files
from ..mesh.arrays import Floats, Ints
from ..mesh.surface import Surface


def _step(name: str, purpose: str) -> Callable[..., Any]:
    """Return the step of Blender's own `Files` that has this name."""

    def step(*arguments: Any) -> Any:
        require_blender(purpose)
        return getattr(import_module("..blender.images.inputs", __package__).BLENDER_FILES, name)(*arguments)

    return step


def _movie_frame(setting: str, path: str) -> ImageData | None:
    return _step("held_pixels", "a movie")(setting, path) if is_movie(Path(path)) else None


def _unite(surfaces: list[Surface]) -> Surface | None:
    return _step("unite", "fusing")(surfaces) if has_blender() else None


def _triangulate(points: Floats, edges: Ints) -> tuple[Floats, Ints]:
    """Where there is a Blender, a file has the same triangles as the scene would."""
    return (_step("triangulate", "regions") if has_blender() else triangulate_without_blender)(points, edges)


FILES = Files(
    held_pixels=_movie_frame,
    triangulate=_triangulate,
    font=_step("font", "a label"),
    unite=_unite,
)
