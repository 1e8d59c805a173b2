"""A collider is a bare mesh beside the sphere, under the name that an engine's importer reads."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..building.names import with_ending
from ..errors import SphereError, warn
from ..mesh.hull import convex_hull
from ..mesh.surface import Surface, bare
from ..outputs.assets import Asset, hull_gap, outermost


class BodyMesh(NamedTuple):
    key: str
    name: str
    surface: Surface  # in the root's space


def colliders(body: list[BodyMesh], name: str, asset: Asset) -> Iterator[tuple[str, Surface]]:
    """Yield each collider with its name."""
    if asset.collider_shape == "MESH":
        for key, _, surface in body:
            yield asset.collider_name(with_ending(name, f"_{key}" if key else ""), []), bare(surface)
        return
    if not body:
        raise SphereError("a collider needs a sphere that has faces")
    points = [each.surface.positions for each in body]
    hull = convex_hull(outermost(points))
    for message in asset.collider_warnings(hull_gap(hull, points), len(body)):
        warn(message)
    yield (
        asset.collider_name(name, [each.name for each in body]),
        replace(hull, flat_faces=np.ones(hull.face_count, bool)),
    )
