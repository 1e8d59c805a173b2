import bpy
import numpy as np
import pytest
from cases import WHOLE, by_name
from commands import glb_json, spheres, welded
from in_blender import ROOT, add, arrays, census, run_script

from spheres_addon.cli.main import main

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]


@pytest.mark.parametrize("extension", ["glb", "gltf", "obj", "ply", "stl"])
@pytest.mark.parametrize("cls", WHOLE, ids=by_name)
def test_exports_are_watertight_upright_and_the_right_size(cls, extension, tmp_path):
    output = tmp_path / "neue Bälle" / f"ball.{extension}"
    assert spheres(f"{cls.type_name} --radius 2 --axis-scale 1 1 1.5", output) == 0
    mesh = welded(output)
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert mesh.volume > 0
    assert np.allclose(mesh.extents, [4, 4, 6] if extension in ("ply", "stl") else [4, 6, 4], rtol=0.03)
    assert not list(output.parent.glob(".*"))


@pytest.mark.parametrize("extension", ["fbx", "usd", "usda", "usdc", "blend"])
def test_scene_formats_hold_the_sphere_and_nothing_else(extension, tmp_path, capsys):
    bpy.ops.mesh.primitive_cube_add()
    output = tmp_path / f"ball.{extension}"
    status = spheres("octasphere --name Moon --axis-scale 1 2 3", output)
    if extension.startswith("usd") and not bpy.app.build_options.usd:
        assert status == 1
        assert "USD" in capsys.readouterr().err
        assert not list(tmp_path.iterdir())
        return
    assert status == 0
    bpy.ops.wm.read_homefile(use_empty=True)
    load = {"fbx": bpy.ops.import_scene.fbx, "blend": bpy.ops.wm.open_mainfile}.get(
        extension, bpy.ops.wm.usd_import
    )
    load(filepath=str(output))
    (obj,) = [each for each in bpy.data.objects if each.type != "EMPTY"]
    bpy.context.view_layer.update()
    points = arrays(obj.data).positions @ np.array(obj.matrix_world)[:3, :3].T
    assert obj.name == "Moon"
    assert obj.data.uv_layers
    assert np.allclose(np.ptp(points, axis=0), [2, 4, 6], atol=1e-5)


def test_batch_builds_the_operator_s_mesh(tmp_path):
    expected = arrays(add("cube_sphere", resolution=5, radius=0.1, seam="CUT", map_center=-10.3).data)
    line = "Cube-Sphere --resolution 5 --radius .1 --seam Cut --map_center -1.03e1 --rotation 0 0 90"
    assert spheres(line, tmp_path / "ball.BLEND") == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "ball.BLEND"))
    written = arrays(bpy.data.objects["ball"].data)
    assert (written.positions == expected.positions).all()
    assert (written.uvs == expected.uvs).all()
    assert np.isclose(bpy.data.objects["ball"].rotation_euler.z, np.pi / 2)


def test_gltf_carries_tangents_and_stl_warns_of_them(tmp_path, capsys):
    assert spheres("icosphere --tangents", tmp_path / "a.glb") == 0
    assert "TANGENT" in glb_json(tmp_path / "a.glb")["meshes"][0]["primitives"][0]["attributes"]
    assert "warning" not in capsys.readouterr().err
    assert spheres("icosphere --tangents", tmp_path / "a.stl") == 0
    assert "STL cannot hold tangents" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "output", "named"),
    [
        ("icosfere", "old.glb", "did you mean icosphere"),
        ("--radius 2", "old.glb", "name a type"),
        ("icosphere --resolutoin 3", "old.glb", "did you mean --resolution"),
        ("icosphere --segments 3", "old.glb", "no setting segments: its shape has resolution"),
        ("--jobs a.toml --radius 2", "old.glb", "goes in the job file"),
        ("icosphere --resolution 0", "old.glb", "at least 1"),
        ("icosphere --resolution many", "old.glb", "--resolution"),
        ("icosphere --resolution 99999", "old.glb", "32,000,000"),
        ("icosphere --radius -1", "old.glb", "radius"),
        ("icosphere --radius nan", "old.glb", "radius"),
        ("icosphere --radius 1,5", "old.glb", "--radius"),
        ("icosphere --seam glue", "old.glb", "WRAP, CUT"),
        ("icosphere", "new/ball.xyz", ".glb"),
        ("icosphere", "old.glb/ball.glb", "cannot write"),
        ("icosphere", "x" * 300 + ".glb", "cannot write"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(line, output, named, tmp_path, capsys):
    (old := tmp_path / "old.glb").write_text("old")
    add("icosphere")
    before = census()
    assert spheres(line, tmp_path / output) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert named in message
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "old"
    assert census() == before


def test_a_failed_export_keeps_the_old_file(tmp_path, monkeypatch):
    def fail(model, path):
        path.write_text("half")
        raise RuntimeError("disk full")

    monkeypatch.setattr("spheres_addon.writers.stl.write", fail)
    (old := tmp_path / "old.stl").write_text("old")
    assert spheres("icosphere", old) == 1
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "old"


def test_help_lists_the_types_and_their_settings(capsys):
    assert main(["--help"]) == 0
    assert "polar_solid" in capsys.readouterr().out
    assert main(["polar_solid", "--help"]) == 0
    assert "--sides N" in capsys.readouterr().out


def test_the_script_gives_true_exit_statuses(tmp_path):
    script = ROOT / "scripts" / "generate.py"
    assert run_script(script, "icosphere", "--output", "a.glb", cwd=tmp_path).returncode == 0
    assert welded(tmp_path / "a.glb").is_watertight
    assert run_script(script, "icosphere", "--radius", "0", "--output", "b.glb", cwd=tmp_path).returncode == 2
