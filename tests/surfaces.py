"""What a surface looks like along the same rays: in a Cycles render of its nodes, and in a GLB file.

Each channel is an array with a row for each ray. Colour and emission are sRGB, and normals are unit vectors.
"""

from pathlib import Path

import bpy
import numpy as np
from checks import unit
from gltf_reader import Glb, bilinear
from mathutils.bvhtree import BVHTree
from rendering import from_outside, render, show

_SOCKETS = {"color": "Base Color", "roughness": "Roughness", "normal": "Normal"}
_ALPHA_SAMPLES = 64  # Cycles passes through a surface by chance.


def to_srgb(linear):
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def to_linear(srgb):
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def rendered(obj, channel, folder, above):
    """Return one channel of the object's material, and the point of the unit sphere in each pixel.

    The scene must have no light. The object is rendered alone, and its material is left as it was.
    """
    for each in bpy.data.objects:
        each.hide_render = each.type == "MESH" and each != obj
    material = obj.active_material
    obj.active_material = copy = material.copy()
    if channel in _SOCKETS:
        _link_default(copy, _SOCKETS[channel])
        show(copy, _SOCKETS[channel])
    values, points = from_outside(folder, above, raw=channel in ("roughness", "normal"))
    if channel == "alpha":
        values = _opacity(folder)
    obj.active_material = material
    bpy.data.materials.remove(copy)

    values, points = values.reshape(-1, values.shape[-1]), points.reshape(-1, 3)
    if channel == "normal":
        return unit(values * 2 - 1), points
    if channel == "roughness":  # A shader reads a colour as its luminance.
        return values @ [[0.2126], [0.7152], [0.0722]], points
    return values, points


def _link_default(material, name):
    """Give an unlinked input of the shader a node that holds its value."""
    nodes = material.node_tree.nodes
    (shader,) = (node for node in nodes if node.type == "BSDF_PRINCIPLED")
    if (socket := shader.inputs[name]).is_linked:
        return
    if name == "Normal":
        source = nodes.new("ShaderNodeNewGeometry").outputs["Normal"]
    else:
        source = nodes.new("ShaderNodeRGB" if socket.type == "RGBA" else "ShaderNodeValue").outputs[0]
        source.default_value = socket.default_value
    material.node_tree.links.new(source, socket)


def _opacity(folder):
    """Render the near side again, without the far side that would show through it."""
    scene = bpy.context.scene
    scene.render.film_transparent, scene.camera.data.clip_end = True, scene.camera.location.length
    pixels = render(folder, samples=_ALPHA_SAMPLES)
    scene.render.film_transparent = False
    return pixels[..., 3:]


def exported(obj, folder, points, above, **options):
    """Export the active sphere, and return what the file shows of one of its objects."""
    path = Path(folder, "exported.glb")
    bpy.ops.spheres.export(filepath=str(path), **options)
    return Exported(Glb(path), obj.name, points, above)


class Exported:
    """One node of a GLB file where rays first meet it, shaded by the glTF specification."""

    def __init__(self, glb, name, points, above):
        """Each ray runs through one of the points, from the direction `above`."""
        self._glb, self._name = glb, name
        material = glb.material(name)
        self._material = material | material.get("pbrMetallicRoughness", {})
        corners, above = glb.corners(name), unit(np.array(above, float))
        places = corners["POSITION"]
        tree = BVHTree.FromPolygons(
            places.reshape(-1, 3).tolist(), np.arange(3 * len(places)).reshape(-1, 3).tolist()
        )
        found = [tree.ray_cast(point + 5 * above, -above) for point in points]
        hits, triangles = np.array([each[0] for each in found]), [each[2] for each in found]
        spokes = places[triangles] - hits[:, None]
        areas = np.linalg.norm(np.cross(np.roll(spokes, -1, axis=1), np.roll(spokes, -2, axis=1)), axis=2)
        weights = areas / areas.sum(axis=1, keepdims=True)
        self._at = {key: np.einsum("nc,nck->nk", weights, each[triangles]) for key, each in corners.items()}

    def _texels(self, slot):
        """Return RGBA. A missing texture or alpha is 1."""
        texels = np.ones((len(self._at["POSITION"]), 4))
        if slot in self._material:
            values = bilinear(self._glb.picture(self._name, slot), self._at["TEXCOORD_0"])
            texels[:, : values.shape[1]] = values
        return texels

    @property
    def color(self):
        factor = self._material.get("baseColorFactor", [1, 1, 1])[:3]
        on_corners = self._at.get("COLOR_0", np.ones((1, 3)))[:, :3]
        return to_srgb(to_linear(self._texels("baseColorTexture")[:, :3]) * factor * on_corners)

    @property
    def alpha(self):
        alpha = self._texels("baseColorTexture")[:, 3:] * self._material.get("baseColorFactor", [1])[-1]
        return alpha if self._material.get("alphaMode") == "BLEND" else np.ones_like(alpha)

    @property
    def roughness(self):
        return self._texels("metallicRoughnessTexture")[:, 1:2] * self._material.get("roughnessFactor", 1)

    @property
    def emission(self):
        extensions = self._material.get("extensions", {})
        if "KHR_materials_unlit" in extensions:
            return self.color
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        factor = np.multiply(self._material.get("emissiveFactor", [0, 0, 0]), strength)
        return to_srgb(to_linear(self._texels("emissiveTexture")[:, :3]) * factor)

    @property
    def normal(self):
        normal = unit(self._at["NORMAL"])
        if "normalTexture" not in self._material:
            return normal
        x, y, z = (self._texels("normalTexture")[:, :3] * 2 - 1).T[..., None]
        tangent, sign = unit(self._at["TANGENT"][:, :3]), self._at["TANGENT"][:, 3:]
        return unit(x * tangent + y * np.cross(normal, tangent) * sign + z * normal)
