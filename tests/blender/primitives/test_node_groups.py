"""The node groups give the operators' meshes, and stay whole for any input."""

import bpy
import numpy as np
import pytest
import trimesh
from in_blender import add, arrays, census, evaluated_mesh
from rendering import direction, direction_image, from_outside, map_directions
from scipy.spatial import ConvexHull, KDTree

from spheres_addon import SphereError, node_group
from spheres_addon.blender.nodes.geometry import GeometryGraph
from spheres_addon.blender.primitives.catalogue import HELPER_GROUPS, SPHERE_GROUPS
from spheres_addon.blender.versions import modifier_input, set_modifier_input
from spheres_addon.form.form import FACE_LIMIT

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.every_version]
RESOLUTIONS = 1, 2, 3, 8, 37


def procedural(type_name, **inputs):
    bpy.ops.spheres.add_procedural(type=type_name)
    return with_inputs(bpy.context.object, **inputs)


def with_inputs(obj, **inputs):
    for name, value in inputs.items():
        set_modifier_input(obj.modifiers[-1], name.replace("_", " ").title(), value)
    return obj


def with_tree(build):
    """Return the evaluated mesh of a tree that `build` fills."""
    tree = bpy.data.node_groups.new("Test", "GeometryNodeTree")
    tree.interface.new_socket("Mesh", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    graph = GeometryGraph(tree)
    graph.node("NodeGroupOutput", {0: build(graph)})
    obj = procedural("uv_sphere")
    obj.modifiers[0].node_group = tree
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def use(graph, name, inputs):
    return graph.outputs("GeometryNodeGroup", inputs, node_tree=node_group(name))


def corners(mesh):
    """Return a row for each corner: its position, its face's middle, and its UV."""
    points, sizes = mesh.positions[mesh.corner_verts], np.diff(mesh.face_starts)
    middles = np.add.reduceat(points, mesh.face_starts[:-1]) / sizes[:, None]
    return np.hstack([points, np.repeat(middles, sizes, axis=0), mesh.uvs])


def assert_alike(found, expected, tolerance=2e-4):
    """Single precision costs the warp of the octasphere at resolution 5 this much. The others need 1e-5."""
    assert found.positions.shape == expected.positions.shape
    assert (len(found.edges), len(found.corner_verts)) == (len(expected.edges), len(expected.corner_verts))
    assert KDTree(corners(found)).query(corners(expected))[0].max() < tolerance


def assert_closed(mesh):
    assert (np.bincount(mesh.corner_edges) == 2).all()
    assert len(mesh.positions) - len(mesh.edges) + len(mesh.face_starts) - 1 == 2
    assert (np.einsum("ij,ij->i", mesh.normals, mesh.positions[mesh.corner_verts]) > 0).all()


@pytest.mark.parametrize("type_name", ["icosphere", "octasphere", "cube_sphere", "goldberg"])
def test_a_node_matches_its_operator(type_name):
    obj = procedural(type_name, radius=2.0)
    for resolution in (*RESOLUTIONS, 4, 5, 7, 9, 16):
        found = evaluated_mesh(with_inputs(obj, resolution=resolution))
        assert_alike(found, arrays(add(type_name, radius=2, resolution=resolution).data))
        assert_closed(found)
        assert found.smooth.all()


def test_the_uv_sphere_matches_its_operator():
    obj = procedural("uv_sphere")
    for segments, rings in (3, 2), (4, 3), (8, 8), (37, 37), (32, 16):
        found = evaluated_mesh(with_inputs(obj, segments=segments, rings=rings))
        assert_alike(found, arrays(add("uv_sphere", segments=segments, rings=rings).data))


@pytest.mark.parametrize("type_name", SPHERE_GROUPS)
def test_the_defaults_are_the_operator_s(type_name):
    found, expected = evaluated_mesh(procedural(type_name)), arrays(add(type_name).data)
    assert found.positions.shape == expected.positions.shape
    assert KDTree(found.positions).query(expected.positions)[0].max() < 2e-5


def test_a_gap_parts_numbered_tiles():
    found = evaluated_mesh(procedural("goldberg", resolution=3, gap=0.2))
    assert_alike(found, arrays(add("goldberg", resolution=3, gap=0.2).data))
    assert sorted(found.tile_ids) == list(range(92))


def test_fibonacci_points_are_joined_as_their_hull():
    obj = procedural("fibonacci")
    for count in (*range(5, 60), *range(60, 1500, 17), 399, 400, 401, 5000, 30_001):
        found = evaluated_mesh(with_inputs(obj, count=count))
        assert len(found.positions) == count
        assert_closed(found)
        solid = trimesh.Trimesh(found.positions, found.corner_verts.reshape(-1, 3), process=False)
        assert solid.is_winding_consistent
        assert solid.volume == pytest.approx(ConvexHull(found.positions).volume, rel=1e-4)
    assert KDTree(found.positions).query(arrays(add("fibonacci", count=count).data).positions)[0].max() < 3e-5
    assert_alike(evaluated_mesh(with_inputs(obj, count=37)), arrays(add("fibonacci", count=37).data))


@pytest.mark.parametrize("centre", [0.0, 180.0, 33.0])
@pytest.mark.parametrize(
    ("type_name", "settings"),
    [
        ("icosphere", {"resolution": 3}),
        ("icosphere", {"resolution": 3, "orientation": "AXES"}),
        ("goldberg", {}),
        ("healpix", {}),
        ("uv_sphere", {"lat_min": 0}),
    ],
)
def test_sphere_uvs_serve_any_mesh(type_name, settings, centre):
    obj = add(type_name, uv_layout="NONE", **settings)
    obj.modifiers.new("UVs", "NODES").node_group = node_group("Sphere UVs")
    found = evaluated_mesh(with_inputs(obj, map_center=centre))
    found.positions /= np.linalg.norm(found.positions, axis=1, keepdims=True)  # a fan lies in its face
    assert_alike(found, arrays(add(type_name, uv_layout="EQUIRECT", map_center=centre, **settings).data))


def test_latitude_and_longitude_go_there_and_back():
    def build(graph):
        (there,) = use(graph, "Lat Lon to Position", {"Latitude": 30, "Longitude": -100, "Radius": 2})
        back = graph.combine(*use(graph, "Position to Lat Lon", {"Position": there}))
        return graph.moved(
            graph.value("GeometryNodeMeshLine", {"Count": 2}), graph.either(graph.index(), back, there)
        )

    there, back = (each.co[:] for each in with_tree(build).vertices)
    assert there == pytest.approx(2 * direction(30, -100), abs=1e-6)
    assert back == pytest.approx((30, -100, 2), abs=1e-4)


@pytest.mark.parametrize("group", SPHERE_GROUPS.values(), ids=SPHERE_GROUPS)
def test_linked_inputs_below_their_range_still_give_a_closed_mesh(group):
    def build(graph):
        negative = graph.math("SUBTRACT", 0, 5)
        return use(graph, group.name, {each.name: negative for each in group.inputs if each.range})[0]

    assert_closed(arrays(with_tree(build)))


def test_no_input_passes_the_face_limit():
    most = {name: group.inputs[1].range[1] for name, group in SPHERE_GROUPS.items() if group.inputs[1].range}
    for name, faces in ("icosphere", 20), ("octasphere", 8), ("cube_sphere", 6), ("goldberg", 10):
        assert faces * most[name] ** 2 <= FACE_LIMIT

    def build(graph):
        return use(graph, "UV Sphere", {"Segments": graph.math("ADD", 1e9, 0), "Rings": 2})[0]

    assert len(with_tree(build).polygons) == 2 * most["uv_sphere"]


@pytest.mark.parametrize("group", [*SPHERE_GROUPS.values(), *HELPER_GROUPS], ids=lambda each: each.name)
def test_a_group_is_made_once_and_explains_itself(group):
    tree = node_group(group.name)
    before = census()
    assert node_group(group.name.lower()) == tree
    assert census() == before
    assert tree.name == group.name
    assert all(each.description for each in tree.interface.items_tree)
    assert all(link.is_valid for link in tree.links)
    assert {node.type for node in tree.nodes if not node.parent} <= {
        "GROUP_INPUT",
        "GROUP_OUTPUT",
        "FRAME",
        "GROUP",
    }


def test_an_edited_group_is_left_alone():
    first = node_group("Icosphere")
    first.interface.items_tree["Resolution"].default_value = 9
    second = node_group("Icosphere")
    assert second != first
    assert first.interface.items_tree["Resolution"].default_value == 9
    node_group("Sphere UVs").nodes.new("ShaderNodeMath")
    assert node_group("Icosphere") not in (first, second)


def test_an_unknown_group_is_refused():
    with pytest.raises(SphereError, match="did you mean Icosphere"):
        node_group("icosfere")


def test_resolution_can_be_keyed():
    obj = procedural("icosphere")
    owner, path = modifier_input(obj.modifiers[0], "Resolution")
    for frame, resolution in (1, 2), (10, 5):
        with_inputs(obj, resolution=resolution)
        owner.keyframe_insert(path, frame=frame)
    for frame, faces in (1, 80), (10, 500):
        bpy.context.scene.frame_set(frame)
        assert len(evaluated_mesh(obj).smooth) == faces


def test_a_texture_finds_the_uvs_across_the_seam(tmp_path):
    material = bpy.data.materials.new("Map")
    if material.node_tree is None:
        material.use_nodes = True
    nodes = material.node_tree.nodes
    image = nodes.new("ShaderNodeTexImage")
    image.image = bpy.data.images.load(direction_image(tmp_path / "a.png", map_directions()))
    material.node_tree.links.new(image.outputs[0], nodes["Material Output"].inputs[0])
    procedural("icosphere", resolution=16, material=material)
    colors, points = from_outside(tmp_path, (-1, 0, 0.3))
    assert np.abs(colors * 2 - 1 - points).max() < 0.03
