"""What differs between the supported versions of Blender."""

import bpy

_VERSION = tuple(bpy.app.version)

# Before 4.5 custom normals can only be stored relative to the faces, which takes seconds on a dense mesh.
HAS_NORMAL_ATTRIBUTE = _VERSION >= (4, 5)
SEAM_ATTRIBUTE = "uv_seam" if _VERSION >= (4, 5) else ".uv_seam"
IS_WHEEL = not bpy.app.binary_path
