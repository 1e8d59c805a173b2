"""Blender's exporters write FBX and USD, and translate the user's own materials for our writers."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import addon_utils
import bpy
import numpy as np

from ...export.exporting import write_directly
from ...mesh.surface import Surface
from ...mesh.topology import only_faces
from ...outputs import formats
from ...quiet import silenced
from ...writers import gltf, obj
from ...writers.model import MATERIAL_INDEX, Material, Model, Node
from . import file_fixups
from .objects import as_objects
from .scratch import scratch_collection


@contextmanager
def _enabled(module: str) -> Iterator[None]:
    """Enable an exporter's add-on, and then leave the user's preferences as they were."""
    utilities: Any = addon_utils
    is_preferred, is_loaded = utilities.check(module)
    if is_loaded:
        yield
        return
    if not utilities.enable(module, default_set=True):
        raise RuntimeError(f"this Blender lacks the exporter {module}")
    try:
        yield
    finally:
        utilities.disable(module, default_set=not is_preferred)


def write_model(model: Model, path: Path) -> None:
    """Write a model in any format but .blend."""
    file_format = formats.format_of(path)
    if not file_format.writer:
        with as_objects(model) as (collection, objects), silenced():
            meshes = {each.data.name: node.surface for node, each in objects.items() if node.surface}
            EXPORTERS[file_format](path, collection.name, meshes)
    elif any(each.own for each in model.materials()):
        (_gltf_with_own_materials if file_format is formats.GLTF else _obj_with_own_materials)(model, path)
    else:
        write_directly(model, path)


@contextmanager
def _samples(model: Model) -> Iterator[tuple[str, dict[str, Material]]]:
    """Yield a collection with one face for each of the user's materials, and the material on each object."""
    nodes: dict[Material, Node] = {}
    for node, surface, _ in model.meshes():
        for material in (each for each in node.materials if each and each.own and each not in nodes):
            face = only_faces(surface, np.arange(surface.face_count) == 0)
            face.extras = {each: values for each, values in face.extras.items() if each != MATERIAL_INDEX}
            nodes[material] = Node(f"~sample {len(nodes)}", surface=face, materials=(material,))
    with as_objects(Model([list(nodes.values())])) as (collection, objects), silenced():
        for material, node in nodes.items():
            material.name = objects[node].active_material.name  # A baked copy has another name.
        yield collection.name, {objects[node].name: material for material, node in nodes.items()}


@_enabled("io_scene_gltf2")
def _gltf_with_own_materials(model: Model, path: Path) -> None:
    with TemporaryDirectory() as folder, _samples(model) as (collection, materials):
        samples = Path(folder, "samples.gltf")
        bpy.ops.export_scene.gltf(
            filepath=str(samples),
            collection=collection,
            export_format="GLTF_SEPARATE",
            export_all_vertex_colors=False,
            use_active_scene=True,
            export_animations=False,
        )
        for mesh in json.loads(samples.read_bytes())["meshes"]:
            materials[mesh["name"]].takes_mesh_colors = "COLOR_0" in mesh["primitives"][0]["attributes"]
        gltf.write(model, path, samples)


def _obj_with_own_materials(model: Model, path: Path) -> None:
    with scratch_collection():
        for material in (
            each for each in model.materials() if each.own and each.name != obj.plain_name(each.name)
        ):
            material.own = material.own.copy()  # Blender and our writer must name it alike.
            material.own.name = obj.plain_name(material.name)
        _export_material_library(model, path)
    obj.write(model, path, path.with_suffix(".mtl").read_bytes())


def _export_material_library(model: Model, path: Path) -> None:
    with _samples(model) as (collection, _):
        bpy.ops.wm.obj_export(
            filepath=str(path), collection=collection, path_mode="COPY", export_pbr_extensions=True
        )


@_enabled("io_scene_fbx")
def _fbx(path: Path, collection: str, meshes: Mapping[str, Surface]) -> None:
    with_tangents = {name: each for name, each in meshes.items() if each.tangents is not None}
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        collection=collection,
        # Without these two, a Y-up engine shows the object turned by 90° and scaled by 100.
        apply_scale_options="FBX_SCALE_ALL",
        bake_space_transform=True,
        use_tspace=bool(with_tangents),
        mesh_smooth_type="FACE",
        path_mode="COPY",
        embed_textures=True,
        bake_anim=False,
    )
    if with_tangents:
        file_fixups.replace_fbx_tangents(path, with_tangents)


def _usd(path: Path, collection: str, meshes: Mapping[str, Surface]) -> None:
    if not bpy.app.build_options.usd:
        raise RuntimeError("this Blender was built without the USD exporter")
    bpy.ops.wm.usd_export(
        filepath=str(path),
        collection=collection,
        convert_orientation=True,
        export_global_forward_selection="NEGATIVE_Z",
        export_global_up_selection="Y",
        convert_world_material=False,
        export_custom_properties=False,
    )
    file_fixups.stop_usd_at_poles(path)


# Each takes a path, a collection's name, and the surface of each mesh by that mesh's name.
EXPORTERS: dict[formats.Format, Callable[[Path, str, Mapping[str, Surface]], None]] = {
    formats.FBX: _fbx,
    formats.USD: _usd,
}
