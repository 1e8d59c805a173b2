"""The legend shows its vertices' colours, unlit, and a modifier keeps it in front of the scene's camera."""

from dataclasses import dataclass
from typing import Any

from .look import Look, Modifier

LEGEND_COLOR = "color"


@dataclass(frozen=True, kw_only=True)
class LegendLook(Look):
    kind = "LEGEND"
    casts_shadow = False
    is_emissive = True


@dataclass(frozen=True)
class InFrontOfCamera(Modifier):
    name = "Legend"

    def recipe(self) -> list[Any]:
        return []
