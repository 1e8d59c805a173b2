"""A world is made ready for a landing: it gets a real size, and the ground and the sky that suit that."""

from math import copysign
from typing import NamedTuple

import numpy as np

from ..errors import warn
from ..fields.air import weather
from ..files.grids.grid import EARTH_RADIUS
from ..form.form import LEAST_WORLD, Form
from ..looks.palettes import palette_of
from . import Air, Clouds, FineRelief, Layer, Scatter

_MOON_RADIUS = 1_737_400.0
_HIGHEST = 9000.0  # metres, which a height of 1 stands for
_AIR_DEPTH = 80_000.0  # metres
_CLOUD_BASE, _CLOUD_STEP = 3200.0, 3000.0  # metres above the site, and from one layer to the next


class Landing(NamedTuple):
    radius: float
    layers: list[Layer]  # in the place of its own
    added: list[Layer]


def landing_of(form: Form, layers: tuple[Layer, ...], site: tuple[float, float]) -> Landing:
    """Return what a world needs. One that has a real size already keeps that, and its relief and air."""
    is_rock = any(each.values().get("style") == "ROCK" for each in layers)
    radius = LEAST_WORLD if is_rock else _MOON_RADIUS if form.traits.is_barren else EARTH_RADIUS
    own = list(layers)
    if form.radius >= LEAST_WORLD:
        radius = form.radius
    elif not is_rock:
        own = _at_real_size(own, radius)
    if not form.traits.has_relief:
        return Landing(radius, own, [])
    palette = palette_of(form)
    landforms = "CRATERS" if palette.is_airless else "DUNES" if palette.is_dry else "VALLEYS"
    added: list[Layer] = [] if FineRelief in map(type, own) else [FineRelief(landforms=landforms)]
    if any("landforms" in each.values() and not each.enabled for each in own):
        warn("Fine Relief is turned off, so the ground has no landforms")
    if Scatter not in map(type, own):
        added.append(Scatter(name="Rocks", clearing=3.0))
        if palette.has_plants:
            added += Scatter(name="Trees", items="TREES", clearing=60.0), Scatter(name="Grass", items="GRASS")
    own, added = ([_for_site(each, landforms, site) for each in some] for some in (own, added))
    return Landing(radius, own, added)


def _at_real_size(layers: list[Layer], radius: float) -> list[Layer]:
    """Return the layers with real heights. Their reliefs keep their proportions."""
    reliefs = [(each.works_on_ground, abs(each.values().get("relief", 0))) for each in layers if each.enabled]
    highest = sum(relief for is_on_top, relief in reliefs if not is_on_top) or max(
        [0, *(relief for _, relief in reliefs)]
    )
    factor = min(_HIGHEST / radius / (highest or 1), 1)

    def real(layer: Layer) -> Layer:
        values = layer.values()
        if "exaggeration" in values:
            return layer.changed(exaggeration=copysign(1, values["exaggeration"]))
        if isinstance(layer, Scatter):  # Its size was meant for a model.
            return layer.changed(size=0.0)
        if isinstance(layer, Air):
            return layer.changed(height=_AIR_DEPTH / radius, model="SCATTER") if layer.height else layer
        return (
            layer.changed(relief=float(f"{values['relief'] * factor:.3g}")) if "relief" in values else layer
        )

    return list(map(real, layers))


def _for_site(layer: Layer, landforms: str, site: tuple[float, float]) -> Layer:
    if layer.values().get("landforms") == "ROUGH":
        return layer.changed(landforms=landforms, fine_relief=1.0)
    return layer.changed(clearing_at=site) if isinstance(layer, Scatter) and layer.clearing else layer


def with_low_clouds(layers: tuple[Layer, ...], radius: float, ground: float) -> list[Layer]:
    """Return the layers with their clouds at real heights over ground that is this many metres high."""
    heights = (max(ground, 0) + _CLOUD_BASE + number * _CLOUD_STEP for number in range(len(layers)))
    return [
        each.changed(height=float(f"{next(heights) / radius:.3g}")) if isinstance(each, Clouds) else each
        for each in layers
    ]


def clear_turn(form: Form, layers: tuple[Layer, ...], latitude: float, longitude: float) -> float:
    """Return the degrees of drift that leave the sun shining on a site, with clouds in the sky round it."""
    clouds = next((each for each in layers if isinstance(each, Clouds) and each.enabled), None)
    if clouds is None or clouds.file:
        return 0.0
    scores = weather.weather_map(clouds.seed(form), weather.ROWS)[..., 0]
    turns = np.arange(-60, 60, 0.25)
    rows, columns = scores.shape
    row = min(int((latitude / 180 + 0.5) * rows), rows - 1)
    found = scores[row, ((longitude - turns) / 360 * columns + columns / 2).astype(int) % columns]
    excess = (found / 127.5 - 1) * weather.SCORE_RANGE - np.log(
        (1.001 - clouds.cover) / (clouds.cover + 0.001)
    )
    # The best turn puts the site a little outside a cloud, and moves the sky least.
    return float(turns[np.argmin(np.abs(excess + 1.6) + np.abs(turns) / 100)])
