"""The reconciler touches only what a change reaches, and takes any list of parts."""

import os
from functools import partial

import bpy
import numpy as np
import pytest
from in_blender import add, arrays, census, duplicate, in_edit_mode
from rendering import save

from spheres_addon import Icosphere
from spheres_addon.blender.materials import look_images
from spheres_addon.blender.mesh.writers import MeshWriter
from spheres_addon.building import parts
from spheres_addon.building.finishing import whole_surface
from spheres_addon.looks.bodies.flat import FlatLook
from spheres_addon.part import Geometry, Part, Role

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.every_version]


@pytest.fixture
def work(monkeypatch):
    """Return the list that gets the name of each mesh that is written, and "bake" for each bake."""
    done, write, paint = [], MeshWriter.write, look_images.paint_maps

    def noted_write(writer, mesh):
        done.append(mesh.name.removeprefix("Icosphere").lstrip("_") or "body")
        write(writer, mesh)

    def noted_paint(*arguments):
        done.append("bake")
        return paint(*arguments)

    monkeypatch.setattr(MeshWriter, "write", noted_write)
    monkeypatch.setattr(look_images, "paint_maps", noted_paint)
    return done


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("atmosphere_color", (1, 0, 0), ""),
        ("marker_color", (1, 0, 0), ""),
        ("clouds", 0.7, ""),
        ("atmosphere", 0.2, "Atmosphere"),
        ("marker_size", 0.1, "Markers"),
        ("line_width", 0.01, "Graticule"),
        ("palette", "LAVA", "bake"),
        ("bake", 24, "bake"),
        ("seed", 5, "bake body Markers Graticule"),
        ("radius", 2, "bake body Clouds Atmosphere Markers Graticule"),
    ],
)
def test_a_change_redoes_only_what_it_reaches(name, value, wanted, work, tmp_path):
    (tmp_path / "a.csv").write_text("lat,lon\n1,2\n")
    world = {"terrain": "MOUNTAINS", "bake": 16, "clouds": 0.3, "atmosphere": 0.1, "graticule": 90}
    root = add("icosphere", markers=str(tmp_path / "a.csv"), **world)
    work.clear()
    setattr(root.spheres.icosphere, name, value)
    assert root.spheres.built == root.spheres.accepted
    assert work == wanted.split()
    assert all(image.users for image in bpy.data.images)


def test_new_clouds_do_not_bake_a_sphere_that_has_no_terrain(work):
    root = add("icosphere", bake=16, clouds=0.5)
    work.clear()
    root.spheres.icosphere.seed = 4
    assert work == []


def test_a_file_that_changed_reaches_the_mesh_and_the_bake_with_the_next_change(work, tmp_path):
    heights = save(tmp_path / "a.png", np.zeros((4, 8)))
    root = add("icosphere", height_map=heights, relief=0.5, bake=16, atmosphere=0.1)
    save(heights, np.ones((4, 8)))
    os.utime(heights, (1, 1))
    work.clear()
    root.spheres.icosphere.atmosphere_color = 1, 0, 0
    assert "bake" in work
    assert np.allclose(np.linalg.norm(arrays(root.data).positions, axis=1), 1.5)


def test_a_mesh_that_failed_midway_is_not_taken_for_unchanged(no_memory_for_mesh):
    root = add("icosphere", atmosphere=0.1)
    no_memory_for_mesh(1)
    root.spheres.icosphere.radius = 2
    assert "memory" in root.spheres.error
    root.spheres.icosphere.radius = 2
    assert np.allclose(np.linalg.norm(arrays(root.data).positions, axis=1), 2)


@pytest.fixture
def moons(monkeypatch):
    """Give every sphere two more parts of one role. The second follows `line_color` and `arc_height`."""

    def source(inputs):
        sphere, ball = inputs.sphere, Icosphere(resolution=1)
        geometry = Geometry(partial(whole_surface, ball), f"moon {sphere.arc_height}")
        yield Part("A", Role("MOON"), geometry, FlatLook(color=(1.0, 0.0, 0.0)))
        if sphere.line_width < 1:
            yield Part(
                "B", Role("MOON"), geometry, FlatLook(color=sphere.line_color), (0.0, 0.1, sphere.arc_height)
            )

    monkeypatch.setattr(parts, "figure_parts", source)


def test_two_parts_of_one_role_have_their_own_looks(moons):
    root = add("icosphere")
    root.spheres.icosphere.line_color = 0, 0, 1
    assert not root.spheres.warning
    assert [each.active_material.diffuse_color[:3] for each in root.children] == [(1, 0, 0), (0, 0, 1)]
    assert len(bpy.data.materials) == 2


def test_a_part_stands_at_its_origin_and_its_mesh_stays_in_place(moons):
    root = add("icosphere", arc_height=2)
    at_centre, moved = root.children
    for height in 2, 3:
        root.spheres.icosphere.arc_height = height
        assert np.allclose(moved.location, (0, 0.1, height))
        assert np.allclose(
            arrays(moved.data).positions + moved.location, arrays(at_centre.data).positions, atol=1e-6
        )


def test_an_origin_is_no_edit(moons):
    root = add("icosphere", arc_height=2)
    root.spheres.icosphere.arc_height = 0.3
    root.spheres.icosphere.line_width = 1
    assert census()["objects"] == ["Icosphere", "Icosphere_A"]


def test_a_move_away_from_the_origin_is_kept(moons):
    root = add("icosphere", arc_height=2)
    moved = root.children[1]
    moved.location.x = 5
    root.spheres.icosphere.arc_height = 3
    assert np.allclose(moved.location, (5, 0.1, 3))
    root.spheres.icosphere.line_width = 1
    assert "its own location" in root.spheres.warning


def test_a_change_on_a_linked_copy_of_just_the_root_reaches_the_shared_air():
    root = add("icosphere", atmosphere=0.1)
    copy = duplicate(root, linked=True)
    copy.spheres.icosphere.atmosphere_color = 1, 0, 0
    assert [each.children[0].active_material.diffuse_color[:3] for each in (root, copy)] == [
        (1, 0, 0),
        (1, 0, 0),
    ]


def baked_color(root):
    (image,) = {node.image for node in root.active_material.node_tree.nodes if node.label == "Texture"}
    return image.pixels[:3]


def test_a_changed_texture_reaches_the_bake_of_every_mesh_with_the_next_change(tmp_path):
    texture = save(tmp_path / "a.png", np.zeros((4, 8, 3)))
    root = add("icosphere", texture=texture, bake=16, halves=True, atmosphere=0.1, air_model="GLOW")
    save(texture, np.ones((4, 8, 3)))
    os.utime(texture, (1, 1))
    root.spheres.icosphere.atmosphere_color = 1, 0, 0
    assert baked_color(root) == (1, 1, 1)
    assert len(bpy.data.images) == 2


def test_unsaved_paint_on_a_texture_reaches_the_bake_with_the_next_change(tmp_path):
    texture = save(tmp_path / "a.png", np.zeros((4, 8, 3)))
    root = add("icosphere", texture=texture, bake=16)
    bpy.data.images.load(texture).pixels.foreach_set(np.ones(4 * 8 * 4, np.float32))
    root.spheres.icosphere.lightmap = True
    assert baked_color(root) == (1, 1, 1)


def test_a_file_with_only_a_new_date_is_baked_just_once_more(work, tmp_path):
    texture = save(tmp_path / "a.png", np.zeros((4, 8, 3)))
    root = add("icosphere", texture=texture, bake=16, atmosphere=0.1)
    os.utime(texture, (1, 1))
    work.clear()
    for red in 0.1, 0.2, 0.3:
        root.spheres.icosphere.atmosphere_color = red, 0, 0
    assert work == ["bake"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("per_pixel", True), ("palette", "ICE"), ("colormap", "GREY"), ("terrain_scale", 2), ("bump_depth", 1)],
)
def test_a_setting_that_is_not_in_use_does_not_bake_again(name, value, work, tmp_path):
    root = add("icosphere", texture=save(tmp_path / "a.png", np.zeros((4, 8, 3))), bake=16)
    work.clear()
    setattr(root.spheres.icosphere, name, value)
    assert work == []


def test_a_dome_whose_faces_were_deleted_still_takes_a_colour():
    root = add("icosphere", base=0.5, material="FLAT")
    in_edit_mode(lambda: bpy.ops.mesh.delete(type="ONLY_FACE"))(root)
    root.spheres.icosphere.color = 1, 0, 0
    assert root.active_material.diffuse_color[:3] == (1, 0, 0)


def test_a_mesh_that_an_earlier_release_rebuilt_is_not_taken_for_unchanged():
    root = add("icosphere")
    first_digest = root.data["_spheres_digest"]
    root.spheres.icosphere.radius = 2
    root.data["_spheres_digest"] = first_digest  # which that release would have left as it was
    root.spheres.icosphere.radius = 1
    assert np.allclose(np.linalg.norm(arrays(root.data).positions, axis=1), 1)
