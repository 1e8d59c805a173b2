"""These are the kinds of layer. A new kind is imported here, and takes its place in `_IN_ORDER`."""

from ..form.declaration import as_word, unknown
from ..form.dials import DATA_STEP, RELIEF_AMOUNT, SEA_LEVEL, UNFOLD
from .data.arrows import Arrows
from .data.graticule import Graticule
from .data.lines import Lines
from .data.markers import Markers
from .data.regions import Regions
from .data.values import Values
from .ground.elevation import Elevation
from .ground.erosion import Erosion
from .ground.fine_relief import FineRelief
from .ground.height_map import HeightMap
from .ground.land_mask import LandMask
from .ground.pattern import Pattern
from .ground.scatter import Scatter
from .ground.stamps import Stamps
from .ground.terrain import Terrain
from .layer import Layer
from .sky.air import Air
from .sky.clouds import Clouds
from .sky.night_lights import NightLights
from .sky.rings import Rings

# A layer that is added to a sphere takes its place in this order.
_IN_ORDER: tuple[type[Layer], ...] = (
    *(Terrain, HeightMap, Elevation, Pattern, LandMask, Stamps, Erosion, FineRelief, Scatter),
    *(Clouds, Air, Rings, NightLights),
    *(Values, Regions, Markers, Lines, Graticule, Arrows),
)
KINDS = {kind.kind: kind for kind in _IN_ORDER}

# A modifier's inputs are in this order, which saved files hold.
_OWN_DIALS = (dial for kind in _IN_ORDER for dial in kind.all_dials)
DIALS = {dial.name: dial for dial in (RELIEF_AMOUNT, SEA_LEVEL, *_OWN_DIALS, UNFOLD, DATA_STEP)}


def kind_named(name: object) -> type[Layer]:
    """Return the kind that a user named, as in `height_map`, `height-map` or `HeightMap`."""
    by_letters = {key.replace("_", ""): kind for key, kind in KINDS.items()}
    if (kind := by_letters.get(as_word(str(name)).replace("_", "").replace(" ", ""))) is None:
        raise unknown("kind of layer", str(name), KINDS)
    return kind
