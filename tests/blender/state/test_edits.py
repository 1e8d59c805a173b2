"""Every kind of edit against every kind of change: the edit stays, and the change is built or is held."""

import bpy
import numpy as np
import pytest
from in_blender import add, add_sphere, arrays, census, duplicate, evaluated_mesh, in_edit_mode

from spheres_addon.blender.state.edits import edits_of
from spheres_addon.blender.state.removals import edits_lost_by_rebuild
from spheres_addon.blender.state.stored import as_built

pytestmark = pytest.mark.usefixtures("scene")


def layer(name, data_type, domain, value):
    def edit(obj):
        obj.data.attributes.new(name, data_type, domain).data[3].value = value

    return edit, lambda obj: obj.data.attributes[name].data[3].value


def option(path, value):
    *owner, name = path.rsplit(".", 1)
    return (
        lambda obj: setattr(obj.path_resolve(owner[0]), name, value),
        lambda obj: np.array(obj.path_resolve(path)).tolist(),
    )


def skin(obj):
    obj.modifiers.new("Skin", "SKIN").show_viewport = False
    obj.data.skin_vertices[0].data[3].radius = 0.5, 0.5


def sculpt_a_linked_duplicate(obj):
    duplicate(obj, linked=True).modifiers.new("Multires", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Multires", mode="LINEAR")


def on_vertex(obj):
    bpy.context.collection.objects.link(child := bpy.data.objects.new("Child", None))
    child.parent, child.parent_type, child.parent_vertices = obj, "VERTEX", (7, 0, 0)


def bind_another(obj):
    bpy.ops.mesh.primitive_plane_add(location=(0, 0, 2))
    bpy.context.object.modifiers.new("Bound", "SURFACE_DEFORM").target = obj
    bpy.ops.object.surfacedeform_bind(modifier="Bound")


def whole(name):
    return lambda obj: getattr(arrays(obj.data), name).tolist()


def freestyle_marks(obj):
    mesh = obj.data
    return "freestyle_edge" in mesh.attributes or any(
        getattr(each, "use_freestyle_mark", 0) for each in mesh.edges
    )


def vertex_count(obj):
    return len(obj.data.vertices)


# Each is how to make it, and how to read it.
CARRIED = {
    "uv": option("data.uv_layers[0].uv[5].vector", (0.25, 0.25)),
    "uv layer": (
        lambda obj: obj.data.uv_layers.new(name="Light"),
        lambda obj: obj.data.uv_layers["Light"].uv[5].vector[:],
    ),
    "pin": (
        lambda obj: setattr(obj.data.uv_layers[0].data[5], "pin_uv", True),
        lambda obj: obj.data.uv_layers[0].data[5].pin_uv,
    ),
    "attribute": layer("Wear", "FLOAT", "POINT", 0.5),
    "mask": layer(".sculpt_mask", "FLOAT", "POINT", 0.5),
    "face sets": layer(".sculpt_face_set", "INT", "FACE", 4),
    "crease": layer("crease_edge", "FLOAT", "EDGE", 0.5),
    "skin": (skin, lambda obj: obj.data.skin_vertices[0].data[3].radius[:]),
    "freestyle": (in_edit_mode(lambda: bpy.ops.mesh.mark_freestyle_edge()), freestyle_marks),
    "weights": (
        lambda obj: obj.vertex_groups.new().add([3], 0.5, "REPLACE"),
        lambda obj: obj.vertex_groups[0].weight(3),
    ),
    "material index": option("data.polygons[3].material_index", 1),
    "flat face": option("data.polygons[3].use_smooth", False),
    "seams": (in_edit_mode(lambda: bpy.ops.mesh.mark_seam()), whole("seams")),
    "normals": (
        in_edit_mode(lambda: bpy.ops.mesh.point_normals(target_location=(0, 0, 9e9))),
        lambda obj: obj.data.has_custom_normals and obj.data.corner_normals[0].vector.z > 0.3,
    ),
    "hook": (lambda obj: obj.modifiers.new("Hook", "HOOK").vertex_indices_set([3]), vertex_count),
    "vertex child": (on_vertex, vertex_count),
    "bound": (bind_another, vertex_count),
}
HELD = {
    "vertex": (
        lambda obj: setattr(obj.data.vertices[7].co, "x", obj.data.vertices[7].co.x + 1e-5),
        whole("positions"),
    ),
    "mirror": (lambda obj: obj.data.transform(np.diag([-1, 1, 1, 1]).tolist()), whole("positions")),
    "shape key": (
        lambda obj: obj.shape_key_add(),
        lambda obj: obj.data.shape_keys.key_blocks[0].data[3].co[:],
    ),
    "flip": (in_edit_mode(lambda: bpy.ops.mesh.flip_normals()), whole("corner_verts")),
    "joined sphere": (in_edit_mode(lambda: bpy.ops.spheres.add_octasphere()), whole("positions")),
    "multires": (
        sculpt_a_linked_duplicate,
        lambda obj: evaluated_mesh(bpy.data.objects[1]).positions.tolist(),
    ),
}
CHANGES = {
    "radius": 2,
    "axis_scale": (1, 1, 1.01),
    "resolution": 2,
    "map_center": 45,
    "uv_layout": "NONE",
    "normals": "FLAT",
    "tangents": True,
    "inside": True,
    "material": "FLAT",
}


@pytest.mark.every_version
@pytest.mark.parametrize("normals", ["SMOOTH", "EXACT"])
@pytest.mark.parametrize("kind", CARRIED | HELD)
def test_an_edit_is_carried_over_or_holds_the_change(kind, normals):
    edit, read = (CARRIED | HELD)[kind]
    for name, value in CHANGES.items():
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
        edit(obj := add("cube_sphere", resolution=4, normals=normals))
        before, positions, record = read(obj), arrays(obj.data).positions, obj.spheres
        setattr(record.cube_sphere, name, value)
        assert read(obj) == before, name
        assert edits_of(obj), name
        assert not record.error, name
        if record.accepted != record.built:
            assert "waits for Rebuild" in record.warning
            assert (arrays(obj.data).positions == positions).all()
            assert name != "material", record.warning
            assert not (name == "radius" and kind in CARRIED), record.warning
        elif name == "material":
            assert obj.active_material
        else:
            assert kind in CARRIED
            assert name != "resolution"
            assert_built(obj, but={"uv": ["uvs"], "flat face": ["smooth", "normals"]}.get(kind, [kind]))


def assert_built(obj, but):
    found, expected = arrays(obj.data), arrays(add_sphere(as_built(obj)).data)
    for name, values in vars(expected).items():
        if name not in (*but, "selected") and values is not None:
            assert np.allclose(getattr(found, name), values, atol=2e-3), name


@pytest.mark.every_version
@pytest.mark.parametrize("kind", CARRIED | HELD)
def test_rebuild_discards_edits(kind):
    (CARRIED | HELD)[kind][0](obj := add("cube_sphere", resolution=20))
    obj.spheres.cube_sphere.resolution = 2
    bpy.context.view_layer.objects.active = obj
    assert len(obj.data.polygons) >= 2400
    assert bpy.ops.spheres.rebuild() == {"FINISHED"}
    assert len(obj.data.polygons) == 24
    assert bool(edits_of(obj)) == (CARRIED.get(kind, "--")[1] is vertex_count)


@pytest.mark.every_version
def test_carried_edits_outlast_several_changes_and_are_still_guarded():
    edit, read = CARRIED["uv"]
    edit(obj := add("icosphere", resolution=12, normals="EXACT"))
    group = obj.spheres.icosphere
    group.radius, group.axis_scale, group.normals, group.radius = 2, (1, 2, 1), "SMOOTH", 3
    assert obj.spheres.accepted == obj.spheres.built
    assert edits_of(obj) == ["changed UVs"]
    assert_built(obj, but=["uvs"])
    group.skew = 1
    assert "changed UVs" in obj.spheres.warning
    assert read(obj) == [0.25, 0.25]


def track(chunk):
    bpy.data.objects.new("Watcher", None).constraints.new("TRACK_TO").target = chunk


PART_EDITS = {
    "modifier": lambda part: part.modifiers.new("Smooth", "SUBSURF") or part.constraints.new("LIMIT_SCALE"),
    "child": lambda part: setattr(bpy.data.objects.new("Tree", None), "parent", part),
    "constraint": lambda part: part.constraints.new("LIMIT_SCALE"),
    "moved": lambda part: setattr(part, "location", (0, 0, 1)),
    "animated": lambda part: part.keyframe_insert("scale"),
    "option": lambda part: setattr(part, "pass_index", 3),
    "property": lambda part: part.__setitem__("biome", "tundra"),
    "target": track,
}


@pytest.mark.parametrize("kind", ["planet", "panorama"])
@pytest.mark.parametrize("edit", PART_EDITS)
def test_a_changed_part_is_removed_only_by_rebuild(edit, kind):
    name, many, few = ("chunks", 3, 2) if kind == "planet" else ("camera", True, False)
    root = add(kind, **{name: many}, **{"resolution": 1} if kind == "planet" else {})
    PART_EDITS[edit](part := root.children[-1])
    before, group = census(), getattr(root.spheres, kind)
    group.radius = 3
    assert not root.spheres.warning
    setattr(group, name, few)
    assert census() == before
    assert part.name in root.spheres.warning
    assert edits_lost_by_rebuild(root)
    bpy.ops.spheres.rebuild()
    assert len([each for each in root.children if each.type != "EMPTY"]) == (24 if kind == "planet" else 0)


def test_a_deleted_chunk_holds_changes_and_rebuild_brings_it_back(scene):
    planet = add("planet", resolution=1)
    bpy.ops.object.select_all(action="DESELECT")
    planet.children[3].select_set(True)
    bpy.ops.object.delete()
    planet.spheres.planet.radius = 2
    assert "deleted chunks" in planet.spheres.warning
    assert len(scene.objects) == 24
    bpy.ops.spheres.rebuild()
    assert len(scene.objects) == len(bpy.data.objects) == 25


@pytest.mark.every_version
def test_the_camera_follows_the_settings_only_in_what_was_left_alone():
    obj = add("panorama", camera=True)
    group, (lens,) = obj.spheres.panorama, bpy.data.cameras
    group.mask, group.radius = (0.4, 0.4, 0.6, 0.6), 500
    assert lens.lens > 18.1
    assert lens.clip_end > 500
    lens.lens, lens.clip_end = 85, 20
    lens.keyframe_insert("clip_start")
    group.segments, group.radius, group.mask = 16, 0.01, (0.1, 0.4, 0.6, 0.6)
    assert (lens.lens, lens.clip_end, round(lens.clip_start, 6)) == (
        85,
        20,
        0.1,
    )
    assert "stays" in obj.spheres.warning
    bpy.ops.spheres.rebuild()
    assert lens.lens < 30
    assert lens.clip_end == 20


def image_node(material):
    return next(node for node in material.node_tree.nodes if node.type == "TEX_IMAGE")


@pytest.mark.every_version
@pytest.mark.parametrize(
    "edit",
    [
        lambda material: setattr(image_node(material).image_user, "frame_start", 20),
        lambda material: setattr(image_node(material).texture_mapping, "scale", (2, 2, 1)),
        lambda material: setattr(image_node(material), "label", "Mine"),
        lambda material: setattr(material.node_tree.animation_data.drivers[0].driver, "expression", "frame"),
        lambda material: setattr(material.node_tree.links[0], "is_muted", True),
        lambda material: setattr(material.cycles, "emission_sampling", "FRONT"),
        lambda material: material.__setitem__("author", "studio"),
    ],
)
def test_any_edit_keeps_a_material(edit, scene):
    obj = add("panorama", scroll_east=3)
    scene.frame_set(9)
    obj.spheres.panorama.scroll_east = 4
    assert not obj.spheres.warning
    edit(material := obj.active_material)
    obj.spheres.panorama.scroll_east = 5
    assert obj.active_material == material
    assert "stays" in obj.spheres.warning


@pytest.mark.every_version
@pytest.mark.parametrize(("name", "value"), [("radius", 2), ("ripple_speed", 3), ("material", "FLAT")])
def test_an_edited_ripple_group_stays(name, value):
    obj = add("icosphere", material="RIPPLE")
    group = obj.modifiers[0].node_group
    next(node for node in group.nodes if getattr(node, "operation", "") == "SINE").operation = "COSINE"
    setattr(obj.spheres.icosphere, name, value)
    bpy.ops.spheres.rebuild()
    assert [each.node_group for each in obj.modifiers] == list(bpy.data.node_groups) == [group]


@pytest.mark.parametrize("own", ["NONE", "FLAT"])
def test_the_material_that_another_sphere_made_is_kept(own):
    borrowed = add("icosphere", material="FLAT", color=(1, 0, 0)).active_material
    obj = add("octasphere", material=own)
    obj.active_material = borrowed
    bpy.ops.spheres.rebuild()
    obj.spheres.octasphere.material = "IMAGE"
    assert obj.active_material == borrowed


@pytest.mark.every_version
def test_a_material_on_the_object_s_slot_is_kept():
    obj = add("icosphere", material="FLAT")
    obj.material_slots[0].link = "OBJECT"
    obj.material_slots[0].material = own = bpy.data.materials.new("Own")
    obj.spheres.icosphere.material = "NONE"
    assert obj.active_material == own
