"""This sphere type has a list of records, for the tests of such settings. Importing it adds it to no menu."""

from dataclasses import replace

import numpy as np

from spheres_addon import Icosphere
from spheres_addon.form.declaration import Choice, Declared, records_setting, required_setting, setting
from spheres_addon.frozen import frozen

KINDS = Choice(0, "BUMP", "Bump", "Raises it"), Choice(1, "DENT", "Dent", "Lowers it")


@frozen()
class Spot(Declared):
    kind: str = required_setting("BUMP", "Kind", "What it does", choices=KINDS)
    vertex: int = required_setting(0, "Vertex", "Which one", least=0, most=11)
    height: float = setting(0.5, "Height", "How far", least=0, most=0.9)


@frozen(kw_only=True)
class Spotted(Icosphere):
    """An icosphere with some vertices moved"""

    type_name, label = "spotted", "Spotted"

    spots: tuple[Spot, ...] = records_setting(Spot, "Spots", "The vertices to move")

    def shape(self):
        shape = super().shape()
        radii = np.ones(len(shape.positions))
        for spot in self.spots:
            radii[spot.vertex] += spot.height if spot.kind == "BUMP" else -spot.height
        return replace(shape, positions=shape.positions * radii[:, None])
