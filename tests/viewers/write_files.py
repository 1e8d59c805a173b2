"""Write what `view.mjs` and the slicer open into the working folder. It runs without Blender."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np

from spheres_addon.cli.main import main
from spheres_addon.files import image_files
from spheres_addon.settings.presets import BALLS, PRESETS

ROOT = Path(__file__).resolve().parents[2]


def commands_of(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8").replace("\\\n", "")
    return re.findall(r"(?m)^spheres (.*)", text)


# Blender's World has the longitudes of a lat/lon picture the other way round from a globe.
north, east = np.meshgrid(
    (np.arange(128) - 63.5) * np.pi / 128, (127.5 - np.arange(256)) * np.pi / 128, indexing="ij"
)
directions = np.dstack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
image_files.write(Path("sky.jpg"), np.uint8(127.5 * (directions + 1)))
shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("out"))
jobs = (f'[[sphere]]\npreset = "{name}"\noutput = "presets/{name}.glb"\n' for name in PRESETS | BALLS)
Path("presets.toml").write_text("".join(jobs))

commands = [each for each in commands_of("games.md") if "planet.glb" in each or "sky.jpg" in each]
commands += [each.replace(".stl", ".3mf") for each in commands_of("printing.md") if "dome" not in each]
for command in *commands, "--jobs presets.toml --processes 0":
    assert main(shlex.split(command)) == 0, command
assert "bpy" not in sys.modules
