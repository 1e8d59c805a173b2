"""Renders whose every pixel looks along a known direction, and images whose colours are directions."""

from pathlib import Path

import bpy
import numpy as np
from checks import unit
from mathutils import Vector
from PIL import Image

SIZE = 48


def save(path, colors):
    """Rows from the top, as 8-bit values."""
    Image.fromarray(np.round(np.clip(colors, 0, 1) * 255).astype(np.uint8)).save(path)
    return str(path)


def centres(count):
    return (np.arange(count) + 0.5) / count


def direction(latitude, longitude):
    north, east = np.broadcast_arrays(np.radians(latitude), np.radians(longitude))
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)


def map_directions(height=128, centre=0):
    return direction(90 - 180 * centres(height)[:, None], centre - 180 + 360 * centres(2 * height))


def cube_directions(size=64, cross=False):
    """By OpenGL's table."""
    s, t = np.meshgrid(2 * centres(size) - 1, 2 * centres(size) - 1)
    one = np.ones_like(s)
    faces = (one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)
    px, nx, py, ny, pz, nz = (unit(np.stack([x, -z, y], axis=-1)) for x, y, z in faces)
    if not cross:
        return np.hstack([px, nx, py, ny, pz, nz])
    gap = np.full_like(px, -1)
    return np.vstack([np.hstack(row) for row in ([gap, py, gap, gap], [nx, pz, px, nz], [gap, ny, gap, gap])])


def direction_image(path, directions):
    return save(path, directions / 2 + 0.5)


def show(material, socket):
    """Makes the surface glow with what one input of its shader gets."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    (shader,) = (node for node in nodes if node.type == "BSDF_PRINCIPLED")
    (output,) = (node for node in nodes if node.type == "OUTPUT_MATERIAL")
    source = shader.inputs[socket].links[0].from_socket
    if socket == "Normal":
        halved = nodes.new("ShaderNodeVectorMath")
        halved.operation = "MULTIPLY_ADD"
        halved.inputs[1].default_value = halved.inputs[2].default_value = 0.5, 0.5, 0.5
        links.new(source, halved.inputs[0])
        source = halved.outputs[0]
    links.new(source, output.inputs["Surface"])


def camera_towards(towards):
    scene = bpy.context.scene
    scene.collection.objects.link(camera := bpy.data.objects.new("Eye", bpy.data.cameras.new("Eye")))
    camera.rotation_euler = Vector(towards).to_track_quat("-Z", "Y").to_euler()
    scene.camera = camera
    return camera, np.array(camera.rotation_euler.to_matrix())


def render(folder, raw=False, samples=1, engine="CYCLES"):
    """RGBA from 0 to 1, with rows from the top."""
    scene = bpy.context.scene
    scene.render.engine, scene.render.dither_intensity = engine, 0
    scene.eevee.taa_render_samples = samples
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = samples, False, 0.01
    scene.render.resolution_x = scene.render.resolution_y = SIZE
    scene.view_settings.view_transform = "Raw" if raw else "Standard"
    scene.render.filepath = str(Path(folder, "render.png"))
    bpy.ops.render.render(write_still=True)
    return np.asarray(Image.open(scene.render.filepath).convert("RGBA")) / 255


def from_outside(folder, above, raw=False, engine="CYCLES"):
    """The middle of the unit sphere seen from a direction: the colours, and the point in each pixel."""
    camera, turn = camera_towards(-unit(np.array(above, float)))
    camera.location, camera.data.type, camera.data.ortho_scale = 5 * turn[:, 2], "ORTHO", 1.2
    x, y = np.meshgrid(1.2 * centres(SIZE) - 0.6, 0.6 - 1.2 * centres(SIZE))
    return render(folder, raw, engine=engine)[..., :3], np.stack(
        [x, y, np.sqrt(1 - x * x - y * y)], axis=-1
    ) @ turn.T


def from_centre(folder, towards):
    camera_towards(towards)[0].data.lens = 18
    return render(folder)
