"""Seeded mixtures of all settings are added, changed into each other, and exported."""

from dataclasses import replace
from itertools import pairwise

import bpy
import numpy as np
import pytest
import trimesh
from any_settings import Files, changed, full_mixtures
from cases import by_name
from gltf_reader import Glb
from in_blender import add_sphere, arrays, census, evaluated_mesh
from scenes import (
    assert_same_meshes,
    meshes_of,
    modifiers_of,
    orphans,
    parts_of,
    recipes_of,
    settings_of,
)
from scipy.spatial import KDTree

from spheres_addon.blender.images.inputs import inputs_for
from spheres_addon.blender.mesh import union
from spheres_addon.blender.state.assembly import Assembly
from spheres_addon.blender.state.edits import edits_of
from spheres_addon.blender.state.stored import as_built, as_set, quietly
from spheres_addon.building.parts import parts_of as parts_of_sphere
from spheres_addon.mesh.measures import shading_normals
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

pytestmark = pytest.mark.usefixtures("scene")
each_type = pytest.mark.parametrize("cls", SPHERE_TYPES.values(), ids=by_name)
COUNT = 2  # for each type


@pytest.fixture(scope="module")
def mixtures(add_on, tmp_path_factory):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return full_mixtures(COUNT, Files(tmp_path_factory.mktemp("inputs")), can_be_added)


def alone(sphere):
    """Add the sphere to a scene that holds nothing else."""
    bpy.data.batch_remove([block for kind in census() for block in getattr(bpy.data, kind)])
    return add_sphere(sphere)


def can_be_added(sphere):
    """A refusal is reported as one line. Any other error comes with a traceback."""
    try:
        alone(sphere)
    except RuntimeError as error:
        if "Traceback" in str(error):
            raise
        assert not any(census().values()), changed(sphere)
        return False
    return True


def assign(root, sphere):
    """Give the root all the sphere's values, one at a time.

    A value that does not suit the others yet is refused, and is tried again after them. If that is not
    enough, the way leads through the defaults.
    """
    defaults = {name: setting.default for name, setting in sphere.settings().items()}
    coarse_defaults = defaults | {name: getattr(sphere, name) for name in sphere.density}
    for values in sphere.values(), coarse_defaults, sphere.values():
        before = None
        while (now := as_set(root)) != before:
            for name, value in values.items():
                if getattr(now, name) == value:
                    continue
                if sphere.settings()[name].record:
                    assign_records(root, name, value)
                else:
                    setattr(settings_of(root), name, value)
            before = now
        if now == sphere:
            return


def assign_records(root, name, records):
    items = getattr(settings_of(root), name)
    with quietly():
        items.clear()
        for record in records:
            item = items.add()
            for key, value in record.values().items():
                setattr(item, key, value)
    if not records and "Stamps" in root.spheres.layers and name == "stamps":  # An empty layer would stay.
        root.spheres.layers.remove(root.spheres.layers.find("Stamps"))
    settings_of(root).radius = settings_of(root).radius  # Only an assignment rebuilds.


def check_as_if_new(root, sphere):
    label = f"{sphere.type_name} {changed(sphere)}"
    assert as_built(root) == sphere, label
    left_over = orphans()
    new = add_sphere(sphere)
    assert parts_of(root).keys() == parts_of(new).keys(), label
    assert_same_meshes(meshes_of(root), meshes_of(new), label)
    assert recipes_of(root) == recipes_of(new), label
    assert modifiers_of(root) == modifiers_of(new), label
    assert left_over == [], label


def export(sphere, path):
    """Export the sphere alone, check that the scene is left as it was, and return its meshes' objects."""
    root = alone(sphere)
    before = census()
    bpy.ops.spheres.export(filepath=str(path))
    assert census() == before, changed(sphere)
    return {
        key: obj
        for key, obj in parts_of(root).items()
        if obj.type == "MESH" and obj.data.polygons and key != "Legend"
    }


def has_vertices_of(obj, points):
    own = (evaluated_mesh(obj) if "data_span" in obj.data.attributes else arrays(obj.data)).positions
    return not len(own) or KDTree(points).query(own)[0].max() <= 1e-5 * np.abs(own).max()


@each_type
def test_a_mixture_is_added_with_its_settings_and_nothing_spare(cls, mixtures):
    for sphere in mixtures[cls]:
        root = alone(sphere)
        assert as_built(root) == sphere
        assert not edits_of(root), changed(sphere)
        assert orphans() == [], changed(sphere)


def test_enough_mixtures_are_left_after_the_refusals(mixtures):
    assert min(map(len, mixtures.values())) >= COUNT


def test_every_setting_is_in_a_mixture_that_is_built(mixtures):
    declared = {name for cls in SPHERE_TYPES.values() for name in cls.settings()}
    used = {name for cls in SPHERE_TYPES.values() for sphere in mixtures[cls] for name in changed(sphere)}
    assert declared - used == set()


@each_type
def test_one_rebuild_with_another_mixture_s_values_gives_what_adding_gives(cls, mixtures):
    for first, second in pairwise(mixtures[cls]):
        root = alone(first)
        root.spheres.live = False
        assign(root, second)
        root.spheres.live = True
        check_as_if_new(root, second)


@pytest.mark.slow
@each_type
def test_a_rebuild_for_each_of_another_mixture_s_values_gives_what_adding_gives(cls, mixtures):
    for first, second in pairwise(mixtures[cls]):
        root = alone(second)
        assign(root, first)
        check_as_if_new(root, first)


@each_type
def test_stl_holds_every_part_but_the_sky(cls, mixtures, tmp_path, monkeypatch):
    monkeypatch.setattr(union, "HAS_MANIFOLD_SOLVER", False)  # fusing would remove the buried vertices
    sphere = replace(mixtures[cls][-1], embed_overlays=True, in_metres=False)
    objects = export(sphere, tmp_path / "a.stl")
    points = trimesh.load(tmp_path / "a.stl", process=False).vertices
    for key in objects.keys() - {"Clouds", "Atmosphere", "Rings"}:
        assert has_vertices_of(objects[key], points), (key, changed(sphere))


@pytest.mark.slow  # Terrain and clouds are painted 2,048 wide.
@each_type
def test_gltf_holds_every_part(cls, mixtures, tmp_path):
    for sphere in mixtures[cls]:
        # Unlit lines go as ribbons, which have other vertices.
        objects, glb = export(replace(sphere, lit=True), tmp_path / "a.glb"), Glb(tmp_path / "a.glb")
        for key, obj in objects.items():
            corners = glb.corners(obj.name)
            assert all(np.isfinite(values).all() for values in corners.values()), (key, changed(sphere))
            assert has_vertices_of(obj, corners["POSITION"].reshape(-1, 3)), (key, changed(sphere))


@each_type
def test_an_export_s_normals_are_those_that_blender_shows(cls, mixtures):
    for sphere in mixtures[cls]:
        root = alone(sphere)
        assembly = Assembly.of(root)
        for part in (
            each
            for each in parts_of_sphere(inputs_for(sphere))
            if each.geometry and not each.role.follows_camera
        ):
            surface, mesh = part.local_surface(), assembly.objects[part.key].data
            errors = (
                np.linalg.norm(shading_normals(surface) - arrays(mesh).normals, axis=1)
                if mesh.polygons
                else [0]
            )
            assert np.percentile(errors, 99) < 0.02, (part.key, changed(sphere))
