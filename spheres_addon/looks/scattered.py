"""A modifier turns a scatter's triangles into instances, and one look colours its rocks or trees."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats
from ..mesh.instances import TONE
from ..mesh.surface import Attribute
from .look import FormatSupport, Look, Modifier, PlainMaterial
from .ramps import Stops

GROUND_COLOR = Attribute("scatter_ground", "FACE", "FLOAT_VECTOR")  # under an instance
# This holds an instance's size and its distance from the centre, both in radii, and its size in scene units.
MEASURES = Attribute("scatter_measures", "FACE", "FLOAT_VECTOR")


@frozen(kw_only=True)
class ScatterLook(Look):
    kind = "SCATTER"
    is_instanced = True

    tones: Stops  # the colour for each tone of an item's faces
    dust: float = 0.0  # the share of the ground's colour that it has even from nearby

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"tones": self.tones, "dust": self.dust}

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True, is_two_sided=True)

    def face_colors(self) -> tuple[str, Callable[[Floats], Floats]]:
        at, *channels = np.array(self.tones).T
        return TONE.layer, lambda tones: np.stack([np.interp(tones, at, each) for each in channels], axis=1)

    def export_losses(self, support: FormatSupport) -> list[str]:
        return [] if support.materials else ["scattered things"]


@frozen()
class Instancing(Modifier):
    name = "Scatter"
    comes_last = True

    collection: str = ""  # whose objects it shows, in place of the mesh's own items
    unit: float = 0.0  # the size at which those keep their own. At 0 they are scaled to each instance's.

    def recipe(self) -> list[Any]:
        return [bool(self.collection)]

    def inputs(self) -> dict[str, Any]:
        return {"Collection": self.collection, "Unit": self.unit} if self.collection else {}
