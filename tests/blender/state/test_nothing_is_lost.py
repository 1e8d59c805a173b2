"""Everyday steps in a scene neither lose the user's work nor pass for work of theirs."""

import bpy
import numpy as np
import pytest
from in_blender import add, column
from scenes import materials_of, orphans, settings_of

from spheres_addon.blender.state.edits import edits_of

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture
def table(tmp_path):
    """Return a table that leaves most faces without data, with a zero and a blank among its numbers."""
    (path := tmp_path / "places.csv").write_text("lat,lon,size\n10,20,0\n-30,100,\n50,-70,4\n")
    return str(path)


@pytest.mark.parametrize("type_name", ["icosphere", "goldberg"])
def test_halves_take_the_user_s_material_and_name_the_modifiers_that_stay(type_name, capfd):
    ball = add(type_name, material="FLAT")
    ball.data.materials[0] = mine = bpy.data.materials.new("Mine")
    ball.modifiers.new("Rounder", "SUBSURF")
    settings_of(ball).halves = True
    assert materials_of(ball) == {"": [mine], "North": [mine], "South": [mine]}
    assert "add 'Rounder' to each" in ball.spheres.warning
    settings_of(ball).halves = False
    assert materials_of(ball) == {"": [mine]}
    assert len(ball.data.polygons)


@pytest.mark.every_version
@pytest.mark.parametrize("more", [{}, {"base": 0.2}, {"data_height": 0.1}])
def test_blender_s_own_exporter_is_no_edit(table, tmp_path, more):
    ball = add("goldberg", data=table, markers=table, **more)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    for obj in ball, *ball.children:
        obj.data.validate()
    assert edits_of(ball) == []
    ball.data.attributes["value"].data[0].value = 7
    assert edits_of(ball) == ["the attribute 'value'"]


@pytest.mark.parametrize("reduce", ["MEAN", "SUM", "MAX"])
def test_nor_is_it_on_a_mesh_of_format_1(table, reduce):
    ball = add("goldberg", data=table, data_reduce=reduce)
    del ball.data["_spheres_without_nan"]
    ball.data.validate()
    assert not np.isnan(column(ball.data.attributes["value"].data, "value")).any()
    assert edits_of(ball) == []
    ball.data.attributes["value"].data[0].value = 7
    assert edits_of(ball) == ["the attribute 'value'"]


def test_markers_on_a_baked_sphere_leave_no_image_behind(table):
    settings_of(add("icosphere", bake=16)).markers = table
    assert orphans() == []
