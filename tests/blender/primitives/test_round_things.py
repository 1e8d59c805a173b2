"""The groups of the capsule and the box give the operators' meshes, and those for motion their figures."""

import bpy
import checks
import numpy as np
import pytest
from in_blender import add, arrays, column, evaluated_mesh
from scipy.spatial import KDTree

from spheres_addon import Goldberg, node_group, tile_data
from spheres_addon.blender.nodes.geometry import GeometryGraph
from spheres_addon.blender.versions import set_modifier_input

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.every_version]


def evaluated(obj, **inputs):
    for name, value in inputs.items():
        set_modifier_input(obj.modifiers[-1], name.replace("_", " ").title(), value)
    return evaluated_mesh(obj)


def procedural(type_name):
    bpy.ops.spheres.add_procedural(type=type_name)
    return bpy.context.object


def corners(mesh):
    points = checks.corner_points(mesh)
    middles = checks.per_face(mesh, points) / np.diff(mesh.face_starts)[:, None]
    return np.hstack([points, checks.per_corner(mesh, middles), mesh.uvs])


def assert_alike(found, expected):
    assert (found.positions.shape, found.edges.shape) == (expected.positions.shape, expected.edges.shape)
    misses, places = KDTree(corners(found)).query(corners(expected))
    assert misses.max() < 2e-5
    checks.check_closed(found)
    checks.check_facing(found)
    return places


CAPSULES = (0.5, 2, 24, 12), (1, 2, 8, 4), (0.3, 5, 3, 2), (1, 2.01, 7, 5), (0.02, 3, 33, 40)
BOXES = (
    (0.5, (2, 2, 2), 4),
    (1, (2, 2, 2), 1),
    (0.1, (3, 1, 0.2), 5),
    (1, (2, 5, 2.01), 8),
    (0.01, (1, 2, 3), 2),
)
CASES = [
    *(
        ("capsule", dict(zip(("radius", "height", "segments", "rings"), each, strict=True)))
        for each in CAPSULES
    ),
    *(("rounded_box", dict(zip(("radius", "size", "resolution"), each, strict=True))) for each in BOXES),
]


@pytest.mark.parametrize(("type_name", "settings"), CASES)
def test_a_group_matches_its_operator(type_name, settings):
    found, expected = evaluated(procedural(type_name), **settings), arrays(add(type_name, **settings).data)
    places = assert_alike(found, expected)
    radius = settings["radius"]
    core = np.array(settings.get("size") or (2 * radius, 2 * radius, settings["height"])) / 2 - radius
    points = checks.corner_points(expected)
    assert np.abs(expected.normals - checks.unit(points - points.clip(-core, core))).max() < 1e-3
    if bpy.app.version >= (4, 5):  # Earlier nodes cannot set normals.
        assert np.abs(found.normals[places] - expected.normals).max() < 1e-3


def test_a_radius_that_does_not_fit_is_made_to():
    assert_alike(evaluated(procedural("capsule"), radius=5.0), arrays(add("capsule", radius=1).data))
    found = evaluated(procedural("rounded_box"), radius=5.0, size=(1, 2, 3))
    assert_alike(found, arrays(add("rounded_box", size=(1, 2, 3)).data))
    assert np.isfinite(evaluated(procedural("rounded_box"), size=(0, -1, 3)).positions).all()


@pytest.mark.parametrize("centre", [0.0, 70.0])
@pytest.mark.parametrize("type_name", ["uv_sphere", "icosphere", "cube_sphere", "goldberg", "fibonacci"])
def test_any_sphere_unfolds_into_its_map(type_name, centre):
    obj = add(type_name, radius=2)
    obj.modifiers.new("Unfold", "NODES").node_group = node_group("Unfold Sphere")
    assert np.allclose(evaluated(obj, unfold=0.0, map_center=centre).positions, arrays(obj.data).positions)
    assert np.isfinite(evaluated(obj, unfold=0.5).positions).all()
    flat = evaluated(obj, unfold=1.0)
    x, y, z = flat.positions.T
    turned = (x + 1j * y) * np.exp(-1j * np.radians(centre))
    depth, width, height = map(np.ptp, (turned.real, turned.imag, z))
    assert depth < (0.04 if type_name == "goldberg" else 2e-3)  # A new pole lies in its flat tile.
    assert height == pytest.approx(2 * np.pi, rel=1e-3)
    assert 0.999 < width / (4 * np.pi) < 1.3
    faces = checks.face_vectors(flat)
    assert np.linalg.norm(faces.sum(axis=0)) == pytest.approx(np.linalg.norm(faces, axis=1).sum(), rel=1e-2)
    assert 0.85 < np.linalg.norm(faces.sum(axis=0)) / (8 * np.pi**2) < 1.001


def instanced(name, inputs):
    """Return the places of a group's points, and where its rotation takes each of the axes."""
    tree = bpy.data.node_groups.new("Test", "GeometryNodeTree")
    tree.interface.new_socket("Mesh", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    graph = GeometryGraph(tree)
    _, points, rotation = graph.outputs("GeometryNodeGroup", inputs, node_tree=node_group(name))
    for axis, vector in zip("xyz", np.eye(3).tolist(), strict=True):
        turned = graph.value("FunctionNodeRotateVector", {0: tuple(vector), 1: rotation})
        points = graph.stored(points, axis, "FLOAT_VECTOR", "POINT", turned)
    graph.node("NodeGroupOutput", {0: graph.value("GeometryNodePointsToVertices", {0: points})})
    obj = procedural("uv_sphere")
    obj.modifiers[0].node_group = tree
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


@pytest.mark.parametrize(
    ("name", "inputs"), [("Fibonacci Points", {"Count": 200}), ("Goldberg", {"Resolution": 3})]
)
@pytest.mark.parametrize("radius", [0.001, 2.0])
def test_the_rotation_points_z_outward_and_y_north(name, inputs, radius):
    mesh = instanced(name, inputs | {"Radius": radius})
    x, y, z = (column(mesh.attributes[axis].data, "vector", 3) for axis in "xyz")
    assert np.allclose(z * radius, column(mesh.vertices, "co", 3), atol=1e-5 * radius)
    assert np.allclose(np.cross(x, y), z, atol=1e-5)
    assert np.allclose(y[:, 2], np.hypot(z[:, 0], z[:, 1]), atol=1e-5)


@pytest.mark.parametrize("gap", [0.0, 0.3])
def test_goldberg_gives_its_tiles_centres(gap):
    mesh = instanced("Goldberg", {"Resolution": 3, "Radius": 2.0, "Gap": gap})
    centres, ids = (
        column(mesh.vertices, "co", 3),
        column(mesh.attributes["tile_id"].data, "value", dtype=np.int32),
    )
    assert sorted(ids) == list(range(92))
    expected = checks.unit(tile_data(Goldberg(resolution=3)).positions) * 2
    assert KDTree(centres).query(expected)[0].max() < 1e-4
    tiles = evaluated(procedural("goldberg"), resolution=3, radius=2.0)
    middles = checks.unit(checks.per_face(tiles, checks.corner_points(tiles))) * 2
    assert (ids[KDTree(centres).query(middles)[1]] == tiles.tile_ids).all()
