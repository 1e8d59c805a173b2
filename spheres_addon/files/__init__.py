"""Reading and safe writing that need no Blender."""
