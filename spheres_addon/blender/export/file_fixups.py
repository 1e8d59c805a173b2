"""What Blender's exporters have no option for is put right in the file that they have just written."""

import re
import shutil
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np

from ...errors import warn
from ...export.pictures import map_prefix
from ...files.integrity import check_whole
from ...installed import expose_bundled_modules
from ...mesh.arrays import cross
from ...mesh.measures import shading_normals
from ...mesh.surface import Surface
from ...projection.tangents import handedness, square_to
from ...writers.model import Y_UP

# For each of FBX's type codes, this names the method that writes it.
_FBX_TYPES = dict(
    zip(
        b"BCZYILFDRSilfdbc",
        """bool char int8 int16 int32 int64 float32 float64 bytes string
        int32_array int64_array float32_array float64_array bool_array byte_array""".split(),  # noqa: SIM905
        strict=True,
    )
)


def replace_fbx_tangents(path: Path, meshes: Mapping[str, Surface]) -> None:
    check_whole(path)
    parser, encoder = (import_module(f"io_scene_fbx.{name}") for name in ("parse_fbx", "encode_bin"))
    root, version = parser.parse(str(path))
    for geometry in (each for section in root.elems for each in section.elems if each.id == b"Geometry"):
        if surface := meshes.get(geometry.props[1].split(b"\0")[0].decode()):
            tangents = square_to(normals := shading_normals(surface), surface.tangents)
            signs = np.repeat(handedness(surface), surface.face_sizes)[:, None]
            wanted = {b"Tangents": tangents, b"Binormals": cross(normals, tangents) * signs}
            firsts = (layer for layer in geometry.elems if layer.props == [0])
            for each in (each for layer in firsts for each in layer.elems if each.id in wanted):
                if len(each.props[0]) == tangents.size:
                    each.props[0] = (wanted[each.id] @ Y_UP[:3, :3].T).ravel()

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
    prefix = map_prefix(path)
    if path.suffix == ".usda":
        wrap = rb'(inputs:file = @[^@]*[/\\]%b[^@]*@[^}]*wrapT = )"repeat"' % re.escape(prefix.encode())
        path.write_bytes(re.sub(wrap, rb'\1"clamp"', path.read_bytes()))
    elif any(Path(image.filepath).name.startswith(prefix) for image in bpy.data.images):
        # On Windows, the USD library may not open a path that is not ASCII.
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            try:
                _clamp(Path(shutil.copyfile(path, Path(folder, f"a{path.suffix}"))), path, prefix)
            except (ImportError, RuntimeError):
                warn(
                    "this Blender's USD library cannot be used, so images bleed across the poles: write .usda"
                )


def _clamp(copy: Path, path: Path, prefix: str) -> None:
    expose_bundled_modules()
    layer = import_module("pxr.Sdf").Layer.OpenAsAnonymous(str(copy))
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
        layer.Export(str(clamped := copy.with_stem("b")))
        shutil.copyfile(clamped, path)
