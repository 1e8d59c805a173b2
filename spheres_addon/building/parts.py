"""A sphere as a list of parts: what the scene should hold, worked out without Blender."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from typing import cast

import numpy as np

from ..data.overlays import Ground, graticule_lines, lines_on, markers_on
from ..errors import SphereError, warnings_to
from ..files.features import Lines, Markers
from ..looks.look import Look, Ripple, look_of, ripple_of
from ..mesh.arrays import gather
from ..mesh.surface import Surface, empty_surface
from ..mesh.topology import only_faces
from ..projection.frame import MapFrame
from ..settings.sphere import FACE_LIMIT, Sphere
from ..settings.types.grid_types import Panorama
from ..settings.types.solid_types import Icosphere
from .finishing import finished, whole_surface
from .inputs import NO_INPUTS, Inputs
from .sky import atmosphere_of, clouds_of
from .solids import warn_if_thin
from .struts import struts_of


class Role(StrEnum):
    BODY = "BODY"  # the sphere's own mesh
    HOLDER = "HOLDER"  # the empty that stands for a sphere in pieces
    CHUNK = "CHUNK"
    HALF = "HALF"
    BASE = "BASE"  # the cap under a planet's chunks
    CAMERA = "CAMERA"
    CLOUDS = "CLOUDS"
    ATMOSPHERE = "ATMOSPHERE"
    MARKERS = "MARKERS"
    LINES = "LINES"
    GRATICULE = "GRATICULE"


GROUND = Role.BODY, Role.CHUNK, Role.HALF, Role.BASE
SKY = Role.CLOUDS, Role.ATMOSPHERE


@dataclass(frozen=True)
class Framing:
    """What a panorama's camera looks at."""

    frame: MapFrame
    mask: tuple[float, ...]
    axis_scale: tuple[float, ...]


@dataclass(frozen=True)
class Part:
    """One object. The first of a sphere's parts has the key "", and is the parent of the others."""

    key: str
    role: Role
    surface: Callable[[], Surface] | None = None  # built on demand, so that one is in memory at a time
    look: Look | None = None
    ripple: Ripple | None = None
    framing: Framing | None = None
    casts_shadow: bool = True
    sphere: Sphere | None = None  # the settings that its UVs follow, if not those of the whole


ROOT_KEY, CAMERA_KEY = "", "Camera"
HALVES = {"North": 1, "South": -1}


def parts_of(sphere: Sphere, inputs: Inputs) -> list[Part]:
    sphere.check_size()
    return [part for source in _SOURCES for part in source(sphere, inputs)]


def parts_by_key(sphere: Sphere) -> dict[str, Part]:
    """The parts by key, to compare with: no file is read for their surfaces, and nothing warns."""
    with warnings_to(lambda message: None):
        return {part.key: part for part in parts_of(sphere, NO_INPUTS)}


def _ground(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    look, ripple, marked = look_of(sphere), ripple_of(sphere), _marking(sphere, inputs)

    def part(key: str, role: Role, build: Callable[[], Surface]) -> Part:
        return Part(
            key, role, partial(marked, build), look, ripple, casts_shadow=not isinstance(sphere, Panorama)
        )

    if sphere.in_chunks:
        yield Part(ROOT_KEY, Role.HOLDER)
    if sphere.halves:
        if not sphere.in_chunks:  # an object cannot become an empty, so its mesh does
            yield Part(ROOT_KEY, Role.BODY, empty_surface, look, ripple)
        for key, half in HALVES.items():
            yield part(key, Role.HALF, partial(finished, sphere.shape, sphere, inputs, half))
        return
    for key, shape in sphere.shapes().items():
        yield part(key, Role.CHUNK if key else Role.BODY, partial(finished, shape, sphere, inputs))
    if sphere.in_chunks and sphere.base and (sphere.cap or sphere.thickness):
        yield part("Base", Role.BASE, partial(_base_of, sphere, inputs))


def _base_of(sphere: Sphere, inputs: Inputs) -> Surface:
    whole = whole_surface(sphere, inputs)
    is_on = gather(whole.positions[:, 2] == sphere.base_level, whole.corner_verts)
    is_cap = np.logical_and.reduceat(is_on, whole.face_starts[:-1])
    return only_faces(whole, is_cap) if is_cap.any() else empty_surface()


def _marking(sphere: Sphere, inputs: Inputs) -> Callable[[Callable[[], Surface]], Surface]:
    if not (sphere.mark_struts or sphere.snaps):
        return lambda build: build()
    struts = cache(partial(struts_of, sphere, inputs))
    return lambda build: struts().marked(build())


def _camera(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    if isinstance(sphere, Panorama) and sphere.camera:
        yield Part(
            CAMERA_KEY, Role.CAMERA, framing=Framing(sphere.map_frame(), sphere.mask, sphere.axis_scale)
        )


def _sky(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    if sphere.clouds or sphere.cloud_map:
        shell, look = clouds_of(sphere, inputs)
        yield Part("Clouds", Role.CLOUDS, partial(whole_surface, shell), look, sphere=shell)
    if sphere.atmosphere:
        shell, look = atmosphere_of(sphere, inputs)
        yield Part(
            "Atmosphere",
            Role.ATMOSPHERE,
            partial(whole_surface, shell),
            look,
            casts_shadow=False,
            sphere=shell,
        )


def _overlays(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    if not (sphere.markers or sphere.lines or sphere.graticule):
        return
    ground, plain = Ground(sphere, inputs), Icosphere(uv_layout="NONE")

    def part(role: Role, build: Callable[[], Surface], color: tuple[float, float, float]) -> Part:
        return Part(
            role.title(), role, build, Look("FLAT", {}, color, None, False, None, False, 0), sphere=plain
        )

    if sphere.markers:
        yield part(
            Role.MARKERS, lambda: markers_on(ground, cast(Markers, inputs.markers)), sphere.marker_color
        )
    if sphere.lines:
        yield part(
            Role.LINES, lambda: lines_on(ground, cast(Lines, inputs.lines), "lines"), sphere.line_color
        )
    if sphere.graticule:
        yield part(
            Role.GRATICULE,
            lambda: lines_on(ground, graticule_lines(sphere.graticule), "graticule"),
            (0.5, 0.5, 0.5),
        )


_SOURCES = _ground, _camera, _sky, _overlays


def checked_parts(sphere: Sphere, inputs: Inputs) -> list[Part]:
    """Those that building may refuse are built now, before anything in a scene is touched."""
    parts, faces = parts_of(sphere, inputs), sphere.faces_in_all()
    surfaces: list[Surface] = []
    may_be_refused = sphere.thickness or sphere.base or sphere.halves or inputs.bounds[0] <= 1e-6
    for place, part in enumerate(parts):
        is_overlay = part.role in (Role.MARKERS, Role.LINES, Role.GRATICULE)
        if part.surface and (is_overlay or (may_be_refused and part.role in GROUND)):
            surfaces.append(part.surface())
            built = surfaces[-1:]
            if (faces := faces + built[0].face_count * is_overlay) > FACE_LIMIT:
                raise SphereError(
                    f"with its {part.key.lower()} it has {faces:,} faces; the limit is {FACE_LIMIT:,}"
                )
            parts[place] = replace(part, surface=partial(_handed_over, built, part.surface))
    if sphere.base and not any(each.face_count for each in surfaces):
        raise SphereError(f"base {sphere.base:g} leaves nothing")
    warn_if_thin(sphere, surfaces)
    return parts


def one_piece(sphere: Sphere, inputs: Inputs) -> Surface:
    """The ground, without the other parts."""
    surface = _marking(sphere, inputs)(partial(whole_surface, sphere, inputs))
    warn_if_thin(sphere, [surface])
    return surface


def _handed_over(built: list[Surface], build: Callable[[], Surface]) -> Surface:
    return built.pop() if built else build()
