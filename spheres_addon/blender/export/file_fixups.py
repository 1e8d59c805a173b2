"""What Blender's exporters have no option for is put right in the file that they have just written."""

import re
import struct
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Mesh

from ...errors import warn
from ...files.integrity import check_whole
from ..images.reading import has_openimageio
from ..mesh.attributes import has_tangents
from .map_files import map_prefix
from .mesh_fitting import corner_axes, y_up

# For each of FBX's type codes, this names the method that writes it.
_FBX_TYPES = dict(
    zip(
        b"BCZYILFDRSilfdbc",
        """bool char int8 int16 int32 int64 float32 float64 bytes string
        int32_array int64_array float32_array float64_array bool_array byte_array""".split(),  # noqa: SIM905
        strict=True,
    )
)


def name_gltf_tangents(path: Path) -> None:
    """Rename our tangents, which went as a custom attribute, to glTF's own. The file keeps its length."""
    with path.open("r+b") as file:
        size = 20 + struct.unpack("<12xI", file.read(16))[0] if path.suffix == ".glb" else -1
        file.seek(0)
        text = file.read(size)
        file.seek(0)
        file.write(re.sub(rb'"_TANGENT"(?=\s*:)', b' "TANGENT"', text))


def name_normal_maps(library: Path) -> None:
    """Name each normal map of an MTL file as `norm` too. Blender reads only `map_Bump`, and others `norm`."""
    if library.exists():
        library.write_bytes(
            re.sub(rb"(?m)^map_Bump(?: -bm \S+)?(.*)", rb"\g<0>\nnorm\1", library.read_bytes())
        )


def replace_fbx_tangents(path: Path) -> None:
    check_whole(path)
    parser, encoder = (import_module(f"io_scene_fbx.{name}") for name in ("parse_fbx", "encode_bin"))
    root, version = parser.parse(str(path))
    for geometry in (each for section in root.elems for each in section.elems if each.id == b"Geometry"):
        mesh: Mesh | None = bpy.data.meshes.get(geometry.props[1].split(b"\0")[0].decode())
        if mesh and has_tangents(mesh):
            tangents, bitangents, _ = corner_axes(mesh)
            wanted = {b"Tangents": tangents, b"Binormals": bitangents}
            firsts = (layer for layer in geometry.elems if layer.props == [0])
            for each in (each for layer in firsts for each in layer.elems if each.id in wanted):
                if len(each.props[0]) == tangents.size:
                    each.props[0] = y_up(wanted[each.id]).astype(float).ravel()

    def encoded(element: Any) -> Any:
        result = encoder.FBXElem(element.id)
        for code, value in zip(element.props_type, element.props, strict=True):
            getattr(result, f"add_{_FBX_TYPES[code]}")(value)
        result.elems.extend(map(encoded, element.elems))
        return result

    encoder.write(str(path), encoded(root), version)


def stop_usd_at_poles(path: Path) -> None:
    """Clamp our maps at the poles, since the exporter repeats an image both ways or neither.

    The images of the user's own materials may be tiled, and stay as they are.
    """
    check_whole(path)
    has_openimageio()  # which also finds the USD library
    prefix = map_prefix(path)
    try:
        layer = import_module("pxr.Sdf").Layer.OpenAsAnonymous(str(path))
    except ImportError:
        if path.suffix == ".usda":
            wrap = rb'(inputs:file = @[^@]*[/\\]%b[^@]*@[^}]*wrapT = )"repeat"' % re.escape(prefix.encode())
            path.write_bytes(re.sub(wrap, rb'\1"clamp"', path.read_bytes()))
        elif any(Path(image.filepath).name.startswith(prefix) for image in bpy.data.images):
            warn("this Blender has no USD library for Python, so images bleed across the poles: write .usda")
        return
    places: list[Any] = []
    layer.Traverse("/", places.append)
    textures = [layer.GetPrimAtPath(each.GetPrimPath()) for each in places if each.name == "inputs:wrapT"]
    ours = [
        each
        for each in textures
        if "inputs:file" in each.attributes
        and Path(each.attributes["inputs:file"].default.path).name.startswith(prefix)
    ]
    for texture in ours:
        texture.attributes["inputs:wrapT"].default = "clamp"
    if ours:
        layer.Export(str(path))
