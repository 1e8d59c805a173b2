from dataclasses import make_dataclass, replace

import numpy as np
import pytest
from cases import WHOLE, by_name, mixtures
from checks import per_corner

from spheres_addon import Surface, UVSphere, build
from spheres_addon.building.finishing import BodyInputs, finished
from spheres_addon.fields.ground.height_map import HeightGrid, HeightMap
from spheres_addon.fields.ground.relief import Relief
from spheres_addon.mesh import surface as table
from spheres_addon.mesh.closing.shell import both_walls, with_rims
from spheres_addon.mesh.surface import attributes_of
from spheres_addon.mesh.topology import joined, reversed_faces, transformed
from spheres_addon.mesh.triangulation import triangulated
from spheres_addon.projection.seams import split_seams

STEPS = {
    "triangulate": triangulated,
    "split": split_seams,
    "reverse": reversed_faces,
    "shell": lambda surface: with_rims(
        both_walls(surface, replace(surface, positions=surface.positions / 2))
    ),
    "transform": lambda surface: transformed(surface, np.diag([1.0, -2, 3, 1])),
    "join": lambda surface: joined(surface, surface),
}


def frozen(surface):
    for values in vars(surface).values():
        if isinstance(values, np.ndarray):
            values.flags.writeable = False
    return surface


@pytest.mark.parametrize("step", STEPS)
def test_a_new_attribute_needs_only_its_row_in_the_table(step, monkeypatch):
    plain = build(UVSphere(segments=6, rings=4, lat_min=-40))
    counts = {
        "POINT": len(plain.positions),
        "EDGE": len(plain.edges),
        "FACE": plain.face_count,
        "CORNER": len(plain.uvs),
    }
    Richer = make_dataclass("Richer", [(each, object, None) for each in counts], bases=(Surface,))
    rows = [table.Attribute(each, each, "INT", name=each) for each in counts]
    monkeypatch.setattr(table, "ATTRIBUTES", (*table.ATTRIBUTES, *rows))
    numbered = Richer(**vars(plain), **{each: np.arange(1, count + 1) for each, count in counts.items()})

    result = STEPS[step](frozen(numbered))
    assert [len(result.FACE), len(result.EDGE)] == [result.face_count, len(result.edges)]
    assert (result.POINT[result.corner_verts] == plain.corner_verts[result.CORNER - 1] + 1).all()
    assert (result.uvs == plain.uvs[result.CORNER - 1]).all()
    old_faces = per_corner(plain, numbered.FACE)
    assert (per_corner(result, result.FACE) == old_faces[result.CORNER - 1]).all()
    kept = result.EDGE > 0
    assert (
        np.sort(result.POINT[result.edges[kept]] - 1) == np.sort(plain.edges[result.EDGE[kept] - 1])
    ).all()


@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_no_step_changes_its_argument(cls):
    for sphere in mixtures(cls, 12, seed=8):
        shape = frozen(sphere.shape())
        relief = Relief(HeightMap(HeightGrid([[0.0, 1.0]], "heights"), 0, 0), sphere.steps(), 0, 0.05)
        before = dict(vars(shape))
        first, second = (finished(lambda: shape, sphere, BodyInputs(relief)) for _ in range(2))  # noqa: B023
        assert all(vars(shape)[name] is values for name, values in before.items())
        for attribute, values in attributes_of(first).items():
            assert np.array_equal(values, attributes_of(second)[attribute])
