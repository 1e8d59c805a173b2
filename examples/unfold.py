"""Render a globe that unfolds into its map, and save the scene.

blender --background --python examples/unfold.py -- [FOLDER [FRAMES [WIDTH]]]
"""

import os
import sys
from math import radians
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # for a checkout, where Spheres is not installed

import spheres_addon

arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
folder, frames, width = [*arguments, *[Path(__file__).parent / "out", 48, 960][len(arguments) :]]

bpy.ops.wm.read_homefile(use_empty=True)
if not hasattr(bpy.types.Object, "spheres"):
    spheres_addon.register()
scene = bpy.context.scene
scene.frame_end = int(frames)

bpy.ops.spheres.add_world_earth_like(dials=True, graticule=30)
world = bpy.context.object
for frame, dials in (1, {"unfold": 0, "cloud_turn": 0}), (scene.frame_end, {"unfold": 1, "cloud_turn": 20}):
    for name, value in dials.items():
        world[name] = float(value)
        world.keyframe_insert(f'["{name}"]', frame=frame)

bpy.ops.object.light_add(type="SUN", rotation=(0, radians(68), radians(-30)))
bpy.context.object.data.energy = 3.5
bpy.ops.object.camera_add(location=(13, 0, 0), rotation=(radians(90), 0, radians(90)))
scene.camera = bpy.context.object
scene.camera.data.lens = 63

scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 24, False
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = int(width), int(width) * 9 // 16
Path(folder).mkdir(parents=True, exist_ok=True)
scene.render.filepath = str(Path(folder).resolve() / "unfold_")
bpy.ops.wm.save_as_mainfile(filepath=str(Path(folder).resolve() / "unfold.blend"))
bpy.ops.render.render(animation=True)
sys.stdout.flush()
os._exit(0)  # the 4.2 wheel of bpy would crash in a normal exit
