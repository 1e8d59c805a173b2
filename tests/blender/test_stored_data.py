"""What users have stored must open in every later release. The fixtures were saved by Blender 4.2."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from in_blender import ROOT, add, arrays

from spheres_addon.blender.rebuilding import is_edited
from spheres_addon.blender.stored import as_built, as_set, parts_of

pytestmark = pytest.mark.usefixtures("scene")
FIXTURES = ROOT / "tests" / "fixtures"


def saved_spheres():
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "scene_v1.blend"))
    return [obj for obj in bpy.data.objects if obj.spheres.type]


def test_saved_settings_build_the_saved_meshes_in_the_same_order():
    spheres = saved_spheres()
    assert len({obj.spheres.type for obj in spheres}) == 10
    for obj in spheres:
        assert as_set(obj) == as_built(obj) and is_edited(obj) == (obj.name == "Edited"), obj.name
        saved = {key: arrays(part.data) for key, part in parts_of(obj).items()}
        bpy.context.view_layer.objects.active = obj
        bpy.ops.spheres.rebuild()
        for key, part in parts_of(obj).items() if obj.name != "Edited" else ():
            for name, values in vars(arrays(part.data)).items():
                if values is not None and name != "selected":
                    room = 0.01 if name == "normals" else 1e-6
                    assert np.allclose(values, getattr(saved[key], name), rtol=0, atol=room), (obj.name, name)


def test_a_saved_scene_can_be_edited_again():
    for obj in saved_spheres():
        group = getattr(obj.spheres, obj.spheres.type)
        group.radius, group.height_map = 100, "//heights.png"
        reach = max(np.abs(arrays(part.data).positions).max() for part in parts_of(obj).values())
        assert (obj.spheres.error, obj.spheres.warning) == ("", "")
        assert (reach > 50) == (obj.name != "Edited")
    bpy.context.view_layer.update()
    assert bpy.data.objects["Marker"].matrix_world.translation.length > 90


def test_saved_materials_still_follow_their_settings():
    dressed = [obj for obj in saved_spheres() if any(part.material_slots for part in parts_of(obj).values())]
    for obj in dressed:
        group = getattr(obj.spheres, obj.spheres.type)
        group.texture, group.map_center = "//heights.png", 90
        if obj.spheres.type != "panorama":
            group.material = "NONE"
        assert "stays" not in obj.spheres.warning, obj.name
    assert len(dressed) == 5 and len(bpy.data.materials) == 1 and not bpy.data.node_groups


def test_a_saved_preset_still_applies():
    operator = bpy.context.window_manager.operator_properties_last("spheres.add_icosphere")
    preset = (FIXTURES / "preset_v1.txt").read_text(encoding="utf-8").replace("import bpy", "")
    exec(preset, {"bpy": SimpleNamespace(context=SimpleNamespace(active_operator=operator))})
    settings = {
        each.identifier: getattr(operator, each.identifier) for each in operator.bl_rna.properties[1:]
    }
    sphere = as_built(add("icosphere", **settings))
    assert (sphere.resolution, sphere.skew, sphere.seam, sphere.axis_scale) == (3, 1, "CUT", (1, 1, 0.5))
