"""Helpers for tests of the batch command."""

import json
import struct

import trimesh

from spheres_addon.cli.main import main


def spheres(line, output):
    return main([*line.split(), "--output", str(output)])


def welded(path):
    mesh = trimesh.load(path, force="mesh")
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    return mesh


def glb_json(path):
    data = path.read_bytes()
    if path.suffix == ".gltf":
        return json.loads(data)
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
