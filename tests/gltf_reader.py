"""A GLB file, read by the glTF specification alone."""

import io
import json
import struct
from pathlib import Path

import numpy as np
from checks import unit
from PIL import Image
from rendering import map_directions

_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}


class Glb:
    def __init__(self, path):
        data = Path(path).read_bytes()
        size = struct.unpack_from("<I", data, 12)[0]
        self.json, self._buffer = json.loads(data[20 : 20 + size]), data[28 + size :]
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def _view(self, index):
        view = self.json["bufferViews"][index]
        return self._buffer[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _array(self, index):
        accessor = self.json["accessors"][index]
        values = np.frombuffer(self._view(accessor["bufferView"]), _TYPES[accessor["componentType"]])
        if accessor.get("normalized"):
            values = values / np.iinfo(values.dtype).max
        return values.reshape(accessor["count"], -1)

    def _primitive(self, name):
        return self.json["meshes"][self.nodes[name]["mesh"]]["primitives"][0]

    def corners(self, name):
        """Each attribute as (triangles, 3, n), with vectors in Blender's axes."""
        primitive = self._primitive(name)
        triangles, found = self._array(primitive["indices"]).reshape(-1, 3), {}
        for key, index in primitive["attributes"].items():
            found[key] = values = self._array(index).astype(float)[triangles]
            if key in ("POSITION", "NORMAL", "TANGENT"):
                values[..., 1:3] = values[..., [2, 1]] * (-1, 1)
        return found

    def material(self, name):
        return self.json["materials"][self._primitive(name)["material"]]

    def picture(self, name, slot):
        material = self.material(name)
        texture = self.json["textures"][(material | material["pbrMetallicRoughness"])[slot]["index"]]
        texture = texture.get("extensions", {}).get("EXT_texture_webp", texture)
        return (
            np.asarray(
                Image.open(io.BytesIO(self._view(self.json["images"][texture["source"]]["bufferView"])))
            )
            / 255
        )

    def samples(self, name, count=20_000):
        """The attributes at random points, spread by area."""
        corners, chance = self.corners(name), np.random.default_rng(1)
        a, b, c = corners["POSITION"].swapaxes(0, 1)
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
        chosen, weights = (
            chance.choice(len(areas), count, p=areas / areas.sum()),
            chance.dirichlet((1, 1, 1), count),
        )
        return {key: np.einsum("nc,nck->nk", weights, each[chosen]) for key, each in corners.items()}

    def shading(self, name):
        """Points, and the normals that a viewer shades them with."""
        at = self.samples(name)
        x, y, z = (bilinear(self.picture(name, "normalTexture"), at["TEXCOORD_0"])[:, :3] * 2 - 1).T[
            ..., None
        ]
        normal, tangent = unit(at["NORMAL"]), unit(at["TANGENT"][:, :3])
        return at["POSITION"], unit(
            x * tangent + y * np.cross(normal, tangent) * at["TANGENT"][:, 3:] + z * normal
        )


def bilinear(picture, uvs):
    """It repeats across, and stops at the top and the bottom."""
    height, width = picture.shape[:2]
    x, y = uvs[:, :1] * width - 0.5, np.clip(uvs[:, 1:] * height - 0.5, 0, height - 1.001)
    left, top = np.floor(x[:, 0]).astype(int), y[:, 0].astype(int)
    upper, lower = (
        picture[row, left % width] * (1 - x % 1) + picture[row, (left + 1) % width] * (x % 1)
        for row in (top, top + 1)
    )
    return upper * (1 - y % 1) + lower * (y % 1)


def waves(up):
    x, y, z = np.moveaxis(up, -1, 0)
    return 0.5 + 0.25 * np.sin(23 * x + 1) * np.sin(19 * y) + 0.2 * np.sin(29 * z + 11 * x)


def save_waves(path, rows=1024):
    Image.fromarray(waves(map_directions(rows)).astype(np.float32)).save(path)
    return str(path)


def wave_normals(up, relief=0.04):
    gradient = np.stack(
        [(waves(unit(up + step)) - waves(unit(up - step))) / 2e-5 for step in 1e-5 * np.eye(3)], axis=1
    )
    return unit(up * (1 + relief * waves(up))[:, None] - relief * gradient)


def degrees_between(one, other):
    return np.degrees(np.arccos(np.clip(np.sum(one * other, axis=-1), -1, 1)))
