"""Runs inside Blender's window: it waits for commands in a folder, runs them, and writes back each result."""

import json
import sys
import traceback
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from spotted_sphere import Spotted

import spheres_addon
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

FOLDER = Path(sys.argv[-1])


def area(kind):
    return next(each for each in bpy.context.window_manager.windows[0].screen.areas if each.type == kind)


def answer():
    if (question := FOLDER / "question").exists():
        *statements, last = question.read_text().split("; ")
        question.unlink()
        try:
            exec("; ".join(statements), globals())
            result = eval(last)
        except Exception:
            result = traceback.format_exc()
        (FOLDER / "draft").write_text(json.dumps(result, default=list))
        (FOLDER / "draft").rename(FOLDER / "answer")
    return 0.05


SPHERE_TYPES["spotted"] = Spotted  # a plain type whose list of records is at the top of its panel
spheres_addon.register()
bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.smooth_view = 0
bpy.app.timers.register(answer, persistent=True)
