"""The output formats, and what each can hold."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import SphereError
from ..model.sphere import Sphere, has_uvs


@dataclass(frozen=True)
class Format:
    name: str
    holds: frozenset[str]


def _format(name: str, holds: str) -> Format:
    return Format(name, frozenset(holds.split()))


GLTF = _format("glTF", "uvs normals tangents")
OBJ = _format("OBJ", "uvs normals")
PLY = _format("PLY", "uvs normals")
STL = _format("STL", "")
FBX = _format("FBX", "uvs normals tangents")
USD = _format("USD", "uvs normals tangents")
BLEND = _format("blend", "uvs normals tangents")

FORMATS = {
    ".glb": GLTF,
    ".gltf": GLTF,
    ".obj": OBJ,
    ".ply": PLY,
    ".stl": STL,
    ".fbx": FBX,
    ".usd": USD,
    ".usda": USD,
    ".usdc": USD,
    ".blend": BLEND,
}


def format_of(output: Path) -> Format:
    if output.suffix.lower() not in FORMATS:
        raise SphereError(f"output {str(output)!r} must end in one of {', '.join(FORMATS)}")
    return FORMATS[output.suffix.lower()]


def losses(sphere: Sphere, file_format: Format) -> list[str]:
    """What was asked for, beyond the defaults, that the format cannot hold."""
    asked = {
        "uv_layout": ("uvs", has_uvs(sphere)),
        "seam": ("uvs", True),
        "split_seams": ("uvs", True),
        "normals": ("normals", sphere.normals != "FLAT"),
        "tangents": ("tangents", True),
    }
    declared = sphere.settings()
    return [
        name
        for name, (feature, applies) in asked.items()
        if applies and feature not in file_format.holds and name in declared
        if getattr(sphere, name) != declared[name].default
    ]
