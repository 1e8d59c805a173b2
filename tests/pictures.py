"""Pictures in each projection whose colours are directions, worked out from the manual's words."""

import numpy as np
from checks import unit
from rendering import centres, cube_directions, direction, map_directions, save

PROJECTIONS = ["EQUIRECT", "MERCATOR", "OCTAHEDRAL", "FISHEYE"]
PROJECTIONS += ["CUBE_STRIP", "CUBE_CROSS", "CUBE_TALL_CROSS", "CUBE_FACES"]


def directions_in(projection, size=64, angle=360, side=None):
    """Rows from the top. An unused pixel is −1, so that its colour is black.

    `size` is a cube's face, and `side` is a square image's, or the height of a lat/lon map.
    """
    faces = np.split(cube_directions(size), 6, axis=1)
    px, nx, py, ny, pz, nz = faces
    x, y = np.meshgrid(2 * centres(side or 4 * size) - 1, 1 - 2 * centres(side or 4 * size))
    match projection:
        case "EQUIRECT":
            return map_directions(side or 2 * size)
        case "MERCATOR":
            return direction(np.degrees(np.arctan(np.sinh(np.pi * y))), 180 * x)
        case "OCTAHEDRAL":
            z = 1 - abs(x) - abs(y)
            folded = np.copysign(1 - abs(y), x), np.copysign(1 - abs(x), y)
            return unit(np.stack([np.where(z < 0, folded[0], x), np.where(z < 0, folded[1], y), z], axis=-1))
        case "FISHEYE":
            inside = direction(90 - np.hypot(x, y) * angle / 2, np.degrees(np.arctan2(x, -y)))
            return np.where(np.hypot(x, y)[..., None] <= 1, inside, -1)
        case "CUBE_TALL_CROSS":
            gap = np.full_like(px, -1)
            rows = [gap, py, gap], [nx, pz, px], [gap, ny, gap], [gap, nz[::-1, ::-1], gap]
            return np.vstack([np.hstack(row) for row in rows])
        case "CUBE_FACES":
            return np.stack(faces)
    return cube_directions(size, cross=projection == "CUBE_CROSS")


def saved_in(projection, folder, colors=None, name="sky"):
    colors = directions_in(projection) / 2 + 0.5 if colors is None else colors
    if projection != "CUBE_FACES":
        return save(folder / f"{name}.png", colors)
    words = "px", "nx", "py", "ny", "pz", "nz"
    return [save(folder / f"{name}_{word}.png", face) for word, face in zip(words, colors, strict=True)][3]


def tilted_in(projection, lean):
    """A tangent-space normal map of the normals that lean from each direction by a fixed vector."""
    up = directions_in(projection)
    with np.errstate(invalid="ignore"):
        right = np.gradient(up, axis=-2)
        if projection.startswith("CUBE"):  # where a neighbour is of another face
            right = np.where(
                np.arange(up.shape[-2])[:, None] % 64 < 32, np.roll(up, -1, -2) - up, up - np.roll(up, 1, -2)
            )
        right = unit(right - up * np.sum(right * up, axis=-1, keepdims=True))
        normal = unit(up + lean)
    parts = [np.sum(normal * axis, axis=-1) for axis in (right, np.cross(up, right), up)]
    return np.nan_to_num(np.stack(parts, axis=-1)) / 2 + 0.5
