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


def read_3mf(path):
    """Return each object's mesh by its name, as trimesh reads it."""
    scene = trimesh.load(path, force="scene", process=False)
    return {name: scene.geometry[scene.graph[name][1]] for name in scene.graph.nodes_geometry}
