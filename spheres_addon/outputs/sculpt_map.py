"""The sculpt map of Second Life and OpenSimulator is a lat/lon grid whose colours are coordinates."""

from pathlib import Path

import numpy as np

from ..errors import SphereError
from ..files.writing import check_writable
from ..form.declaration import Setting
from ..mesh.arrays import Floats
from ..projection.coordinates import directions

SIZE = Setting(
    64, "Size", "Pixels along each side of the sculpt map", least=4, most=1024, soft=(8, 128), name="size"
)
FILE_FORMATS = ".png", ".tga"


def check_path(path: Path) -> None:
    if path.suffix.lower() not in FILE_FORMATS:
        raise SphereError(
            f"sculpt map {str(path)!r} must end in {' or '.join(FILE_FORMATS)}, which lose nothing"
        )
    check_writable(path)


def grid_directions(size: int) -> Floats:
    """Return each pixel's direction.

    The first and last rows are the poles, and the last column joins the first.
    A viewer takes row i to lie i / `size` of the way up, and reads the last row for the very top.
    """
    return directions(
        np.append(np.arange(size - 1) * 180 / size - 90, 90)[:, None], np.arange(size) * 360 / size - 180
    )


def as_colors(points: Floats, low: Floats, high: Floats) -> Floats:
    """Return the points as whole steps of 1/255 within the bounding box."""
    return np.clip(np.round((points - low) / (high - low) * 255), 0, 255) / 255
