"""Under modifiers, a sphere behaves as Blender's own."""

import bpy
import numpy as np
import pytest
from checks import corner_points, unit
from in_blender import add, arrays, evaluated_mesh, mesh_objects
from rendering import from_outside, save

pytestmark = pytest.mark.usefixtures("scene")
WITH_CUSTOM_NORMALS = [
    ("cube_sphere", {"resolution": 33}),
    ("icosphere", {"resolution": 24, "seam": "CUT", "map_center": 10}),
    ("icosphere", {"resolution": 24, "split_seams": True}),
    ("icosphere", {"resolution": 24, "normals": "EXACT"}),
    ("planet", {}),
    ("planet", {"chunks": 1, "resolution": 190}),
]


def degrees_between(one, other):
    return np.degrees(np.linalg.norm(unit(one) - unit(other), axis=1))


@pytest.mark.every_version
@pytest.mark.parametrize(("kind", "settings"), WITH_CUSTOM_NORMALS)
def test_normals_are_exact_and_follow_a_deformation(kind, settings):
    stretch = np.array([1, 1.3, 0.8])
    bpy.context.collection.objects.link(handle := bpy.data.objects.new("Handle", None))
    handle.scale = stretch
    for obj in mesh_objects(add(kind, **settings)).values():
        mesh = arrays(obj.data)
        assert obj.data.has_custom_normals
        assert np.abs(mesh.normals - unit(corner_points(mesh))).max() < 2e-3
        hook = obj.modifiers.new("Stretch", "HOOK")
        hook.object, hook.falloff_type = handle, "NONE"
        hook.vertex_indices_set(range(len(mesh.positions)))
        hook.matrix_inverse = np.eye(4).tolist()
        mesh = evaluated_mesh(obj)
        assert np.allclose(np.linalg.norm(mesh.positions / stretch, axis=1), 1, atol=1e-5)
        assert degrees_between(mesh.normals, corner_points(mesh) / stretch**2).max() < 2


@pytest.mark.every_version
@pytest.mark.parametrize(("kind", "settings"), WITH_CUSTOM_NORMALS[:2])
def test_normals_follow_a_displacement(kind, settings):
    obj, clouds = add(kind, **settings), bpy.data.textures.new("Clouds", "CLOUDS")
    clouds.noise_scale, clouds.noise_depth = 0.5, 0
    modifier = obj.modifiers.new("Displace", "DISPLACE")
    modifier.texture, modifier.strength = clouds, 0.3
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    found = arrays(mesh)
    plain = bpy.data.meshes.new("Plain")
    plain.from_pydata(found.positions, [], [face.vertices[:] for face in mesh.polygons], shade_flat=False)
    assert degrees_between(found.normals, arrays(plain).normals).max() < 2


@pytest.mark.every_version
def test_a_boolean_leaves_no_zero_normal():
    bpy.ops.mesh.primitive_cube_add(location=(1.2, 0.1, 0.1))
    cutter, obj = bpy.context.object, add("cube_sphere", resolution=33)
    obj.modifiers.new("Cut", "BOOLEAN").object = cutter
    assert np.allclose(np.linalg.norm(evaluated_mesh(obj).normals, axis=1), 1, atol=1e-3)


@pytest.mark.parametrize(
    ("kind", "settings", "bound"),
    [
        ("cube_sphere", {"resolution": 2}, 2e-3),
        ("cube_sphere", {"resolution": 8}, 3e-4),
        ("cube_sphere", {"resolution": 1, "uv_layout": "CUBE_CROSS"}, 2e-2),
        ("cube_sphere", {"resolution": 5}, 4e-3),
        ("cube_sphere", {"resolution": 16}, 1e-4),
        ("cube_sphere", {"resolution": 60}, 2e-5),
        ("icosphere", {}, 3e-3),
        ("octasphere", {}, 3e-3),
        ("uv_sphere", {}, 3e-3),
        ("goldberg", {}, 2e-3),
        ("healpix", {}, 2e-3),
        ("fibonacci", {}, 2e-3),
    ],
)
def test_a_cage_subdivides_to_the_sphere(kind, settings, bound):
    errors = []
    for cage in True, False:
        obj = add(kind, cage=cage, radius=2, axis_scale=(1, 1, 0.5), **settings)
        modifier = obj.modifiers.new("Smooth", "SUBSURF")
        modifier.levels = 3 if len(obj.data.polygons) < 2000 else 1
        errors.append(np.abs(np.linalg.norm(evaluated_mesh(obj).positions / (2, 2, 1), axis=1) - 1).max())
    assert errors[0] < min(bound, errors[1] / 5)


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("kind", "settings"),
    [("uv_sphere", {"lat_min": 0}), ("goldberg", {"gap": 0.1}), ("icosphere", {"split_seams": True})],
)
def test_a_cage_needs_a_closed_mesh(kind, settings):
    with pytest.raises(RuntimeError, match="cage needs"):
        add(kind, cage=True, **settings)


@pytest.mark.every_version
def test_a_panorama_lets_a_sun_lamp_through(scene, tmp_path):
    add("panorama", texture=save(tmp_path / "night.png", np.zeros((2, 4))))
    add("icosphere", material="FLAT")
    bpy.ops.object.light_add(type="SUN")
    assert from_outside(tmp_path, (0, 0, 1))[0].mean() > 0.3
