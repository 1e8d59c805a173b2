"""A part describes one object of the scene, without Blender."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from ..looks.catalogue import needs_terrain_attribute
from ..looks.look import Look, Modifier
from ..mesh.arrays import Floats, as_float32
from ..mesh.surface import Surface, remapped
from ..mesh.topology import transformed
from ..settings.declaration import Affects, as_json, non_default_settings
from ..settings.framing import Framing
from ..settings.sphere import Sphere
from .inputs import Inputs

ROOT_KEY, CAMERA_KEY = "", "Camera"
HALVES = {"North": 1, "South": -1}


class Role(StrEnum):
    """Objects store their role, so these values never change."""

    BODY = "BODY"  # the sphere's own mesh
    HOLDER = "HOLDER"  # the empty that stands for a sphere in pieces
    CHUNK = "CHUNK"
    HALF = "HALF"
    BASE = "BASE"  # the cap under a planet's chunks
    CAMERA = "CAMERA"
    CORE = "CORE"  # the ball that shows between parted tiles
    CLOUDS = "CLOUDS"
    ATMOSPHERE = "ATMOSPHERE"
    RINGS = "RINGS"
    MARKERS = "MARKERS"
    LINES = "LINES"
    GRATICULE = "GRATICULE"
    REGIONS = "REGIONS"
    LABELS = "LABELS"
    LEGEND = "LEGEND"  # it lies in the camera's frame, and not on the sphere
    COLLIDER = "COLLIDER"  # it stands beside the root and not under it, where engines look for it


# The body is the sphere itself, whether that is one mesh or several.
BODY_ROLES = Role.BODY, Role.CHUNK, Role.HALF, Role.BASE
SKY_ROLES = Role.CLOUDS, Role.ATMOSPHERE, Role.RINGS
OVERLAY_ROLES = Role.MARKERS, Role.LINES, Role.GRATICULE, Role.REGIONS, Role.LABELS


@dataclass(frozen=True, slots=True)
class Geometry:
    """A geometry describes a mesh, which is built on demand so that only one is in memory at a time."""

    build: Callable[[], Surface]  # in the sphere's space
    digest: str = ""  # of all that the mesh is made from; without one, it is always built again


@dataclass(frozen=True)
class Empty:
    size: float  # as the viewport shows it


@dataclass(frozen=True, slots=True)
class Part:
    """The first of a sphere's parts has the key "", and is the parent of the others."""

    key: str
    role: Role
    content: Geometry | Framing | Empty
    look: Look | None = None
    # The object stands here in the sphere's space, and its mesh is stored relative to that. The root has no
    # origin. One must not depend on a file, and the space of a look or a modifier must allow for it.
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)
    focus: tuple[tuple[float, ...], ...] = ()  # any matrix from the sphere's space to its objects'
    modifiers: tuple[Modifier, ...] = ()
    casts_shadow: bool = True
    uv_settings: Sphere | None = None  # the settings that its UVs follow, if not those of the whole
    properties: Mapping[str, tuple[float, ...]] = field(
        default_factory=dict
    )  # of the object, for its material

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
        if self.focus:
            surface = at_focus(surface, np.array(self.focus))
        if not any(self.origin):
            return surface
        return replace(surface, positions=as_float32(surface.positions - np.array(self.origin)))


def at_focus(surface: Surface, matrix: Floats) -> Surface:
    moved = transformed(surface, matrix)
    return remapped(
        moved, {"DIRECTION": as_float32, "NORMAL": as_float32}, positions=as_float32(moved.positions)
    )


def geometry_digest(sphere: Sphere, inputs: Inputs, affecting: Affects = Affects.MESH) -> str:
    """Return a text that is the same whenever these settings and their files are."""
    settings = non_default_settings(sphere.settings(), sphere, affecting)
    files = [inputs.file_versions.get(name) for name in settings]
    # The look affects the mesh only through the attributes `tangent`, for a bake, and `terrain`.
    has_attributes = bool(sphere.bake), needs_terrain_attribute(sphere)
    if sphere.terrain_attributes:  # which hold the palette's colours
        settings["palette"] = sphere.palette
    facts = as_json([sphere.type_name, settings, files, has_attributes])
    return hashlib.sha256(facts.encode()).hexdigest()[:24]
