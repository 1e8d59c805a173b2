"""Each exporter writes a collection, or else the scene, with its format's up axis and unscaled units."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import addon_utils
import bpy

from ...outputs import formats
from ...settings.sphere import Sphere
from . import file_fixups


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


@_enabled("io_scene_gltf2")
def _gltf(path: Path, sphere: Sphere, collection: str) -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        collection=collection,
        export_format="GLB" if path.suffix == ".glb" else "GLTF_SEPARATE",
        export_all_vertex_colors=False,
        use_active_scene=True,
        export_attributes=True,
        export_animations=False,
        export_cameras=True,
    )
    file_fixups.name_gltf_tangents(path)


def _obj(path: Path, sphere: Sphere, collection: str) -> None:
    has_materials = any(material.users for material in bpy.data.materials)
    bpy.ops.wm.obj_export(
        filepath=str(path),
        collection=collection,
        export_materials=has_materials,
        path_mode="COPY",
        export_pbr_extensions=True,
    )
    file_fixups.name_normal_maps(path.with_suffix(".mtl"))


def _ply(path: Path, sphere: Sphere, collection: str) -> None:
    bpy.ops.wm.ply_export(
        filepath=str(path),
        collection=collection,
        # PLY keeps normals on vertices, so flat ones would part every face.
        export_normals=sphere.normals != "FLAT",
        export_attributes=False,
        export_triangulated_mesh=True,  # many readers take a binary PLY's faces to be all of one size
    )


def _stl(path: Path, sphere: Sphere, collection: str) -> None:
    bpy.ops.wm.stl_export(filepath=str(path), collection=collection)


@_enabled("io_scene_fbx")
def _fbx(path: Path, sphere: Sphere, collection: str) -> None:
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        collection=collection,
        # Without these two, a Y-up engine shows the object turned by 90° and scaled by 100.
        apply_scale_options="FBX_SCALE_ALL",
        bake_space_transform=True,
        use_tspace=formats.needs_tangents(sphere),
        mesh_smooth_type="FACE",
        path_mode="COPY",
        embed_textures=True,
        bake_anim=False,
    )
    if formats.needs_tangents(sphere):
        file_fixups.replace_fbx_tangents(path)


def _usd(path: Path, sphere: Sphere, collection: str) -> None:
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


def _blend(path: Path, sphere: Sphere, collection: str) -> None:
    if not collection:
        for image in bpy.data.images:
            if image.source in ("FILE", "TILED") and not image.packed_file:
                image.pack()
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, relative_remap=False)
        return
    scene = bpy.data.scenes.new(path.stem)
    scene.collection.children.link(bpy.data.collections[collection])
    bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE")


EXPORTERS: dict[formats.Format, Callable[[Path, Sphere, str], None]] = {
    formats.GLTF: _gltf,
    formats.OBJ: _obj,
    formats.PLY: _ply,
    formats.STL: _stl,
    formats.FBX: _fbx,
    formats.USD: _usd,
    formats.BLEND: _blend,
}
