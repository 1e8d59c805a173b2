"""Use a list of records in Blender, and print what the mesh is after each step.

The add-on makes its classes when it is imported, so a type can join it only in a process of its own.
"""

import json
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

import bpy  # noqa: E402
from spotted_sphere import Spotted  # noqa: E402

import spheres_addon  # noqa: E402
from spheres_addon.settings.types.catalogue import SPHERE_TYPES  # noqa: E402

SPHERE_TYPES["spotted"] = Spotted
spheres_addon.register()
steps, file = {}, sys.argv[-1]


def settings():
    return bpy.context.object.spheres.spotted


def note(step):
    obj = bpy.context.object
    radii = {str(each.index): round(each.co.length, 3) for each in obj.data.vertices}
    moved = {index: radius for index, radius in radii.items() if radius != 1}
    steps[step] = {"moved": moved, "items": len(settings().spots), "error": obj.spheres.error}


bpy.ops.spheres.add_spotted(spots=[{"name": "", "kind": "DENT", "vertex": 3, "height": 0.25}])
note("added")
settings().spots[0].height = 0.1
note("changed")
settings().spots_add = True
note("grown")
settings().spots[1].vertex = 99
note("refused")
bpy.ops.wm.save_as_mainfile(filepath=file)
bpy.ops.wm.open_mainfile(filepath=file)
settings().spots[1].vertex = 5
note("opened")
settings().spots_index = 0
settings().spots_remove = True
note("shrunk")
Path(file).with_suffix(".json").write_text(json.dumps(steps))
os._exit(0)  # some wheels crash in a normal exit
