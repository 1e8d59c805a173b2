"""A bare surface takes its radii from a relief, with what its look and its dials need of that."""

from dataclasses import replace

import numpy as np

from ..fields.field import HEIGHT, Values, evaluate, sample
from ..fields.ground.climate import RAIN, SEA_LEVEL_TEMPERATURE
from ..fields.ground.landforms.landform import COVER_CHANNELS
from ..fields.ground.relief import Relief
from ..fields.ground.rivers import WATER
from ..form.conditions import has_covers
from ..looks.bodies.catalogue import needs_terrain_attribute
from ..looks.bodies.terrain import COVER_ATTRIBUTE, RIVER_ATTRIBUTE, WEATHER_ATTRIBUTE, terrain_attribute
from ..looks.palettes import palette_of
from ..looks.vegetation import vegetation
from ..mesh.arrays import Floats
from ..mesh.surface import Attribute, Surface, hinted
from ..parallel import in_blocks
from ..settings.sphere import Sphere


def sampled(bare: Surface, sphere: Sphere, relief: Relief) -> tuple[Surface, Floats]:
    """Return the surface with what its look needs of the relief, and each vertex's radius."""
    centres = bare.hints.separate_tile_centres
    points = bare.positions if centres is None else centres
    known, bare = bare.hints.ground, hinted(bare, ground=None)
    # A cut along the seam adds vertices, and all are then sampled again.
    values = dict(known) if known and len(known[HEIGHT]) == len(points) else sample(relief.sampler, points)
    radii = relief.radii_of(values[HEIGHT])
    attribute = terrain_attribute(relief, values, points) if needs_terrain_attribute(sphere) else None
    dial_heights = relief.fractions_of(values[HEIGHT]).astype(np.float32) if sphere.dials else None
    if centres is not None:  # a parted tile rises as a whole
        assert bare.tile_ids is not None
        tiles = np.empty(len(bare.positions), np.int32)
        tiles[bare.corner_verts] = np.repeat(bare.tile_ids, bare.face_sizes)
        radii = radii[tiles]
        attribute = None if attribute is None else attribute[tiles]
        if attribute is not None and palette_of(sphere).reads_climate:
            found = sample(relief.nature.climate.sampler(relief.steps), points)
            weather = np.stack([found[RAIN], found[SEA_LEVEL_TEMPERATURE]], axis=1, dtype=np.float32)[tiles]
            bare = replace(
                bare, extras={**bare.extras, Attribute(WEATHER_ATTRIBUTE, "POINT", "FLOAT2"): weather}
            )
        dial_heights = None if dial_heights is None else dial_heights[tiles]
    if attribute is not None and has_covers(sphere):
        bare = replace(bare, extras={**bare.extras, **_covers(sphere, relief, values, points)})
    if (
        attribute is not None
        and not (has_covers(sphere) and sphere.traits.landforms == "VALLEYS")  # These carve the rivers.
        and sphere.is_seen_up_close
        and sphere.traits.has_rivers
        and relief.nature.rivers
    ):
        water = evaluate(relief.nature.rivers.pixel_sampler(relief.steps), points)[:, 0].astype(np.float32)
        bare = replace(bare, extras={**bare.extras, Attribute(RIVER_ATTRIBUTE, "POINT", "FLOAT"): water})
    return replace(bare, terrain=attribute, dial_heights=dial_heights), radii


def _covers(sphere: Sphere, relief: Relief, values: Values, points: Floats) -> dict[Attribute, Floats]:
    def woods(block: slice) -> Floats:
        return vegetation(
            sphere, relief, {name: each[block] for name, each in values.items()}, points[block]
        ).woods

    grown = in_blocks(len(points), woods) if palette_of(sphere).has_plants else np.zeros(len(points))
    covers = np.stack([*(values[name] for name in COVER_CHANNELS), grown], axis=1, dtype=np.float32)
    return {
        Attribute(COVER_ATTRIBUTE, "POINT", "FLOAT_COLOR"): covers,
        Attribute(RIVER_ATTRIBUTE, "POINT", "FLOAT"): values[WATER].astype(np.float32),
    }
