"""What goes to a slicer is closed, in one piece, and open where it should be."""

import json
from itertools import product

import bpy
import numpy as np
import pytest
import trimesh
from commands import spheres, welded
from in_blender import add, arrays
from mathutils import Vector
from scenes import parts_of

from spheres_addon.blender.versions import HAS_MANIFOLD_SOLVER

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.parametrize("type_name", ["octasphere", "icosphere", "cube_sphere"])
def test_a_base_through_columns_is_closed(type_name, tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(1).random((18, 36)))
    for resolution, base in product((3, 5, 10, 12), (0.1, 0.3, 0.45, 0.7)):
        ball = add(
            type_name, resolution=resolution, base=base, data=str(tmp_path / "noise.npy"), data_height=0.2
        )
        assert (np.bincount(arrays(ball.data).corner_edges) == 2).all(), (resolution, base)


@pytest.mark.parametrize(
    "shape", ["icosphere --resolution 48", "planet --resolution 16", "uv_sphere --segments 128 --rings 96"]
)
@pytest.mark.parametrize("base", [0.005, 0.08, 0.5])
def test_the_opening_is_measured_and_a_sealed_cavity_is_named(shape, base, tmp_path, capsys):
    line = f"{shape} --radius 40 --thickness 0.8 --base {base} --report {tmp_path / 'a.json'}"
    assert spheres(line, tmp_path / "a.stl") == 0
    expected = 2 * np.sqrt(max(39.2**2 - (40 * (1 - 2 * base)) ** 2, 0))
    (entry,) = json.loads((tmp_path / "a.json").read_text())["spheres"]
    assert entry["opening"] == pytest.approx(expected, rel=0.01)
    assert ("sealed" in capsys.readouterr().err) == (expected == 0)


@pytest.mark.parametrize("flags", ["--base 0.005 --halves", "--base 0"])
def test_a_cavity_that_opens_elsewhere_or_was_never_cut_gets_no_warning(flags, tmp_path, capsys):
    assert spheres(f"icosphere --radius 40 --thickness 0.8 {flags}", tmp_path / "a.stl") == 0
    assert "warning" not in capsys.readouterr().err


@pytest.mark.every_version
@pytest.mark.parametrize(
    "shape", ["icosphere", "uv_sphere --terrain rock --relief 0.1 --thickness 8 --base 0.2"]
)
def test_lines_in_an_stl_are_part_of_the_globe(shape, tmp_path, capsys):
    (places := tmp_path / "places.csv").write_text("lat,lon\n12,17\n-41,100\n")
    assert spheres(f"{shape} --radius 40", tmp_path / "bare.stl") == 0
    assert spheres(f"{shape} --radius 40 --graticule 30 --markers {places}", tmp_path / "a.stl") == 0
    mesh, bare = welded(tmp_path / "a.stl"), welded(tmp_path / "bare.stl")
    assert mesh.volume > bare.volume
    assert (np.unique(mesh.edges_sorted, axis=0, return_counts=True)[1] % 2 == 0).all()
    if HAS_MANIFOLD_SOLVER:
        assert mesh.body_count == 1
    else:
        assert "only overlap the sphere: markers, graticule" in capsys.readouterr().err


@pytest.mark.parametrize("more", [{}, {"terrain": "ROCK", "relief": 0.1}, {"inside": True}])
def test_an_embedded_line_has_its_middle_on_the_mesh(more):
    ball = add("icosphere", graticule=45, embed_overlays=True, uv_layout="NONE", **more)
    middles = arrays(parts_of(ball)["Graticule"].data).positions.reshape(-1, 4, 3).mean(axis=1)[::7]
    distances = [(ball.closest_point_on_mesh(each)[1] - Vector(each)).length for each in middles]
    assert max(distances) < 1e-4


@pytest.mark.parametrize("gap", [0, 0.05])
def test_the_hex_world_has_level_tiles_and_no_sky_between_them(gap, tmp_path):
    assert spheres(f"--preset hex-world --resolution 6 --gap {gap}", tmp_path / "a.blend") == 0
    bpy.context.view_layer.update()
    root = next(obj for obj in bpy.data.objects if not obj.parent)
    tiles, core = arrays(root.data), parts_of(root)["Core"]
    tops = np.split(np.linalg.norm(tiles.positions, axis=1)[tiles.corner_verts], tiles.face_starts[1:-1])[
        :362
    ]
    assert max(np.ptp(each) for each in tops) < 1e-5
    middles = np.array([face.center.length for face in root.data.polygons[:362]])
    reach = np.linalg.norm(arrays(core.data).positions, axis=1)
    assert reach.min() > 0.95
    assert reach.max() < middles.min()
    assert trimesh.Trimesh(
        arrays(core.data).positions, arrays(core.data).corner_verts.reshape(-1, 3)
    ).is_watertight


def test_a_graticule_does_not_reach_below_the_base(tmp_path):
    spheres("icosphere --radius 40 --base 0.1 --graticule 30 --line-width 0.05", tmp_path / "a.stl")
    assert trimesh.load(tmp_path / "a.stl").bounds[0, 2] == pytest.approx(-32)
