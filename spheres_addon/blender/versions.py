"""What differs between the supported versions of Blender."""

import bpy
from bpy.types import ID, Material, NodeTree

_VERSION = tuple(bpy.app.version)

# Before 4.5 custom normals can only be stored relative to the faces, which takes seconds on a dense mesh.
HAS_NORMAL_ATTRIBUTE = _VERSION >= (4, 5)
SEAM_ATTRIBUTE = "uv_seam" if _VERSION >= (4, 5) else ".uv_seam"
HAS_POINT_SHADER = _VERSION >= (4, 5)  # Vulkan sizes points in no other
RELATIVE_PATHS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if _VERSION >= (4, 5) else set()
IS_WHEEL = not bpy.app.binary_path


def ensure_node_tree(owner: Material | bpy.types.World) -> NodeTree:
    """A material's or a world's tree. From 5.0 a new one has it, and the switch is deprecated."""
    if owner.node_tree is None:
        owner.use_nodes = True
    return owner.node_tree


def is_marked(block: ID, key: str) -> bool:
    return block.get(key) is not None
