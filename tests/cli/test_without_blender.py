"""The command and `save` work where bpy is missing, and load it only when a job needs it."""

import os
import re
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import bpy
import pytest
from in_blender import ROOT, add, census

import spheres_addon as spheres
from spheres_addon import installed
from spheres_addon.cli.main import main

in_plain_python = pytest.mark.skipif(bool(bpy.app.binary_path), reason="it starts plain Python")
CRATERS = ROOT / "examples" / "craters.png"
# The wheel's own OpenImageIO stands in for the one that pip installs.
WITHOUT_BPY = """
import importlib.util, sys
sys.path[:0] = sys.argv[1:3]
find = importlib.util.find_spec
importlib.util.find_spec = lambda name: None if name == "bpy" else find(name)
from spheres_addon.cli.main import main
status = main(sys.argv[3:])
sys.exit(9 if "bpy" in sys.modules else status)
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def without_bpy(line):
    library = Path(installed.image_library().__file__).parents[1]
    command = [sys.executable, "-c", WITHOUT_BPY, ROOT, library, *line.split()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@in_plain_python
def test_a_job_without_blender_writes_the_same_files(true_air, full_simulation):
    line = (
        f"goldberg --resolution 3 --uv-layout equirect --height-map {CRATERS} --clouds 0.3 --bake 64 "
        "--collider --lods 2 --map-width 32 --maps OUT/{map}.png --tiles OUT/tiles.json --output OUT/a.glb"
    )
    result = without_bpy(line.replace("OUT", "plain"))
    assert result.returncode == 0, result.stderr
    assert main(line.replace("OUT", "here").split()) == 0
    assert contents("plain") == contents("here")
    assert without_bpy(f"convert {CRATERS} cross.jpg --to cube-cross --width 64").returncode == 0


@in_plain_python
@pytest.mark.parametrize(
    "flags", ["-o a.fbx", "-o a.glb --preview a.png", "-o a.glb --markers a.csv --label-field name"]
)
def test_what_needs_blender_says_so_in_one_line(flags):
    Path("a.csv").write_text("lat,lon,name\n1,2,Here\n")
    result = without_bpy(f"icosphere {flags}")
    assert result.returncode == 1
    assert re.fullmatch(r"spheres: error: .* needs Blender: run .*pip install .*bpy.*\n", result.stderr)
    assert list(contents(".")) == ["a.csv"]


@pytest.mark.every_version
def test_a_blender_without_the_image_library_makes_worlds_and_names_the_package(scene, monkeypatch):
    monkeypatch.setitem(sys.modules, "OpenImageIO", None)
    installed.image_library.cache_clear()
    add("world_star", resolution=2, bake=32)
    bpy.ops.spheres.export(filepath="a.glb")
    Path("new.png").write_bytes(CRATERS.read_bytes())
    before = census()
    with pytest.raises(RuntimeError, match=r"pip install .*OpenImageIO.*python3-openimageio"):
        add("icosphere", texture="new.png")
    assert census() == before


@pytest.mark.every_version
@pytest.mark.parametrize("ending", ["glb", "fbx", "blend"])
def test_save_leaves_the_open_file_as_it_was(ending, scene):
    add("icosphere").name = "ball"
    before = census()
    spheres.save(spheres.Octasphere(texture=CRATERS), f"ball.{ending}", sculpt_map="a.png", sculpt_size=4)
    assert census() == before
    assert contents(".").keys() == {f"ball.{ending}", "a.png"}
    with pytest.raises(spheres.SphereError, match="did you mean lods"):
        spheres.save(spheres.Octasphere(), "b.glb", lod=2)


def test_the_version_is_the_manifest_s(capsys):
    version = tomllib.loads((ROOT / "blender_manifest.toml").read_text())["version"]
    assert main(["--version"]) == 0
    assert (capsys.readouterr().out, spheres.__version__) == (f"spheres {version}\n", version)


@pytest.mark.every_version
def test_several_processes_write_what_one_does(capfd, monkeypatch):
    line = "icosphere --terrain rock --relief 0.3 --variants 8 --base 0.95 --bake 32"
    line += " --report all.json -o {seed}.glb"
    printed = []
    for count in "1", "3":
        Path(count).mkdir()
        monkeypatch.chdir(count)
        assert main([*line.split(), "--processes", count]) == 1  # Some of these seeds are refused.
        Path("all.json").write_text(Path("all.json").read_text().replace(str(Path.cwd()), ""))
        printed.append(capfd.readouterr().err.splitlines())
        monkeypatch.chdir("..")
    assert contents("1") == contents("3")
    assert len(contents("1")) > 2
    errors = [sorted(line for line in each if "error" in line) for each in printed]
    assert errors[0] == errors[1]
    assert [line for line in printed[1] if "done" in line] == [
        f"spheres: {each} of 8 done" for each in (2, 4, 6, 8)
    ]


def started(line):
    """Start the command, and return it with its workers once a file has been written."""
    command = subprocess.Popen(
        [sys.executable, ROOT / "scripts/generate.py", *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert command.stdout.readline().startswith("Wrote")
    children = Path(f"/proc/{command.pid}/task").glob("*/children")
    return command, [int(each) for file in children for each in file.read_text().split()]


@in_plain_python
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_signal_stops_the_workers_and_leaves_only_whole_files():
    command, workers = started(
        "icosphere --resolution 150 --terrain rock --variants 200 --processes 2 -o {seed}.stl"
    )
    command.terminate()
    assert command.communicate(timeout=60)[1].splitlines()[-1] == "spheres: error: interrupted"
    assert (command.returncode, len(workers)) == (1, 2)
    assert not any(Path(f"/proc/{each}").exists() for each in workers)
    assert {each.stat().st_size for each in Path().iterdir()} == {84 + 50 * 20 * 150**2}


@in_plain_python
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_worker_that_dies_costs_one_job():
    command, workers = started(
        "icosphere --resolution 60 --terrain rock --variants 30 --processes 2 -o {seed}.stl"
    )
    os.kill(workers[0], signal.SIGKILL)
    errors = command.communicate(timeout=60)[1]
    assert "its process ended" in errors
    assert "1 of 30 jobs failed" in errors
    assert len(list(Path().glob("*.stl"))) >= 29
