"""Image files and arrays, read into and out of Blender."""
