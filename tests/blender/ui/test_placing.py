import bpy
import numpy as np
import pytest
from checks import unit
from in_blender import add
from rendering import direction, save

from spheres_addon.blender.ui.tools.picking import picked

from mathutils import Vector  # isort: skip

pytestmark = pytest.mark.usefixtures("scene")
SITES = (29.734213, -95.40474), (-33.87, 151.21), (0, 180), (90, 30), (-45, 315)


def place(sphere, latitude, longitude, **more):
    bpy.ops.mesh.primitive_cone_add(radius1=0.02, depth=0.05)
    marker = bpy.context.object
    bpy.context.view_layer.objects.active = sphere
    assert bpy.ops.spheres.place(latitude=latitude, longitude=longitude, **more) == {"FINISHED"}
    bpy.context.view_layer.update()
    return marker


@pytest.mark.every_version
@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("kind", ["octasphere", "planet"])
def test_a_marker_stands_on_the_surface_and_pick_reads_it_back(kind, inside, tmp_path):
    relief = {"height_map": save(tmp_path / "a.png", np.full((4, 8), 0.2)), "relief": 0.5}
    sphere = add(
        kind,
        resolution=48,
        radius=2,
        axis_scale=(1, 1.5, 0.8),
        inside=inside,
        location=(3, 2, 1),
        rotation=(1, 2, 3),
        **relief,
    )
    sphere.scale = 2, 1, 0.5
    bpy.context.view_layer.update()
    to_world = np.array(sphere.matrix_world)[:3, :3] * [1, -1.5 if inside else 1.5, 0.8]
    for latitude, longitude in SITES:
        marker = place(sphere, latitude, longitude, altitude=0.25)
        matrix, offset = np.array(marker.matrix_world), 2.2 * to_world @ direction(latitude, longitude)
        up, north = unit(offset), to_world @ direction(latitude + 90, longitude)
        north = unit(north - up * (north @ up))
        assert marker.parent == sphere
        assert np.allclose(matrix[:3, 3], (3, 2, 1) + offset + 0.25 * up, atol=3e-3)
        assert np.allclose(matrix[:3, :3].T, [np.cross(north, up), north, up], atol=1e-5)
        eye = Vector(matrix[:3, 3] + up + 0.002 * north)
        on_marker = picked(bpy.context, eye, Vector(-up))
        bpy.data.objects.remove(marker)
        on_surface = picked(bpy.context, Vector(matrix[:3, 3] + up), Vector(-up))
        for found in on_marker, on_surface:
            assert np.allclose(
                direction(found.latitude, found.longitude), direction(latitude, longitude), atol=5e-6
            )


def test_it_stands_on_the_coarse_mesh_and_not_on_the_ideal_sphere():
    marker = place(add("octasphere", resolution=1), 35.264389, 45)
    assert np.allclose(marker.matrix_world.translation, 1 / 3, atol=1e-6)


@pytest.mark.every_version
def test_pick_looks_through_other_objects():
    add("icosphere")
    bpy.ops.mesh.primitive_cube_add(location=(0, 4, 0))
    assert picked(bpy.context, Vector((0, 9, 0)), Vector((0, -1, 0)))[:2] == pytest.approx((0, 90), abs=1e-4)
    assert picked(bpy.context, Vector((0, 9, 0)), Vector((0, 1, 0))) is None


def test_refusals():
    dome = add("uv_sphere", lat_min=0)
    with pytest.raises(RuntimeError, match="nothing is selected"):
        bpy.ops.spheres.place()
    for site, named in ((-95.4, 29.7), "swapped"), ((0, 400), "longitude"), ((-10, 0), "no surface"):
        with pytest.raises(RuntimeError, match=named):
            place(dome, *site)
    with pytest.raises(RuntimeError, match="must be a sphere"):
        place(bpy.data.objects["Cone"], 0, 0)
    assert not dome.children
