"""The output formats, and what each can hold."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import SphereError
from ..looks.look import Look, is_by_direction, quiet_look
from ..settings.groups.conditions import has_uvs, shows_data
from ..settings.sphere import Sphere
from ..settings.types.tile_types import Tiled


@dataclass(frozen=True)
class Format:
    name: str
    holds: frozenset[str]


def _format(name: str, holds: str) -> Format:
    return Format(name, frozenset(holds.split()))


GLTF = _format("glTF", "layers uvs normals tangents materials cameras objects")
OBJ = _format("OBJ", "uvs normals materials objects")
PLY = _format("PLY", "uvs normals")
STL = _format("STL", "")
FBX = _format("FBX", "layers uvs normals tangents materials cameras objects")
USD = _format("USD", "layers uvs normals tangents materials cameras objects")
BLEND = _format("blend", "layers uvs normals tangents materials cameras objects nodes")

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
    needs = {
        "uv_layout": has_uvs(sphere) and "uvs",
        "normals": sphere.normals != "FLAT" and "normals",
        "material": sphere.material != "NONE" and "materials",
        "per_pixel": sphere.per_pixel and "nodes",
        "tangents": "tangents",
        "camera": "cameras",
        **dict.fromkeys(("seam", "split_seams", "map_center"), "uvs"),
        **dict.fromkeys(sphere.images(), "materials"),
        **dict.fromkeys(("scroll_east", "scroll_north", "mask", "stereo"), "nodes"),
        **dict.fromkeys(("alpha", "bake", "palette"), "materials"),
        "lightmap": "layers",
    }
    lost = [
        name
        for name, declared in sphere.settings().items()
        if needs.get(name) and needs[name] not in file_format.holds
        if getattr(sphere, name) != declared.default
    ]
    lost += ["the colours of data"] * (file_format is STL and shows_data(sphere))
    if isinstance(sphere, Tiled) and file_format is PLY:
        lost.append("tile_id")
    if "materials" in file_format.holds and file_format is not BLEND:
        lost += ["the night_map's dark side: its lights show by day too"] * ("night_map" in sphere.images())
        lost += ["the atmosphere's glow: it is an even haze"] * bool(sphere.atmosphere)
    elif file_format is not BLEND:
        lost += [name for name in ("clouds", "cloud_map", "atmosphere") if getattr(sphere, name)]
    return lost + ["the motion of material RIPPLE"] * (
        sphere.material == "RIPPLE" and file_format is not BLEND
    )


def needs_tangents(sphere: Sphere) -> bool:
    """A viewer shows a normal map as Blender does only with Blender's tangents."""
    return has_uvs(sphere) and (
        sphere.tangents or bool(sphere.bake or {"normal_map", "bump_map"} & sphere.images().keys())
    )


def has_corner_colors(look: Look, file_format: Format) -> bool:
    """Where a format has them, they show each face's value more sharply than a picture could."""
    return bool(look.colormap) and not look.baked and file_format in (GLTF, PLY)


def as_exported(sphere: Sphere, file_format: Format) -> Sphere:
    """The nearest sphere that the format can show."""
    look = quiet_look(sphere) if "materials" in file_format.holds and file_format is not BLEND else None
    if (
        look
        and is_by_direction(look)
        and not has_corner_colors(look, file_format)
        and sphere.uv_layout in ("NONE", "TILE")
    ):
        sphere = replace(sphere, uv_layout="EQUIRECT")
    if look and look.bump_is_relief and not sphere.bake:  # a baked map adds just what the mesh lacks
        sphere = replace(sphere, bake=2048, uv_layout=sphere.uv_layout.replace("TILE", "EQUIRECT"))
    if file_format in (GLTF, FBX) and needs_tangents(sphere):
        sphere = replace(sphere, tangents=True)
    # Blender's exporters drop the tangents of a mesh in which any face has over four corners.
    counts = sphere.counts()
    has_ngons = counts.triangles > counts.faces * (1 if sphere.seam == "CUT" else 2)
    if (has_ngons or sphere.base or sphere.halves) and file_format in (GLTF, FBX) and needs_tangents(sphere):
        return replace(sphere, triangulate=True)
    return sphere
