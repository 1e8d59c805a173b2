"""A sphere is a list of parts, which says what the scene should hold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ..errors import warn, warnings_to
from ..form.declaration import Affects
from ..form.dials import DATA_STEP, GROUND_DIALS
from ..looks.bodies.catalogue import casts_shadow, look_of, modifiers_of
from ..looks.bodies.flat import FlatLook
from ..mesh.arrays import gather
from ..mesh.surface import Surface, empty_surface
from ..mesh.topology import only_faces
from ..part import (
    BASE,
    BODY,
    CAMERA,
    CAMERA_KEY,
    CHUNK,
    CORE,
    HALF,
    HALVES,
    HOLDER,
    ROOT_KEY,
    Empty,
    Geometry,
    Part,
    Role,
    in_frame,
)
from ..settings.sphere import Sphere
from .core import core_of
from .dials import with_dials
from .figures import figure_parts
from .finishing import BodyInputs, finished, plain_geometry, whole_surface
from .frames import frame_of, moved, seen_up_close
from .inputs import Inputs
from .sites import LayerSite
from .solids import warn_if_sealed, warn_if_thin
from .struts import struts_of

_HOLDER_SIZE = 1.25  # radii


def parts_of(inputs: Inputs) -> list[Part]:
    sphere = inputs.sphere
    sphere.check_size()
    parts = [
        part for source in (body_parts, _camera, _core, _layer_parts, figure_parts) for part in source(inputs)
    ]
    for site in inputs.sites:
        parts = [_with_properties(part, site) for part in parts]
    if sphere.is_seen_up_close:
        parts = [seen_up_close(part, sphere) for part in parts]
    if sphere.dials_in_use():
        parts = [with_dials(part, sphere, inputs.extent) for part in parts]
    is_moved = sphere.applied or sphere.focus_axes() is not None
    frame = frame_of(sphere, inputs.extent) if is_moved else None
    return parts if frame is None else [moved(part, frame) for part in parts]


def parts_by_key(sphere: Sphere) -> dict[str, Part]:
    """Return the parts, only to compare with. No file is read for their surfaces, and nothing warns."""
    with warnings_to(lambda message: None):
        return {part.key: part for part in parts_of(Inputs(sphere))}


def one_piece(inputs: Inputs) -> Surface:
    """Return the body as one surface, without the other parts."""
    sphere = inputs.sphere
    surface = _strut_marker(inputs)(whole_surface(sphere, inputs.body))
    warn_if_thin(sphere, [surface.hints.thinnest_wall])
    warn_if_sealed(sphere, [surface.hints.opening])
    frame = frame_of(sphere, inputs.extent)
    return surface if frame is None else in_frame(surface, frame)


def notices_of(sphere: Sphere) -> dict[int, list[str]]:
    """Return what each layer that is turned on needs or cannot show, by its index."""
    waiting = [each for each in sphere.entries if each.layer.enabled and each.layer.needs]
    found = {
        each.index: [each.in_own_words(f"{each.layer.kind} needs {each.layer.needs}")] for each in waiting
    }
    for site in Inputs(sphere).sites:
        found[site.entry.index] = list(map(site.entry.in_own_words, site.layer.notices(site)))
    return found


def warn_of_notices(sphere: Sphere) -> None:
    for _, messages in sorted(notices_of(sphere).items()):
        for message in messages:
            warn(message)


def body_parts(inputs: Inputs) -> Iterator[Part]:
    sphere = inputs.sphere
    look, modifiers, mark_struts = look_of(sphere), modifiers_of(sphere), _strut_marker(inputs)
    digest, versions = inputs.body_digest, inputs.body_versions(Affects.MESH) if inputs.files else ()
    dials = [
        *GROUND_DIALS,
        *(name for name, dial in sphere.dials_in_use().items() if dial.is_in_body_material),
    ]
    if sphere.traits.face_colors and sphere.traits.face_colors.has_steps:
        dials.append(DATA_STEP.name)
    body = partial(Part, look=look, modifiers=modifiers, dials=tuple(dials))

    def part(key: str, role: Role, build: Callable[[Sphere, BodyInputs], Surface]) -> Part:
        geometry = Geometry(lambda: mark_struts(build(sphere, inputs.body)), digest + key, versions)
        return body(key, role, geometry, casts_shadow=casts_shadow(sphere))

    if sphere.in_chunks:
        yield Part(ROOT_KEY, HOLDER, Empty(_HOLDER_SIZE * sphere.radius))
    if sphere.halves:
        if not sphere.in_chunks:  # a mesh object cannot change its type, so it keeps a mesh with no faces
            yield body(ROOT_KEY, BODY, Geometry(empty_surface, "empty"))
        for key, half in HALVES.items():
            yield part(key, HALF, partial(finished, sphere.shape, half=half))
    elif sphere.in_chunks:
        for key, shape in sphere.shapes().items():
            yield part(key, CHUNK, partial(finished, shape))
        if sphere.base and (sphere.cap or sphere.thickness):
            yield part("Base", BASE, _base_of)
    else:
        yield part(ROOT_KEY, BODY, whole_surface)


def _base_of(sphere: Sphere, inputs: BodyInputs) -> Surface:
    whole = whole_surface(sphere, inputs)
    is_on_plane = gather(whole.positions[:, 2] == sphere.base_z, whole.corner_verts)
    is_cap = np.logical_and.reduceat(is_on_plane, whole.face_starts[:-1])
    return only_faces(whole, is_cap) if is_cap.any() else empty_surface()


def _strut_marker(inputs: Inputs) -> Callable[[Surface], Surface]:
    """Return the step that marks a surface's struts, if the sphere asks for that. All meshes share them."""
    if not (inputs.sphere.mark_struts or inputs.sphere.snaps):
        return lambda surface: surface
    struts = cache(lambda: struts_of(inputs.sphere, inputs.body))
    return lambda surface: struts().marked(surface)


def _camera(inputs: Inputs) -> Iterator[Part]:
    if framing := inputs.sphere.framing():
        yield Part(CAMERA_KEY, CAMERA, framing)


def _core(inputs: Inputs) -> Iterator[Part]:
    sphere = inputs.sphere
    if color := sphere.core_shown():
        ball, look = core_of(sphere, inputs.bounds), FlatLook(color=color)
        yield Part(
            "Core", CORE, plain_geometry(ball), look, casts_shadow=sphere.casts_shadow, uv_settings=ball
        )


def _layer_parts(inputs: Inputs) -> Iterator[Part]:
    for site in inputs.sites:
        with site.entry.speaking():
            parts = list(site.layer.parts(site))
        yield from parts


def _with_properties(part: Part, site: LayerSite) -> Part:
    added = site.layer.properties_for(site, part)
    return replace(part, properties={**part.properties, **added}) if added else part
