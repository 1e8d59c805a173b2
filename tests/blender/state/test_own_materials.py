"""A world's materials are its own, and its edited colour ramps outlive changes of settings."""

import bpy
import numpy as np
import pytest
from in_blender import add, duplicate
from scenes import materials_of, orphans, parts_of, settings_of

pytestmark = pytest.mark.usefixtures("scene")
RED = (1, 0, 0, 1)


def world(**settings):
    return add("world_earth_like", resolution=4, **settings)


def ramp(root, label="Sea by Depth"):
    return next(node for node in root.data.materials[0].node_tree.nodes if node.label == label).color_ramp


def with_red_sea(root):
    for stop in ramp(root).elements:
        stop.color = RED
    return root


def all_materials(root):
    return {material for slots in materials_of(root).values() for material in slots}


def test_two_worlds_share_no_material():
    first, second = world(), world()
    third = duplicate(*parts_of(with_red_sea(first)).values())
    bpy.context.view_layer.update()
    assert len(all_materials(first) | all_materials(second) | all_materials(third)) == 9
    assert ramp(third).elements[0].color[:] == RED


def test_plain_spheres_and_chunks_still_share():
    assert all_materials(add("icosphere", material="FLAT")) == all_materials(
        add("uv_sphere", material="FLAT")
    )
    assert len(all_materials(add("planet", resolution=2, terrain="ROCK"))) == 1


@pytest.mark.every_version
def test_an_edited_ramp_blocks_no_setting():
    root = with_red_sea(world())
    ramp(root, "Rock by Slope").interpolation = "CONSTANT"
    for name, value in ("axis_scale", (1, 1, 0.9)), ("dials", True), ("inside", True):
        old = root.data.materials[0].session_uid
        setattr(settings_of(root), name, value)
        assert root.data.materials[0].session_uid != old
        assert "stay" not in root.spheres.warning
    assert ramp(root).elements[0].color[:] == RED
    assert ramp(root, "Rock by Slope").interpolation == "CONSTANT"
    assert orphans() == []


def test_another_palette_leaves_the_edited_ramp():
    root = with_red_sea(world())
    settings_of(root).palette = "DESERT"
    assert "Sea by Depth" in root.spheres.warning
    assert ramp(root).elements[0].color[:] == RED
    expected = ramp(world(palette="DESERT"), "Wet Land by Height").elements[0].color[:]
    assert ramp(root, "Wet Land by Height").elements[0].color[:] == expected


def test_a_bake_shows_the_edited_ramp_and_gives_it_back():
    root = with_red_sea(world())
    settings_of(root).bake = 32
    settings_of(root).seed = 3
    pixels = np.reshape(root.data.materials[0].node_tree.nodes.active.image.pixels[:], (-1, 4))
    assert ((pixels[:, 0] > 0.9) & (pixels[:, 2] < 0.1)).mean() > 0.3
    settings_of(root).bake = 0
    assert ramp(root).elements[0].color[:] == RED
    assert orphans() == []


def test_a_look_without_ramps_does_not_replace_them():
    root = with_red_sea(world())
    settings_of(root).dials = True
    settings_of(root).material = "FLAT"
    assert "stays" in root.spheres.warning
    assert ramp(root).elements[0].color[:] == RED
