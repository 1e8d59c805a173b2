"""A smooth Earth with its air, and the radiance that a camera sees there."""

import bpy
import numpy as np
from checks import unit
from in_blender import add
from mathutils import Vector
from rendering import SIZE, centres
from sky_reference import TOP

EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
AIR = {"atmosphere": TOP - 1, "air_model": "SCATTER"}


def earth(**settings):
    return add(
        "uv_sphere",
        **{"segments": 256, "rings": 128, "material": "FLAT", "color": (0, 0, 0)} | AIR | settings,
    )


def add_sun(towards, strength=1.0):
    bpy.ops.object.light_add(type="SUN", rotation=Vector(towards).to_track_quat("Z", "Y").to_euler())
    bpy.context.object.data.energy = strength
    return bpy.context.object


def look(root, size=SIZE, field=60, **view):
    """Aim the camera, and return its place and the direction of each pixel, in rows from the top."""
    scene = bpy.context.scene
    scene.render.resolution_x = scene.render.resolution_y = size
    bpy.context.view_layer.objects.active = root
    bpy.ops.spheres.frame_view(**view)
    scene.camera.data.angle, matrix = np.radians(field), np.array(scene.camera.matrix_world)
    x, y = np.meshgrid(*[(2 * centres(size) - 1) * np.tan(np.radians(field / 2))] * 2)
    return matrix[:3, 3], unit(np.stack([x, -y, -np.ones_like(x)], axis=-1) @ matrix[:3, :3].T)


def radiance(folder, engine="CYCLES", samples=1):
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = engine, samples, False
    scene.cycles.filter_width, scene.render.filter_size, scene.eevee.taa_render_samples = 0.01, 0.01, samples
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", str(folder / "a.exr")
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(scene.render.filepath)
    pixels = np.reshape(image.pixels[:], (*image.size, 4))[::-1, :, :3]
    bpy.data.images.remove(image)
    return pixels
