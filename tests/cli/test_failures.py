"""Whatever goes wrong, there is one line that says what, a true status, and the old file."""

import os
import re
import signal
from contextlib import contextmanager
from pathlib import Path

import bpy
import numpy as np
import pytest
from commands import glb_json, spheres, welded
from in_blender import ROOT, run_script
from PIL import Image
from rendering import save

from spheres_addon.blender.export import exporters, preview
from spheres_addon.cli.main import main
from spheres_addon.outputs import formats

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.usefixtures("scene")
OUTPUTS = [f"--output a{ending}" for ending in formats.FORMATS if ending != ".usd"]
OUTPUTS += [
    "--preview a.png",
    "--sculpt-size 128 --sculpt-map a.tga",
    "--sculpt-size 128 --sculpt-map a.png",
    "--tiles a.json",
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@contextmanager
def size_limit(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_write_that_hits_a_size_limit_fails_and_keeps_the_old_files(output, capsys):
    if "usd" in output and not bpy.app.build_options.usd:
        pytest.skip("this Blender has no USD")
    line = (
        f"goldberg --resolution 8 {output}"
        + " --material flat" * ("ply" not in output and "stl" not in output)
    ).split()
    assert main(line) == 0
    old = contents()
    for share in 0.3, 0.97:
        capsys.readouterr()
        with size_limit(int(share * max(map(len, old.values())))):
            status = main(line)
        (message,) = (each for each in capsys.readouterr().err.splitlines() if "warning" not in each)
        assert status == 1
        assert re.search("too large|room for it", message)
        assert contents() == old


@pytest.mark.every_version
@pytest.mark.parametrize("ending", [".fbx", ".usda", ".usdc"])
def test_a_file_that_an_exporter_silently_cuts_is_noticed(ending, monkeypatch, capsys):
    if "usd" in ending and not bpy.app.build_options.usd:
        pytest.skip("this Blender has no USD")
    export = exporters.EXPORTERS[formats.FORMATS[ending]]

    def cut(path, *rest):
        export(path, *rest)
        os.truncate(path, path.stat().st_size - 50)

    monkeypatch.setitem(exporters.EXPORTERS, formats.FORMATS[ending], cut)
    assert spheres("icosphere", f"a{ending}") == 1
    assert "cut short" in capsys.readouterr().err
    assert not contents()


@pytest.mark.every_version
def test_a_texture_that_does_not_fit_fails_the_export(tmp_path, capsys):
    noise = save(tmp_path / "noise.png", np.random.default_rng(1).random((128, 256, 3)))
    with size_limit(60_000):
        status = spheres(f"icosphere --resolution 1 --roughness-map {noise} --bump-map {noise}", "a.obj")
    assert status == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert not contents()


@pytest.mark.every_version
def test_a_hang_up_leaves_no_folder(monkeypatch):
    monkeypatch.setattr("spheres_addon.writers.stl.write", lambda *_: signal.raise_signal(signal.SIGHUP))
    before = signal.signal(signal.SIGHUP, lambda *_: pytest.fail("not handled"))
    try:
        assert spheres("icosphere", "a.stl") == 1
        assert not contents()
    finally:
        signal.signal(signal.SIGHUP, before)


JOB = '[[sphere]]\ntype = "icosphere"\noutput = "a.stl"\n'


@pytest.mark.parametrize(
    ("text", "flags", "named"),
    [
        (JOB, "--report j.json", "both the job file and the report"),
        (JOB + 'report = "j.json"', "", "both the job file"),
        (JOB + "radius = " + "[" * 5000 + "]" * 5000, "", "nested too deeply"),
        (JOB + "resolution = " + "9" * 5000, "", "thousands of digits"),
        (JOB + "resolution = 0x" + "9" * 5000, "", "thousands of digits"),
        (JOB + 'name = "a\\u0000"', "", "name must be"),
        (JOB + 'texture = "a\\u0000"', "", "control character"),
        (JOB, "--report a\0.json", "NUL"),
        (JOB, "--preview a\0.png", "NUL"),
        (JOB, "--lods " + "9" * 5000, "--lods"),
    ],
    ids=lambda value: value[-24:].replace("\0", ""),
)
def test_bad_input_gets_one_short_line(text, flags, named, capsys):
    Path("j.json").write_text(text)
    assert main(["--jobs", "j.json", *flags.split()]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert named in message
    assert len(message) < 300
    assert contents() == {Path("j.json"): text.encode()}


@pytest.mark.every_version
@pytest.mark.parametrize("ending", [".gltf", ".obj", ".blend", ".stl"])
@pytest.mark.parametrize("stem", [os.fsdecode(b"B\xe4ll"), "x" * 249], ids=["Latin-1", "longest"])
def test_any_file_name_works(stem, ending, tmp_path, capfdbinary):
    texture = save(tmp_path / "t.png", np.ones((2, 4)))
    assert spheres(f"icosphere --texture {texture}", stem + ending) == 0
    plain = Path(stem + ending).rename(f"plain{ending}")
    assert ending == ".blend" or len(welded(plain).faces) == 320


def test_an_ascii_locale_works_or_is_named():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    Path("j.toml").write_text(JOB.replace("a.stl", "ä.stl"), encoding="utf-8")
    for arguments in ["icosphere", "--output", "ö.stl"], ["--jobs", "j.toml"]:
        result = run_script(ROOT / "scripts/generate.py", *arguments, env=ascii_only, errors="replace")
        assert result.returncode == 0 or (result.returncode == 2 and "UTF-8 locale" in result.stderr)
    assert Path("ö.stl").exists()


def test_a_name_stays_in_its_folder():
    assert spheres("icosphere --name ../../up", "{name}.stl") == 0
    assert list(contents()) == [Path(".._.._up.stl")]


def test_levels_of_a_panorama_have_one_camera():
    assert spheres("panorama --camera --lods 3", "a.glb") == 0
    assert len(glb_json(Path("a.glb"))["cameras"]) == 1


@pytest.mark.every_version
@pytest.mark.skipif(bpy.app.ocio.version < (2, 2), reason="its OpenColorIO has no built-in configuration")
def test_a_preview_works_under_an_aces_configuration():
    line = "icosphere --material image --preview a.png".split()  # noqa: SIM905
    result = run_script(ROOT / "scripts/generate.py", *line, env=os.environ | {"OCIO": "ocio://default"})
    assert result.returncode == 0, result.stderr
    assert np.asarray(Image.open("a.png"))[256, 256, :3].max() > 50, result.stderr


@pytest.mark.every_version
def test_a_preview_does_not_depend_on_the_names_of_new_nodes(monkeypatch):
    """Blender may translate them."""

    def renamed(owner, ensure=preview.ensure_node_tree):
        for node in (tree := ensure(owner)).nodes:
            node.name = "Hintergrund"
        return tree

    monkeypatch.setattr(preview, "ensure_node_tree", renamed)
    assert main(["icosphere", "--preview", "a.png"]) == 0
