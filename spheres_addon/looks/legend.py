"""The legend shows its vertices' colours, unlit, and a modifier keeps it in front of the scene's camera."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .look import Look, Modifier

LEGEND_COLOR = "legend_color"


@dataclass(frozen=True, kw_only=True)
class LegendLook(Look):
    kind = "LEGEND"
    casts_shadow = False
    is_emissive = True


@dataclass(frozen=True)
class InFrontOfCamera(Modifier):
    name = "Legend"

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
        }
        size = {"X": "render.resolution_x", "Y": "render.resolution_y"}
        return {name: f"camera.data.{path}" for name, path in lens.items()} | size

    def recipe(self) -> list[Any]:
        return []
