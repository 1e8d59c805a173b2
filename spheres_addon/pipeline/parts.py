"""A sphere as a list of parts: what the scene should hold, worked out without Blender."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import cast

from ..errors import SphereError, warnings_to
from ..files.features import Lines, Markers
from ..mesh.surface import Surface
from ..projection.frame import MapFrame
from ..settings.sphere import FACE_LIMIT, Sphere
from ..settings.types.grid_types import Panorama
from ..settings.types.solid_types import Icosphere
from .finishing import finished, whole_surface
from .inputs import NO_INPUTS, Inputs
from .look import Look, Ripple, look_of, ripple_of
from .overlays import Ground, graticule_lines, lines_on, markers_on
from .sky import atmosphere_of, clouds_of


class Role(StrEnum):
    BODY = "BODY"  # the sphere's own mesh
    HOLDER = "HOLDER"  # the empty that stands for a sphere in pieces
    CHUNK = "CHUNK"
    CAMERA = "CAMERA"
    CLOUDS = "CLOUDS"
    ATMOSPHERE = "ATMOSPHERE"
    MARKERS = "MARKERS"
    LINES = "LINES"
    GRATICULE = "GRATICULE"


GROUND = Role.BODY, Role.CHUNK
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


def parts_of(sphere: Sphere, inputs: Inputs) -> list[Part]:
    sphere.check_size()
    return [part for source in _SOURCES for part in source(sphere, inputs)]


def outline_of(sphere: Sphere) -> dict[str, Part]:
    """The parts by key, to compare with: no file is read for their surfaces, and nothing warns."""
    with warnings_to(lambda message: None):
        return {part.key: part for part in parts_of(sphere, NO_INPUTS)}


def _ground(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    look, ripple, shapes = look_of(sphere), ripple_of(sphere), sphere.shapes()
    if ROOT_KEY not in shapes:
        yield Part(ROOT_KEY, Role.HOLDER)
    for key, shape in shapes.items():
        role = Role.BODY if key == ROOT_KEY else Role.CHUNK
        yield Part(
            key,
            role,
            partial(finished, shape, sphere, inputs),
            look,
            ripple,
            casts_shadow=not isinstance(sphere, Panorama),
        )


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

    def part(role: Role, build: Callable[[], Surface], colour: tuple[float, float, float]) -> Part:
        return Part(
            role.title(), role, build, Look("FLAT", {}, colour, None, False, None, False, 0), sphere=plain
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
    for place, part in enumerate(parts):
        is_overlay = part.role in (Role.MARKERS, Role.LINES, Role.GRATICULE)
        if part.surface and is_overlay:
            built = [part.surface()]
            if (faces := faces + built[0].face_count * is_overlay) > FACE_LIMIT:
                raise SphereError(
                    f"with its {part.key.lower()} it has {faces:,} faces; the limit is {FACE_LIMIT:,}"
                )
            parts[place] = replace(part, surface=partial(_handed_over, built, part.surface))
    return parts


def _handed_over(built: list[Surface], build: Callable[[], Surface]) -> Surface:
    return built.pop() if built else build()
