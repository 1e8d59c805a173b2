"""Materials that an exporter understands: plain image files, read through the UVs."""

import shutil
from dataclasses import replace
from pathlib import Path

from bpy.types import Image, Material

from ...errors import warn
from ...fields.field import Field
from ...fields.pictures import CubeMap, TangentNormals, lat_lon_picture
from ...mesh.arrays import Array, Floats
from ...pipeline import formats
from ...pipeline.look import Look
from ...projection import map_images
from ...projection.charts import cube_map_layout
from ...settings.groups import has_lat_lon_uvs
from ...settings.sphere import Sphere
from ...settings.types.tile_types import Goldberg
from ..materials import images
from ..materials.library import images_for, material_from
from ..materials.nodes import Graph, Value
from ..materials.shaders import Images, lit
from ..transaction import NewBlocks

# The steradians that the whole image of a layout would cover, to a few percent.
_IMAGE_AREAS = {"CUBE_CROSS": 25.1, "CUBE_ATLAS": 13.6}
_SPHERE_AREA = 12.57
_HEXAGON_AREA = 0.65  # of the unit square


def portable_material(look: Look, sphere: Sphere, file_format: formats.Format, stem: Path) -> Material:
    """Its images are written as `stem` and a word each, so that none can take the place of a user's file."""
    new_blocks = NewBlocks()
    loaded = images_for(look, new_blocks)
    if has_lat_lon_uvs(sphere):
        look = replace(look, frame=sphere.map_frame())
    if any(image.source == "MOVIE" for image in loaded.values()):
        warn(f"{file_format.name} cannot hold a movie: its first frame is written")
    if look.kind == "CUBEMAP":
        loaded = _usable_cube_maps(loaded, sphere)
    converted = _converted(look, sphere, loaded)
    files = {name: _as_file(stem, name, pixels) for name, pixels in converted.items()}
    for name in sorted(loaded.keys() & {"texture", "normal_map"} - converted.keys()):
        files[name] = _copied(stem, name, loaded[name])
    surface = _gltf_surface if file_format is formats.GLTF else _plain_surface
    return material_from(
        replace(look, kind=look.kind.replace("CUBEMAP", "IMAGE")),
        files,
        surface,
        file_format.name,
        new_blocks,
    )


def _usable_cube_maps(loaded: Images, sphere: Sphere) -> Images:
    """Lat/lon UVs can show any cube map once it is resampled, and a cube layout one of its own shape."""

    def fits(name: str, image: Image) -> bool:
        layout = cube_map_layout(*image.size)
        return has_lat_lon_uvs(sphere) or (sphere.uv_layout == layout and name != "normal_map")

    usable = {name: image for name, image in loaded.items() if fits(name, image)}
    for name in loaded.keys() - usable.keys():
        warn(f"the cube map's {name} cannot be exported with uv_layout {sphere.uv_layout}: use EQUIRECT")
    return usable


def _converted(look: Look, sphere: Sphere, loaded: Images) -> dict[str, Floats]:
    """The pixels of each image that cannot go as it is."""
    resampled = look.frame if look.kind == "CUBEMAP" else None

    def pixels(name: str) -> Floats:
        values = images.pixels_of(loaded[name])[..., :3]
        if name == "texture" and loaded[name].is_float:
            values = map_images.srgb(values)
        if resampled:
            field: Field = CubeMap(values)
            if name == "normal_map":
                field = TangentNormals(field, -1 if sphere.inside else 1)
            values = lat_lon_picture(field, resampled)
        return values

    result: dict[str, Array] = {
        name: pixels(name)
        for name in ("texture", "normal_map")
        if name in loaded and (resampled or not _is_common_file(loaded[name]))
    }
    if "roughness_map" in loaded:
        result["roughness_map"] = map_images.grey(pixels("roughness_map"))[..., None]
    if "specular_map" in loaded:
        result["roughness_map"] = 1 - map_images.grey(pixels("specular_map"))[..., None]
    if "bump_map" in loaded:
        maps = [pixels(name) for name in ("bump_map", "normal_map") if name in loaded]
        size = max(each.shape[:2] for each in maps)
        bump, *normals = (map_images.resized(each, *size) for each in maps)
        heights = map_images.grey(bump)
        if look.frame:
            slopes = map_images.lat_lon_slopes(heights, look.frame)
        else:
            slopes = map_images.even_slopes(heights, _image_area(sphere))
        result["normal_map"] = map_images.tilted_normals(next(iter(normals), None), slopes, sphere.bump_depth)
    return result


def _image_area(sphere: Sphere) -> float:
    if sphere.uv_layout == "TILE":
        return _SPHERE_AREA / sphere.counts().faces / (_HEXAGON_AREA if isinstance(sphere, Goldberg) else 1)
    return _IMAGE_AREAS.get(sphere.uv_layout, _SPHERE_AREA)


def _is_common_file(image: Image) -> bool:
    return image.source == "FILE" and not image.packed_file and image.file_format in ("PNG", "JPEG")


def _as_file(stem: Path, name: str, pixels: Floats) -> Image:
    path = stem.with_name(f"{stem.name}_{name}_converted.png")
    images.save_pixels(path, pixels, data=name != "texture")
    return images.load(name, str(path), NewBlocks())


def _copied(stem: Path, name: str, image: Image) -> Image:
    path = stem.with_name(f"{stem.name}_{name}.{'png' if image.file_format == 'PNG' else 'jpg'}")
    shutil.copyfile(images.resolved(image.filepath), path)
    return images.load(name, str(path), NewBlocks())


def _plain_surface(graph: Graph, look: Look, files: Images) -> Value:
    def lookup(image: Image) -> Value:
        extension = "REPEAT" if look.frame and look.frame.width == 1 else "EXTEND"
        return graph.value("ShaderNodeTexImage", image=image, extension=extension)

    return lit(graph, look, files, lookup)


def _gltf_surface(graph: Graph, look: Look, files: Images) -> Value:
    def lookup(image: Image) -> Value:
        place = None
        if look.frame and look.frame.width == 1:
            # The exporter reads just these nodes as "repeat across, clamp at the poles".
            u, v, _ = graph.separate(graph.value("ShaderNodeUVMap"))
            place = graph.combine(graph.math("WRAP", u, 0, 1), v)
        return graph.value("ShaderNodeTexImage", {"Vector": place}, image=image, extension="EXTEND")

    # A colour wired straight to the output becomes an unlit material.
    return lookup(files["texture"]) if look.kind == "PANORAMA" else lit(graph, look, files, lookup)
