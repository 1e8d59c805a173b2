"""These are the output formats, and what each can hold."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import SphereError, warnings_to
from ..looks.catalogue import look_of
from ..looks.look import FormatSupport, Look
from ..settings.dials import dials_of
from ..settings.groups.conditions import has_uvs
from ..settings.sphere import Sphere


@dataclass(frozen=True)
class Format:
    name: str
    holds: frozenset[str]

    @property
    def support(self) -> FormatSupport:
        return FormatSupport("materials" in self.holds, "nodes" in self.holds, "corner_colors" in self.holds)


def _format(name: str, holds: str) -> Format:
    return Format(name, frozenset(holds.split()))


GLTF = _format("glTF", "layers uvs normals tangents materials cameras objects corner_colors")
OBJ = _format("OBJ", "uvs normals materials objects")
PLY = _format("PLY", "uvs normals corner_colors")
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


# For each setting, this names what a format must hold for the setting to have an effect.
_NEEDS = {
    "uv_layout": "uvs",
    "seam": "uvs",
    "split_seams": "uvs",
    "map_center": "uvs",
    "normals": "normals",
    "tangents": "tangents",
    "lightmap": "layers",
    "camera": "cameras",
    "material": "materials",
    "alpha": "materials",
    "bake": "materials",
    "palette": "materials",
    "per_pixel": "nodes",
}
# These values ask for nothing, so no format loses them.
_PLAINEST = {"uv_layout": "NONE", "normals": "FLAT", "material": "NONE", "per_pixel": False}


def losses(sphere: Sphere, looks: Iterable[Look], file_format: Format) -> list[str]:
    """Return what was asked for, beyond the defaults, that the format cannot hold."""
    lost = [
        name
        for name, declared in sphere.settings().items()
        if name in _NEEDS and _NEEDS[name] not in file_format.holds
        if getattr(sphere, name) not in (declared.default, _PLAINEST.get(name))
    ]
    if (sphere.dials or "data_step" in dials_of(sphere)) and not file_format.support.nodes:
        lost.append("the dials: it shows the sphere with each at its default")
    if sphere.has_tiles and file_format is PLY:
        lost.append("tile_id")
    return lost + [loss for look in looks for loss in look.export_losses(file_format.support)]


def needs_tangents(sphere: Sphere) -> bool:
    """Return whether it has tangents or a normal map. A viewer shows that rightly only with our tangents."""
    return has_uvs(sphere) and (
        sphere.tangents or bool(sphere.bake or {"normal_map", "bump_map"} & sphere.images().keys())
    )


def has_corner_colors(look: Look, file_format: Format) -> bool:
    """Return whether the look goes as corner colours, which show each face more sharply than an image."""
    return file_format.support.corner_colors and look.face_colors() is not None


def as_exported(sphere: Sphere, file_format: Format) -> Sphere:
    """Return the nearest sphere that the format can show."""
    if file_format.support.materials and not file_format.support.nodes:
        sphere = _ready_to_paint(sphere, file_format)
    if file_format is STL:
        sphere = replace(sphere, embed_overlays=True)
    if file_format in (GLTF, FBX) and needs_tangents(sphere):
        # Blender's exporters drop the tangents of a mesh in which any face has over four corners.
        sphere = replace(sphere, tangents=True, triangulate=sphere.triangulate or _may_have_ngons(sphere))
    return sphere


def _ready_to_paint(sphere: Sphere, file_format: Format) -> Sphere:
    with warnings_to(lambda message: None):  # building it warns
        look = look_of(sphere)
    if look is None:
        return sphere
    is_painted = look.is_painted_by_direction and not has_corner_colors(look, file_format)
    if is_painted and sphere.uv_layout in ("NONE", "TILE"):
        sphere = replace(sphere, uv_layout="EQUIRECT")
    if look.textures.bump_is_relief and not sphere.bake:  # a baked map adds just what the mesh lacks
        sphere = replace(sphere, bake=2048, uv_layout=sphere.uv_layout.replace("TILE", "EQUIRECT"))
    return sphere


def _may_have_ngons(sphere: Sphere) -> bool:
    counts = sphere.counts()
    # A cut seam can give a quad a fifth corner.
    most_triangles = counts.faces if sphere.seam == "CUT" else 2 * counts.faces
    return counts.triangles > most_triangles or bool(sphere.base) or sphere.halves
