"""What a world is like at each place is given as arrays, and as attributes of its mesh."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..fields.field import HEIGHT, Sampler, Values, evaluate, sample
from ..fields.ground.climate import COOLING, RAIN, SEA_LEVEL_TEMPERATURE, TOP_METRES, biomes
from ..fields.ground.relief import Relief
from ..fields.noise import as_points
from ..frozen import frozen
from ..looks.bodies.terrain import terrain_colors
from ..mesh.arrays import Bools, Floats, Ints, lengths
from ..mesh.surface import Attribute, Surface
from ..projection.coordinates import lat_lon
from ..settings.sphere import Sphere

COLOR_ATTRIBUTE = "terrain_color"  # Cycles keeps the names `color` and `temperature` for volumes.


@frozen(eq=False)
class World:
    """Each array has one item for each place."""

    height: Floats  # in radii above the radius, and negative under the sea
    is_land: Bools
    slope: Floats  # in degrees
    temperature: Floats  # in °C
    rain: Floats  # in mm a year
    biome: Ints  # an index into `BIOMES`
    flow: Floats  # the share of the sphere's area that drains through there


def world_sampler(relief: Relief) -> Sampler:
    """Return a function for all of `World` but the slope, which costs four more samples."""
    nature, ground, is_dry = relief.nature, relief.sampler, relief.shore <= -1
    grid, landscape, climate = nature.ground.grid, nature.landscape, nature.climate.sampler(relief.steps)

    def values(directions: Floats) -> Values:
        heights, weather = ground(directions)[HEIGHT].astype(float), climate(directions)
        above_sea, cells = relief.to_palette(heights), grid.locate(as_points(directions)).nearest()
        # Without a sea, a palette starts at the lowest ground, which is no measure of altitude.
        metres = (heights if is_dry else above_sea) * TOP_METRES
        if relief.metres:
            metres = (heights - relief.zero) * relief.metres
        temperature = weather[SEA_LEVEL_TEMPERATURE] - COOLING * np.maximum(metres, 0)
        is_land, is_lake = (above_sea > 0) | is_dry, landscape.is_lake[cells] & bool(nature.rivers)
        return {
            "height": (heights - relief.zero) * relief.gain,
            "is_land": is_land,
            "temperature": temperature,
            "rain": weather[RAIN].astype(float),
            "biome": biomes(temperature, weather[RAIN], ~is_land, is_lake),
            "flow": np.where(is_land, landscape.flow[cells], 0).astype(float),
        }

    return values


def world_of(sphere: Sphere, relief: Relief, points: Floats) -> World:
    points = sphere.raised_at()(points)
    values: dict[str, Any] = sample(world_sampler(relief), points)
    return World(slope=np.degrees(np.arctan(lengths(evaluate(relief.tilts, points)))), **values)


def with_world_attributes(bare: Surface, sphere: Sphere, relief: Relief) -> Surface:
    world, (latitude, longitude) = world_of(sphere, relief, bare.positions), lat_lon(bare.positions)
    colors = np.ones((len(bare.positions), 4), np.float32)
    colors[:, :3] = terrain_colors(sphere, relief, bare.positions)
    numbers = {name: getattr(world, name) for name in ("height", "slope", "flow", "rain")}
    numbers |= {"air_temperature": world.temperature, "latitude": latitude, "longitude": longitude}
    public = partial(Attribute, domain="POINT", is_public=True)
    extras = {
        **{public(name, data_type="FLOAT"): values.astype(np.float32) for name, values in numbers.items()},
        public("is_land", data_type="BOOLEAN"): world.is_land,
        public("biome", data_type="INT"): world.biome,
        public(COLOR_ATTRIBUTE, data_type="FLOAT_COLOR"): colors,
    }
    return replace(bare, extras={**bare.extras, **extras})
