"""The legend shows its vertices' colours, unlit, and a modifier keeps it in front of the scene's camera."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..frozen import frozen
from ..mesh.arrays import Floats
from .look import Look, Modifier

LEGEND_COLOR = "legend_color"
LEGEND_CARD = "legend_card"  # the width and the height of a point's card, and 1 if that is the heading
LEGEND_SAMPLE = "legend_sample"  # a sample's corner in radii, so that it is as large as on the globe
MARGIN = 0.02  # of the frame's width


@frozen(kw_only=True)
class LegendLook(Look):
    kind = "LEGEND"
    casts_shadow = False
    is_emissive = True


@frozen()
class InFrontOfCamera(Modifier):
    name = "Legend"

    place: str
    radius: float

    def inputs(self) -> dict[str, Any]:
        """A place runs from 0 at the left or the bottom to 1. At −1 it follows the globe."""
        right = {"LEFT": 0.0, "BOTTOM": 0.5, "RIGHT": 1.0}.get(self.place.split("_")[-1], -1.0)
        top = {"BOTTOM": 0.0, "TOP": 1.0}.get(self.place.split("_")[0], -1.0)
        return {"Right": right, "Top": top, "Radius": self.radius}

    @property
    def scene_inputs(self) -> Mapping[str, str]:
        lens = {
            "Type": "type",
            "Lens": "lens",
            "Ortho Scale": "ortho_scale",
            "Near": "clip_start",
            "Fit": "sensor_fit",
            "Sensor Width": "sensor_width",
            "Sensor Height": "sensor_height",
            "Shift X": "shift_x",
            "Shift Y": "shift_y",
        }
        size = {"X": "render.resolution_x", "Y": "render.resolution_y"}
        return {name: f"camera.data.{path}" for name, path in lens.items()} | size

    def recipe(self) -> list[Any]:
        return [LEGEND_CARD]


def room_beside(cards: Floats, place: str, shape: float) -> tuple[float, float, float]:
    """Return the centre and radius of the largest circle that clears a figure's cards, in frame widths."""
    inputs = InFrontOfCamera(place, 1).inputs()
    x, y = np.meshgrid(np.linspace(0, 1, 201), np.linspace(0, shape, 201))
    radii = np.minimum(np.minimum(x, 1 - x), np.minimum(y, shape - y))
    for width, height, is_heading in cards.tolist():
        left = MARGIN + max(inputs["Right"], 0) * (1 - 2 * MARGIN - width)
        bottom = MARGIN + max(inputs["Top"], is_heading) * (shape - 2 * MARGIN - height)
        gaps = np.hypot(x - np.clip(x, left, left + width), y - np.clip(y, bottom, bottom + height))
        radii = np.minimum(radii, gaps + 0.02)  # The circle has a margin of its own.
    best = (radii - 0.01 * np.hypot(x - 0.5, y - shape / 2)).argmax()
    return float(x.flat[best]), float(y.flat[best]), max(float(radii.flat[best]), min(shape, 1) / 4)
