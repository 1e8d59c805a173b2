"""Render a descent from orbit to the ground of an Earth-sized world, and save the scene.

blender --background --python examples/descent.py -- [FOLDER [FRAMES [WIDTH [EDGE_ANGLE]]]]
"""

import os
import sys
from math import radians
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # for a checkout, where Spheres is not installed

import spheres_addon

RADIUS, LANDING, HEADING = 6_371_000, (-20.87, -70.9), 270

arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
folder, frames, width, edge_angle = [
    *arguments,
    *[Path(__file__).parent / "out", 48, 960, 0.7][len(arguments) :],
]

bpy.ops.wm.read_homefile(use_empty=True)
if not hasattr(bpy.types.Object, "spheres"):
    spheres_addon.register()
scene = bpy.context.scene
scene.frame_end = int(frames)
scene.render.resolution_x, scene.render.resolution_y = int(width), int(width) * 9 // 16

bpy.ops.spheres.add_world_terra(
    resolution=8, radius=RADIUS, relief=0.003, fine_relief=3.5, cloud_height=0.002, atmosphere=0.0127
)
bpy.ops.spheres.make_adaptive()
planet = bpy.context.object

# One high viewpoint is enough to put the landing site at the origin, with +Z up and +Y north.
planet.spheres.live = False
settings = planet.spheres.adaptive
site = settings.viewpoints.add()
site.latitude, site.longitude, site.altitude = *LANDING, RADIUS
settings.origin, settings.edge_angle = "FOCUS", float(edge_angle)
planet.spheres.live = True

bpy.ops.object.light_add(type="SUN", rotation=(radians(48), 0, radians(170)))
bpy.context.object.data.energy = 5.5
bpy.ops.object.camera_add()
scene.camera = camera = bpy.context.object
camera.data.angle = radians(60)
for frame, altitude in enumerate(np.geomspace(2.6 * RADIUS, 2, scene.frame_end), 1):
    horizon = np.degrees(np.arcsin(RADIUS / (RADIUS + altitude)))  # from straight down
    tilt = np.interp(horizon, (17, 40, 86, 90), (0, 28, 77, 89))
    camera.location.z, camera.rotation_euler = altitude, (radians(tilt), 0, radians(-HEADING))
    for path in "location", "rotation_euler":
        camera.keyframe_insert(path, frame=frame)

bpy.context.view_layer.objects.active = planet
bpy.ops.spheres.fit_to_camera()

scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
scene.cycles.max_bounces, scene.render.use_persistent_data = 0, True
scene.cycles.min_transparent_bounces = scene.cycles.transparent_max_bounces
scene.view_settings.view_transform = "Standard"
Path(folder).mkdir(parents=True, exist_ok=True)
scene.render.filepath = str(Path(folder).resolve() / "descent_")
bpy.ops.wm.save_as_mainfile(filepath=str(Path(folder).resolve() / "descent.blend"))
bpy.ops.render.render(animation=True)
sys.stdout.flush()
os._exit(0)  # some wheels of bpy crash or hang in a normal exit
