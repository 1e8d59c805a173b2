import bpy
import numpy as np
import pytest
from cases import by_name
from in_blender import add, census
from mathutils import Euler

import spheres_addon
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]


@pytest.mark.parametrize("cls", SPHERE_TYPES.values(), ids=by_name)
def test_a_new_sphere_is_at_the_cursor_and_the_only_selection(cls, scene):
    bpy.ops.mesh.primitive_cube_add()
    scene.cursor.location = 1, 2, 3
    obj = add(cls.type_name)
    assert obj.name == cls.label
    assert obj.location[:] == (1, 2, 3)
    assert set(bpy.context.selected_objects) == {obj, *obj.children}
    assert obj.spheres.type == cls.type_name
    operator = getattr(bpy.ops.spheres, f"add_{cls.type_name}")
    assert {"REGISTER", "UNDO", "PRESET"} <= operator.bl_options
    assert all(each.description for each in operator.get_rna_type().properties[1:])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"align": "CURSOR"},
        {"align": "VIEW"},
        {"align": "WORLD", "location": (0, 0, 0)},
        {"rotation": (0.1, 0.2, 0.3), "location": (4, 5, 6)},
        {"rotation": (0.1, 0.2, 0.3), "align": "CURSOR"},
    ],
)
@pytest.mark.parametrize("preference", ["WORLD", "CURSOR"])
def test_placement_is_that_of_blender_s_primitives(scene, settings, preference, monkeypatch):
    monkeypatch.setattr(bpy.context.preferences.edit, "object_align", preference)
    scene.cursor.location, scene.cursor.rotation_euler = (1, 2, 3), Euler((0.5, -0.4, 1))
    bpy.ops.mesh.primitive_cube_add(**settings)
    expected = np.array(bpy.context.object.matrix_basis)
    assert np.allclose(add("icosphere", **settings).matrix_basis, expected, atol=1e-6)


def test_it_goes_into_the_active_collection(scene):
    scene.collection.children.link(props := bpy.data.collections.new("Props"))
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children["Props"]
    assert add("octasphere").users_collection == (props,)


def test_adding_from_sculpt_mode_returns_to_object_mode():
    first = add("icosphere")
    bpy.ops.object.mode_set(mode="SCULPT")
    assert add("icosphere") != first
    assert first.mode == "OBJECT"


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"resolution": 0}, "resolution"),
        ({"resolution": 5000}, "32,000,000"),
        ({"radius": 0}, "radius"),
        ({"radius": -2}, "radius"),
        ({"radius": float("inf")}, "radius"),
        ({"radius": float("nan")}, "radius"),
        ({"axis_scale": (1, -1, 1)}, "axis_scale"),
        ({"location": (float("nan"), 0, 0)}, "location"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(settings, named):
    bpy.ops.mesh.primitive_cube_add()
    before = census()
    with pytest.raises(RuntimeError, match=named):
        add("icosphere", **settings)
    assert census() == before
    assert bpy.context.object.select_get()


def test_running_out_of_memory_leaves_nothing(no_memory_for_mesh):
    no_memory_for_mesh(1)
    before = census()
    with pytest.raises(RuntimeError, match="memory"):
        add("icosphere")
    assert census() == before


def test_it_can_be_registered_again():
    spheres_addon.unregister()
    assert "add_icosphere" not in dir(bpy.ops.spheres)
    spheres_addon.register()
    assert len(add("icosphere").data.polygons) == 320
