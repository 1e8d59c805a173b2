import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from commands import spheres, welded
from in_blender import add, arrays, column

from spheres_addon.blender.state.edits import edits_of

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("shape", ["icosphere", "planet --resolution 4"])
def test_each_half_lies_on_its_flat_side(shape):
    line = f"{shape} --terrain craters --thickness 0.1 --wall even"
    assert spheres(f"{line} --halves --report r.json", "a_{part}.stl") == spheres(line, "whole.stl") == 0
    halves = welded("a_North.stl"), welded("a_South.stl")
    assert all(
        each.is_watertight and abs(each.bounds[0, 2]) < 1e-6 and each.bounds[1, 2] > 0.9 for each in halves
    )
    assert sum(each.volume for each in halves) == pytest.approx(welded("whole.stl").volume, rel=2e-3)
    assert json.loads(Path("r.json").read_text())["spheres"][0]["thinnest_wall"] == pytest.approx(
        0.1, rel=0.1
    )


def test_halves_come_and_go_and_a_refusal_changes_nothing():
    root = add("icosphere", material="FLAT")
    root.spheres.icosphere.halves = True
    assert sorted(each.name for each in root.children) == [
        "Icosphere_North",
        "Icosphere_South",
    ]
    assert not edits_of(root)
    root.spheres.icosphere.halves = False
    assert not root.children
    assert len(root.data.polygons) == 320
    assert root.data.materials[0]
    root = add("planet", resolution=4, terrain="MOUNTAINS", base=0.6, thickness=0.2)
    before = [arrays(each.data).positions.tolist() for each in root.children]
    root.spheres.planet.relief = 0.9
    assert "inner wall" in root.spheres.error
    assert not edits_of(root)
    assert [arrays(each.data).positions.tolist() for each in root.children] == before


def test_the_panel_writes_the_batch_s_struts():
    add("icosphere", resolution=2)
    bpy.ops.spheres.export_struts(filepath="a.csv")
    assert spheres("icosphere --resolution 2 --struts b.csv", "b.blend") == 0
    assert Path("a.csv").read_text() == Path("b.csv").read_text()
    root = bpy.data.objects["b"]
    assert np.bincount(column(root.data.attributes["strut"].data, "value", dtype=np.int32)).tolist() == [
        60,
        60,
    ]


@pytest.mark.every_version
def test_new_layers_join_an_edited_mesh():
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.mode_set(mode="EDIT")
    add("icosphere", terrain="ROCK", halves=True, lightmap=True, mark_struts=True, clouds=0.5)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert len(bpy.data.objects) == 1
    assert {"terrain", "Lightmap", "strut"} <= set(bpy.context.object.data.attributes.keys())
