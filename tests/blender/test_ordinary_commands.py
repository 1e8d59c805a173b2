"""Blender's own commands, and the user's own things, meet a sphere."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from in_blender import add, arrays, census, duplicate, evaluated_mesh
from mathutils import Euler, Matrix
from rendering import map_directions, save
from scenes import orphans, parts_of, settings_of
from specimens import distance, photo

from spheres_addon.blender.state import stored
from spheres_addon.blender.state.edits import edits_of

pytestmark = [pytest.mark.usefixtures("scene", "folder"), pytest.mark.every_version]

WORLD = {"terrain": "CONTINENTS", "terrain_detail": 2, "resolution": 12, "relief": 0.1}
TILTED = Matrix.LocRotScale((1, 2, 3), Euler((0.5, 0.2, 1)), (2, 2, 2))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    save("colors.png", map_directions(16) / 2 + 0.5)
    save("heights.png", map_directions(16)[..., [2, 2, 2]] / 2 + 0.5)


def world_positions(obj):
    bpy.context.view_layer.update()
    matrix = np.array(obj.matrix_world)
    return evaluated_mesh(obj).positions @ matrix[:3, :3].T + matrix[:3, 3]


# Applied transforms


@pytest.mark.parametrize("which", ["location", "rotation", "scale"])
@pytest.mark.parametrize(
    "settings", [{}, {"material": "RIPPLE"}, WORLD | {"clouds": 0.3, "atmosphere": 0.05}]
)
def test_a_sphere_keeps_an_applied_transform_through_later_changes(which, settings):
    root = add("icosphere", **settings)
    root.matrix_basis = TILTED
    before = {key: world_positions(obj) for key, obj in parts_of(root).items()}
    bpy.ops.object.transform_apply(**{name: name == which for name in ("location", "rotation", "scale")})
    assert edits_of(root) == []
    settings_of(root).resolution += 1
    settings_of(root).resolution -= 1
    for key, obj in parts_of(root).items():
        np.testing.assert_allclose(world_positions(obj), before[key], atol=2e-5)


@pytest.mark.parametrize(
    ("radius", "x", "scale"),
    [(6371, 0, (2, 2, 2)), (1, 1000, (1.1, 1.1, 1.1)), (1, 0, (-1, 1, 1)), (1, 0, (1, 2, 3))],
)
def test_any_applied_scale_is_followed_at_any_size(radius, x, scale):
    root = add("icosphere", radius=radius, clouds=0.3, location=(x, 0, 0))
    root.scale = scale
    bpy.ops.object.transform_apply(location=False)
    assert (edits_of(root), root.spheres.error) == ([], "")
    settings_of(root).resolution = 16
    np.testing.assert_allclose(
        np.abs(arrays(root.data).positions).max(axis=0), np.abs(scale) * radius, rtol=0.01
    )
    assert np.sum(arrays(root.data).normals[0] * root.data.vertices[root.data.loops[0].vertex_index].co) > 0


@pytest.mark.parametrize("is_selected", [True, False])
def test_a_part_keeps_its_own_turn_through_an_applied_transform(is_selected):
    clouds = parts_of(root := add("icosphere", clouds=0.3, ring_span=(1.3, 2)))["Clouds"]
    clouds.rotation_euler.z, root.matrix_basis = 1, TILTED
    clouds.select_set(is_selected)
    before = world_positions(clouds)
    bpy.ops.object.transform_apply()
    assert edits_of(root) == []
    np.testing.assert_allclose(world_positions(clouds), before, atol=1e-4)


def test_an_applied_transform_waits_for_a_missing_file():
    root = add("icosphere", height_map="heights.png")
    Path("heights.png").rename("away.png")
    root.scale = 2, 2, 2
    bpy.ops.object.transform_apply()
    Path("away.png").rename("heights.png")
    settings_of(root).resolution = 8
    assert (len(root.data.polygons), root.dimensions.x > 4) == (1280, True)


def test_applying_keeps_a_sculpt_and_still_guards_it():
    root = add("icosphere", **WORLD)
    root.data.vertices[7].co *= 1.5
    root.matrix_basis = TILTED
    before = world_positions(root)
    bpy.ops.object.transform_apply()
    settings_of(root).seed = 5
    assert "moved vertices" in root.spheres.warning
    np.testing.assert_allclose(world_positions(root), before, atol=2e-5)


def test_a_placed_object_follows_the_dials_after_an_applied_transform():
    places = []
    for is_applied in False, True:
        bpy.ops.object.empty_add()
        flag, root = bpy.context.object, add("icosphere", **WORLD, dials=True)
        root.matrix_basis = TILTED
        if is_applied:
            bpy.ops.object.transform_apply()
        flag.select_set(True)
        bpy.ops.spheres.place(latitude=30, longitude=50)
        root["unfold"], root["relief_amount"] = 0.5, 3.0
        root.update_tag()
        bpy.context.view_layer.update()
        places.append([*flag.matrix_world.translation, *flag.matrix_world.col[2].xyz.normalized()])
    np.testing.assert_allclose(*places, atol=2e-3)


@pytest.mark.parametrize("scale", [0.1, 0.01])
def test_a_scaled_moon_is_as_bright(scale):
    root = add("world_moon", resolution=16)
    wanted, root.scale = photo(), (scale,) * 3
    assert distance(photo(Matrix.Scale(scale, 4)), wanted) < 0.005


# Files


def textured():
    root = add("icosphere", texture="colors.png", height_map="heights.png")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").resolve()))
    return root


def assert_editable():
    (root,) = bpy.data.objects
    settings_of(root).relief, settings_of(root).roughness_range = 0.3, (0.2, 0.4)
    assert (root.spheres.error, root.spheres.warning) == ("", "")
    assert np.linalg.norm(arrays(root.data).positions, axis=1).max() == pytest.approx(1.3, abs=0.01)


def test_find_missing_files_finds_them():
    root = textured()
    Path("elsewhere").mkdir()
    for name in "colors.png", "heights.png":
        shutil.move(name, "elsewhere")
    bpy.ops.file.find_missing_files(directory=str(Path("elsewhere").resolve()))
    assert Path(settings_of(root).height_map).parent.name == "elsewhere"
    assert_editable()


def test_packed_files_need_no_originals_and_can_be_unpacked():
    textured()
    bpy.ops.file.pack_all()
    bpy.ops.wm.save_mainfile()
    for name in "colors.png", "heights.png":
        Path(name).unlink()
    bpy.ops.wm.revert_mainfile()
    assert_editable()
    bpy.ops.file.unpack_all(method="WRITE_LOCAL")
    assert_editable()
    assert settings_of(bpy.data.objects[0]).height_map.startswith("//")


def test_save_copy_leaves_the_open_file_s_paths_alone():
    root = textured()
    bpy.ops.file.make_paths_relative()
    Path("copies").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("copies/b.blend").resolve()), copy=True)
    assert stored.as_accepted(root).paths() == {"texture": "//colors.png", "height_map": "//heights.png"}
    bpy.ops.wm.open_mainfile(filepath=str(Path("copies/b.blend").resolve()))
    assert settings_of(bpy.data.objects[0]).height_map == "//../heights.png"
    assert_editable()


def test_a_file_that_is_no_longer_used_leaves_nothing_behind():
    root, before = add("icosphere"), census()
    settings_of(root).height_map = "heights.png"
    settings_of(root).height_map = ""
    assert census() == before


# Paint


def painted_world():
    root = add("icosphere", **WORLD)
    bpy.ops.spheres.paint_land()
    bpy.ops.object.mode_set(mode="OBJECT")
    paint(root, 1)
    return root


def paint(root, value):
    image = bpy.data.images[settings_of(root).land_mask]
    image.pixels.foreach_set(np.resize(np.float32([value, value, value, 1]), len(image.pixels)))
    bpy.context.view_layer.objects.active = root
    bpy.ops.spheres.reload()


def test_paint_on_a_copy_does_not_reach_the_original():
    before = arrays((root := painted_world()).data).positions
    name, copy = settings_of(root).land_mask, duplicate(root)
    assert settings_of(root).land_mask == name
    bpy.ops.spheres.reload()
    np.testing.assert_array_equal(arrays(copy.data).positions, before)
    paint(copy, 0)
    bpy.context.view_layer.objects.active = root
    bpy.ops.spheres.rebuild()
    np.testing.assert_array_equal(arrays(root.data).positions, before)
    assert not np.allclose(arrays(copy.data).positions, before)


def test_unsaved_paint_is_exported_and_goes_with_its_world():
    name = settings_of(root := painted_world()).land_mask
    assert orphans() == []
    bpy.ops.spheres.export(filepath="out.blend")
    bpy.context.scene.tool_settings.image_paint.canvas = None
    bpy.data.objects.remove(root)
    bpy.data.orphans_purge(do_recursive=True)
    assert name not in bpy.data.images
    bpy.ops.wm.open_mainfile(filepath=str(Path("out.blend").resolve()))
    assert bpy.data.images[name].pixels[0] == 1


# Names, dials and failures


def test_names_and_a_dial_s_own_range_outlast_a_new_seed():
    root = add("world_earth_like", resolution=8, dials=True)
    root.id_properties_ui("sea_level").update(soft_max=0.25, description="Mine")
    settings_of(root).relief = 0.1
    before = census()
    for seed in 1, 2:
        settings_of(root).seed = seed
        assert census() == before
    shown = root.id_properties_ui("sea_level").as_dict()
    assert (shown["soft_max"], shown["description"]) == (0.25, "Mine")


@pytest.mark.parametrize("dials_first", [True, False])
def test_an_object_is_placed_on_a_smooth_globe_that_unfolds(dials_first):
    bpy.ops.object.empty_add()
    flag, root = bpy.context.object, add("uv_sphere", dials=dials_first)
    flag.select_set(True)
    bpy.ops.spheres.place(latitude=0, longitude=90)
    settings_of(root).dials = True
    root["unfold"] = 1.0
    root.update_tag()
    assert (root.spheres.error, np.ptp(world_positions(root)[:, 0]) < 1e-3) == ("", True)
    np.testing.assert_allclose(flag.matrix_world.translation, (1, np.pi / 2, 0), atol=0.01)


def test_a_modifier_that_leaves_only_instances_blocks_no_change():
    bpy.ops.object.empty_add()
    flag, root = bpy.context.object, add("icosphere", resolution=2)
    flag.select_set(True)
    bpy.ops.spheres.place(latitude=0, longitude=0)
    bpy.ops.node.new_geometry_nodes_modifier()
    tree = root.modifiers[0].node_group
    instance = tree.nodes.new("GeometryNodeGeometryToInstance")
    tree.links.new(tree.nodes["Group Input"].outputs[0], instance.inputs[0])
    tree.links.new(instance.outputs[0], tree.nodes["Group Output"].inputs[0])
    settings_of(root).resolution = 3
    assert (root.spheres.error, len(root.data.polygons)) == ("", 180)


@pytest.mark.parametrize("step", ["_materials", "write_part", "match_objects", "restyle"])
def test_any_failure_takes_the_setting_back_and_is_shown(step, monkeypatch):
    from spheres_addon.blender.state import reconciler

    root, real, calls = add("icosphere", **WORLD, clouds=0.3), getattr(reconciler, step), []
    bpy.context.scene.collection.objects.link(flag := bpy.data.objects.new("Flag", None))
    flag.select_set(True)
    bpy.ops.spheres.place(latitude=20, longitude=30)
    before, names, place = arrays(root.data).positions, census(), flag.location.copy()

    def fail_once(*arguments, **options):
        calls.append(step)
        return real(*arguments, **options) if calls[1:] else 1 / 0

    monkeypatch.setattr(reconciler, step, fail_once)
    settings_of(root).seed = 9
    assert (settings_of(root).seed, stored.as_built(root).seed, census()) == (0, 0, names)
    assert (flag.location - place).length < 1e-5
    assert "ZeroDivisionError" in root.spheres.error
    np.testing.assert_array_equal(arrays(root.data).positions, before)


def test_only_a_script_that_asks_gets_a_sun():
    for options, suns in ({}, 0), ({"sun": True}, 1), ({"sun": True}, 1):
        add("world_moon", resolution=4, **options)
        assert len(bpy.data.lights) == suns


def test_solid_view_has_a_picture_with_the_mesh_s_coasts():
    root = add("icosphere", **WORLD | {"resolution": 32, "flat_sea": True})
    settings_of(root).seed = 4
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").resolve()))
    image, mesh = root.active_material.node_tree.nodes.active.image, arrays(root.data)
    pixels = np.reshape(image.pixels, (*image.size[:][::-1], 4))
    x, y = (mesh.uvs % 1 * image.size).astype(int).T
    is_land = np.linalg.norm(mesh.positions, axis=1)[mesh.corner_verts] > 1.0001
    is_blue, is_mild = pixels[y, x, 2] > pixels[y, x, 0] + 0.1, np.abs(mesh.uvs[:, 1] - 0.5) < 0.25
    assert np.mean((is_blue != is_land)[is_mild]) > 0.95
