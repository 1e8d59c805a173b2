"""A model is all that a file shows: a tree of meshes with plain materials. Z is up, as in Blender."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..mesh.arrays import Floats
from ..mesh.surface import Attribute, Surface

Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)  # from Z up
MATERIAL_INDEX = Attribute("material_index", "FACE", "INT")  # on a mesh that has several materials


class Pictures(NamedTuple):
    """These are the image files of a material, which follow its meshes' first UVs."""

    color: Path | None = None
    normal: Path | None = None
    roughness: Path | None = None
    emission: Path | None = None


@dataclass(eq=False)
class Material:
    name: str
    color: tuple[float, ...] = (0.8, 0.8, 0.8)  # linear
    pictures: Pictures = field(default_factory=Pictures)
    wraps: bool = False  # Its pictures repeat from east to west. They always stop at the poles.
    has_alpha: bool = False  # in its colour picture
    opacity: float = 1.0
    roughness: float = 0.5
    specular: float = 0.5  # Blender's level, at which 0.5 reflects 4%
    emission_strength: float = 1.0
    is_metal: bool = False
    is_unlit: bool = False
    is_two_sided: bool = True
    is_translucent: bool = False  # It lies over the sphere.
    takes_mesh_colors: bool = False
    # This is the user's own material in Blender. Only Blender can translate it, and `pictures.color` then
    # replaces the nodes of its base colour.
    own: Any = None


class Camera(NamedTuple):
    """A camera looks along its node's −Z, with Y up."""

    angle: float  # from left to right, in radians
    aspect: float
    near: float
    far: float


@dataclass(eq=False)
class Node:
    name: str
    matrix: Floats = field(default_factory=lambda: np.eye(4))  # to its parent's space
    surface: Surface | None = None  # which has faces
    materials: tuple[Material | None, ...] = ()
    camera: Camera | None = None
    children: list["Node"] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # for a program to read, as plain values
    is_level_group: bool = False  # Its children are the levels of one mesh.


@dataclass
class Model:
    levels: list[list[Node]]  # The top nodes of each level of detail. A viewer shows one level at a time.

    def nodes(self) -> Iterator[tuple[Node, Floats]]:
        """Yield every node with its matrix to the file's space, each parent before its children."""

        def below(node: Node, parent: Floats) -> Iterator[tuple[Node, Floats]]:
            yield node, (matrix := parent @ node.matrix)
            for child in node.children:
                yield from below(child, matrix)

        return (found for level in self.levels for node in level for found in below(node, np.eye(4)))

    def meshes(self) -> Iterator[tuple[Node, Surface, Floats]]:
        return ((node, node.surface, matrix) for node, matrix in self.nodes() if node.surface)

    def materials(self) -> list[Material]:
        return list(dict.fromkeys(each for node, *_ in self.meshes() for each in node.materials if each))


def color_attribute(surface: Surface) -> Attribute | None:
    return next((each for each in surface.extras if each.data_type == "FLOAT_COLOR"), None)
