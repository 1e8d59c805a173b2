import json

import bpy
import numpy as np
import pytest
from cases import by_name
from in_blender import add, assert_same, census, in_edit_mode, mesh_objects
from rendering import direction, save

import spheres_addon
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

pytestmark = pytest.mark.usefixtures("scene")


def faces(obj):
    return sum(len(part.data.polygons) for part in mesh_objects(obj).values())


@pytest.mark.parametrize("cls", SPHERE_TYPES.values(), ids=by_name)
def test_assigning_rebuilds_in_place_what_a_fresh_add_builds(cls):
    changes = {cls.density[0]: cls.settings()[cls.density[0]].default + 1, "radius": 0.1, "split_seams": True}
    obj = add(cls.type_name, location=(1, 2, 3), tangents=True)
    group = getattr(obj.spheres, cls.type_name)
    assert (obj.spheres.type, obj.spheres.version) == (cls.type_name, 2)
    assert cls.own_settings().keys() <= json.loads(obj.spheres.accepted)[1].keys()
    for name, value in changes.items():
        setattr(group, name, value)
    assert obj.spheres.error == ""
    assert obj.location[:] == (1, 2, 3)
    assert not edits_of(obj)
    fresh = mesh_objects(add(cls.type_name, tangents=True, **changes))
    assert fresh.keys() == mesh_objects(obj).keys()
    for key, part in mesh_objects(obj).items():
        assert_same(part.data, fresh[key].data)
        assert set(part.data.attributes.keys()) == set(fresh[key].data.attributes.keys())
    assert all(mesh.users for mesh in bpy.data.meshes)


@pytest.mark.every_version
@pytest.mark.parametrize("resolution", [2, 20])
def test_name_materials_modifiers_and_children_stay(resolution):
    obj = add("icosphere", normals="EXACT", tangents=True)
    obj.name, mesh = "Mine", obj.data
    mesh.materials.append(own := bpy.data.materials.new("Own"))
    obj.modifiers.new("Smooth", "SUBSURF")
    (child := bpy.data.objects.new("Child", None)).parent = obj
    before = census()
    for name, value in {
        "resolution": resolution,
        "normals": "SMOOTH",
        "tangents": False,
        "uv_layout": "NONE",
    }.items():
        setattr(obj.spheres.icosphere, name, value)
    assert census() == before
    assert obj.data == mesh
    assert len(mesh.polygons) == 20 * resolution**2
    assert not (mesh.uv_layers)
    assert not (mesh.has_custom_normals)
    assert "tangent" not in mesh.attributes
    assert not (mesh.validate())
    obj.spheres.icosphere.material = "FLAT"
    assert mesh.materials[:] == [own]
    assert "Own" in obj.spheres.warning
    assert census() == before
    assert obj.modifiers.keys() == ["Smooth"]
    assert obj.children == (child,)


@pytest.mark.every_version
def test_our_own_material_ripple_and_camera_follow_their_settings():
    obj = add("icosphere", material="IMAGE")
    for material, counts in (
        ("RIPPLE", [1, 0, 1]),
        ("CUBEMAP", [1, 1, 0]),
        ("NONE", [0, 0, 0]),
        ("FLAT", [1, 0, 0]),
    ):
        obj.spheres.icosphere.material = material
        obj.spheres.icosphere.radius += 1
        assert [len(each) for each in (bpy.data.materials, bpy.data.images, bpy.data.node_groups)] == counts
        assert [len(obj.material_slots), len(obj.modifiers)] == counts[::2]
    panorama = add("panorama")
    for camera in True, False:
        panorama.spheres.panorama.camera = camera
        assert len(panorama.children) == len(bpy.data.cameras) == camera


@pytest.mark.every_version
@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize(
    ("name", "value"),
    [("resolution", 0), ("resolution", 9999), ("radius", -1), ("texture", "absent.png"), ("thickness", 2)],
)
def test_a_bad_value_reverts_and_says_why(name, value, live):
    obj = add("icosphere")
    obj.spheres.live, group = live, obj.spheres.icosphere
    group.resolution = 5
    old = getattr(group, name)
    setattr(group, name, value)
    assert getattr(group, name) == old
    assert name in obj.spheres.error
    assert faces(obj) == (500 if live else 320)
    group.skew = 1
    assert obj.spheres.error == ""


def test_the_type_cannot_be_assigned():
    obj = add("icosphere")
    obj.spheres.type = "planet"
    assert obj.spheres.type == "icosphere"
    assert "cannot change" in obj.spheres.error


def test_while_live_is_off_only_rebuild_rebuilds():
    obj = add("octasphere", resolution=1)
    obj.spheres.live, obj.spheres.octasphere.resolution = False, 2
    assert faces(obj) == 8
    assert bpy.ops.spheres.rebuild() == {"FINISHED"}
    assert faces(obj) == 32


@pytest.mark.every_version
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"normals": "EXACT", "tangents": True},
        {"normals": "FLAT", "uv_layout": "NONE"},
        {"gap": 0.1, "thickness": 0.1, "normals": "EXACT"},
    ],
)
def test_looking_and_selecting_are_no_edits(settings):
    obj = add("goldberg", **settings)
    in_edit_mode(lambda: bpy.ops.mesh.select_random())(obj)
    for mode in "SCULPT", "OBJECT":
        bpy.ops.object.mode_set(mode=mode)
    assert not edits_of(obj)


@pytest.mark.every_version
def test_in_edit_mode_a_change_waits_for_rebuild():
    obj = add("octasphere", resolution=1)
    bpy.ops.object.mode_set(mode="EDIT")
    obj.spheres.octasphere.resolution = 2
    assert faces(obj) == 8
    bpy.ops.spheres.rebuild()
    assert faces(obj) == 32
    assert obj.mode == "EDIT"


@pytest.mark.every_version
@pytest.mark.parametrize(("kind", "name"), [("icosphere", "resolution"), ("planet", "chunks")])
def test_linked_duplicates_stay_in_step_and_copies_do_not(kind, name):
    first, others = add(kind, resolution=2, material="FLAT"), []
    for linked in True, False:
        bpy.ops.object.select_all(action="DESELECT")
        for each in first, *first.children:
            each.select_set(True)
        bpy.context.view_layer.objects.active = first
        bpy.ops.object.duplicate(linked=linked)
        others.append(bpy.context.object)
    (twin, copy), before = others, faces(first)
    for value in 3, 1:
        setattr(getattr(twin.spheres, kind), name, value)
        assert getattr(getattr(first.spheres, kind), name) == value
        assert not edits_of(first)
        assert {part.data for part in mesh_objects(first).values()} == {
            part.data for part in mesh_objects(twin).values()
        }
        assert faces(first) == before * value**2 / 4
        assert faces(copy) == before
        assert all(mesh.users and mesh.materials[0] for mesh in bpy.data.meshes)


@pytest.mark.every_version
@pytest.mark.parametrize("kind", ["cube_sphere", "planet"])
def test_placed_objects_stay_on_the_surface(kind, tmp_path):
    bpy.ops.object.empty_add()
    marker, sphere = bpy.context.object, add(kind, resolution=32, location=(1, 0, 0))
    marker.select_set(True)
    bpy.ops.spheres.place(latitude=30, longitude=40, altitude=0.5)
    marker.scale = 3, 3, 3
    group = getattr(sphere.spheres, kind)
    group.radius, group.inside, group.height_map = 10, True, save(tmp_path / "a.png", np.ones((2, 4)))
    bpy.context.view_layer.update()
    up = direction(30, -40)
    assert np.allclose(marker.matrix_world.translation, (1, 0, 0) + 11 * up, atol=0.01)
    assert np.allclose(np.array(marker.matrix_world)[:3, 2], 3 * up, atol=1e-4)


@pytest.mark.every_version
def test_a_file_saved_without_the_add_on_loses_no_setting(tmp_path):
    path = str(tmp_path / "a.blend")
    add("healpix", nside=2, ordering="NESTED", radius=0.3, normals="EXACT")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    spheres_addon.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=path)
        bpy.ops.wm.save_mainfile()
    finally:
        spheres_addon.register()
    bpy.ops.wm.open_mainfile(filepath=path)
    (obj,) = bpy.data.objects
    obj.spheres.healpix.nside = 4
    assert_same(obj.data, add("healpix", nside=4, ordering="NESTED", radius=0.3, normals="EXACT").data)


def test_a_sphere_from_a_newer_release_is_left_alone():
    obj = add("icosphere")
    obj.spheres.version = 99
    obj.spheres.icosphere.resolution = 2
    assert "newer" in obj.spheres.error
    assert faces(obj) == 320
    with pytest.raises(RuntimeError, match="newer"):
        bpy.ops.spheres.rebuild()


def test_a_planet_that_runs_out_of_memory_midway_is_as_it_was(no_memory_for_mesh):
    planet = add("planet", resolution=2)
    no_memory_for_mesh(12)
    before = census()
    planet.spheres.planet.chunks = 3
    assert "memory" in planet.spheres.error
    assert planet.spheres.planet.chunks == 2
    assert census() == before
    assert faces(planet) == 96
    assert not edits_of(planet)


@pytest.mark.parametrize("obstacle", ["hidden marker", "hidden sphere", "gap"])
def test_placed_objects_follow_where_no_ray_can_tell(obstacle, tmp_path):
    bpy.ops.object.empty_add()
    marker, sphere = bpy.context.object, add("goldberg", location=(0, 5, 0))
    marker.select_set(True)
    bpy.ops.spheres.place(latitude=10, longitude=0)
    marker.hide_viewport, sphere.hide_viewport = obstacle == "hidden marker", obstacle == "hidden sphere"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    marker, sphere = bpy.data.objects["Empty"], bpy.data.objects["Goldberg"]
    group = sphere.spheres.goldberg
    sphere.location.x, group.gap, group.radius, group.gap = 2, 0.9 * (obstacle == "gap"), 3, 0
    marker.hide_viewport = sphere.hide_viewport = False
    bpy.context.view_layer.update()
    assert np.allclose(marker.matrix_world.translation, (2, 5, 0) + 3 * direction(10, 0), atol=0.04)


def paint(material):
    (image,) = bpy.data.images
    image.pixels.foreach_set(np.zeros(len(image.pixels), np.float32))
    image.pack()


def principled(material):
    return material.node_tree.nodes["Principled BSDF"]


@pytest.mark.every_version
@pytest.mark.parametrize(
    "edit",
    [
        paint,
        lambda material: setattr(material, "use_backface_culling", True),
        lambda material: setattr(principled(material), "distribution", "GGX"),
        lambda material: principled(material).inputs["Metallic"].keyframe_insert("default_value"),
    ],
)
def test_an_edited_material_stays_and_is_not_handed_out(edit):
    obj = add("icosphere", material="IMAGE")
    edit(material := obj.active_material)
    assert add("icosphere", material="IMAGE").active_material != material
    obj.spheres.icosphere.material = "FLAT"
    assert obj.active_material == material
    assert "stays" in obj.spheres.warning


@pytest.mark.every_version
def test_a_renamed_material_follows_its_settings_and_keeps_its_name(tmp_path):
    obj = add("icosphere", material="IMAGE")
    obj.active_material.name, bpy.data.images[0].name = "Earth", "Map"
    obj.spheres.icosphere.texture = save(tmp_path / "new.png", np.ones((2, 4)))
    assert (census()["materials"], census()["images"]) == (["Earth"], ["new.png"])


@pytest.mark.every_version
def test_moved_images_are_relinked_one_at_a_time(tmp_path):
    (old := tmp_path / "old").mkdir()
    obj = add("icosphere", **dict.fromkeys(("texture", "bump_map"), save(old / "a.png", np.ones((2, 4)))))
    new = str(old.rename(tmp_path / "new") / "a.png")
    obj.spheres.icosphere.texture = new
    assert "bump_map" in obj.spheres.warning
    obj.spheres.icosphere.bump_map = new
    assert [image.filepath for image in bpy.data.images] == [new, new]
    assert not obj.spheres.warning


@pytest.mark.every_version
def test_save_as_into_another_folder_keeps_a_relative_height_map(tmp_path):
    save(tmp_path / "a.png", np.ones((2, 4)))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    obj = add("icosphere", height_map="//a.png")
    bpy.ops.wm.save_mainfile()
    assert obj.spheres.icosphere.height_map == "//a.png"
    (tmp_path / "next").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "next/a.blend"))
    obj.spheres.icosphere.resolution = 1
    assert faces(obj) == 20


@pytest.mark.every_version
def test_a_sphere_that_became_a_curve_is_no_sphere():
    in_edit_mode(lambda: bpy.ops.mesh.delete(type="ONLY_FACE"))(add("icosphere"))
    bpy.ops.object.convert(target="CURVE")
    with pytest.raises(RuntimeError, match="must be a sphere"):
        bpy.ops.spheres.rebuild()
