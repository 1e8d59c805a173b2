"""These are the output formats, and what each can hold."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..building.shading import TOO_FINE_TO_SHOW
from ..errors import SphereError, warnings_to
from ..form.conditions import has_uvs
from ..form.dials import SEA_LEVEL
from ..frozen import frozen
from ..looks.bodies.catalogue import look_of
from ..looks.look import FormatSupport, Look
from ..looks.mapping import by_direction
from ..settings.sphere import Sphere

USUAL_BAKE = 2048  # pixels, where only a bake can show what the scene does
SMALLEST_MAP = 128  # pixels: the maps of coarser levels shrink down to this width


@frozen()
class Format:
    name: str
    holds: frozenset[str]
    writer: str = ""  # its module in `writers`; without one, only Blender can write it

    @property
    def support(self) -> FormatSupport:
        return FormatSupport("materials" in self.holds, "nodes" in self.holds, "corner_colors" in self.holds)


def _format(name: str, holds: str, writer: str = "") -> Format:
    return Format(name, frozenset(holds.split()), writer)


GLTF = _format("glTF", "layers uvs normals tangents materials cameras objects corner_colors webp", "gltf")
OBJ = _format("OBJ", "uvs normals materials objects", "obj")
PLY = _format("PLY", "uvs normals corner_colors", "ply")
STL = _format("STL", "", "stl")
THREE_MF = _format("3MF", "", "three_mf")
FBX = _format("FBX", "layers uvs normals tangents materials cameras objects")
USD = _format("USD", "layers uvs normals tangents materials cameras objects")
BLEND = _format(".blend", "layers uvs normals tangents materials cameras objects nodes")

# A new ending goes last, since the export operator numbers them, and presets hold those numbers.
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
    ".3mf": THREE_MF,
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
    if file_format is THREE_MF and sphere.material == "FLAT":  # Each part has one colour.
        lost = [each for each in lost if each != "material"]
    if (sphere.title or sphere.caption) and not file_format.support.nodes:
        lost.append("the title and the legends: write them as a legend, in SVG")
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


def as_exported(sphere: Sphere, file_format: Format, level: int = 0) -> Sphere:
    """Return the nearest sphere that the format can show, for the level of detail with this number."""
    if file_format.support.materials and not file_format.support.nodes:
        sphere = _ready_to_paint(sphere, file_format)
    if level and sphere.bake:
        sphere = replace(sphere, bake=map_width(sphere.bake, level))
    if file_format in (STL, THREE_MF):
        sphere = sphere.changed({"layers": [each.embedded() for each in sphere.layers]})
    if file_format is GLTF and sphere.traits.has_data:
        sphere = sphere.changed({"layers": [each.for_web() for each in sphere.layers]})
    if file_format is THREE_MF:  # Its meshes must be closed by their indices.
        sphere = sphere.changed(dict.fromkeys({"split_seams", "skirts"} & sphere.settings().keys(), False))
    if file_format in (GLTF, FBX) and needs_tangents(sphere):
        sphere = replace(sphere, tangents=True)
    if file_format is FBX and sphere.tangents and _may_have_ngons(sphere):
        sphere = replace(sphere, triangulate=True)  # Or Blender's exporter would drop the tangents.
    if file_format.writer and "normals" in file_format.holds and _has_exact_normals_anyway(sphere):
        sphere = replace(sphere, normals="EXACT")  # Those cost nothing.
    return sphere


def map_width(finest: int, level: int) -> int:
    """Return the width of a level's maps. It is seen from twice as far as the one before."""
    return max(finest >> level, min(finest, SMALLEST_MAP))


def _has_exact_normals_anyway(sphere: Sphere) -> bool:
    is_uneven = sphere.traits.has_relief or sphere.has_flat_sides or sphere.has_gaps or sphere.cage
    return sphere.normals == "SMOOTH" and not is_uneven and sphere.face_count() >= TOO_FINE_TO_SHOW


def _ready_to_paint(sphere: Sphere, file_format: Format) -> Sphere:
    with warnings_to(lambda message: None):  # building it warns
        look = look_of(sphere)
    if look is None:
        return sphere
    # Only a bake can flood a picture.
    if look.flood_palette and not look.reads_terrain and sphere.posed_value(SEA_LEVEL):
        layout = "EQUIRECT" if sphere.uv_layout in ("NONE", "TILE") else sphere.uv_layout
        return replace(by_direction(sphere), bake=sphere.bake or USUAL_BAKE, uv_layout=layout)
    is_painted = look.is_painted_by_direction and not has_corner_colors(look, file_format)
    if is_painted and sphere.uv_layout in ("NONE", "TILE"):
        sphere = replace(sphere, uv_layout="EQUIRECT")
    if look.is_bumped and not sphere.bake:  # a baked map adds just what the mesh lacks
        sphere = replace(sphere, bake=USUAL_BAKE, uv_layout=sphere.uv_layout.replace("TILE", "EQUIRECT"))
    return sphere


def _may_have_ngons(sphere: Sphere) -> bool:
    counts = sphere.counts()
    # A cut seam can give a quad a fifth corner.
    most_triangles = counts.faces if sphere.seam == "CUT" else 2 * counts.faces
    return counts.triangles > most_triangles or bool(sphere.base) or sphere.halves
