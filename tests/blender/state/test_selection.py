"""A sphere with parts behaves as one object."""

import bpy
import numpy as np
import pytest
from in_blender import add, arrays, duplicate, evaluated_mesh, mesh_objects
from rendering import save
from scipy.spatial import KDTree

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]
KINDS = {"planet": ({"resolution": 2, "material": "FLAT"}, 24), "panorama": ({"camera": True}, 1)}


@pytest.fixture(params=KINDS)
def sphere(request):
    settings, parts = KINDS[request.param]
    return add(request.param, **settings), parts


def set_radius(root, radius):
    getattr(root.spheres, root.spheres.type).radius = radius
    assert (root.spheres.error, root.spheres.warning) == ("", "")


def reach(root):
    return max(np.abs(arrays(each.data).positions).max() for each in mesh_objects(root).values())


def test_delete_after_add_leaves_nothing(sphere):
    bpy.ops.object.delete()
    assert not bpy.data.objects


def test_duplicate_after_add_gives_a_whole_sphere_of_its_own(sphere):
    (first, parts), before = sphere, reach(sphere[0])
    bpy.ops.object.duplicate()
    set_radius(copy := bpy.context.object, 3)
    assert len(copy.children) == len(first.children) == parts
    assert (reach(copy), reach(first)) == (3, before)


@pytest.mark.parametrize("linked", [False, True])
def test_a_copy_without_parts_fills_itself_at_the_next_change(sphere, linked):
    first, parts = sphere
    set_radius(copy := duplicate(first, linked=linked), 3)
    assert len(copy.children) == len(first.children) == parts
    assert reach(copy) == 3
    assert all(each.active_material for each in mesh_objects(copy).values())


@pytest.mark.parametrize("link", [False, True])
def test_append_and_link_bring_the_parts(sphere, link, tmp_path):
    name, parts = sphere[0].name, sphere[1]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=f"{tmp_path}/a.blend/Object/", filename=name, link=link)
    assert len(bpy.context.scene.objects) == 1 + parts
    if not link:
        set_radius(bpy.data.objects[name], 3)
        assert len(bpy.data.objects) == 1 + parts
        assert reach(bpy.data.objects[name]) == 3


def test_a_chunk_cannot_be_torn_off_and_the_empty_follows_the_radius():
    planet = add("planet", resolution=1)
    bpy.ops.object.select_all(action="DESELECT")
    planet.children[0].select_set(True)
    bpy.ops.transform.translate(value=(1, 0, 0))
    set_radius(planet, 4)
    assert planet.children[0].location.length == 0
    assert planet.empty_display_size == 5
    planet.empty_display_size = 1
    set_radius(planet, 2)
    assert planet.empty_display_size == 1


def test_subdivided_chunks_still_meet():
    planet = add("planet", chunks=2, resolution=4)
    for chunk in planet.children:
        chunk.modifiers.new("Smooth", "SUBSURF")
    points = np.vstack([evaluated_mesh(chunk).positions for chunk in planet.children])
    close = KDTree(points).query_pairs(1e-5, output_type="ndarray")
    assert len(points) - len(set(close.max(axis=1))) == 6 * 16**2 + 2


@pytest.mark.parametrize("kind", ["icosphere", "planet"])
def test_an_appended_sphere_finds_its_relative_height_map(kind, tmp_path):
    for folder, height in ("source", 1), ("target", 0):
        (tmp_path / folder).mkdir()
        save(tmp_path / folder / "h.png", np.full((2, 4), height))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "source/a.blend"))
    name = add(kind, resolution=2, height_map="//h.png", relief=0.5).name
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "target/b.blend"))
    bpy.ops.wm.append(directory=f"{tmp_path}/source/a.blend/Object/", filename=name)
    set_radius(root := bpy.data.objects[name], 2)
    assert reach(root) == 3
    getattr(root.spheres, kind).height_map = "//h.png"
    set_radius(root, 4)
    assert reach(root) == 4


def test_a_relative_path_from_windows_is_found(tmp_path):
    (tmp_path / "tex").mkdir()
    save(tmp_path / "tex/t.png", np.ones((2, 4)))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    assert reach(add("octasphere", texture="//tex\\t.png", height_map="//tex\\t.png", relief=1)) == 2
