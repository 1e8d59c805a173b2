"""The zip, built with Blender's own tool and installed in a clean configuration."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import bpy
import pytest
import trimesh
from in_blender import ROOT, run_script

from spheres_addon.settings.presets import PRESETS

INSTALL_AND_ADD = """
import bpy, os, sys
bpy.ops.extensions.package_install_files(filepath=sys.argv[-1], repo="user_default", enable_on_install=True)
bpy.ops.spheres.add_icosphere(resolution=3)
bpy.ops.wm.save_userpref()
print("faces", len(bpy.context.object.data.polygons), "spheres_addon" in sys.modules, flush=True)
os._exit(0)
"""


@pytest.mark.every_version
def test_the_zip_installs_and_adds_a_sphere(tmp_path):
    blender = bpy.app.binary_path
    build = [sys.executable, ROOT / "scripts" / "build_extension.py", "--output-dir", tmp_path]
    subprocess.run(
        build + (["--blender", blender, "--without-readers"] if blender else ["--platform", "linux-x64"]),
        check=True,
    )
    (archive,) = tmp_path.glob("*.zip")
    pictures = {Path(name).stem for name in ZipFile(archive).namelist() if name.endswith((".png", ".jpg"))}
    assert pictures == PRESETS.keys()  # Only these are CC0.
    # Debian's Blender has no pip.
    assert blender or any(name.startswith("wheels/openpyxl") for name in ZipFile(archive).namelist())
    (script := tmp_path / "install.py").write_text(INSTALL_AND_ADD)
    (tmp_path / "clean").mkdir()
    clean = {"cwd": tmp_path, "env": os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "clean")}}
    result = run_script(script, archive, **clean)
    assert "faces 180 False" in result.stdout, result.stdout + result.stderr

    if blender:
        command = [blender, "--command", "spheres", "icosphere", "--output", "ball.glb", "--resolution"]
        assert subprocess.run([*command, "0"], **clean).returncode == 2
        assert subprocess.run([*command, "2"], **clean).returncode == 0
        assert len(trimesh.load(tmp_path / "ball.glb", force="mesh").faces) == 80
