"""A world is built, saved and exported on Windows, in a folder whose name is not ASCII."""

import os
import sys
import tempfile
import traceback
from pathlib import Path

import bpy

import spheres_addon

CRATERS = Path(__file__).resolve().parents[1] / "examples" / "craters.png"


def check(folder):
    (picture := folder / "Höhe.png").write_bytes(CRATERS.read_bytes())
    spheres_addon.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.spheres.add_icosphere(
        texture=str(picture), height_map=str(picture), atmosphere=0.03, graticule=60
    )
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "a.blend"))
    bpy.ops.file.make_paths_relative()
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    record = bpy.context.object.spheres
    record.icosphere.resolution = 5
    assert (record.error, len(bpy.context.object.data.polygons)) == ("", 500)

    for ending in "glb", "gltf", "fbx", "obj", "ply", "usdc", "usda", "stl", "3mf":
        bpy.ops.spheres.export(filepath=str(folder / f"a.{ending}"))
        assert (folder / f"a.{ending}").stat().st_size > 1000
    assert 'wrapT = "clamp"' in (folder / "a.usda").read_text(encoding="utf-8")

    record.icosphere.resolution, before = 6, (folder / "a.bin").read_bytes()
    with (folder / "a.gltf").open("rb"):  # Windows replaces no file that is open.
        try:
            bpy.ops.spheres.export(filepath=str(folder / "a.gltf"))
        except RuntimeError as error:
            message = str(error)
        else:
            message = ""
    assert "cannot write" in message
    assert (folder / "a.bin").read_bytes() == before


if __name__ == "__main__":
    try:
        assert os.name == "nt"
        (home := Path(tempfile.mkdtemp(), "Jürgen 地球")).mkdir()
        check(home)
        print("Windows: passed", flush=True)
    except Exception:
        traceback.print_exc()
        sys.stderr.flush()
    os._exit(0)  # The wheel hangs or crashes at any exit under Wine, so the line above is the verdict.
