import itertools

import bpy
import numpy as np
import pytest
from checks import check_lat_lon, corner_points, unit
from commands import spheres, welded
from in_blender import add, arrays, census
from PIL import Image
from rendering import map_directions

from spheres_addon import CubeSphere, build

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture
def terrain(tmp_path):
    Image.fromarray(np.random.default_rng(1).integers(0, 65536, (16, 32), np.uint16)).save(
        tmp_path / "rough.png"
    )
    return str(tmp_path / "rough.png")


@pytest.mark.parametrize(("chunks", "resolution"), [(1, 1), (1, 4), (2, 3), (3, 1), (3, 5)])
@pytest.mark.parametrize("seam", ["WRAP", "CUT"])
def test_chunks_are_the_cube_sphere_and_meet_bit_for_bit(chunks, resolution, seam, terrain):
    common = {"seam": seam, "map_center": 12.5, "height_map": terrain, "relief": 0.03}
    planet = add("planet", chunks=chunks, resolution=resolution, texture=terrain, **common)
    assert planet.type == "EMPTY"
    assert len(planet.children) == 6 * chunks**2
    assert {chunk.active_material for chunk in planet.children} == set(bpy.data.materials)
    meshes = [arrays(chunk.data) for chunk in planet.children]
    for mesh in meshes:
        check_lat_lon(mesh, unit(corner_points(mesh)), 12.5, seam == "CUT")
    points, which = np.unique(
        np.vstack([corner_points(mesh) for mesh in meshes]), axis=0, return_inverse=True
    )
    whole = build(CubeSphere(resolution=chunks * resolution, **common))
    assert (points == np.unique(whole.positions, axis=0)).all()
    normals, one_of_each = np.vstack([mesh.normals for mesh in meshes]), np.empty_like(points)
    one_of_each[which.ravel()] = normals
    assert np.abs(one_of_each[which.ravel()] - normals).max() < 5e-3


def test_a_chunk_s_name_gives_its_face_row_and_column():
    add("planet", resolution=2, uv_layout="CUBE_STRIP")
    for (face, name), row, column in itertools.product(
        enumerate(["PX", "NX", "PZ", "NZ", "NY", "PY"]), (0, 1), (0, 1)
    ):
        mesh = arrays(bpy.data.objects[f"Planet_{name}_{row}_{column}"].data)
        assert mesh.positions[:, "XYZ".index(name[1])].mean() * (1 if name[0] == "P" else -1) > 0.5
        assert np.allclose(mesh.uvs.min(axis=0), [(face + column / 2) / 6, row / 2], atol=1e-6)


def write_exr(path, heights):
    image = bpy.data.images.new("heights", *heights.shape[::-1], float_buffer=True, is_data=True)
    image.pixels.foreach_set(np.dstack([heights[::-1]] + [np.ones_like(heights)] * 3).ravel())
    settings = bpy.context.scene.render.image_settings
    settings.file_format, settings.color_depth = "OPEN_EXR", "32"
    image.save_render(str(path))
    bpy.data.images.remove(image)


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("a.png", np.uint8),
        ("a.png", np.uint16),
        ("a.tif", np.uint8),
        ("a.tif", np.uint16),
        ("a.tif", np.float32),
        ("a.exr", np.float32),
    ],
)
def test_height_maps_keep_their_full_precision(name, dtype, tmp_path):
    ramp = 0.5 + 0.5 * map_directions(32) @ [0.48, 0.6, 0.64]
    is_float = dtype is np.float32
    stored = (
        (ramp * 19000 - 11000).astype(dtype)
        if is_float
        else np.round(ramp * np.iinfo(dtype).max).astype(dtype)
    )
    write_exr(tmp_path / name, stored) if name == "a.exr" else Image.fromarray(stored).save(tmp_path / name)
    settings = {"resolution": 24, "relief": 0.5, "height_span": 20000 if is_float else 1}
    found = arrays(add("cube_sphere", height_map=str(tmp_path / name), **settings).data).positions
    expected = build(CubeSphere(**settings), stored / (1 if is_float else np.iinfo(dtype).max)).positions
    assert np.abs(found - expected).max() < 3e-7
    assert not bpy.data.images
    assert dtype is np.uint8 or len(np.unique(np.linalg.norm(found, axis=1).round(5))) > 1000


@pytest.mark.every_version
def test_other_channels_do_not_change_the_height(tmp_path):
    Image.fromarray(np.full((4, 8, 4), [51, 255, 9, 255], np.uint8)).save(tmp_path / "a.png")
    mesh = arrays(add("icosphere", height_map=str(tmp_path / "a.png"), relief=1).data)
    assert np.allclose(np.linalg.norm(mesh.positions, axis=1), 1.2)


def test_a_planet_that_fails_halfway_leaves_nothing(no_memory_for_mesh, terrain):
    no_memory_for_mesh(12)
    before = census()
    with pytest.raises(RuntimeError, match="memory"):
        add("planet", resolution=2, texture=terrain)
    with pytest.raises(RuntimeError, match="centre"):
        add("planet", texture=terrain, height_map=terrain, relief=-2)
    assert census() == before


def test_a_planet_is_not_offered_in_edit_mode():
    add("icosphere")
    bpy.ops.object.mode_set(mode="EDIT")
    assert not bpy.ops.spheres.add_planet.poll()


@pytest.mark.parametrize(
    ("shape", "share"),
    [
        ("icosphere --resolution 32", 1),
        ("planet", 1),
        ("uv_sphere --lat-min 0 --segments 128 --rings 32", 0.5),
    ],
)
def test_a_hollow_shell_goes_to_a_slicer(shape, share, tmp_path):
    Image.fromarray(np.full((4, 8), 51, np.uint8)).save(tmp_path / "a.png")
    assert (
        spheres(
            f"{shape} --radius 40 --thickness 2 --height-map {tmp_path}/a.png --relief 0.25",
            tmp_path / "a.stl",
        )
        == 0
    )
    mesh = welded(tmp_path / "a.stl")
    assert mesh.is_watertight
    assert mesh.volume == pytest.approx(share * 4 / 3 * np.pi * (42**3 - 38**3), rel=2e-3)


def test_batch_shows_progress_on_standard_error(tmp_path, capsys):
    assert spheres("planet --resolution 2", tmp_path / "a.glb") == 0
    lines = capsys.readouterr().err.splitlines()
    assert lines[-1].endswith("100%")
    assert 3 <= len(lines) <= 24


@pytest.mark.every_version
def test_a_signed_tiff_is_scaled_and_relief_too_slight_to_see_is_named(tmp_path, capsys):
    metres = np.array([[-4000, -4000], [4000, 4000]], np.int16)
    Image.fromarray(metres.view(np.uint16)).save(path := tmp_path / "a.tif", tiffinfo={339: 2})
    mesh = arrays(add("octasphere", height_map=str(path), height_span=1 / 32767, relief=1e-5).data)
    assert np.allclose(mesh.positions[[0, 5], 2], [0.96, -1.04], atol=1e-6)
    assert (
        spheres(f"icosphere --height-map {path} --height-span 6371000 --relief 20", tmp_path / "a.stl") == 0
    )
    assert "too slight to see" in capsys.readouterr().err
