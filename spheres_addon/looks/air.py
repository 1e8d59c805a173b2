"""Air scatters light as gas and as dust, and its ozone absorbs. Heights here are fractions of its depth.

The Earth's figures are those of Hillaire (2020), "A Scalable and Production Ready Sky and Atmosphere
Rendering Technique", for a depth of 100 km.
"""

from typing import Any

import numpy as np

from ..mesh.arrays import Floats
from ..settings.sphere import Sphere

# These are vertical optical depths, for red, green and blue.
GAS = np.array([5.802, 13.558, 33.1]) * 8e-3
OZONE = np.array([0.650, 1.881, 0.085]) * 15e-3
DUST = 4.4 * 1.2e-3
DUST_ALBEDO, DUST_ASYMMETRY = 4.0 / 4.4, 0.8
GAS_HEIGHT, _DUST_HEIGHT, _OZONE_MIDDLE, _OZONE_REACH = 0.08, 0.012, 0.25, 0.15

# Materials read the air from these properties of their object, so that no slider has to make them again.
AIR_PREFIX = "_spheres_air_"
GAS_KEY, OZONE_KEY, LAYER_KEY, SCALE_KEY, CENTRE_KEY = (
    AIR_PREFIX + each for each in ("gas", "ozone", "layer", "scale", "centre")
)
TABLE_SIZE, _TABLE_STEPS = (64, 128), 96


def air_properties(sphere: Sphere, top: float, centre: Floats) -> dict[str, tuple[float, ...]]:
    """Return the properties for air that ends at `top` radii, on an object with the sphere's `centre`."""
    color = np.array(sphere.atmosphere_color)
    gas = GAS * color / Sphere.atmosphere_color / (color.max() or 1)
    values = {
        GAS_KEY: gas * sphere.air_density,
        OZONE_KEY: OZONE * sphere.air_density,
        # The last number is the strength of multiple scattering.
        LAYER_KEY: np.array([top - 1, DUST * sphere.air_haze, 1]),
        SCALE_KEY: 1 / (sphere.radius * sphere.signed_scale()),
        CENTRE_KEY: centre,
    }
    return {key: tuple(each.tolist()) for key, each in values.items()}


def densities(height: Any) -> tuple[Any, Any, Any]:
    """Return the densities of gas, dust and ozone, each of which adds up to 1 over all heights."""
    gas, dust = (np.exp(height * (-1 / scale)) * (1 / scale) for scale in (GAS_HEIGHT, _DUST_HEIGHT))
    return gas, dust, np.maximum(1 / _OZONE_REACH - abs(height - _OZONE_MIDDLE) * _OZONE_REACH**-2, 0)


def sun_table() -> Floats:
    """Return the gas, dust and ozone between a point and the sun. One table serves air of any depth.

    With q = (r² − 1) / (2 depth), every ray is the parabola q + 2 y s + s², where y is r times the sine of
    the sun's height over √(2 depth). The sun is w = y + √q above the horizon. A row stands for √q, and a
    column for √(w / (1 + w)). A value is the integral over s, times 1 + w, which keeps it smooth.
    """
    root_q, u = ((np.arange(count) + 0.5) / count for count in TABLE_SIZE)
    root_q, above = root_q[:, None, None], (u * u / (1 - u * u))[None, :, None]
    y = above - root_q
    end, lowest = np.sqrt(y * y + 1 - root_q**2) - y, np.maximum(-y, 0)
    # The samples crowd round the ray's lowest point.
    first, last = -np.sqrt(lowest), np.sqrt(end - lowest)
    place = first + (last - first) * (np.arange(_TABLE_STEPS) + 0.5) / _TABLE_STEPS
    along, lengths = lowest + place * np.abs(place), 2 * np.abs(place) * (last - first) / _TABLE_STEPS
    columns = [(each * lengths).sum(axis=2) for each in densities(root_q**2 + along * (2 * y + along))]
    for column in columns[:2]:  # the first pixels stand for the ground, which hides the sun
        column += 2e4 * np.exp(above[..., 0] / -0.001)
    return (np.stack(columns, axis=-1) * (1 + above)).astype(np.float32)
