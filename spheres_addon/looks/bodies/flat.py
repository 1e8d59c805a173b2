"""A flat look is one plain colour. Data has it unlit, so that it is the colour of its legend."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...frozen import frozen
from ...mesh.arrays import Floats
from ..look import Look, PlainMaterial

SHADE = "data_shade"  # on faces: the share of an unlit colour that the side of a prism lacks


@frozen(kw_only=True)
class FlatLook(Look):
    kind = "FLAT"


@frozen(kw_only=True)
class UnlitLook(Look):
    kind = "UNLIT"
    is_emissive = True

    has_sides: bool = False  # which are darker

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"sides": self.has_sides}

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(is_matt=True, is_unlit=True)

    def face_colors(self) -> tuple[str, Callable[[Floats], Floats]] | None:
        if not self.has_sides:
            return None
        return SHADE, lambda shades: np.tile(np.array([*self.color, 1], np.float32), (len(shades), 1))
