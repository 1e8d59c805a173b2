"""A look's nodes read these images: the user's files, and those that are worked out and packed."""

from dataclasses import astuple
from functools import cache
from typing import cast

from bpy.types import Image

from ...fields.images import in_object_space
from ...files.cache import file_version
from ...files.image_sets import files_of
from ...files.paths import as_text
from ...form.declaration import Affects
from ...looks import recipes
from ...looks.bodies.baked import BakedLook
from ...looks.look import GeneratedImage, Look
from ...looks.map_names import SRGB_MAPS
from ...looks.maps.normal_maps import as_lat_lon_colors, check_normal_map
from ...looks.nature_maps import MADE_FROM, drawn
from ...looks.textures import Textures
from ...mesh.arrays import Array
from ...outputs.maps import images_of, paint_maps, read_map
from ...settings.sphere import Sphere
from ..images import datablocks
from ..images.inputs import BLENDER_FILES, inputs_for
from ..linked_files import readable
from ..nodes.lookups import Images, label_of
from ..transaction import NewBlocks


def images_for(look: Look, new_blocks: NewBlocks) -> Images:
    if look.is_baked:
        wanted = _baked_images(cast(BakedLook, look))
        return {name: datablocks.generated(each, new_blocks) for name, each in wanted.items()}
    files = {name: _file_image(look.textures, name, new_blocks) for name in look.textures.paths}
    wanted = look.generated_images() | _nature_images(look)
    return files | {name: datablocks.generated(each, new_blocks) for name, each in wanted.items()}


def _nature_images(look: Look) -> dict[str, GeneratedImage]:
    sphere, names = look.nature_images()
    if not (sphere and names):
        return {}
    inputs = inputs_for(cast(Sphere, sphere))

    def image(name: str) -> GeneratedImage:
        def draw() -> Array:
            assert inputs.relief
            return drawn(name, inputs.relief.nature)

        recipe = recipes.of_facts(
            name, sphere.body_facts(MADE_FROM[name]), inputs.body_versions(MADE_FROM[name])
        )
        return GeneratedImage(label_of(name), recipe, draw, is_data=True)

    return {name: image(name) for name in names}


def _baked_images(look: BakedLook) -> dict[str, GeneratedImage]:
    inputs = inputs_for(cast(Sphere, look.sphere))
    in_memory = filter(None, map(datablocks.image_in_memory, look.textures.paths.values()))
    versions = *inputs.body_versions(Affects.BAKE), *map(datablocks.memory_version, in_memory)
    # All maps are painted together, and only if one of them is not in the file yet.
    maps = cache(lambda: paint_maps(look, inputs, images_of(look, BLENDER_FILES)))

    def image(name: str) -> GeneratedImage:
        recipe = look.map_recipe(name, versions)
        return GeneratedImage(f"Baked {label_of(name)}", recipe, lambda: maps()[name], name not in SRGB_MAPS)

    return {name: image(name) for name in look.maps}


def _file_image(textures: Textures, name: str, new_blocks: NewBlocks) -> Image:
    """Return the file's own image, or a packed one where nodes could not read the file as it is."""
    path, named = textures.paths[name], textures.mapping.projection
    as_faces = textures.mapping.has_six_files
    if named is None or not (as_faces or name == "normal_map"):
        image = datablocks.load(name, path, new_blocks)
        textures.projection_for(name, datablocks.size_of(image), datablocks.header_of(image).crop)
        return image
    file = readable(path)

    def draw() -> Array:
        data, what = read_map(name, file, as_faces=as_faces), f"{name} {path!r}"
        projection = data.projection(named, what)
        if name != "normal_map":
            return data.pixels
        check_normal_map(data.pixels, what)
        return as_lat_lon_colors(in_object_space(projection.sheets(data.pixels), projection))

    versions = [file_version(name, each) for each in files_of(name, file, as_faces=as_faces)]
    recipe = recipes.of_facts(name, str(file), versions, astuple(named))
    return datablocks.generated(
        GeneratedImage(as_text(file.stem), recipe, draw, name not in SRGB_MAPS), new_blocks
    )
