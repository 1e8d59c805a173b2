"""Materials read the air from properties of their object, so that no slider has to make them again."""

import numpy as np

from ..mesh.arrays import Floats

GAS_KEY, OZONE_KEY, LAYER_KEY, SCALE_KEY, CENTRE_KEY, TRACED_KEY = (
    f"_spheres_air_{each}" for each in ("gas", "ozone", "layer", "scale", "centre", "traced")
)


def black_body(kelvin: float) -> Floats:
    """Return its colour at a luminance of 1, from Planck's law at three wavelengths. 6,500 K is white."""
    microns = np.array([0.65, 0.549, 0.445])
    color = np.expm1(14388 / (microns * 6500)) / np.expm1(14388 / (microns * max(kelvin, 800)))
    return color / (color @ (0.2126, 0.7152, 0.0722))
