"""This module draws the images that a sphere shows when it is given none. Rows run from the bottom up."""

import numpy as np

from ..mesh.arrays import Array, Floats, normalised
from .charts import CUBE_FACES
from .coordinates import lat_lon
from .frame import MapFrame

# A glyph has five rows from the top, and each is an octal digit that stands for three pixels.
_GLYPHS = {
    "0": "75557", "1": "26227", "2": "71747", "3": "71317", "4": "55711", "5": "74717", "6": "74757",
    "7": "71122", "8": "75757", "9": "75717", "N": "65555", "S": "34216", "E": "74647", "W": "55775",
    "X": "55255", "Y": "55222", "Z": "71247", "+": "02720", "-": "00700",
}  # fmt: skip


def _draw_text(image: Array, text: str, x: float, y: float, size: int) -> None:
    """Draw the text centred on (x, y), with each pixel of the font `size` pixels wide."""
    rows = np.array([[int(row) for row in _GLYPHS[letter][::-1]] for letter in text]).T
    ink = (rows[..., None] >> np.array([2, 1, 0, 3]) & 1).reshape(5, -1)[:, :-1]
    up, right = np.nonzero(ink.repeat(size, axis=0).repeat(size, axis=1))
    image[up + round(y - 2.5 * size), right + round(x - ink.shape[1] * size / 2)] = 0.08


def _chequered(latitude: Floats, longitude: Floats) -> Floats:
    """Return a chequerboard of 15° cells, with a hue for each longitude and paler to the north."""
    hues = np.cos(np.radians(longitude[..., None] + [0, -120, 120]))
    cells = (latitude // 15 + longitude // 15) % 2
    return np.clip(0.2 * hues + (0.6 + latitude / 900 + 0.13 * cells)[..., None], 0, 1).astype(np.float32)


def _label(degrees: int, signs: str) -> str:
    if degrees % 180 == 0:
        return str(abs(degrees))
    negative, positive = signs[0], signs[1]
    return f"{abs(degrees)}{positive if degrees > 0 else negative}"


def lat_lon_grid(frame: MapFrame) -> Floats:
    """Return the labelled grid for the part of the world that the frame shows."""
    world = _world_grid(1024)
    rows, columns = ((np.arange(count) + 0.5) / count for count in world.shape[:2])
    rows = (frame.latitude(rows) / 180 + 0.5) * len(rows)
    columns = (frame.longitude(columns) / 360 + 0.5) % 1 * len(columns)
    return world.take(rows.astype(int), axis=0, mode="clip").take(columns.astype(int), axis=1, mode="clip")


def _world_grid(height: int) -> Floats:
    """Return the whole world's grid. Each label is centred on the latitude and longitude that it gives."""
    latitude, longitude = (
        (np.arange(count) + 0.5 - count / 2) * 180 / height for count in (height, 2 * height)
    )
    image = _chequered(latitude[:, None], longitude[None, :])
    size = height // 200
    for north in range(-60, 90, 30):
        for east in range(-180, 180, 30):
            shift = round(east / 180 * height)  # rolled, so that a label can lie across the seam
            row = round((0.5 + north / 180) * height)
            band = np.roll(image[row - 8 * size : row + 8 * size], -shift, axis=1)
            _draw_text(band, _label(north, "SN"), height, 11.5 * size, size)
            _draw_text(band, _label(east, "WE"), height, 4.5 * size, size)
            image[row - 8 * size : row + 8 * size] = np.roll(band, shift, axis=1)
    return image


def cube_grid(size: int = 384) -> Floats:
    """Return a cube strip, with each face labelled as OpenGL names it."""
    right, up = np.meshgrid(*[(np.arange(size) + 0.5) * 2 / size - 1] * 2)
    faces = []
    for name, axes in zip(["+X", "-X", "+Y", "-Y", "+Z", "-Z"], CUBE_FACES, strict=True):
        faces.append(
            _chequered(*lat_lon(normalised(np.stack([right, up, np.ones_like(up)], axis=-1) @ axes)))
        )
        _draw_text(faces[-1], name, size / 2, size / 2, size // 20)
    return np.concatenate(faces, axis=1)
