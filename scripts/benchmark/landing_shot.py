"""This script makes one landing on Terra in a process of its own, and prints its figures as JSON.

With Land Here, it saves the camera's path. An earlier release fits its own ground to that path.
"""

import json
import os
import resource
import sys
import time
from math import radians
from pathlib import Path
from typing import Any

import bpy

import spheres_addon

SITE = -47, 167
path_file, scene = Path(sys.argv[1]), bpy.context.scene


def timed(operator: Any, **values: Any) -> float:
    start = time.perf_counter()
    operator(**values)
    return time.perf_counter() - start


def land() -> dict[str, float]:
    from spheres_addon.fields.ground.landforms.networks import Network

    bpy.ops.spheres.add_world_terra()
    seconds = timed(bpy.ops.spheres.land_here, latitude=SITE[0], longitude=SITE[1])
    peak, path = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024, []
    for frame in range(1, 251):
        scene.frame_set(frame)
        path.append([scene.camera.location[:], scene.camera.rotation_euler[:]])
    path_file.write_text(json.dumps(path))
    made = Network.tiles_made
    bpy.ops.spheres.rebuild()
    return {"seconds": seconds, "peak": peak, "tiles again": Network.tiles_made - made}


def fit() -> dict[str, float]:
    earth = {
        "radius": 6_371_000,
        "relief": 0.0014,
        "fine_relief": 3,
        "cloud_height": 0.002,
        "atmosphere": 0.0127,
    }
    bpy.ops.spheres.add_world_terra(resolution=8, **earth)
    bpy.ops.spheres.make_adaptive()
    planet = bpy.context.object
    planet.spheres.live, site = False, planet.spheres.adaptive.viewpoints.add()
    site.latitude, site.longitude, site.altitude = *SITE, 6e6
    planet.spheres.adaptive.origin, planet.spheres.live = "FOCUS", True
    bpy.ops.object.light_add(type="SUN", rotation=(radians(60), 0, 0))
    bpy.ops.object.camera_add()
    scene.camera = camera = bpy.context.object
    camera.data.angle = radians(60)
    for frame, (place, camera.rotation_euler) in enumerate(json.loads(path_file.read_text()), 1):
        camera.location = place[0], place[1], place[2] + 1.5  # Its ground is another.
        for name in "location", "rotation_euler":
            camera.keyframe_insert(name, frame=frame)
    bpy.context.view_layer.objects.active = planet
    return {"seconds": timed(bpy.ops.spheres.fit_to_camera)}


spheres_addon.register()
bpy.data.batch_remove(bpy.data.objects)
figures = land() if sys.argv[2] == "land" else fit()
scene.frame_set(250)
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
scene.render.resolution_x, scene.render.resolution_y = 640, 360
figures["frame"] = timed(bpy.ops.render.render)
print("\n" + json.dumps(figures), flush=True)
os._exit(0)
