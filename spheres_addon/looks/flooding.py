"""A pose's sea level is painted over a look that cannot work out its colours again, as its nodes do."""

from collections.abc import Sequence

import numpy as np

from ..fields.field import HEIGHT
from ..fields.noise import smoothstep
from ..form.dials import SEA_LEVEL
from ..mesh.arrays import Floats
from .look import Look
from .map_names import COLOR_MAP
from .maps.painting import Painter, PaintSources
from .ramps import Stops

SHORE = 0.002  # of height: the width of the new coast's blur
SHALLOWS = 0.03  # of depth: an image's coast is not quite the mesh's, so new water covers these too


def with_flood(painters: Sequence[Painter], look: Look, sources: PaintSources) -> list[Painter]:
    """Return the painters, with water on flooded land and sand on the bared sea floor."""
    level, palette, relief = sources.sphere.posed_value(SEA_LEVEL), look.flood_palette, sources.relief
    if not (level and palette and relief) or look.reads_terrain:
        return list(painters)
    relief.prepare()

    def paint(up: Floats) -> dict[str, Floats]:
        maps = {name: each for painter in painters for name, each in painter(up).items()}
        colors = np.array(maps[COLOR_MAP]) if COLOR_MAP in maps else np.tile(look.color, (len(up), 1))
        height = relief.fractions_of(relief.sampler(up)[HEIGHT])
        if level > 0:
            reach = min(level, SHALLOWS)
            cover = smoothstep(level - height, 0, SHORE) * smoothstep(height, -2 * reach, -reach)
            new = _along(palette.ramps["Sea by Depth"], level - height)
        else:
            cover = smoothstep(height - level, 0, SHORE) * (1 - smoothstep(height, 0, SHORE))
            new = _along(palette.ramps["Dry Land by Height"], (height - level) / 2)
        colors[:, :3] += (new - colors[:, :3]) * cover[:, None]
        return maps | {COLOR_MAP: colors}

    return [paint]


def _along(ramp: Stops, places: Floats) -> Floats:
    at, *channels = np.array(ramp).T
    return np.stack([np.interp(places, at, each) for each in channels[:3]], axis=1)
