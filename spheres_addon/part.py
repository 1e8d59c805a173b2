"""A part describes one object of the scene, without Blender."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .form.declaration import as_json
from .form.dials import GROUND_DIALS
from .form.form import Form
from .form.framing import Framing
from .frozen import frozen
from .looks.look import Look, Modifier
from .mesh.arrays import Floats, as_float32
from .mesh.surface import Surface, remapped
from .mesh.topology import transformed

ROOT_KEY, CAMERA_KEY = "", "Camera"
# The sphere's own parts have these keys, which no layer may have as its name.
OWN_KEYS = re.compile(
    r"(?i)camera|core|base|north|south|labels|legend|collider.*|.*_borders|[pn][xyz]_\d+_\d+"
)
HALVES = {"North": 1, "South": -1}


@frozen()
class Role:
    """A role says how a part is treated. Each kind of layer declares its own."""

    name: str  # Objects store this, so it never changes.
    is_body: bool = False  # it is the sphere itself, whether that is one mesh or several
    is_piece: bool = False  # of a body that is divided
    is_chunk: bool = False
    is_under_ground: bool = False
    is_on_ground: bool = False  # it is drawn there, and a print fuses it with the body
    is_instanced: bool = False  # its mesh is one of instances, which no map or print shows
    is_sky: bool = False  # the ground shows through it
    surrounds_body: bool = False
    is_camera: bool = False
    follows_camera: bool = False  # it lies in the camera's frame, and not on the sphere
    is_collider: bool = False  # it stands beside the root and not under it, where engines look for it
    map_name: str = ""  # the map of a world that shows its opacity


BODY = Role("BODY", is_body=True)
HOLDER = Role("HOLDER")  # the empty that stands for a sphere in chunks
CHUNK = Role("CHUNK", is_body=True, is_piece=True, is_chunk=True)
HALF = Role("HALF", is_body=True, is_piece=True)
BASE = Role("BASE", is_body=True)  # the cap under a planet's chunks
CAMERA = Role("CAMERA", is_camera=True)
CORE = Role("CORE", is_under_ground=True)  # the ball that shows between parted tiles
LABELS = Role("LABELS", is_on_ground=True)
LEGEND = Role("LEGEND", follows_camera=True)
COLLIDER = Role("COLLIDER", is_collider=True)


@dataclass(frozen=True, slots=True)
class Geometry:
    """A geometry describes a mesh, which is built on demand so that only one is in memory at a time."""

    build: Callable[[], Surface]  # in the sphere's space
    digest: str = ""  # of the settings that the mesh is made from; without one, it is always built again
    versions: tuple[str, ...] = ()  # of what its files give; a file that is missing has an empty one

    @property
    def has_lost_file(self) -> bool:
        return "" in self.versions


@frozen()
class Empty:
    size: float  # as the viewport shows it


@dataclass(frozen=True, slots=True)
class Part:
    """The first of a sphere's parts has the key "", and is the parent of the others."""

    key: str
    role: Role
    content: Geometry | Framing | Empty
    look: Look | None = None
    # The object stands here in the sphere's space, and its mesh is stored relative to that. No file may
    # decide it, since parts are compared without their files. Nodes must subtract it to find the centre.
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)
    frame: tuple[tuple[float, ...], ...] = ()  # any matrix from the sphere's space to its objects'
    modifiers: tuple[Modifier, ...] = ()
    casts_shadow: bool = True
    uv_settings: Form | None = None  # the settings that its UVs follow, if not those of the whole
    properties: Mapping[str, tuple[float, ...]] = field(
        default_factory=dict
    )  # of the object, for its material
    dials: tuple[str, ...] = GROUND_DIALS  # that it follows, if the sphere has them
    # An export adds copies of its mesh at these shares of its size, where a material cannot thin out.
    inner_shells: tuple[float, ...] = ()
    facts: Callable[[], dict[str, Any]] = field(default=dict, compare=False)  # for a viewer's tooltips
    map_turn: float = 0.0  # the degrees by which a pose has moved its maps east

    @property
    def geometry(self) -> Geometry | None:
        return self.content if isinstance(self.content, Geometry) else None

    def surface(self) -> Surface:
        """Build its mesh, in the sphere's space."""
        assert self.geometry
        return self.geometry.build()

    def local_surface(self) -> Surface:
        """Build its mesh, relative to its origin."""
        surface = self.surface()
        if self.frame:
            surface = in_frame(surface, np.array(self.frame))
        if not any(self.origin):
            return surface
        return replace(surface, positions=as_float32(surface.positions - np.array(self.origin)))


def in_frame(surface: Surface, matrix: Floats) -> Surface:
    # The dials work in the sphere's space, so their offsets stay as they are.
    moved = replace(transformed(surface, matrix), dial_offsets=surface.dial_offsets)
    return remapped(
        moved, {"DIRECTION": as_float32, "NORMAL": as_float32}, positions=as_float32(moved.positions)
    )


def digest_of(*facts: object) -> str:
    return hashlib.sha256(as_json(facts).encode()).hexdigest()[:24]
