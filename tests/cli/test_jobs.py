import json
import shutil
import signal

import bpy
import numpy as np
import pytest
import trimesh
from cases import by_name
from commands import glb_json, spheres, welded
from in_blender import ROOT
from PIL import Image
from rendering import save

from spheres_addon import Goldberg, tile_at
from spheres_addon.cli.main import main
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

pytestmark = pytest.mark.usefixtures("scene")
TWO_JOBS = """
[defaults]
radius = 2.0
resolution = 3

[[sphere]]
name = "Bäll"
type = "icosphere"
output = "out/{name}.stl"

[[sphere]]
type = "uv_sphere"
radius = 3
output = "out/globe.ply"
"""


def names_in(folder):
    return [path.name for path in folder.iterdir()]


def run_jobs(folder, text, *flags):
    (path := folder / "jobs.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return main(["--jobs", str(path), *map(str, flags)])


@pytest.mark.parametrize(
    "text",
    [
        TWO_JOBS,
        "\ufeff" + TWO_JOBS.replace("\n", "\r\n"),
        TWO_JOBS.replace("uv_sphere", "UV-Sphere").replace("radius", "Radius") + 'UV-Layout = "Mercator"',
        TWO_JOBS.replace('"out/globe.ply"', "'out\\globe.ply'"),
    ],
    ids=["plain", "windows", "letter case", "backslash"],
)
def test_a_default_applies_to_the_types_that_have_it(text, tmp_path):
    assert run_jobs(tmp_path, text, "--report", tmp_path / "report.json") == 0
    ball, globe = welded(tmp_path / "out/Bäll.stl"), welded(tmp_path / "out/globe.ply")
    assert (len(ball.faces), ball.extents[2], globe.extents[2]) == (180, 4, 6)
    first, second = json.loads((tmp_path / "report.json").read_text())["spheres"]
    assert (first["name"], first["vertices"], second["name"], second["triangles"]) == (
        "Bäll",
        92,
        "globe",
        960,
    )
    assert first["area_ratio"] == pytest.approx(ball.area_faces.max() / ball.area_faces.min(), rel=1e-5)
    assert 1 < first["roundness"] < 1.1
    assert first["settings"]["radius"] == 2


def test_only_runs_one_job_and_needs_only_its_files(tmp_path):
    assert run_jobs(tmp_path, TWO_JOBS + 'texture = "elsewhere.png"', "--only", "Bäll") == 0
    assert names_in(tmp_path / "out") == ["Bäll.stl"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (TWO_JOBS + "segmants = 8", "job 2: unknown key 'segmants': did you mean segments?"),
        (
            TWO_JOBS.replace("radius = 2.0", "raduis = 2.0"),
            "[defaults]: unknown key 'raduis': did you mean radius",
        ),
        (TWO_JOBS.replace("resolution = 3", 'resolution = "3"'), "job 'Bäll': resolution must be"),
        (TWO_JOBS.replace("[[sphere]]", "[[spheres]]"), "did you mean sphere?"),
        (TWO_JOBS + 'name = "Bäll"', "two jobs have the name 'Bäll'"),
        (TWO_JOBS + "name = 5", "name must be"),
        (TWO_JOBS.replace("out/globe.ply", "out/../out/BÄLL.stl"), "both the output of 'Bäll' and"),
        (TWO_JOBS.replace("out/globe", "out\\ball"), "control character"),
        (TWO_JOBS + "lods = 2", "put {lod} in the output"),
        (
            TWO_JOBS.replace('{name}.stl"', '{lod}.stl"\nlods = 4'),
            "job 'Bäll': lods 4 is more than resolution 3",
        ),
        (TWO_JOBS + 'texture = "absent.png"', "job 'globe': texture"),
        (TWO_JOBS + 'tiles = "tiles.json"', "no tiles"),
        (TWO_JOBS + "radius = 4\n", "line 15"),
        (TWO_JOBS.replace('type = "uv_sphere"', ""), "job 2: type must be"),
        (TWO_JOBS.replace('output = "out/globe.ply"', ""), "job 2: output is missing"),
        ("version = 2\nnovelty = 1" + TWO_JOBS, "version 2 needs a newer Spheres"),
        (TWO_JOBS.encode("utf-16"), "UTF-8"),
        ("", "no job"),
    ],
    ids=lambda value: value if 0 < len(value) < 60 else "",
)
def test_a_bad_job_file_is_refused_before_anything_is_written(text, named, tmp_path, capsys):
    assert run_jobs(tmp_path, text) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert named in message
    assert names_in(tmp_path) == ["jobs.toml"]


def test_when_one_job_fails_the_others_finish(tmp_path, capsys):
    (tmp_path / "broken.png").write_text("no image")
    text = TWO_JOBS.replace('type = "icosphere"', 'type = "icosphere"\nheight_map = "broken.png"')
    assert run_jobs(tmp_path, text, "--report", tmp_path / "report.json") == 1
    assert capsys.readouterr().err.splitlines()[-1].endswith("1 of 2 jobs failed: Bäll")
    assert names_in(tmp_path / "out") == ["globe.ply"]
    assert "broken.png" in json.loads((tmp_path / "report.json").read_text())["failed"]["Bäll"]


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_half_written_file(interruption, tmp_path, monkeypatch):
    def interrupted(model, path):
        path.write_text("half")
        signal.raise_signal(interruption)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    monkeypatch.setattr("spheres_addon.writers.ply.write", interrupted)
    assert run_jobs(tmp_path, TWO_JOBS) == 1
    assert names_in(tmp_path / "out") == ["Bäll.stl"]


@pytest.mark.every_version
def test_an_interruption_within_an_exporter_stops_the_later_jobs_too(tmp_path, monkeypatch):
    assert spheres("icosphere", tmp_path / "warm.fbx") == 0
    import io_scene_fbx

    monkeypatch.setattr(io_scene_fbx.ExportFBX, "execute", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert run_jobs(tmp_path, TWO_JOBS.replace(".stl", ".fbx")) == 1
    assert names_in(tmp_path / "out") == []


def test_a_long_name_keeps_its_level(tmp_path):
    assert spheres(f"planet --resolution 2 --lods 2 --name {'é' * 40}", tmp_path / "a.glb") == 0
    assert {node["name"][-5:] for node in glb_json(tmp_path / "a.glb")["nodes"]} == {"_LOD0", "_LOD1"}


def test_an_output_never_replaces_an_input(tmp_path, capsys):
    texture = save(tmp_path / "a.png", np.ones((2, 4)))
    assert spheres(f"icosphere --texture {texture} --preview {texture}", tmp_path / "a.glb") == 2
    assert "both the texture" in capsys.readouterr().err


@pytest.mark.parametrize("cls", SPHERE_TYPES.values(), ids=by_name)
def test_levels_have_a_quarter_of_the_faces_and_share_a_material(cls, tmp_path):
    material = "" if cls.type_name == "panorama" else "--material image"
    size = "--resolution 8" if "resolution" in cls.density else ""
    if not cls.is_round:  # Their counts are rounded up to even ones.
        size = " ".join(f"--{name} 16" for name in cls.density)
    assert spheres(f"{cls.type_name} {size} {material} --lods 3", tmp_path / "ball.glb") == 0
    gltf, triangles = glb_json(tmp_path / "ball.glb"), np.zeros(3)
    for node in (each for each in gltf["nodes"] if "mesh" in each):
        (primitive,) = gltf["meshes"][node["mesh"]]["primitives"]
        assert node["name"].startswith("ball_")
        assert not {"rotation", "scale"} & node.keys()
        triangles[int(node["name"].split("_LOD")[1])] += gltf["accessors"][primitive["indices"]]["count"] / 3
    assert np.allclose(triangles[1:] / triangles[:-1], 0.25, atol=0.04)
    assert len(gltf["materials"]) == 1


def test_levels_go_to_a_file_each_and_start_from_a_tolerance(tmp_path):
    assert spheres("octasphere --tolerance 0.005 --lods 2", tmp_path / "ball_lod{lod}.obj") == 0
    assert [len(welded(tmp_path / f"ball_lod{level}.obj").faces) for level in (0, 1)] == [8 * 144, 8 * 36]
    assert "o ball_LOD1\n" in (tmp_path / "ball_lod1.obj").read_text()


@pytest.mark.every_version
def test_fbx_arrives_upright_and_unscaled(tmp_path):
    assert spheres("planet --resolution 2 --lods 2 --axis-scale 1 2 3", tmp_path / "a.fbx") == 0
    from io_scene_fbx.parse_fbx import parse

    def children(element, name):
        return [each for each in element.elems if each.id == name]

    def properties(element):
        return {each.props[0]: each.props[4:] for each in children(element, b"Properties70")[0].elems}

    root = parse(str(tmp_path / "a.fbx"))[0]
    (settings,), (objects,) = children(root, b"GlobalSettings"), children(root, b"Objects")
    assert properties(settings)[b"UpAxis"] == [1]
    assert properties(settings)[b"UnitScaleFactor"] == [100]
    for model in children(objects, b"Model"):
        assert np.allclose(properties(model).get(b"Lcl Rotation", 0), 0, atol=1e-4)
        assert np.allclose(properties(model).get(b"Lcl Scaling", 1), 1)
    points = np.concatenate(
        [children(each, b"Vertices")[0].props[0] for each in children(objects, b"Geometry")]
    )
    assert np.allclose(points.reshape(-1, 3).max(axis=0), [1, 3, 2])


@pytest.mark.every_version
def test_gltf_carries_the_ids_of_the_tile_data_and_tangents_on_hexagons(tmp_path):
    assert spheres(f"goldberg --skew 1 --tangents --tiles {tmp_path}/tiles.json", tmp_path / "a.glb") == 0
    assert "TANGENT" in glb_json(tmp_path / "a.glb")["meshes"][0]["primitives"][0]["attributes"]
    tiles = json.loads((tmp_path / "tiles.json").read_text())["tiles"]
    assert [len(tile["neighbours"]) for tile in tiles] == [5] * 12 + [6] * 200
    assert all(tile_at(Goldberg(skew=1), tile["latitude"], tile["longitude"]) == tile["id"] for tile in tiles)
    (mesh,) = trimesh.load(tmp_path / "a.glb", process=False).geometry.values()
    centres = np.array([tile["position"] for tile in tiles])[
        mesh.vertex_attributes["_TILE_ID"].ravel().astype(int)
    ]
    assert np.linalg.norm(mesh.vertices[:, [0, 2, 1]] * [1, -1, 1] - centres, axis=1).max() < 0.19


@pytest.mark.parametrize(
    "line", ["icosphere --radius 6371000 --location 5 0 0", "planet --radius 0.001", "uv_sphere --inside"]
)
def test_a_preview_shows_the_sphere_and_stays_out_of_the_file(line, tmp_path):
    assert (
        spheres(f"{line} --material flat --color 1 0 0 --preview {tmp_path}/a#.png", tmp_path / "a.blend")
        == 0
    )
    pixels = np.asarray(Image.open(tmp_path / "a#.png"))
    assert pixels[256, 256, 0] > 150 > pixels[256, 256, 1]
    assert (pixels[..., 3] > 0).mean() == pytest.approx(1 if "inside" in line else 0.67, abs=0.03)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert len(bpy.data.scenes) == 1
    assert not (bpy.data.cameras)
    assert not (bpy.data.lights)
    assert not (bpy.data.images)
    assert bpy.data.objects["a"].spheres.type == line.split()[0]


@pytest.mark.every_version
def test_the_first_version_of_the_job_file_still_runs(tmp_path):
    shutil.copy(ROOT / "tests/fixtures/jobs_v1.toml", tmp_path)
    assert main(["--jobs", str(tmp_path / "jobs_v1.toml"), "--report", str(tmp_path / "all.json")]) == 0
    report = json.loads((tmp_path / "all.json").read_text())
    faces = {each["name"]: [level["faces"] for level in each["levels"]] for each in report["spheres"]}
    assert faces == {"ball": [1280, 320], "dome": [96], "hexes": [72], "planet": [96]}
    assert welded(tmp_path / "out/ball_1.stl").extents[2] == 4
