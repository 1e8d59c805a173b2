"""A part is skipped when its digest is the same. So an equal digest must mean an equal mesh."""

from dataclasses import replace

import numpy as np
import pytest

from spheres_addon import Goldberg, Icosphere, Panorama, SphereError, UVSphere
from spheres_addon.building.inputs import Inputs
from spheres_addon.building.parts import parts_of
from spheres_addon.layers.site import Files
from spheres_addon.mesh.surface import attributes_of

pytestmark = pytest.mark.filterwarnings("ignore::spheres_addon.SphereWarning")
OVERLAYS = {"markers": "a.csv", "lines": "routes.csv", "graticule": 90}
SPHERES = [
    Icosphere(resolution=2, terrain="ROCK", terrain_detail=2, atmosphere=0.1, clouds=0.2, **OVERLAYS),
    UVSphere(segments=5, rings=3, material="RIPPLE", **OVERLAYS),
    Goldberg(resolution=1, gap=0.1, data="a.csv", data_height=0.1, markers="a.csv"),
    Panorama(segments=5, rings=3, clouds=0.2),
]


def other_values(setting, value):
    if setting.choices:
        return [choice.key for choice in setting.choices if choice.key != value]
    if setting.is_path:
        return ["" if value else "a.csv"]
    if isinstance(value, tuple):
        return [tuple(part * 0.9 + 0.01 * index for index, part in enumerate(value))]
    return {bool: [not value], str: ["size"], int: [8, 3], float: [0.3, 30]}[type(value)]


def geometries(sphere, folder):
    return {
        part.key: part.geometry
        for part in parts_of(Inputs(sphere, Files(resolve=folder.joinpath)))
        if part.geometry
    }


def as_bytes(surface):
    arrays = {"corners": surface.corner_verts} | attributes_of(surface)
    return {key: np.ascontiguousarray(values).tobytes() for key, values in arrays.items()}


@pytest.mark.parametrize("sphere", SPHERES, ids=lambda sphere: sphere.type_name)
def test_a_change_that_keeps_a_digest_keeps_the_mesh(sphere, tmp_path):
    (tmp_path / "a.csv").write_text("lat,lon,size\n1,2,3\n40,50,60\n")
    (tmp_path / "routes.csv").write_text("start_lat,start_lon,end_lat,end_lon\n1,2,10,20\n")
    before = {
        key: (each.digest, as_bytes(each.build())) for key, each in geometries(sphere, tmp_path).items()
    }
    compared = 0
    for name, setting in sphere.settings().items():
        for value in other_values(setting, getattr(sphere, name)):
            try:
                after = geometries(replace(sphere, **{name: value}), tmp_path)
            except SphereError:
                continue
            for key in after.keys() & before.keys():
                digest, mesh = before[key]
                if after[key].digest == digest:
                    assert as_bytes(after[key].build()) == mesh, (name, value, key)
                    compared += 1
    assert compared > 20
