"""What a sphere has put into the scene, read through Blender's ordinary properties."""

import json

import bpy
import numpy as np
from in_blender import column

from spheres_addon.blender.nodes.ownership import recipe_of

_BLOCKS = "objects", "meshes", "materials", "images", "volumes", "node_groups", "cameras"
_LAYOUT = {  # of the values in each type of attribute
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT8": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, bool),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
}
_READ_OTHERWISE = "custom_normal", "uv_seam", "sharp_face", "sharp_edge", "material_index"


def settings_of(root):
    """Return the group of properties that the sphere's panel shows."""
    return getattr(root.spheres, root.spheres.type)


def parts_of(root):
    """Return the sphere's objects by key. The root's key is empty."""
    children = {each.spheres.chunk or each.spheres.part or each.type.title(): each for each in root.children}
    return {"": root} | children


def materials_of(root):
    """Return the materials of each of the sphere's meshes, by key."""
    return {key: list(obj.data.materials) for key, obj in parts_of(root).items() if obj.type == "MESH"}


def orphans():
    """Return the blocks that nothing uses, or that only a fake user keeps."""
    blocks = (block for kind in _BLOCKS for block in getattr(bpy.data, kind))
    return [repr(block) for block in blocks if block.users == 0 or block.use_fake_user]


def mesh_arrays(mesh):
    """Return the mesh's topology, shading and named attributes, by name."""
    found = {
        "corners": column(mesh.loops, "vertex_index", dtype=np.int32),
        "faces": column(mesh.polygons, "loop_start", dtype=np.int32),
        "edges": column(mesh.edges, "vertices", 2, np.int32),
        "seams": column(mesh.edges, "use_seam", dtype=bool),
        "smooth": column(mesh.polygons, "use_smooth", dtype=bool),
        "slots": column(mesh.polygons, "material_index", dtype=np.int32),
        "normals": column(mesh.corner_normals, "vector", 3),
    }
    for attribute in mesh.attributes:
        if not attribute.name.startswith(".") and attribute.name not in _READ_OTHERWISE:
            found[attribute.name] = column(attribute.data, *_LAYOUT[attribute.data_type])
    return found


def meshes_of(root):
    """Return the arrays of each of the sphere's meshes, by key."""
    return {key: mesh_arrays(obj.data) for key, obj in parts_of(root).items() if obj.type == "MESH"}


def as_released(meshes):
    """Return the meshes without what version 0.1.0 lacked or drew otherwise: prisms' attributes, and text."""
    assert all(len(meshes[key]["faces"]) for key in meshes.keys() & {"Labels", "Legend"})
    return {
        key: {name: each for name, each in arrays.items() if name not in ("data_shade", "data_rise")}
        for key, arrays in meshes.items()
        if key not in ("Labels", "Legend")
    }


def assert_same_meshes(found, expected, label="", tolerance=1e-6):
    """Compare two results of `meshes_of`. Blender stores custom normals coarsely, so they get more room."""
    assert found.keys() == expected.keys(), label
    for key, arrays in expected.items():
        assert found[key].keys() == arrays.keys(), f"{label} {key}"
        for name, values in arrays.items():
            np.testing.assert_allclose(
                found[key][name].astype(float),
                values.astype(float),
                rtol=0,
                atol=0.01 if name == "normals" else tolerance,
                err_msg=f"{label} {key}: {name}",
            )


def modifiers_of(root):
    """Return the type and the node group of each modifier on the sphere's objects, by key."""
    return {
        key: [(modifier.type, getattr(modifier, "node_group", None)) for modifier in obj.modifiers]
        for key, obj in parts_of(root).items()
    }


def _recipe(material):
    return (recipe := recipe_of(material)) and recipe.replace('"outdated": true, ', "")


def recipes_of(root):
    """Return what the materials of each mesh were made from. Two worlds share none, even if those agree."""
    return {key: [_recipe(each) for each in slots] for key, slots in materials_of(root).items()}


def assert_same_materials(found, expected):
    """Compare two spheres' recipes, and the pixels of their images. Each Blender packs those otherwise."""
    assert materials_of(found).keys() == materials_of(expected).keys()
    for key, slots in materials_of(expected).items():
        for one, other in zip(materials_of(found)[key], slots, strict=True):
            recipes = [
                json.loads(recipe_of(each)) | {"image_sizes": None, "outdated": None} for each in (one, other)
            ]
            assert recipes[0] == recipes[1], (expected.name, key)
            if "weather" in recipes[0] and json.loads(recipe_of(other)).get("outdated"):
                continue  # Saved clouds keep their own picture.
            for pixels, wanted in zip(_pixels_in(one), _pixels_in(other), strict=True):
                np.testing.assert_allclose(pixels, wanted, atol=1.5 / 255, err_msg=f"{expected.name} {key}")


def _pixels_in(material):
    images = {node.label: node.image for node in material.node_tree.nodes if getattr(node, "image", None)}
    images.pop("Solid View", None)
    for _, image in sorted(images.items()):
        pixels = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(pixels)
        yield pixels
