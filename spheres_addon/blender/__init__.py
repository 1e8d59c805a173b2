"""Everything that needs Blender is here: mesh writers, materials, operators and panels."""

import bpy  # noqa: F401  In a wheel, bmesh and mathutils can be imported only after bpy.
