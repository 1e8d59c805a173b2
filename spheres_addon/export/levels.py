"""A level of detail is the parts of one sphere, built for one export, which changes them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from ..building.checking import MeshFacts, checked_parts
from ..building.inputs import Inputs
from ..building.names import name_for
from ..form.framing import Framing
from ..looks.ramps import Stops
from ..mesh.arrays import Floats
from ..mesh.surface import Surface
from ..part import ROOT_KEY, Part
from ..progress import NOTICEABLE_FACES, advance
from ..settings.sphere import Sphere
from ..writers.model import Camera

_USUAL_ASPECT = 16 / 9
_NOT_BUILT = MeshFacts(0, None, None)


class OwnMaterial(NamedTuple):
    """This record stands for a material that the user made in Blender."""

    name: str
    block: Any
    color: tuple[float, ...] | None  # if it has just one
    is_procedural: bool  # No exporter can follow the nodes of its base colour.


@dataclass
class Piece:
    part: Part
    name: str
    matrix: Floats  # to the root's space, or for the root to the file's
    surface: Surface | None = None
    camera: Camera | None = None
    own_materials: tuple[OwnMaterial | None, ...] | None = None  # by slot, in place of the part's look
    ramps: Mapping[str, Stops] = field(default_factory=dict)  # that the user has edited

    @property
    def has_faces(self) -> bool:
        return bool(self.surface and self.surface.face_count)


@dataclass
class Level:
    inputs: Inputs
    number: int  # 0 for the finest
    pieces: dict[str, Piece]  # by the part's key, with the root first
    own_colors: Floats | None = None  # of the body, as a lat/lon image, where only a bake can tell them

    @classmethod
    def built(cls, inputs: Inputs, name: str, number: int, matrix: Floats) -> Self:
        """Build every part but the legend, which only Blender can keep in front of a camera."""
        parts = checked_parts(inputs, lambda part: _NOT_BUILT if part.role.follows_camera else None)
        parts = [each for each in parts if not each.role.follows_camera]
        faces, pieces = inputs.sphere.face_count(), dict[str, Piece]()
        for part in parts:
            pieces[part.key] = _piece_of(part, name_for(name, part))
            if faces > NOTICEABLE_FACES or (inputs.sphere.in_chunks and len(pieces) > 1):
                advance(f"building {faces:,} faces", len(pieces) / len(parts))
        pieces[ROOT_KEY].matrix = matrix
        return cls(inputs, number, pieces)

    @property
    def sphere(self) -> Sphere:
        return self.inputs.sphere

    @property
    def root(self) -> Piece:
        return self.pieces[ROOT_KEY]

    @property
    def body(self) -> list[Piece]:
        return [each for each in self.pieces.values() if each.part.role.is_body and each.has_faces]

    def remove(self, keys: Iterable[str]) -> None:
        for key in list(keys):
            self.pieces.pop(key, None)

    def to_root_space(self, piece: Piece) -> Floats:
        return np.eye(4) if piece is self.root else piece.matrix


def _piece_of(part: Part, name: str) -> Piece:
    piece = Piece(part, name, np.eye(4), part.local_surface() if part.geometry else None)
    piece.matrix[:3, 3] = part.origin
    if isinstance(framing := part.content, Framing):
        piece.matrix[:3, :3] = turn = framing.upright_aim()
        piece.camera = Camera(framing.angle(turn, _USUAL_ASPECT), _USUAL_ASPECT, *framing.clipping())
    return piece
