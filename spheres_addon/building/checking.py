"""Parts that building may refuse are built first, before anything in a scene is touched."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..errors import SphereError
from ..mesh.surface import Surface
from ..settings.sphere import FACE_LIMIT, Sphere
from .inputs import Inputs
from .part import BODY_ROLES, OVERLAY_ROLES, Part, Role
from .parts import parts_of
from .solids import warn_if_sealed, warn_if_thin


class MeshFacts(NamedTuple):
    """This record holds what the checks need to know of a mesh."""

    face_count: int
    thinnest_wall: float | None
    opening: float | None


def checked_parts(
    sphere: Sphere, inputs: Inputs, unchanged: Callable[[Part], MeshFacts | None] = lambda part: None
) -> list[Part]:
    """Return the parts, or refuse them. `unchanged` answers for a part whose mesh is already as wanted."""
    parts, faces = parts_of(sphere, inputs), sphere.faces_in_all()
    risky_roles: tuple[Role, ...] = OVERLAY_ROLES
    if (
        sphere.thickness
        or sphere.base
        or sphere.halves
        or inputs.bounds.low <= 1e-6
        or not sphere.has_exact_counts
    ):
        risky_roles += BODY_ROLES
    checked: list[MeshFacts] = []
    for index, part in enumerate(parts):
        if part.role not in risky_roles:
            continue
        if (facts := unchanged(part)) is None:
            parts[index], facts = _built_ahead(part)
        checked.append(facts)
        if part.role in OVERLAY_ROLES and (faces := faces + facts.face_count) > FACE_LIMIT:
            raise SphereError(
                f"with its {part.key.lower()} it has {faces:,} faces; the limit is {FACE_LIMIT:,}"
            )
    if sphere.base and not any(each.face_count for each in checked):
        raise SphereError(f"base {sphere.base:g} leaves nothing")
    warn_if_thin(sphere, [each.thinnest_wall for each in checked])
    warn_if_sealed(sphere, [each.opening for each in checked])
    return parts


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
