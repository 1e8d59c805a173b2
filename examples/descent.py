"""Render a descent from orbit to the ground of a world, with a lander at the site, and save the scene.

blender --background --python examples/descent.py -- [FOLDER [FRAMES [WIDTH [EDGE_ANGLE [WORLD]]]]]
"""

import os
import sys
from math import cos, radians, sin
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # for a checkout, where Spheres is not installed

import spheres_addon

SITES = {"terra": (-0.9809, 96.9663), "moon": (10, 20), "desert": (25.0525, -125.9163)}

arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
folder, frames, width, edge_angle, world = [
    *arguments,
    *[Path(__file__).parent / "out", 48, 960, 1, "terra"][len(arguments) :],
]

bpy.ops.wm.read_homefile(use_empty=True)
if not hasattr(bpy.types.Object, "spheres"):
    spheres_addon.register()
scene = bpy.context.scene
scene.frame_end = int(frames)
scene.render.resolution_x, scene.render.resolution_y = int(width), int(width) * 9 // 16

getattr(bpy.ops.spheres, f"add_world_{world}")(resolution=8)
bpy.ops.spheres.make_adaptive()  # This is needed only to choose an edge angle first.
bpy.context.object.spheres.adaptive.edge_angle = float(edge_angle)
bpy.ops.spheres.land_here(latitude=SITES[world][0], longitude=SITES[world][1])

# The site is now at the origin, in metres, with +Z up and +Y north.
bpy.ops.spheres.add_cube_sphere(location=(0, 0, 1.7), radius=0.85, material="FLAT", color=(0.7, 0.7, 0.72))
for turn in map(radians, (20, 140, 260)):
    place, tilt = (0.85 * cos(turn), 0.85 * sin(turn), 0.5), (0, radians(-27), turn)
    bpy.ops.mesh.primitive_cylinder_add(radius=0.05, depth=2, location=place, rotation=tilt)

scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 12, False
scene.cycles.max_bounces, scene.render.use_persistent_data = 1, True
scene.cycles.min_transparent_bounces = scene.cycles.transparent_max_bounces
scene.view_settings.view_transform = "Standard"
Path(folder).mkdir(parents=True, exist_ok=True)
scene.render.filepath = str(Path(folder).resolve() / "descent_")
bpy.ops.wm.save_as_mainfile(filepath=str(Path(folder).resolve() / "descent.blend"))
bpy.ops.render.render(animation=True)
sys.stdout.flush()
os._exit(0)  # some wheels of bpy crash or hang in a normal exit
