"""A sphere is a list of parts, which says what the scene should hold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ..errors import warnings_to
from ..looks.air import air_properties
from ..looks.catalogue import casts_shadow, look_of, modifiers_of
from ..looks.flat import FlatLook
from ..looks.look import Look
from ..looks.rings import RingLook
from ..mesh.arrays import gather
from ..mesh.surface import Surface, empty_surface
from ..mesh.topology import only_faces
from ..settings.dials import dials_of
from ..settings.groups.conditions import has_rings, scatters
from ..settings.sphere import Sphere
from .core import core_of
from .dials import with_dials
from .figures import WITHOUT_UVS, figure_parts
from .finishing import finished, whole_surface
from .focus import focus_matrix, seen_up_close
from .inputs import NO_INPUTS, Inputs
from .part import CAMERA_KEY, HALVES, ROOT_KEY, Empty, Geometry, Part, Role, at_focus, geometry_digest
from .sky import air_top, atmosphere_of, clouds_of, ring_edges, ring_surface
from .solids import warn_if_sealed, warn_if_thin
from .struts import struts_of

_HOLDER_SIZE = 1.25  # radii


def parts_of(sphere: Sphere, inputs: Inputs) -> list[Part]:
    sphere.check_size()
    parts = [part for source in _SOURCES for part in source(sphere, inputs)]
    if scatters(sphere):
        top = air_top(sphere, inputs.bounds)
        parts = [
            replace(part, properties=air_properties(sphere, top, 0 - np.array(part.origin))) for part in parts
        ]
    if sphere.is_seen_up_close:
        focus = focus_matrix(sphere, inputs.relief)
        parts = [seen_up_close(part, sphere, focus) for part in parts]
    return [with_dials(part, sphere, inputs.relief) for part in parts] if dials_of(sphere) else parts


def parts_by_key(sphere: Sphere) -> dict[str, Part]:
    """Return the parts, only to compare with. No file is read for their surfaces, and nothing warns."""
    with warnings_to(lambda message: None):
        return {part.key: part for part in parts_of(sphere, NO_INPUTS)}


def one_piece(sphere: Sphere, inputs: Inputs) -> Surface:
    """Return the body as one surface, without the other parts."""
    surface = _strut_marker(sphere, inputs)(whole_surface(sphere, inputs))
    warn_if_thin(sphere, [surface.hints.thinnest_wall])
    warn_if_sealed(sphere, [surface.hints.opening])
    focus = focus_matrix(sphere, inputs.relief)
    return surface if focus is None else at_focus(surface, focus)


def _body(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    look, modifiers = look_of(sphere), modifiers_of(sphere)
    digest, mark_struts = geometry_digest(sphere, inputs), _strut_marker(sphere, inputs)

    def part(key: str, role: Role, build: Callable[[], Surface]) -> Part:
        geometry = Geometry(lambda: mark_struts(build()), digest + key)
        return Part(key, role, geometry, look, modifiers=modifiers, casts_shadow=casts_shadow(sphere))

    if sphere.in_chunks:
        yield Part(ROOT_KEY, Role.HOLDER, Empty(_HOLDER_SIZE * sphere.radius))
    if sphere.halves:
        if not sphere.in_chunks:  # a mesh object cannot change its type, so it keeps a mesh with no faces
            yield Part(ROOT_KEY, Role.BODY, Geometry(empty_surface, "empty"), look, modifiers=modifiers)
        for key, half in HALVES.items():
            yield part(key, Role.HALF, partial(finished, sphere.shape, sphere, inputs, half))
        return
    for key, shape in sphere.shapes(inputs.relief).items():
        yield part(key, Role.CHUNK if key else Role.BODY, partial(finished, shape, sphere, inputs))
    if sphere.in_chunks and sphere.base and (sphere.cap or sphere.thickness):
        yield part("Base", Role.BASE, partial(_base_of, sphere, inputs))


def _base_of(sphere: Sphere, inputs: Inputs) -> Surface:
    whole = whole_surface(sphere, inputs)
    is_on_plane = gather(whole.positions[:, 2] == sphere.base_z, whole.corner_verts)
    is_cap = np.logical_and.reduceat(is_on_plane, whole.face_starts[:-1])
    return only_faces(whole, is_cap) if is_cap.any() else empty_surface()


def _strut_marker(sphere: Sphere, inputs: Inputs) -> Callable[[Surface], Surface]:
    """Return the step that marks a surface's struts, if the sphere asks for that. All meshes share them."""
    if not (sphere.mark_struts or sphere.snaps):
        return lambda surface: surface
    struts = cache(partial(struts_of, sphere, inputs))
    return lambda surface: struts().marked(surface)


def _camera(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    if framing := sphere.framing():
        yield Part(CAMERA_KEY, Role.CAMERA, framing)


def _sky(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    def part(role: Role, layer: Sphere, look: Look) -> Part:
        geometry = Geometry(partial(whole_surface, layer), geometry_digest(layer, NO_INPUTS))
        return Part(role.title(), role, geometry, look, casts_shadow=look.casts_shadow, uv_settings=layer)

    if sphere.has_clouds:
        yield part(Role.CLOUDS, *clouds_of(sphere, inputs.bounds))
    if sphere.atmosphere:
        yield part(Role.ATMOSPHERE, *atmosphere_of(sphere, inputs.bounds))


def _rings(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    if has_rings(sphere):
        edges = ring_edges(sphere, inputs.bounds)
        geometry = Geometry(
            partial(ring_surface, sphere, *edges), f"{edges} {sphere.radius} {sphere.axis_scale}"
        )
        yield Part("Rings", Role.RINGS, geometry, RingLook.around(sphere), uv_settings=WITHOUT_UVS)


def _core(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    if color := sphere.core_shown():
        ball = core_of(sphere, inputs.bounds)
        geometry = Geometry(partial(whole_surface, ball), geometry_digest(ball, NO_INPUTS))
        yield Part(
            "Core",
            Role.CORE,
            geometry,
            FlatLook(color=color),
            casts_shadow=sphere.casts_shadow,
            uv_settings=ball,
        )


_SOURCES = _body, _camera, _core, _sky, _rings, figure_parts
