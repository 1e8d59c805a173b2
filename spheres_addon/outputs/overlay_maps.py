"""What lies on the ground, such as regions and lines, is drawn over a colour map as it shows from above."""

from collections.abc import Iterable

import numpy as np

from ..data.series import fractions_at, shown_at
from ..mesh.arrays import Floats, Ints
from ..mesh.surface import attributes_of
from ..mesh.triangulation import triangulated
from ..part import Part
from ..projection.canvas import owners_of
from ..projection.coordinates import lat_lon


def _with_wide_poles(latitudes: Floats, longitudes: Floats) -> tuple[Floats, Floats, Ints]:
    """Return the triangles and their faces. On the map, one with a corner at a pole is a quad, and so two."""
    faces, corners = np.nonzero(np.abs(latitudes) > 89.999)
    after, before = (corners + 1) % 3, (corners + 2) % 3
    longitudes[faces, corners] = longitudes[faces, after]
    added = (
        np.stack([each[faces, pole], each[faces, other], each[faces, before]], axis=1)
        for each, pole, other in ((latitudes, corners, corners), (longitudes, after, before))
    )
    north, east = map(np.vstack, zip((latitudes, longitudes), added, strict=True))
    return north, east, np.concatenate([np.arange(len(latitudes)), faces])


def overlay_image(parts: Iterable[Part], scale: Floats, step: float, width: int) -> Floats:
    """Return a lat/lon image of the parts at a step in time, in premultiplied linear RGBA.

    `scale` is from the unit sphere to theirs. Later parts lie on top.
    """
    image = np.zeros((width // 2, width, 4), np.float32)
    for part in parts:
        if not (part.look and (surface := triangulated(shown_at(part.surface(), step))).face_count):
            continue
        colors: Floats = np.tile(np.array([*part.look.color, 1], np.float32), (surface.face_count, 1))
        if by_face := part.look.face_colors():
            layers = {each.layer: values for each, values in attributes_of(surface).items()}
            values = fractions_at(layers, step, layers[by_face[0]])
            colors = by_face[1](values) * part.look.face_opacities(values)[:, None]
        latitudes, longitudes = lat_lon((surface.positions / scale)[surface.corner_verts].reshape(-1, 3, 3))
        latitudes, longitudes, faces = _with_wide_poles(latitudes, longitudes)
        # Each triangle is kept in one piece, east of the map's left edge.
        longitudes = longitudes[:, :1] + (longitudes - longitudes[:, :1] + 180) % 360 - 180
        longitudes += 360 * (longitudes.min(axis=1, keepdims=True) < -180)
        owners = owners_of(np.dstack([longitudes / 360 + 0.5, latitudes / 180 + 0.5]), width, width // 2)
        drawn = colors[faces[owners[owners >= 0]]]
        image[owners >= 0] = drawn + image[owners >= 0] * (1 - drawn[:, 3:])
    return image
