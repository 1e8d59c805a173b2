"""Parts that building may refuse are built first, before anything in a scene is touched."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..errors import SphereError
from ..form.form import FACE_LIMIT
from ..mesh.surface import Surface
from ..part import Part
from .inputs import Inputs
from .parts import parts_of
from .solids import warn_if_sealed, warn_if_thin


class MeshFacts(NamedTuple):
    """This record holds what the checks need to know of a mesh."""

    face_count: int
    thinnest_wall: float | None
    opening: float | None


def checked_parts(
    inputs: Inputs, unchanged: Callable[[Part], MeshFacts | None] = lambda part: None
) -> list[Part]:
    """Return the parts, or refuse them. `unchanged` answers for a part whose mesh is already as wanted."""
    sphere, parts = inputs.sphere, parts_of(inputs)
    is_solid = bool(sphere.thickness or sphere.base or sphere.halves)
    faces, checked = sphere.faces_in_all(), []
    for index, part in enumerate(parts):
        if not (part.role.is_body or part.role.is_on_ground or part.role.follows_camera):
            continue
        if (facts := unchanged(part)) is None:
            if part.role.is_body and not (_may_be_refused(inputs) or is_solid):
                continue
            parts[index], facts = _built_ahead(part)
        checked.append(facts)
        if part.role.is_on_ground and (faces := faces + facts.face_count) > FACE_LIMIT:
            raise SphereError(
                f"with its {part.key.lower()} it has {faces:,} faces; the limit is {FACE_LIMIT:,}"
            )
    if sphere.base and not any(each.face_count for each in checked):
        raise SphereError(f"base {sphere.base:g} leaves nothing")
    warn_if_thin(sphere, [each.thinnest_wall for each in checked])
    warn_if_sealed(sphere, [each.opening for each in checked])
    return parts


def _may_be_refused(inputs: Inputs) -> bool:
    """Read the body's files, which may be refused. Return whether building it still may be."""
    _ = inputs.body
    return inputs.bounds.low <= 1e-6 or not inputs.sphere.has_exact_counts


def _built_ahead(part: Part) -> tuple[Part, MeshFacts]:
    """Return the part with its surface built. The first caller takes that, so that it is freed after use."""
    geometry = part.geometry
    assert geometry
    ready: Surface | None = geometry.build()
    assert ready
    facts = MeshFacts(ready.face_count, ready.hints.thinnest_wall, ready.hints.opening)

    def take() -> Surface:
        nonlocal ready
        surface, ready = ready, None
        return surface or geometry.build()

    return replace(part, content=replace(geometry, build=take)), facts
