"""A photo sphere's GPano crop becomes a panorama's range."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..errors import SphereError, warn
from ..files.image_files import reads_crops
from ..files.image_reading import checked_header
from ..layers.site import Files
from ..settings.sphere import Sphere
from ..settings.types.grid_types import RANGE_SETTINGS

_WHOLE = -90, 90, -180, 180


def with_crop(sphere: Sphere, files: Files, before: Sphere | None = None) -> Sphere:
    """Return the panorama with its texture's crop as its range.

    A range that the user chose is kept. One that came from the texture that it had `before` is replaced.
    """
    if not sphere.follows_crop:
        return sphere
    own = [getattr(sphere, name) for name in RANGE_SETTINGS]
    if not any(np.allclose(own, each, atol=1e-3) for each in (_WHOLE, _range_of(before or sphere, files))):
        return sphere
    if sphere.texture.lower().endswith((".jpg", ".jpeg")) and not reads_crops():
        warn("this OpenImageIO does not read GPano crops: give a partial panorama its range")
    bounds: dict = dict(zip(RANGE_SETTINGS, _range_of(sphere, files), strict=True))
    return replace(sphere, **bounds)


def _range_of(sphere: Sphere, files: Files) -> tuple[float, ...]:
    if sphere.texture and sphere.image_layout in ("UV", "EQUIRECT"):
        with suppress(SphereError):  # the material says what is wrong with the file
            if crop := checked_header("texture", files.resolve(sphere.texture)).crop:
                latitudes, (west, east) = crop.ranges()
                shift = sphere.map_center if crop.width < 1 else 0
                turned = (west + shift + 180) % 360 - 180
                end = turned + east - west
                return *latitudes, turned, end if end <= 360 else end - 360
    return _WHOLE
