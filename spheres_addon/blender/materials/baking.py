"""A baked look: its packed pictures, and the nodes that show them."""

from functools import cache, partial

import numpy as np
from bpy.types import Image

from ...files.cache import stamp
from ...files.image_files import ImageData
from ...looks import recipes
from ...looks.appearance import GLOW
from ...looks.look import Look
from ...looks.painting import painted
from ...mesh.arrays import Array
from ...projection.frame import MapFrame
from ...projection.grid_images import cube_grid, lat_lon_grid
from ...projection.pixels import encoded
from ...settings.groups.conditions import has_lat_lon_uvs
from ..images import datablocks
from ..images.inputs import inputs_for
from ..images.reading import read_image
from ..nodes.graph import Graph, Value
from ..nodes.lookups import label_of
from ..transaction import NewBlocks


def pictures_for(look: Look) -> dict[str, ImageData]:
    """As they are stored: from the files, or from Blender where that holds other pixels."""
    if look.weather:
        return {}
    as_faces = look.projection is not None and look.projection.name == "CUBE_FACES"
    found = {}
    for name, path in look.images.items():
        held = None if as_faces else datablocks.held(path)
        found[name] = (
            datablocks.image_data_of(name, held)
            if held
            else read_image(name, datablocks.resolved(path), as_faces=as_faces)
        )
    if not found and look.kind in ("IMAGE", "CUBEMAP", "PANORAMA"):
        found["texture"] = ImageData(grid_for(look))
    return found


def grid_for(look: Look) -> Array:
    return encoded(
        cube_grid() if look.kind == "CUBEMAP" else lat_lon_grid(look.frame or MapFrame()), np.uint8
    )


def baked_images(look: Look, new_blocks: NewBlocks) -> dict[str, Image]:
    sphere = look.baked
    assert sphere
    files = (
        file
        for name, path in sphere.paths().items()
        for file in sphere.files(name, datablocks.resolved(path))
    )
    facts = sphere.type_name, sphere.values(), [stamp("file", each) for each in files if each.is_file()]
    maps = cache(lambda: painted(sphere, look, inputs_for(sphere), pictures_for(look)))
    names = ["texture", "normal_map"]
    names += ["roughness_map"] * bool(look.palette or look.images.keys() & {"roughness_map", "specular_map"})
    names += ["night_map"] * ("night_map" in look.images) + [GLOW] * (look.palette == "LAVA")
    return {
        name: datablocks.generated(
            f"Baked {label_of(name)}",
            recipes.of_picture(name, *facts),
            partial(lambda name: maps()[name], name),
            new_blocks,
            data=name in ("normal_map", "roughness_map"),
        )
        for name in names
    }


def as_plain(look: Look) -> Look:
    """For pictures that already follow the UVs."""
    sphere = look.baked
    assert sphere
    frame = sphere.map_frame() if has_lat_lon_uvs(sphere) else None
    cells = sphere.uv_layout if sphere.uv_layout in ("CUBE_STRIP", "CUBE_CROSS") else None
    return Look("IMAGE", {}, look.color, frame, False, None, False, 0, cells=cells, alpha=look.alpha)


def baked_normal(graph: Graph, color: Value) -> Value:
    """Along the mesh's `tangent`, as it was baked. Blender's own tangents part at the seam."""
    with graph.frame("The baked normal, along the attribute tangent"):
        up, along = graph.value("ShaderNodeTexCoord", output="Normal"), graph.attribute("tangent", "Vector")
        sideways = graph.vector("NORMALIZE", graph.vector("CROSS_PRODUCT", up, along))
        x, y, z = graph.separate(color * 2 - 1)
        normal = (
            graph.scaled(graph.vector("CROSS_PRODUCT", sideways, up), x)
            + graph.scaled(sideways, y)
            + graph.scaled(up, z)
        )
        return graph.value("ShaderNodeNormalMap", {"Color": normal * 0.5 + 0.5}, space="OBJECT")
