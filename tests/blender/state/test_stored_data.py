"""What users have stored must open in every later release. The fixtures were saved by Blender 4.2."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from in_blender import ROOT, add, add_sphere, arrays, census, mesh_objects
from rendering import save

from spheres_addon.blender.nodes import ownership
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.blender.state.stored import as_built, as_set

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]
FIXTURES = ROOT / "tests" / "fixtures"


def saved_spheres():
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "scene_v1.blend"))
    return [obj for obj in bpy.data.objects if obj.spheres.type]


def test_saved_settings_build_the_saved_meshes_in_the_same_order():
    spheres = saved_spheres()
    assert len({obj.spheres.type for obj in spheres}) == 10
    for obj in spheres:
        assert as_set(obj) == as_built(obj), obj.name
        assert bool(edits_of(obj)) == (obj.name == "Edited"), obj.name
        saved = {key: arrays(part.data) for key, part in mesh_objects(obj).items()}
        bpy.context.view_layer.objects.active = obj
        bpy.ops.spheres.rebuild()
        for key, part in mesh_objects(obj).items() if obj.name != "Edited" else ():
            for name, values in vars(arrays(part.data)).items():
                if values is not None and name != "selected":
                    room = 0.01 if name == "normals" else 1e-6
                    assert np.allclose(values, getattr(saved[key], name), rtol=0, atol=room), (obj.name, name)


def test_a_saved_scene_can_be_edited_again():
    for obj in saved_spheres():
        group = getattr(obj.spheres, obj.spheres.type)
        group.radius, group.height_map = 100, "//heights.png"
        reach = max(np.abs(arrays(part.data).positions).max() for part in mesh_objects(obj).values())
        assert not obj.spheres.error
        assert bool(obj.spheres.warning) == (obj.name == "Edited")
        assert (reach > 50) == (obj.name != "Edited")
    bpy.context.view_layer.update()
    assert bpy.data.objects["Marker"].matrix_world.translation.length > 90


def test_saved_materials_still_follow_their_settings():
    dressed = [
        obj for obj in saved_spheres() if any(part.material_slots for part in mesh_objects(obj).values())
    ]
    for obj in dressed:
        group = getattr(obj.spheres, obj.spheres.type)
        group.texture, group.map_center = "//heights.png", 90
        if obj.spheres.type != "panorama":
            group.material = "NONE"
        assert "stays" not in obj.spheres.warning, obj.name
    assert len(dressed) == 5
    assert len(bpy.data.materials) == 1
    assert not bpy.data.node_groups


def test_a_saved_preset_still_applies():
    operator = bpy.context.window_manager.operator_properties_last("spheres.add_icosphere")
    preset = (FIXTURES / "preset_v1.txt").read_text(encoding="utf-8").replace("import bpy", "")
    exec(preset, {"bpy": SimpleNamespace(context=SimpleNamespace(active_operator=operator))})
    settings = {
        each.identifier: getattr(operator, each.identifier) for each in operator.bl_rna.properties[1:]
    }
    sphere = as_built(add("icosphere", **settings))
    assert (sphere.resolution, sphere.skew, sphere.seam, sphere.axis_scale) == (3, 1, "CUT", (1, 1, 0.5))


def saved_looks():
    """Saved by Blender 4.5: every kind of material, and a camera."""
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "looks_v1.blend"))
    return [obj for obj in bpy.data.objects if obj.spheres.type]


def test_saved_materials_and_node_groups_are_ours_and_are_shared_with_new_spheres():
    spheres, before = saved_looks(), census()
    assert len(before["materials"]) == 9
    assert not any(map(edits_of, spheres))
    assert all(map(ownership.is_unedited, (*bpy.data.materials, *bpy.data.node_groups)))
    for obj in spheres:
        if not as_built(obj).paths():
            add_sphere(as_built(obj))
    assert [census()[kind] for kind in ("materials", "images")] == [before["materials"], before["images"]]


def test_saved_looks_follow_their_settings_and_leave_nothing_behind():
    for obj in saved_looks():
        group = getattr(obj.spheres, obj.spheres.type)
        if obj.name == "Panorama":
            group.scroll_east, group.camera = 0, False
        else:
            group.material = "FLAT"
            group.color = 0, 1, 0
        assert not obj.spheres.error, obj.name
        assert "stays" not in obj.spheres.warning, obj.name
    assert len(bpy.data.materials) == 2
    assert not (bpy.data.node_groups)
    assert not (bpy.data.cameras)


def test_a_saved_camera_follows_the_mask_and_stays_as_it_was_turned():
    saved_looks()
    group, camera = bpy.data.objects["Panorama"].spheres.panorama, bpy.context.scene.camera
    lens, camera.rotation_euler = camera.data.lens, (1, 2, 3)
    group.segments = 8
    assert camera.rotation_euler[:] == (1, 2, 3)
    assert len(bpy.data.cameras) == 1
    saved_looks()
    group, camera = bpy.data.objects["Panorama"].spheres.panorama, bpy.context.scene.camera
    group.mask = 0.4, 0.4, 0.5, 0.5
    assert camera.data.lens > lens


def test_an_edit_that_format_1_did_not_record_is_seen_in_its_material():
    saved_looks()
    material = (panorama := bpy.data.objects["Panorama"]).active_material
    material.node_tree.animation_data.drivers[0].driver.expression = "frame"
    panorama.spheres.panorama.scroll_east = 9
    assert panorama.active_material == material


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("world_earth_like", {"resolution": 4, "night_map": "a.png"}),
        ("world_lava", {"resolution": 4, "bake": 32, "lightmap": True}),
        ("panorama", {"texture": "b.png", "stereo": "TOP_BOTTOM"}),
        ("goldberg", {"data": "a.csv", "data_height": 0.1, "markers": "a.csv", "halves": True}),
    ],
)
def test_a_saved_sphere_with_parts_opens_unedited(kind, settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("a.png", np.ones((4, 8, 3)))
    save("b.png", np.ones((8, 8, 3)))
    (tmp_path / "a.csv").write_text("lat,lon,size\n1,2,3\n40,50,60\n")
    name = add(kind, **settings).name
    bpy.ops.object.light_add(type="SUN")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    record, counts = bpy.data.objects[name].spheres, [len(each) for each in census().values()]
    getattr(record, record.type).axis_scale = 1, 2, 1
    assert record.built == record.accepted
    assert not (record.warning)
    assert not (record.error)
    assert [len(each) for each in census().values()] == counts
