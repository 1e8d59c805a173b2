"""A dial is a custom property of a built sphere, which can be keyed and driven and rebuilds nothing."""

from dataclasses import replace

from .declaration import Setting
from .groups.conditions import has_relief, has_rows
from .sphere import Sphere


def _dial(default: float, label: str, tooltip: str, least: float, most: float, soft_most: float) -> Setting:
    return Setting(default, label, tooltip, least=least, most=most, soft=(max(least, -soft_most), soft_most))


DIALS = {
    "relief_amount": _dial(1.0, "Relief Amount", "A factor on the relief. 0 is a smooth sphere", 0, 1000, 3),
    "sea_level": _dial(0.0, "Sea Level", "From the deepest floor at −1 to the highest peak at 1", -1, 1, 1),
    "cloud_cover": _dial(0.0, "Cloud Cover", "The share of the sky under clouds", 0, 1, 1),
    "cloud_turn": _dial(0.0, "Cloud Turn", "Degrees that the clouds have drifted east", -1e6, 1e6, 360),
    "air_amount": _dial(1.0, "Air Amount", "A factor on the air's density", 0, 1000, 3),
    "night_amount": _dial(1.0, "Night Amount", "A factor on the night lights", 0, 1000, 3),
    "unfold": _dial(0.0, "Unfold", "At 1, the globe lies flat as its lat/lon map", 0, 1, 1),
    "data_step": _dial(1.0, "Data Step", "The step in time that shows. Fractions blend", 1, 1e6, 365),
}
GROUND_DIALS = "relief_amount", "sea_level", "unfold"  # these move the ground, and all that is on it


def dials_of(sphere: Sphere) -> dict[str, Setting]:
    """Return the dials that apply to a sphere, each with the default that leaves it as it was built."""
    steps = {"data_step": DIALS["data_step"]} if sphere.data_frames and has_rows(sphere) else {}
    if not sphere.dials:
        return steps
    is_cut = sphere.base or sphere.halves  # its flat face must stay flat, and has no map
    applies = {
        "relief_amount": has_relief(sphere) and not is_cut,
        "sea_level": sphere.has_sea and not is_cut,
        "cloud_cover": sphere.clouds and not sphere.cloud_map,
        "cloud_turn": sphere.has_clouds,
        "air_amount": sphere.atmosphere,
        "night_amount": "night_map" in sphere.images(),
        "unfold": not (is_cut or sphere.has_flat_sides),
    }
    dials = DIALS | {"cloud_cover": replace(DIALS["cloud_cover"], default=sphere.clouds)}
    return {name: dial for name, dial in dials.items() if applies.get(name)} | steps
