import bpy
import numpy as np
import pytest
from checks import check_closed, lat_lon, unit
from in_blender import add, arrays, census
from rendering import (
    centres,
    cube_directions,
    direction,
    direction_image,
    from_outside,
    map_directions,
    save,
    show,
)

import spheres_addon

pytestmark = pytest.mark.usefixtures("scene")
SEAM_POLES_AND_CORNERS = (-1, 0, 0), (0, 0, 1), (0, 0, -1), (1, 1, 1), (-1, -1, -1)


@pytest.fixture
def world(tmp_path):
    return direction_image(tmp_path / "Wëlt karte.png", map_directions())


def worst_error(obj, folder, socket="Base Color", expected=lambda points: points):
    show(obj.active_material, socket)
    views = (from_outside(folder, above, socket == "Normal") for above in SEAM_POLES_AND_CORNERS)
    return max(np.abs(colors * 2 - 1 - expected(points)).max() for colors, points in views)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("uv_sphere", {"segments": 96, "rings": 48}),
        ("icosphere", {"resolution": 24, "orientation": "AXES"}),
        ("cube_sphere", {"resolution": 33, "seam": "CUT", "map_center": 100}),
        ("icosphere", {"resolution": 12, "per_pixel": True, "map_center": 180}),
        ("icosphere", {"resolution": 24, "material": "RIPPLE", "ripple_amplitude": 0}),
    ],
)
def test_an_image_is_right_at_the_seam_and_the_poles(kind, settings, tmp_path):
    texture = direction_image(tmp_path / "map.png", map_directions(centre=settings.get("map_center", 0)))
    assert worst_error(add(kind, texture=texture, **settings), tmp_path) < 0.03


@pytest.mark.every_version
def test_per_pixel_lookup_straightens_a_coarse_mesh(world, tmp_path):
    errors = []
    for per_pixel in False, True:
        obj = add("octasphere", resolution=1, texture=world, per_pixel=per_pixel, radius=2)
        show(obj.active_material, "Base Color")
        colors, points = from_outside(tmp_path, (0, 0, 1))
        points[..., 2] = 2 - np.abs(points[..., :2]).sum(axis=-1)
        errors.append(np.abs(colors * 2 - 1 - unit(points)).max())
        bpy.data.objects.remove(obj)
    assert errors[1] < 0.02 < 0.1 < errors[0]


@pytest.mark.parametrize(("layout", "cross"), [("CUBE_STRIP", False), ("CUBE_CROSS", True)])
def test_cube_layouts_show_a_cube_map(layout, cross, tmp_path):
    texture = direction_image(tmp_path / "cube.png", cube_directions(cross=cross))
    obj = add("cube_sphere", resolution=32, uv_layout=layout, texture=texture)
    show(obj.active_material, "Base Color")
    for above in SEAM_POLES_AND_CORNERS:  # through plain UVs, half a pixel at each border is blended
        colors, points = from_outside(tmp_path, above)
        assert np.quantile(np.abs(colors * 2 - 1 - points), 0.95) < 0.02


@pytest.mark.parametrize("socket", ["Base Color", "Normal"])
@pytest.mark.parametrize("cross", [False, True])
def test_the_cube_map_material_needs_no_uvs_and_shows_no_edge(cross, socket, tmp_path):
    cube = direction_image(tmp_path / "cube.png", cube_directions(cross=cross))
    obj = add("icosphere", resolution=24, uv_layout="NONE", material="CUBEMAP", texture=cube, normal_map=cube)
    assert worst_error(obj, tmp_path, socket) < 0.03


@pytest.mark.every_version
def test_a_normal_map_s_red_is_east_and_its_green_north(tmp_path):
    normal_map = save(tmp_path / "normal.png", np.full((4, 8, 3), [0.74, 0.68, 0.9]))
    show(add("cube_sphere", resolution=48, normal_map=normal_map).active_material, "Normal")
    colors, up = from_outside(tmp_path, (-1, 0, 0), raw=True)
    east = unit(np.cross([0, 0, 1], up))
    assert np.abs(colors * 2 - 1 - (0.48 * east + 0.36 * np.cross(up, east) + 0.8 * up)).max() < 0.03


def test_roughness_is_one_minus_the_specular_map_s_stored_value(tmp_path):
    specular = save(tmp_path / "shine.png", np.full((4, 8), 0.2))
    show(add("icosphere", specular_map=specular).active_material, "Roughness")
    assert np.allclose(from_outside(tmp_path, (1, 0, 0), raw=True)[0], 0.8, atol=0.01)


@pytest.mark.every_version
def test_one_file_can_be_a_texture_and_a_data_map_and_nothing_multiplies(world):
    for resolution in 2, 3, 4:
        add("icosphere", resolution=resolution, texture=world, bump_map=world, roughness_map=world)
        add("cube_sphere", material="IMAGE")
        add("octasphere", material="RIPPLE")
    assert [len(each) for each in (bpy.data.materials, bpy.data.images, bpy.data.node_groups)] == [3, 3, 1]
    assert sorted(image.colorspace_settings.name for image in bpy.data.images) == [
        "Non-Color",
        "sRGB",
        "sRGB",
    ]


@pytest.mark.every_version
def test_a_material_edited_by_hand_is_not_handed_out_again():
    first = add("icosphere", material="FLAT").active_material
    first.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 1
    assert add("icosphere", material="FLAT").active_material != first


@pytest.mark.every_version
def test_paths_may_start_at_the_blend_file(world, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    add("icosphere", texture="//Wëlt karte.png")
    assert [(image.filepath, image.size[0]) for image in bpy.data.images] == [("//Wëlt karte.png", 256)]


@pytest.mark.every_version
def test_bad_images_are_refused_and_leave_nothing(world, tmp_path):
    (text := tmp_path / "notes.png").write_text("no image")
    before = census()
    for settings, named in [
        ({"texture": world, "normal_map": "absent.png"}, "normal_map .*absent.png"),
        ({"texture": world, "bump_map": str(text)}, "bump_map .*notes.png"),
        ({"texture": str(tmp_path)}, "texture"),
        ({"texture": world, "material": "CUBEMAP"}, "256 × 128"),
        ({"roughness_map": world, "specular_map": world}, "not both"),
        ({"texture": world, "uv_layout": "NONE"}, "need UVs"),
    ]:
        with pytest.raises(RuntimeError, match=named):
            add("icosphere", **settings)
        assert census() == before


def evaluated(obj, frame):
    bpy.context.scene.frame_set(frame)
    return arrays(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)


@pytest.mark.every_version
def test_the_ripple_travels_without_the_add_on_and_opens_no_crack(tmp_path):
    wave = {"ripple_period": 0.8, "ripple_speed": 2, "ripple_amplitude": 0.1}
    add("icosphere", resolution=24, radius=3, material="RIPPLE", split_seams=True, **wave)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "ripple.blend"))
    spheres_addon.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "ripple.blend"), use_scripts=False)
        for frame in 1, 4:
            mesh = evaluated(bpy.data.objects[0], frame)
            arc = np.radians(90 - lat_lon(mesh.positions)[0])
            radii = 3 + 0.3 * np.sin(2 * np.pi * (arc / 0.8 - 2 * frame / 24))
            assert np.allclose(np.linalg.norm(mesh.positions, axis=1), radii, atol=1e-4)
            check_closed(mesh)
            assert np.sum(mesh.normals * unit(mesh.positions)[mesh.corner_verts], axis=1).min() < 0.85
    finally:
        spheres_addon.register()


@pytest.mark.every_version
def test_in_edit_mode_only_the_new_faces_get_the_material_and_the_ripple(scene):
    host = add("cube_sphere", resolution=2)
    bpy.ops.object.mode_set(mode="EDIT")
    for height in 4, 5:  # as a redo does it
        add("octasphere", material="RIPPLE", location=(0, 0, height))
        if height == 4:
            bpy.ops.mesh.delete(type="VERT")
    bpy.ops.object.mode_set(mode="OBJECT")
    assert len(bpy.data.materials) == len(bpy.data.node_groups) == len(host.modifiers) == 1
    assert [host.data.materials[face.material_index] is None for face in host.data.polygons] == (
        [True] * 24 + [False] * 512
    )
    moved = evaluated(host, 3).positions
    assert (moved[:26] == arrays(host.data).positions[:26]).all()
    assert 0.015 < np.abs(np.linalg.norm(moved[26:] - [0, 0, 5], axis=1) - 1).max() < 0.0201


def test_a_mercator_image_is_right_up_to_its_edge(tmp_path):
    latitudes = np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * centres(256)))))
    texture = direction_image(tmp_path / "web.png", direction(latitudes[:, None], 360 * centres(256) - 180))
    for per_pixel in False, True:
        obj = add("cube_sphere", resolution=48, uv_layout="MERCATOR", texture=texture, per_pixel=per_pixel)
        show(obj.active_material, "Base Color")
        colors, points = from_outside(tmp_path, (-1, 0, 1))
        assert np.abs(colors * 2 - 1 - points)[points[..., 2] < 0.99].max() < 0.03
        bpy.data.objects.remove(obj)


@pytest.mark.every_version
@pytest.mark.parametrize("settings", [{}, {"triangulate": True}, {"split_seams": True}])
def test_a_prism_s_top_does_not_shade_into_its_walls(settings, tmp_path):
    material = add(
        "goldberg", resolution=1, gap=0.1, thickness=0.3, material="FLAT", **settings
    ).active_material
    tree = material.node_tree
    tree.links.new(
        tree.nodes.new("ShaderNodeNewGeometry").outputs["Normal"],
        tree.nodes["Principled BSDF"].inputs["Normal"],
    )
    show(material, "Normal")
    assert np.allclose(from_outside(tmp_path, (0, 0, 1), raw=True)[0][14:34, 14:34], [0.5, 0.5, 1], atol=0.01)
