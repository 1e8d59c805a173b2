"""A file with every look, part and preset, as the release saved it, must work in every later release.

tests/fixtures/make_everything_v1.py lists what the file holds.
"""

import os

import bpy
import numpy as np
import pytest
from in_blender import ROOT, add, add_sphere, arrays, census, evaluated_mesh
from rendering import save
from scenes import (
    as_released,
    assert_same_materials,
    assert_same_meshes,
    meshes_of,
    modifiers_of,
    orphans,
    recipes_of,
    settings_of,
)

from spheres_addon.blender.nodes import ownership
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.blender.state.stored import as_built, as_set

# Their packed images record the files' folder and time of change, which differ in every checkout.
MADE_FROM_FILES = {"Baked Data", "Baked Image", "Baked With Parts", "Layout Cube_Faces", "Projected Normals"}


@pytest.fixture
def saved(scene):
    """Open the file, and return its spheres."""
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests" / "fixtures" / "everything_v1.blend"))
    spheres = [obj for obj in bpy.data.objects if obj.spheres.type]
    assert len(spheres) == 65
    return spheres


def assign(root, **values):
    """Assign the settings that the sphere's type has, and check that each change is followed."""
    for name, value in values.items():
        if hasattr(settings_of(root), name):
            setattr(settings_of(root), name, value)
            assert not root.spheres.error, (root.name, name)
            assert "stays" not in root.spheres.warning, (root.name, name)
            assert "waits" not in root.spheres.warning, (root.name, name)
    assert as_built(root) == as_set(root), root.name


def rebuild(root):
    bpy.context.view_layer.objects.active = root
    bpy.ops.spheres.rebuild()


def counts_in_use():
    def counts(block):
        return block.users > 0 and not block.name.startswith(ownership.SOLID_VIEW)

    return {kind: sum(map(counts, getattr(bpy.data, kind))) for kind in census()}


@pytest.mark.every_version
def test_the_saved_settings_are_those_that_were_built(saved):
    assert [root.name for root in saved if as_set(root) != as_built(root)] == []


@pytest.mark.every_version
def test_no_saved_sphere_counts_as_edited(saved):
    assert [root.name for root in saved if edits_of(root)] == []


@pytest.mark.every_version
def test_every_saved_material_and_node_group_counts_as_ours(saved):
    """The sun's group is left out: its drivers follow the scene's sun, so it is never as it was made."""
    blocks = *bpy.data.materials, *bpy.data.node_groups
    assert {block.name for block in blocks if not ownership.is_unedited(block)} <= {"Sphere Sun"}


@pytest.mark.every_version
def test_rebuilding_gives_the_saved_scene(saved):
    objects, counts = census()["objects"], counts_in_use()
    for root in saved:
        before = meshes_of(root)
        rebuild(root)
        assert_same_meshes(as_released(meshes_of(root)), before, root.name, tolerance=1e-5)
    assert census()["objects"] == objects
    # These two differ only in what a bake does not read.
    twins = [recipes_of(bpy.data.objects[name])[""] for name in ("Baked Terrain", "Baked With Parts")]
    assert twins[0] == twins[1]
    assert counts_in_use()["images"] <= counts["images"]
    assert orphans() == []


@pytest.mark.every_version
def test_a_new_sphere_with_the_same_settings_has_the_saved_recipes_and_ripples(saved):
    for root in saved:
        if root.name not in MADE_FROM_FILES:
            new = add_sphere(as_built(root))
            assert_same_materials(new, root)
            assert modifiers_of(new) == modifiers_of(root), root.name


@pytest.mark.slow
def test_every_part_follows_a_change_of_shape(saved):
    for root in saved:
        before = meshes_of(root)
        assign(root, axis_scale=np.multiply(settings_of(root).axis_scale, 2))
        for key, mesh in meshes_of(root).items():
            if len(mesh["corners"]):
                growth = np.ptp(mesh["position"]) / np.ptp(before[key]["position"])
                assert growth == pytest.approx(2, abs=0.1), (root.name, key)
    assert orphans() == []


def test_every_material_follows_a_change_of_its_look(saved):
    marker = "_saved"
    for block in *bpy.data.materials, *bpy.data.node_groups:
        block.name += marker
    for number, root in enumerate(saved):
        assign(root, material="FLAT", color=(0, 1, number / 100), scroll_east=33)
        if root.children:
            assign(root, atmosphere_color=(0, 1, 0), marker_color=(0, 1, 0), line_color=(0, 1, 0))
            assign(root, graticule=0, seed=99, cloud_map="")
    kept = [block for block in (*bpy.data.materials, *bpy.data.node_groups) if block.name.endswith(marker)]
    joined = bpy.data.objects["Joined Ripple"]
    assert set(kept) == {joined.data.materials[1], joined.modifiers[0].node_group}
    assert orphans() == []


@pytest.mark.slow
def test_turning_everything_off_leaves_nothing_behind(saved):
    for root in saved:
        assign(root, bake=0, material="NONE")
        if root.spheres.type == "panorama":  # It cannot be without a material.
            assign(root, image_layout="UV", stereo="MONO", texture="//everything_v1/equirect.png")
        assign(root, clouds=0, cloud_map="", atmosphere=0, markers="", lines="", graticule=0)
        assign(root, camera=False, halves=False, base=0)
    children = [obj for obj in bpy.data.objects if obj.parent and not obj.spheres.chunk]
    assert children == []
    assert [group.name.split(".")[0] for group in bpy.data.node_groups] == ["Ripple"]  # the joined one's
    # An image stays while a setting names its file, so that Blender's file commands reach that path.
    named = {path for root in saved for path in as_set(root).paths().values()}
    assert {image.filepath for image in bpy.data.images} <= named
    assert orphans() == []


@pytest.mark.every_version
def test_a_ripple_that_was_joined_in_edit_mode_moves_only_its_own_faces(saved):
    host = bpy.data.objects["Joined Ripple"]
    moves = np.linalg.norm(evaluated_mesh(host).positions - arrays(host.data).positions, axis=1)
    assert moves[:8].max() == 0
    assert moves[8:].max() > 0.01


@pytest.mark.every_version
def test_joining_the_same_ripple_again_shares_its_material_and_modifier(saved):
    bpy.context.view_layer.objects.active = host = bpy.data.objects["Joined Ripple"]
    before = census()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.spheres.add_octasphere(resolution=2, material="RIPPLE", location=(0, 5, 4))
    bpy.ops.object.mode_set(mode="OBJECT")
    assert census() == before
    assert len(host.modifiers) == 1


def test_a_bake_leaves_no_orphan_when_its_file_has_a_new_date_and_the_same_pixels(scene, tmp_path):
    texture = save(tmp_path / "map.png", np.ones((4, 8, 3)))
    add("icosphere", bake=16, texture=texture)
    os.utime(texture, (1, 1))
    bpy.ops.spheres.reload()
    assert orphans() == []


def test_a_bake_leaves_no_orphan_when_markers_are_added(scene):
    root = add("icosphere", bake=16)
    settings_of(root).markers = str(ROOT / "tests" / "fixtures" / "everything_v1" / "places.csv")
    assert orphans() == []
