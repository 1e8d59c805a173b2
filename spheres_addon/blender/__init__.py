"""Mesh writers, operators, panels and materials: everything that needs Blender."""

import bpy  # noqa: F401  In a wheel, bmesh and mathutils can be imported only after bpy.
